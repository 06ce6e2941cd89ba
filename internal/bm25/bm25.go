// Package bm25 ranks texts by the words that they share with one query.
// It counts only the query's words, so it needs no index.
package bm25

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// The usual constants: how fast repeats stop counting, and how much length matters.
const k1, b = 1.2, 0.75

// Query is the set of words to look for. It is safe for concurrent use.
type Query struct{ terms map[string]int }

// Counts is what one text holds of a query.
type Counts struct {
	hits   []hit
	length int
}

type hit struct{ term, times int32 }

// NewQuery returns the query for a text, without its commonest words.
func NewQuery(text string) Query {
	const common = " a an the and or but of to in on at by for with from as is are was were be been it its this that these those i we you my our " +
		"do does did not no how what when where which who why can could should would will there if then than so out up about into after has have "
	q := Query{terms: map[string]int{}}
	eachWord(text, func(word []byte) {
		stemmed := string(stem(word))
		if _, seen := q.terms[stemmed]; !seen && !strings.Contains(common, " "+string(word)+" ") {
			q.terms[stemmed] = len(q.terms)
		}
	})
	return q
}

// Count reads a text.
func (q Query) Count(text string) Counts {
	var counts Counts
	var found []int32
	eachWord(text, func(word []byte) {
		counts.length++
		if term, asked := q.terms[string(stem(word))]; asked {
			found = append(found, int32(term))
		}
	})
	slices.Sort(found)
	for i, term := range found {
		if i == 0 || term != found[i-1] {
			counts.hits = append(counts.hits, hit{term: term})
		}
		counts.hits[len(counts.hits)-1].times++
	}
	return counts
}

// Scores returns each text's score among the others; 0 if it shares no word. A zero Counts is an empty text.
func (q Query) Scores(texts []Counts) []float64 {
	holders, words := make([]float64, len(q.terms)), 0
	for _, text := range texts {
		words += text.length
		for _, h := range text.hits {
			holders[h.term]++
		}
	}
	scores, n := make([]float64, len(texts)), float64(len(texts))
	for i, text := range texts {
		for _, h := range text.hits {
			f, rarity := float64(h.times), math.Log(1+(n-holders[h.term]+0.5)/(holders[h.term]+0.5))
			scores[i] += rarity * f * (k1 + 1) / (f + k1*(1-b+b*float64(text.length)*n/float64(words)))
		}
	}
	return scores
}

// Rank scores a list of texts.
func (q Query) Rank(texts []string) []float64 {
	counts := make([]Counts, len(texts))
	for i, text := range texts {
		counts[i] = q.Count(text)
	}
	return q.Scores(counts)
}

// Best returns the text that scores highest, the first on a tie, or "" if there are none.
func (q Query) Best(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	scores := q.Rank(texts)
	return texts[slices.Index(scores, slices.Max(scores))]
}

// eachWord gives each word in lower case. Identifiers split at their humps: parseHTTPHeader is three words.
func eachWord(text string, use func(word []byte)) {
	lower := func(i int) bool { return i < len(text) && text[i] >= 'a' && text[i] <= 'z' }
	word := make([]byte, 0, 64)
	flush := func() {
		if len(word) > 1 {
			use(word)
		}
		word = word[:0]
	}
	for i := range len(text) {
		switch c := text[i]; {
		case c >= 'a' && c <= 'z', c >= '0' && c <= '9', c >= utf8.RuneSelf && !isPunctuation(text, i):
			word = append(word, c)
		case c >= 'A' && c <= 'Z':
			if len(word) > 0 && (lower(i-1) || lower(i+1)) {
				flush()
			}
			word = append(word, c-'A'+'a')
		default:
			flush()
		}
	}
	flush()
}

// isPunctuation reports whether a byte is part of a curly quote, a dash or the like, which all start E2 80.
func isPunctuation(text string, i int) bool {
	return strings.Contains(text[max(i-2, 0):min(i+2, len(text))], "\xe2\x80")
}

// stem drops an English ending, so that parse, parses, parsed, parser and parsing match.
func stem(word []byte) []byte {
	drop := func(ending string) bool {
		if keep := len(word) - len(ending); keep >= 3 && string(word[keep:]) == ending {
			word = word[:keep]
			return true
		}
		return false
	}
	if len(word) <= 3 {
		return word
	}
	if word[len(word)-2] != 's' {
		drop("s")
	}
	_ = drop("ing") || drop("ed") || drop("er") || drop("e")
	_ = drop("i") || drop("y")
	return word
}
