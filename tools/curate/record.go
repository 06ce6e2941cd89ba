package curate

import (
	"encoding/json/jsontext"
	"errors"
	"io"
	"slices"
	"strings"

	"sayso/internal/diff"
)

// textOf returns the strings of a record: those under the given top-level fields, or else all of them. Bookkeeping is left out.
func textOf(record string, fields []string) (string, error) {
	if !jsontext.Value(record).IsValid() {
		return "", errors.New("not valid JSON in UTF-8")
	}
	var texts []string
	field, name, decoder := "", "", jsontext.NewDecoder(strings.NewReader(record))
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
			if name = token.String(); decoder.StackDepth() == 1 {
				field = name
			}
		case len(fields) == 0 && name == "source" && !strings.ContainsAny(token.String(), " \n"): // where it came from; with spaces, a text to translate
		case within == '{' && isBookkeeping(name) && !slices.Contains(fields, name):
		case slices.Contains(fields, field), len(fields) == 0 && !isBookkeeping(field):
			texts = append(texts, token.String())
		}
	}
}

// isBookkeeping reports whether a field describes a text, and so may differ between copies of it.
func isBookkeeping(field string) bool {
	words := diff.Words(field)
	return len(words) > 0 && slices.Contains([]string{"id", "uuid", "url", "date", "time", "timestamp", "at", "role", "meta", "metadata", "hash"}, words[len(words)-1])
}
