// Package chunk splits long text into pieces that fit a model.
package chunk

import (
	"strings"
	"unicode/utf8"
)

// Split cuts text into pieces of at most maxBytes, at line ends where it can, else
// at spaces, and never inside a character. Joined together the pieces are the text.
func Split(text string, maxBytes int) []string {
	var pieces []string
	for len(text) > maxBytes {
		end := strings.LastIndexByte(text[:maxBytes], '\n') + 1
		if end == 0 {
			end = strings.LastIndexByte(text[:maxBytes], ' ') + 1
		}
		if end == 0 {
			end = len(Head(text, maxBytes))
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	if text != "" {
		pieces = append(pieces, text)
	}
	return pieces
}

// Head returns the start of text, at most maxBytes of it and no part of a character.
// maxBytes is at least [utf8.UTFMax].
func Head(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	for end := maxBytes; end > maxBytes-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:maxBytes] // not UTF-8
}
