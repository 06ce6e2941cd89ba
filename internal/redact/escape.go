package redact

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// encodedPunctuation stands in for a percent-encoded delimiter. Encoding one says
// that it belongs to a value, so it must not end that value.
const encodedPunctuation = '*'

// unescape appends text without its JSON, URL, HTML and terminal escapes. If it has none, nothing is appended.
func unescape(dst []byte, text string) (decoded []byte, changed bool) {
	copied, found := 0, escapesIn(text)
	for e := found.next(0); e.start < len(text); e = found.next(e.end) {
		dst = utf8.AppendRune(append(dst, text[copied:e.start]...), e.char)
		copied = e.end
	}
	if copied == 0 {
		return dst, false
	}
	return append(dst, text[copied:]...), true
}

// escape says that text[start:end] stands for char.
type escape struct {
	start, end int
	char       rune
}

const escapeSigns = "\\%\x1b&\xef\xe2"

// escapes walks a text's escapes. It keeps the next place of each sign, since IndexByte is far quicker than a loop.
type escapes struct {
	text  string
	signs [len(escapeSigns)]int
}

func escapesIn(text string) escapes { return escapes{text, [...]int{-1, -1, -1, -1, -1, -1}} }

func (e *escapes) nextSign(from int) int {
	for n := range e.signs {
		if e.signs[n] >= from {
			continue
		}
		if i := strings.IndexByte(e.text[from:], escapeSigns[n]); i >= 0 {
			e.signs[n] = from + i
		} else {
			e.signs[n] = len(e.text)
		}
	}
	return min(e.signs[0], e.signs[1], e.signs[2], e.signs[3], e.signs[4], e.signs[5])
}

// next returns the first escape at or after from, or an empty one at the end of the text.
func (e *escapes) next(from int) escape {
	text := e.text
	for i := e.nextSign(from); i < len(text); i = e.nextSign(i + 1) {
		var char rune
		var length int
		switch text[i] {
		case '\\':
			char, length = backslashEscape(text[i:])
		case '%':
			char, length = percentEscape(text[i:])
		case '\x1b':
			char, length = ' ', colourLength(text[i:])
		case '&':
			char, length = entity(text[i:])
		default:
			char, length = typographic(text[i:])
		}
		if length > 0 {
			return escape{i, i + length, char}
		}
	}
	return escape{start: len(text), end: len(text)}
}

func backslashEscape(text string) (char rune, length int) {
	if i := strings.IndexByte(`"\/nrtbf`, at(text, 1)); i >= 0 {
		return rune("\"\\/\n\r\t\b\f"[i]), 2
	}
	if strings.HasPrefix(text, `\x1b`) || strings.HasPrefix(text, `\033`) {
		return '\x1b', 4
	}
	char, ok := hexAfter(text, `\u`, 4)
	if !ok {
		return 0, 0
	}
	if !utf16.IsSurrogate(char) {
		return char, 6
	}
	low, _ := hexAfter(text[6:], `\u`, 4)
	if char = utf16.DecodeRune(char, low); char == utf8.RuneError {
		return char, 6
	}
	return char, 12
}

func percentEscape(text string) (char rune, length int) {
	char, ok := hexAfter(text, "%", 2)
	switch {
	case !ok || char >= utf8.RuneSelf || is(byte(char), alnum) || char < ' ' && char != '\n' && char != '\r':
		return 0, 0 // no encoder writes these, so "100%41" is left alone
	case strings.ContainsRune("&#?;,'", char):
		return encodedPunctuation, 3
	}
	return char, 3
}

// entity reads the HTML character reference that text starts with.
func entity(text string) (char rune, length int) {
	length = skip(text[:min(len(text), 10)], 2, alnum) + 1
	if at(text, length-1) != ';' {
		return 0, 0
	}
	decoded := html.UnescapeString(text[:length])
	if char, size := utf8.DecodeRuneInString(decoded); size == len(decoded) {
		return char, length
	}
	return 0, 0
}

// typographic reads a curly double quote, or the wide form of an ASCII character that East Asian keyboards type.
func typographic(text string) (char rune, length int) {
	switch char, length = utf8.DecodeRuneInString(text); {
	case char == '“' || char == '”':
		return '"', length
	case char >= '！' && char <= '～':
		return char - '！' + '!', length
	}
	return 0, 0
}

// colourLength returns the length of the terminal colour code that text starts with, or 0.
func colourLength(text string) int {
	if at(text, 1) != '[' {
		return 0
	}
	end := 2
	for is(at(text, end), digit) || at(text, end) == ';' {
		end++
	}
	if at(text, end) != 'm' {
		return 0
	}
	return end + 1
}

func hexAfter(text, prefix string, digits int) (rune, bool) {
	end := len(prefix) + digits
	if len(text) < end || !strings.HasPrefix(text, prefix) || !all(text[len(prefix):end], hex) {
		return 0, false
	}
	value, err := strconv.ParseUint(text[len(prefix):end], 16, 16)
	return rune(value), err == nil
}

// toEscapedOffsets moves ordered spans from the unescaped form of text to text itself.
func toEscapedOffsets(spans []span, text string) {
	if len(spans) == 0 {
		return
	}
	found := escapesIn(text)
	next, shift := found.next(0), 0
	move := func(offset int) int {
		for next.start < len(text) && next.start < offset+shift {
			shift += next.end - next.start - utf8.RuneLen(next.char)
			next = found.next(next.end)
		}
		return offset + shift
	}
	for i := range spans {
		spans[i].start = move(spans[i].start)
		spans[i].end = move(spans[i].end)
	}
}

// widenToEscapes grows ordered spans so that none starts or ends inside an escape.
func widenToEscapes(spans []span, text string) {
	if len(spans) == 0 {
		return
	}
	found := escapesIn(text)
	next := found.next(0)
	around := func(offset int) (start, end int) {
		for next.start < len(text) && next.end <= offset {
			next = found.next(next.end)
		}
		if next.start < offset {
			return next.start, next.end
		}
		return offset, offset
	}
	for i := range spans {
		spans[i].start, _ = around(spans[i].start)
		_, spans[i].end = around(spans[i].end)
	}
}
