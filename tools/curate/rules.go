package curate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"sayso"
	"sayso/internal/redact"
)

// A text repeats itself if it has this many words for each different one, or this many for each different pair.
const wordsToEach, pairsToEach = 3, 4

var streetAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b\d{1,5}[A-Za-z]?,? ([A-Z][a-z]+ ){1,3}(Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Close|Boulevard|Blvd|Court|Terrace|Crescent)\b`)
})

// screen applies the rules to a record, given its text.
func (r *Record) screen(text string, seen *duplicates) {
	words := wordsOf(text)
	if why := junk(words); why != "" {
		r.Quality = "junk"
		r.object(Drop, why)
	}
	// The whole record is what would be kept, so all of it is searched.
	whole, err := sayso.JSON([]byte(r.Text))
	if err != nil {
		whole = sayso.Text(text) // a bare string
	}
	_, kinds := new(redact.Redactor).Request(sayso.Request{State: whole})
	for _, kind := range kinds {
		r.object(Drop, "personal data or a credential: "+string(kind))
	}
	if r.Verdict == Drop {
		return // a clean copy that comes later should stay
	}
	if line := seen.add(r.Line, words); line > 0 {
		r.object(Drop, fmt.Sprintf("near-duplicate of line %d", line))
	}
	if streetAddress().MatchString(r.Text) {
		r.object(Review, "a street address")
	}
	if !strings.ContainsFunc(text, unicode.IsLetter) && r.Verdict == Keep {
		r.object(Review, "only figures")
	}
}

// junk says why a text is plainly worthless, or returns "".
func junk(words []string) string {
	const placeholders = "|n a|na|null|none|nan|undefined|todo|tbd|deleted|removed|test|testing|placeholder|untitled|object object|foo bar|foo bar baz|"
	opening, mashed := strings.Join(words[:min(len(words), 4)], " "), 0
	distinct, pairs := map[string]bool{}, map[[2]string]bool{}
	for i, word := range words {
		distinct[word], pairs[[2]string{words[max(i-1, 0)], word}] = true, true
		if isMashed(word) {
			mashed++
		}
	}
	switch {
	case len(words) == 0:
		return "no words"
	case strings.Contains(placeholders, "|"+opening+"|"), strings.HasPrefix(opening, "lorem ipsum dolor"):
		return "placeholder text"
	case len(words) >= 3*wordsToEach && len(words) >= pairsToEach*len(pairs), len(distinct) <= 2 && len(words) >= wordsToEach*len(distinct):
		return "the same words over and over"
	case 2*mashed > len(words):
		return "gibberish"
	default:
		return ""
	}
}

// isMashed reports whether a word is a run along the keyboard, one letter repeated, or has no vowel.
func isMashed(word string) bool {
	if len(word) < 4 || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return false
	}
	alongKeys := slices.ContainsFunc([]string{"qwertyuiop", "asdfghjkl", "zxcvbnm"}, func(row string) bool { return strings.Contains(row, word[:4]) })
	return alongKeys || strings.Count(word, word[:1]) == len(word) || !strings.ContainsAny(word, "aeiouy")
}

// wordsOf returns a text's words in lower case. Chinese and Japanese have no spaces, so there each character is one.
func wordsOf(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r), unicode.IsDigit(r), unicode.IsMark(r):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}
