package measure

import (
	"slices"
	"strconv"
	"strings"

	"sayso/protocol"
)

// Outcome returns the index of the answer that a person's word names: an
// answer's text in any case, true or false and the like for a noul, or a
// level's number, counted from 0 as in the protocol. Any other word is an error.
func Outcome(question protocol.Question, word string) (int, error) {
	labels := question.Labels()
	if i := slices.Index(labels, word); i >= 0 {
		return i, nil
	}
	word = strings.TrimSpace(word)
	if i := slices.Index(labels, word); i >= 0 {
		return i, nil
	}
	matches := func(label string) bool { return strings.EqualFold(strings.TrimSpace(label), word) }
	if i := slices.IndexFunc(labels, matches); i >= 0 && !slices.ContainsFunc(labels[i+1:], matches) {
		return i, nil
	}
	switch question.Type {
	case protocol.TypeNoul:
		switch strings.ToLower(word) {
		case "y", "true", "1":
			return 0, nil
		case "n", "false", "0":
			return 1, nil
		}
	case protocol.TypeScore:
		// Among levels such as "3 stars", the word 3 could be a position or a name.
		numbered := slices.ContainsFunc(labels, func(label string) bool { return strings.ContainsAny(label, "0123456789") })
		if level, err := strconv.Atoi(word); err == nil && !numbered && level >= 0 && level < len(labels) {
			return level, nil
		}
	}
	const shown = 12
	if len(labels) > shown {
		labels = append(labels[:shown], "and "+strconv.Itoa(len(labels)-shown)+" more")
	}
	return 0, protocol.Errorf(protocol.ErrInvalid, "%.80q is not an answer to this question; use one of: %s", word, strings.Join(labels, ", "))
}
