package claim

import (
	"slices"
	"strings"
	"unicode"
)

// Phrase turns a name such as "card_not_working" or "cardNotWorking" into words.
func Phrase(name string) string {
	var words strings.Builder
	previous := ' '
	camel := name != "" && unicode.IsLower(rune(name[0])) && !strings.Contains(name, " ") && len(name) > 7
	for _, r := range name {
		switch {
		case r == '_':
			r = ' '
		case camel && unicode.IsUpper(r) && unicode.IsLower(previous):
			words.WriteByte(' ')
			r = unicode.ToLower(r)
		}
		words.WriteRune(r)
		previous = r
	}
	return strings.Join(strings.Fields(words.String()), " ")
}

// IsCatchAll reports whether an option stands for whatever the others leave out.
func IsCatchAll(name, description string) bool {
	const leftovers list = " other others none unknown misc miscellaneous neither n/a unclear else "
	const filler list = " of these the above them anything something everything all "
	words := slices.DeleteFunc(phrase(Phrase(name)), filler.has)
	_, described := after(phrase(description+" ."), "none of", "anything else", "everything else", "something else")
	return described || len(words) == 1 && leftovers.has(words[0])
}

// isSentence reports whether an answer can stand as a claim without a frame.
func isSentence(words []string) bool {
	_, ok := declared(words)
	return ok && len(words) > 3
}

// MeansYes reports whether an answer is a plain yes.
func MeansYes(answer string) bool { return list(" yes true y ").has(answer) }

// MeansNo reports whether an answer is a plain no.
func MeansNo(answer string) bool { return list(" no false n ").has(answer) }

// IsNeutral reports whether a level is the one that leans neither way.
func IsNeutral(level string) bool { return list(" neutral neither okay average ").has(level) }
