package redact

import "strings"

// class is a set of kinds of byte.
type class uint16

const (
	digit class = 1 << iota
	lower
	upper
	hex
	underscore
	dash
	dot
	base64Sign // + and /
	blank      // space and tab
	newline
	quote
	sign    // : = @ $ and >, where a detector starts
	bracket // (

	letter   = lower | upper
	alnum    = letter | digit
	wordChar = alnum | underscore
	nameChar = wordChar | dash | dot
	runChar  = nameChar | base64Sign
	space    = blank | newline
)

var classes = [256]class{
	'0': digit | hex, '1': digit | hex, '2': digit | hex, '3': digit | hex, '4': digit | hex,
	'5': digit | hex, '6': digit | hex, '7': digit | hex, '8': digit | hex, '9': digit | hex,
	'a': lower | hex, 'b': lower | hex, 'c': lower | hex, 'd': lower | hex, 'e': lower | hex, 'f': lower | hex,
	'g': lower, 'h': lower, 'i': lower, 'j': lower, 'k': lower, 'l': lower, 'm': lower,
	'n': lower, 'o': lower, 'p': lower, 'q': lower, 'r': lower, 's': lower, 't': lower,
	'u': lower, 'v': lower, 'w': lower, 'x': lower, 'y': lower, 'z': lower,
	'A': upper | hex, 'B': upper | hex, 'C': upper | hex, 'D': upper | hex, 'E': upper | hex, 'F': upper | hex,
	'G': upper, 'H': upper, 'I': upper, 'J': upper, 'K': upper, 'L': upper, 'M': upper,
	'N': upper, 'O': upper, 'P': upper, 'Q': upper, 'R': upper, 'S': upper, 'T': upper,
	'U': upper, 'V': upper, 'W': upper, 'X': upper, 'Y': upper, 'Z': upper,
	'_': underscore, '-': dash, '.': dot, '+': base64Sign, '/': base64Sign,
	' ': blank, '\t': blank, '\n': newline, '\r': newline,
	'"': quote, '\'': quote, '`': quote,
	':': sign, '=': sign, '@': sign, '>': sign, '$': sign, '(': bracket,
}

func is(c byte, set class) bool { return classes[c]&set != 0 }

// at returns text[i], or 0 outside the text.
func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// skip returns the first offset from i on whose byte is not in the set.
func skip(text string, i int, set class) int {
	for i < len(text) && is(text[i], set) {
		i++
	}
	return i
}

// skipTo returns the first offset from i on whose byte is in the set, or the text's length.
func skipTo(text string, i int, set class) int {
	for i < len(text) && !is(text[i], set) {
		i++
	}
	return i
}

// lookBack bounds every look backwards, which keeps the scan linear.
const lookBack = 80

// skipBack returns where the bytes of the set that end at i start.
func skipBack(text string, i int, set class) int {
	for limit := max(i-lookBack, 0); i > limit && is(text[i-1], set); {
		i--
	}
	return i
}

func all(text string, set class) bool { return skip(text, 0, set) == len(text) }

func has(text string, set class) bool { return skipTo(text, 0, set) < len(text) }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func hasSuffixFold(text, suffix string) bool {
	// The last letter settles most calls.
	return len(text) >= len(suffix) && text[len(text)-1]|0x20 == suffix[len(suffix)-1]|0x20 && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

// folded holds a short word in lower case, so that a switch on it allocates nothing.
type folded [24]byte

// of returns the word in lower case, or nothing if it is too long to be a keyword.
func (f *folded) of(word string) []byte {
	if len(word) > len(f) {
		return nil
	}
	for i := range len(word) {
		if f[i] = word[i]; is(word[i], upper) {
			f[i] += 'a' - 'A'
		}
	}
	return f[:len(word)]
}

func finalWord(text string) string {
	_, word := lastWord(text)
	return word
}

// lastWord splits the last word off a text, where snake_case, kebab-case and
// camelCase all count as several words. Word is empty if there is none.
func lastWord(text string) (rest, word string) {
	end := len(text)
	for end > 0 && !is(text[end-1], letter) {
		end--
	}
	start := skipBack(text, end, lower)
	switch {
	case start == end:
		start = skipBack(text, end, upper)
	case is(at(text, start-1), upper):
		start--
	}
	return text[:start], text[start:end]
}
