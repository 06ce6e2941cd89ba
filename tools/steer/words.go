package steer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const commonWords = " a an the and or but so if then than as at by for from in into of on to up with about over is are was were be been " +
	"am do does did has have had will would can could it its s t ll re ve d m this that these those there here i we you he she they " +
	"me us them my our your his her their what which who when where how all any each every just also very really again "

// wordSet holds the stems of a text's telling words.
type wordSet map[string]bool

func wordsOf(text string) wordSet {
	set := wordSet{}
	for _, word := range plainWords(text) {
		if !isCommon(word) {
			set[stem(word)] = true
		}
	}
	return set
}

func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func stem(word string) string {
	for _, ending := range []string{"s", "ing", "ed", "ly", "e"} {
		if len(word) >= len(ending)+3 {
			word = strings.TrimSuffix(word, ending)
		}
	}
	return word
}

// isCircular reports whether one word comes three times, and makes up a quarter of what a text says.
func isCircular(text string) bool {
	counts, most, all := map[string]int{}, 0, 0
	for _, word := range plainWords(text) {
		if !isCommon(word) {
			counts[stem(word)]++
			most, all = max(most, counts[stem(word)]), all+1
		}
	}
	return most >= 3 && 4*most >= all
}

func isCommon(word string) bool { return strings.Contains(commonWords, " "+word+" ") }

// shareIn returns the share of these words that the other set has too.
func (w wordSet) shareIn(other wordSet) float64 {
	shared := 0
	for word := range w {
		if other[word] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(w), 1))
}

// passage is a piece of text that can be looked up by its words.
type passage struct {
	text  string
	words wordSet
}

// closest joins, in their own order, the passages that share most words with a sentence and fit in so many bytes.
// Among equals the later wins.
func closest(passages []passage, words wordSet, maxBytes int) string {
	order, shares := make([]int, len(passages)), make([]float64, len(passages))
	for i, p := range passages {
		order[i], shares[i] = i, words.shareIn(p.words)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), b-a) })
	for n, at := range order {
		if maxBytes -= len(passages[at].text); maxBytes < 0 && n > 0 {
			order = order[:n]
			break
		}
	}
	slices.Sort(order)
	var text strings.Builder
	for _, at := range order {
		text.WriteString(passages[at].text)
	}
	return strings.TrimSpace(text.String())
}
