package sentence

import (
	"strings"
	"unicode"
)

const (
	frontMatter            = "---"
	armourBegin, armourEnd = "-----BEGIN", "-----END" // around a key, which in pieces could not be redacted
)

// readMark looks at a word that opens a line, and reports whether it is a mark with more of the line's opening to come.
func (s *splitter) readMark(word string) bool {
	first := !s.marked
	if first {
		s.inIndented = s.fence == "" && s.indent >= 4 && !s.inList && (s.afterBlank || s.inIndented)
		s.inList = s.inList && (s.indent > 0 || !s.afterBlank)
	}
	switch fence := fenceOf(word); {
	case strings.Trim(word, ">") == "":
		return true
	case s.fence == armourEnd:
		if s.skip = true; word == armourEnd {
			s.fence = ""
		}
	case s.fence != "":
		if s.skip = true; strings.HasPrefix(word, s.fence) && strings.Trim(word, s.fence[:1]) == "" {
			s.fence = ""
		}
	case s.inIndented:
		s.skip = true
	case fence != "":
		s.endSentence()
		s.fence, s.skip = fence, true
	case word == armourBegin:
		s.endSentence()
		s.fence, s.skip = armourEnd, true
	case s.line == 1 && word == frontMatter:
		s.fence, s.skip = frontMatter, true
	case len(word) >= 3 && strings.Trim(word, "-=*_") == "": // a rule, or the line under a heading
		s.label, s.skip = true, true
	case first && len(word) <= 6 && strings.Trim(word, "#") == "":
		s.endSentence()
		s.label = true
		return true
	case word[0] == '|':
		s.endSentence()
		s.label = true
	case isListMark(word):
		s.endSentence()
		s.inList = true
		return true
	}
	return false
}

// fenceOf returns the backticks or tildes with which a word opens a block of code, or "".
func fenceOf(word string) string {
	language := strings.TrimLeft(word, word[:1])
	fence := word[:len(word)-len(language)]
	if len(fence) < 3 || fence[0] != '`' && fence[0] != '~' || strings.Contains(language, "`") {
		return ""
	}
	return fence
}

func isListMark(word string) bool {
	after := strings.TrimLeftFunc(word, unicode.IsDigit)
	return listed(" - * + • ", word) || after != word && len(word) <= 3 && (after == "." || after == ")")
}

// WithoutCode returns a sentence less what stands between backticks.
func WithoutCode(text string) string {
	var prose strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "`")
		_, after, closed := strings.Cut(strings.TrimLeft(rest, "`"), "`")
		if !closed {
			return prose.String() + text
		}
		prose.WriteString(before)
		text = strings.TrimLeft(after, "`")
	}
}
