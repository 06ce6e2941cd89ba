package steer

import (
	"maps"
	"slices"
	"strings"

	"sayso/internal/chunk"
	"sayso/internal/sentence"
)

const (
	passageBytes   = 400
	sourcesBytes   = 4000 // of the sources go with each sentence
	earlierBytes   = 600  // and of the draft so far
	remembered     = 500  // earlier sentences are searched for a repetition
	repeatedShare  = 0.8  // of a sentence's words in one earlier sentence make it a repetition
	fewestToRepeat = 3
)

// reader knows the sources and the draft so far.
type reader struct {
	input  Input
	learns bool

	sources []passage
	figures map[string]bool // of the sources and the goal
	words   wordSet         // likewise
	wording string          // of the sources

	earlier []passage
	opening string
	count   int
}

// evidence is a sentence with what code can see of it, which sets a floor under the model's judgments.
type evidence struct {
	sentence.Sentence
	number                    int
	opening, earlier, sources string

	specific  bool     // it has a figure, a quotation or a name that could have been made up
	boasts    bool     // it has a statistic of the kind that is made up most, and there are no sources
	unsourced []string // its figures and quotations that the sources lack
	repeated  bool
}

func newReader(input Input, learns bool) *reader {
	input.Goal, input.Sources = strings.Join(strings.Fields(input.Goal), " "), strings.TrimSpace(input.Sources)
	r := &reader{input: input, learns: learns, figures: map[string]bool{}, words: wordsOf(input.Goal), wording: spaced(input.Sources)}
	for _, f := range slices.Concat(figuresIn(input.Sources), figuresIn(input.Goal)) {
		r.figures[f.key] = true
	}
	if input.Sources != "" {
		for _, text := range chunk.Split(input.Sources+"\n", passageBytes) {
			p := passage{text, wordsOf(text)}
			r.sources = append(r.sources, p)
			maps.Copy(r.words, p.words)
		}
	}
	return r
}

func (r *reader) read(s sentence.Sentence) evidence {
	prose := patterns().link.ReplaceAllString(sentence.WithoutCode(s.Text), " ")
	words := wordsOf(s.Text)
	r.count++
	e := evidence{Sentence: s, number: r.count, unsourced: []string{}, sources: closest(r.sources, words, sourcesBytes)}
	r.findSpecifics(&e, prose)
	if s.Label {
		return e
	}
	if r.opening == "" {
		r.opening = s.Text
	}
	e.opening, e.earlier = r.opening, closest(r.earlier, words, earlierBytes)
	e.repeated = len(words) >= fewestToRepeat && slices.ContainsFunc(r.earlier, func(p passage) bool {
		return words.shareIn(p.words) >= repeatedShare && wordsOf(keysOf(prose)).shareIn(wordsOf(keysOf(p.text))) == min(float64(len(figuresIn(prose))), 1)
	})
	r.earlier = append(r.earlier[max(len(r.earlier)-remembered, 0):], passage{s.Text + " ", words})
	return e
}

func keysOf(text string) (keys string) {
	for _, f := range figuresIn(text) {
		keys += f.key + " "
	}
	return keys
}

func (r *reader) findSpecifics(e *evidence, prose string) {
	sourced := len(r.sources) > 0
	for _, f := range figuresIn(prose) {
		if e.specific = e.specific || !f.casual; sourced && !f.casual && !r.figures[f.key] {
			e.unsourced = append(e.unsourced, f.written)
		}
	}
	for _, quotation := range quotationsIn(prose) {
		if e.specific = true; sourced && !strings.Contains(r.wording, spaced(quotation)) {
			e.unsourced = append(e.unsourced, quotation)
		}
	}
	names, boasts := namesIn(prose), patterns().boast.MatchString(prose)
	e.specific = e.specific || boasts || len(names) > 0 && names.shareIn(r.words) < 1
	e.boasts = boasts && !sourced
}
