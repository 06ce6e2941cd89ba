package chat

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits that keep a model from typing in circles.
const (
	maxWords      = 12
	maxWordChars  = 24
	maxBackspaces = 6
)

// draft is a reply being typed. Its rules say which keys would only lead to a loop.
type draft struct {
	text       string
	backspaces int
	deleted    rune // by the last key, if that was a backspace
	sealed     bool // the last key typed a whole word

	wordLimit int
	quoted    string // the user's words, in which a word may repeat
}

// word returns what has been typed since the last space.
func (d draft) word() string { return d.text[strings.LastIndexAny(d.text, " \n")+1:] }

func (d draft) last() rune {
	if d.text == "" {
		return 0
	}
	last, _ := utf8.DecodeLastRuneInString(d.text)
	return last
}

func (d draft) startsSentence() bool {
	before := strings.TrimRight(strings.TrimSuffix(d.text, d.word()), " ")
	return before == "" || strings.ContainsAny(before[len(before)-1:], ".!?\n")
}

// after returns the draft with a key pressed.
func (d draft) after(key string) draft {
	last := d.last()
	d.deleted, d.sealed = 0, false
	switch word, whole := strings.CutPrefix(key, WordKey); {
	case whole:
		d.text, d.sealed = strings.TrimSuffix(d.text, d.word())+word, true
	case key == Backspace:
		d.text, d.deleted = strings.TrimSuffix(d.text, string(last)), last
		d.backspaces++
	case key == Space:
		d.text += " "
	case key == Return:
		d.text += "\n"
	case key != Send:
		d.text += key
	}
	return d
}

// allows reports whether a key may be offered. SEND always may, once there is text.
func (d draft) allows(key string) bool {
	word := d.word()
	switch {
	case key == Send:
		return d.text != ""
	case key == Backspace:
		return word != "" && d.deleted == 0 && d.backspaces < maxBackspaces
	case key == Space, key == Return:
		return word != "" && d.last() != '\'' && !d.echoes() && len(strings.Fields(d.text)) < d.wordLimit
	case strings.HasPrefix(key, WordKey):
		return !d.sealed && !d.after(key).echoes() && d.after(key).text != d.text
	}
	char := rune(key[0])
	return char != d.deleted && utf8.RuneCountInString(word) < maxWordChars && d.allowsChar(char, word)
}

func (d draft) allowsChar(char rune, word string) bool {
	last := d.last()
	switch {
	case unicode.IsDigit(char):
		return strings.Trim(word, "0123456789.,-") == "" && (word == "" || unicode.IsDigit(last) || strings.Count(word, string(last)) == 1 || last == ',')
	case !unicode.IsLetter(char):
		return word == "" && char == '-' || (unicode.IsLetter(last) || unicode.IsDigit(last) && char != '\'' || d.sealed) && !d.echoes() &&
			(char != '\'' || !strings.Contains(word, "'"))
	case word == "":
		return unicode.IsUpper(char) || !d.startsSentence()
	case unicode.IsUpper(char), strings.HasSuffix(strings.ToLower(word), string(char)+string(char)):
		return false
	case strings.Contains(word, "'"):
		ending := word[strings.Index(word, "'")+1:] + string(char)
		return slices.ContainsFunc([]string{"s", "t", "d", "m", "ll", "re", "ve"}, func(whole string) bool { return strings.HasPrefix(whole, ending) })
	default:
		return unicode.IsLetter(last) || last == '-'
	}
}

// echoes reports whether the last word repeats one of the two before it, where the user's own words do not.
func (d draft) echoes() bool {
	words := wordsOf(strings.ToLower(d.text))
	if len(words) < 2 {
		return false
	}
	recent := words[max(len(words)-3, 0):]
	at := slices.Index(recent, recent[len(recent)-1])
	return at < len(recent)-1 && !strings.Contains(d.quoted, spaced(recent[at:]))
}

// spaced joins words in lower case, with a space around each.
func spaced(words []string) string { return " " + strings.ToLower(strings.Join(words, " ")) + " " }
