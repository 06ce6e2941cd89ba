package curate

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// textOf returns the strings of a record: those under the given top-level fields, or else all but its id's.
func textOf(record string, fields []string) (string, error) {
	if !jsontext.Value(record).IsValid() {
		return "", errors.New("not valid JSON")
	}
	var texts []string
	field, decoder := "", jsontext.NewDecoder(strings.NewReader(record))
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return strings.TrimSpace(strings.Join(texts, "\n")), nil
		}
		if err != nil {
			return "", err
		}
		switch within, position := decoder.StackIndex(decoder.StackDepth()); {
		case token.Kind() != '"':
		case within == '{' && position%2 == 1:
			if decoder.StackDepth() == 1 {
				field = token.String()
			}
		case slices.Contains(fields, field), len(fields) == 0 && !isBookkeeping(field):
			texts = append(texts, token.String())
		}
	}
}

// isBookkeeping reports whether a field differs between copies of one text.
func isBookkeeping(field string) bool {
	field = strings.ToLower(field)
	return slices.Contains([]string{"id", "uuid", "url", "source", "date", "time", "timestamp"}, field) ||
		strings.HasSuffix(field, "_id") || strings.HasSuffix(field, "_at")
}
