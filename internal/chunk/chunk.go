// Package chunk cuts long text into pieces that fit a model.
//
// Half a secret cannot be recognised, and neither can a value without the name before
// it. So a text that has to be cut is first redacted whole; one that fits is left to the client.
package chunk

import (
	"slices"
	"strings"
	"unicode/utf8"

	"sayso/internal/redact"
)

// Split cuts text into pieces of at most maxBytes, which is at least [utf8.UTFMax].
// Joined together they are the text, or its redacted form.
func Split(text string, maxBytes int) []string {
	var pieces []string
	for text = safeToCut(text, maxBytes); text != ""; {
		piece := firstPiece(text, maxBytes)
		pieces, text = append(pieces, piece), text[len(piece):]
	}
	return pieces
}

// Head returns the first of the pieces that Split would return.
func Head(text string, maxBytes int) string {
	return firstPiece(safeToCut(text, maxBytes), maxBytes)
}

// Lines returns the redacted form of each line of text, as [strings.Lines] counts them.
func Lines(text string) []string {
	return slices.Collect(strings.Lines(new(redact.Redactor).Lines(text)))
}

func safeToCut(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return new(redact.Redactor).Lines(text)
}

// firstPiece ends at a line's end if that fills half of the room, else at any space, and never inside a character.
func firstPiece(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	if end := strings.LastIndexByte(text[:maxBytes], '\n') + 1; end > maxBytes/2 {
		return text[:end]
	}
	if end := strings.LastIndexAny(text[:maxBytes], " \t\n") + 1; end > 0 {
		return text[:end]
	}
	for end := maxBytes; end > maxBytes-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:maxBytes] // not UTF-8
}
