package steer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	ones = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
	tens = "twenty thirty forty fifty sixty seventy eighty ninety"
)

type patternSet struct{ figure, quotation, noClaim, statistic, offer *regexp.Regexp }

var patterns = sync.OnceValue(func() patternSet {
	small, round := strings.ReplaceAll(ones, " ", "|"), strings.ReplaceAll(tens, " ", "|")
	number := `(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)*|(?:(?:` + round + `)(?:[- ](?:` + small + `))?|` + small + `)\b`
	const percent = ` ?(?:%|per ?cent\b)`
	const crowd = `(?:\w+[- ]){0,3}?(?:people|\w{2,}s|staff|men|women|children)\b`
	const users = `(?:people|users|customers|clients|companies|businesses|teams|developers|families|members|downloads)\b`
	return patternSet{
		figure:    regexp.MustCompile(`(?i)\b(` + number + `)(?: ?(hundred|thousand|million|billion|bn|k|m)\b)?(` + percent + `)?`),
		quotation: regexp.MustCompile(`["“]([^"“”]+)["”]`),
		// Links, footnote marks and idioms have digits that claim nothing.
		noClaim: regexp.MustCompile(`\]\([^)]*\)|https?://\S+|\[\^?\d+\]|\b24/7\b|\b[1-4] ?(?:a\.m\.|am\b)`),
		// A percentage, a multiple, a share of some crowd, a big crowd, or the word of a study.
		statistic: regexp.MustCompile(`(?i)\b(?:` + number + `)(?:` + percent + `|(?:x\b|×|-?fold\b)| times (?:more|less|as|the|\w+er)\b|` +
			` (?:out of|in) (?:every )?(?:` + number + `) ` + crowd + `|(?:,000\+?| million| billion) (?:\w+ )?` + users + `)` +
			`|\b(?:stud(?:y|ies)|research(?:ers)?|surveys?|scientists|experts|doctors)\b.{0,30}\b(?:shows?|showed|found|proves?|proved|says?|agree)\b`),
		// A percentage that the writer sets, and so cannot have made up.
		offer: regexp.MustCompile(`(?i)\b100` + percent + `|\d` + percent + ` (?:\w+ )?(?:off|discount|fee|commission|deposit|tax|vat|interest|apr|stake|equity|cotton)\b` +
			`|\b(?:discount|fee|commission|deposit|tax|vat|interest|charges?) (?:\w+ ){0,2}[\d.]+` + percent),
	}
})

// figure is a number as it was written, with a key that is the same however it is written.
type figure struct {
	written, key string
	casual       bool // a small number in words, as in "two things", which claims little
}

func figuresIn(text string) (figures []figure) {
	for _, match := range patterns().figure.FindAllStringSubmatch(text, -1) {
		number, scale, percent := strings.ToLower(match[1]), strings.ToLower(match[2]), match[3] != ""
		f := figure{written: match[0], key: number} // a version, such as 1.2.3, stays as it is
		value, err := strconv.ParseFloat(strings.ReplaceAll(number, ",", ""), 64)
		if !unicode.IsDigit(rune(number[0])) {
			value, err = spelledValue(number), nil
			f.casual = value <= 10 && scale == "" && !percent
		}
		if err == nil {
			f.key = strconv.FormatFloat(value*scaleOf(scale), 'g', 12, 64)
		}
		if percent {
			f.key += "%"
		}
		figures = append(figures, f)
	}
	return figures
}

func spelledValue(number string) float64 {
	value := 0
	for _, word := range plainWords(number) {
		if ten := slices.Index(strings.Fields(tens), word); ten >= 0 {
			value += 20 + 10*ten
		} else {
			value += slices.Index(strings.Fields(ones), word)
		}
	}
	return float64(value)
}

func scaleOf(word string) float64 {
	switch word {
	case "hundred":
		return 100
	case "thousand", "k":
		return 1e3
	case "million", "m":
		return 1e6
	case "billion", "bn":
		return 1e9
	default:
		return 1
	}
}

// quotationsIn leaves out a few quoted words, which are a name or a label.
func quotationsIn(text string) (quotations []string) {
	for _, match := range patterns().quotation.FindAllStringSubmatch(text, -1) {
		if len(strings.Fields(match[1])) >= 4 {
			quotations = append(quotations, match[1])
		}
	}
	return quotations
}

// namesIn returns the capitalised words after the first.
func namesIn(text string) wordSet {
	words := strings.Fields(text)
	words = slices.DeleteFunc(words[min(len(words), 1):], func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return !unicode.IsUpper(first)
	})
	return wordsOf(strings.Join(words, " "))
}

// spaced returns a text's words with one space around each, so that wording can be compared without punctuation.
func spaced(text string) string { return " " + strings.Join(plainWords(text), " ") + " " }
