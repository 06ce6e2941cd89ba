package tokenize

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// step is one rewriting of the text before it is cut. Prepared files hold these numbers.
type step int

const (
	trimLeft step = iota
	trimRight
	applyCharmap
	squeezeSpaces
	squeezeWhitespace
	composeNFC
	dropControls
	spaceIdeographs
	dropAccents
	lowercase
)

func (s step) apply(text string, charmap charmap) string {
	switch s {
	case trimLeft:
		return strings.TrimLeftFunc(text, unicode.IsSpace)
	case trimRight:
		return strings.TrimRightFunc(text, unicode.IsSpace)
	case applyCharmap:
		return charmap.apply(text)
	case squeezeSpaces:
		return squeeze(text, func(char rune) bool { return char == ' ' })
	case squeezeWhitespace:
		return strings.Map(breakToSpace, squeeze(text, unicode.IsSpace))
	case composeNFC:
		return norm.NFC.String(text)
	case dropControls:
		return strings.Map(dropControl, text)
	case spaceIdeographs:
		return surroundIdeographs(text)
	case dropAccents:
		return strings.Map(dropMark, norm.NFD.String(text))
	case lowercase:
		return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) // the one letter that becomes two
	}
	return text
}

// squeeze replaces each run of two or more blanks with one space.
func squeeze(text string, blank func(rune) bool) string {
	var out strings.Builder
	out.Grow(len(text))
	for {
		start := strings.IndexFunc(text, blank)
		if start < 0 {
			out.WriteString(text)
			return out.String()
		}
		rest := strings.TrimLeftFunc(text[start:], blank)
		run := text[start : len(text)-len(rest)]
		if utf8.RuneCountInString(run) > 1 {
			run = " "
		}
		out.WriteString(text[:start])
		out.WriteString(run)
		text = rest
	}
}

func breakToSpace(char rune) rune {
	if char == '\t' || char == '\n' || char == '\r' {
		return ' '
	}
	return char
}

func dropControl(char rune) rune {
	char = breakToSpace(char)
	if char < ' ' || char > '~' && inRanges(controlRanges, char) {
		return -1
	}
	return char
}

func dropMark(char rune) rune {
	if char >= utf8.RuneSelf && inRanges(markRanges, char) {
		return -1
	}
	return char
}

func surroundIdeographs(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, char := range text {
		if char >= utf8.RuneSelf && inRanges(ideographRanges, char) {
			out.WriteString(" " + string(char) + " ")
		} else {
			out.WriteRune(char)
		}
	}
	return out.String()
}

// inRanges looks in a sorted list of each range's first character and the one after its last.
func inRanges(bounds []rune, char rune) bool {
	passed, _ := slices.BinarySearch(bounds, char+1)
	return passed%2 == 1
}
