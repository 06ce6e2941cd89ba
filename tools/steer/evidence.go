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
	echoedShare    = 0.3
	fewestToRepeat = 3
	openingLength  = 2   // sentences, which with the goal and the last one say what the draft is about
	subjectBytes   = 200 // of each of those
)

// reader knows the sources and the draft so far.
type reader struct {
	input  Input
	redact func(string) string // applied before any cut, since half of a secret cannot be recognised

	sources []passage
	figures map[string]bool // of the sources and the goal
	words   wordSet         // likewise
	wording string          // of the sources

	earlier []passage
	opening []string
	count   int
}

// evidence is a sentence with what code can see of it.
type evidence struct {
	sentence.Sentence
	number           int
	earlier, sources string
	subject          string // "" if nothing yet says what the draft is about

	specific  bool     // it has a figure, a quotation or a name that could have been made up
	strangers bool     // it has a name that neither the sources nor the goal has
	statistic bool     // it has a figure of the kind that is made up most
	circular  bool     // it says one word over and over
	unsourced []string // its figures and quotations that the sources lack
	repeated  bool
	echoes    bool // it has enough of an earlier sentence's words to be a paraphrase
}

func newReader(input Input, redact func(string) string) *reader {
	input.Goal, input.Sources = strings.Join(strings.Fields(input.Goal), " "), strings.TrimSpace(input.Sources)
	r := &reader{input: input, redact: redact, figures: map[string]bool{}, words: wordsOf(input.Goal), wording: spaced(input.Sources)}
	for _, f := range slices.Concat(figuresIn(input.Sources), figuresIn(input.Goal)) {
		r.figures[f.key] = true
	}
	if input.Sources != "" {
		for _, text := range chunk.Split(redact(input.Sources)+"\n", passageBytes) {
			p := passage{text, wordsOf(text)}
			r.sources = append(r.sources, p)
			maps.Copy(r.words, p.words)
		}
	}
	return r
}

func (r *reader) read(s sentence.Sentence) evidence {
	prose := patterns().noClaim.ReplaceAllString(sentence.WithoutCode(s.Text), " ")
	words := wordsOf(s.Text)
	r.count++
	e := evidence{Sentence: s, number: r.count, unsourced: []string{}, sources: closest(r.sources, words, sourcesBytes)}
	r.findSpecifics(&e, prose)
	e.circular = isCircular(prose)
	if s.Label {
		return e
	}
	e.subject, e.earlier = r.subject(), closest(r.earlier, words, earlierBytes)
	for _, before := range r.earlier {
		// A new figure is news, in however familiar words.
		if share := words.shareIn(before.words); len(words) >= fewestToRepeat && share >= echoedShare && hasFigures(before.text, prose) {
			e.echoes, e.repeated = true, e.repeated || share >= repeatedShare
		}
	}
	if len(r.opening) < openingLength {
		r.opening = append(r.opening, s.Text)
	}
	r.earlier = append(r.earlier[max(len(r.earlier)-remembered, 0):], passage{s.Text + " ", words})
	return e
}

func (r *reader) subject() string {
	parts := slices.Clone(r.opening)
	if r.input.Goal != "" {
		parts = slices.Insert(parts, 0, strings.TrimSuffix(r.input.Goal, ".")+".")
	}
	if len(r.earlier) > openingLength {
		parts = append(parts, r.earlier[len(r.earlier)-1].text)
	}
	for i, part := range parts {
		parts[i] = strings.TrimSpace(chunk.Head(r.redact(part), subjectBytes))
	}
	return strings.Join(parts, " ")
}

// hasFigures reports whether a text has every figure of another.
func hasFigures(text, other string) bool {
	known := figuresIn(text)
	return !slices.ContainsFunc(figuresIn(other), func(f figure) bool {
		return !slices.ContainsFunc(known, func(k figure) bool { return k.key == f.key })
	})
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
	names := namesIn(prose)
	e.statistic = patterns().statistic.MatchString(patterns().offer.ReplaceAllString(prose, " "))
	e.strangers = len(names) > 0 && names.shareIn(r.words) < 1
	e.specific = e.specific || e.statistic || e.strangers
}
