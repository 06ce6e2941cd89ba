// Package steer judges a draft sentence by sentence, and flags what is off its goal,
// filler, a repetition, or a specific that looks invented.
//
// Its flags are a model's judgment, not a proof.
package steer

import (
	"context"
	"io"
	"iter"
	"strings"

	"sayso"
	"sayso/internal/sentence"
	"sayso/internal/singly"
	"sayso/protocol"
)

// Input is a draft with what it is judged against.
type Input struct {
	Text    string `json:"text" jsonschema:"the draft, as prose or Markdown; code is left alone"`
	Goal    string `json:"goal,omitempty" jsonschema:"what the draft should achieve; without it, sentences are held to the subject that the draft opens with"`
	Sources string `json:"sources,omitempty" jsonschema:"the facts that the draft may draw on; without them only glaring inventions are flagged"`

	Files []string `json:"-"` // that the draft and the sources were read from, for never_send
}

// Result holds the verdicts, in the draft's order.
type Result struct {
	Sentences []Sentence `json:"sentences"`
	Flagged   int        `json:"flagged" jsonschema:"how many sentences have a flag"`
	Model     string     `json:"model"`
}

// Flag is a reason to rewrite a sentence.
type Flag string

// The flags.
const (
	OffGoal  Flag = "off-goal"
	Filler   Flag = "filler"
	Repeats  Flag = "repeats"
	Invented Flag = "invented"
)

// Sentence is the verdict on one sentence. Its four judgments run from 0 to 1.
type Sentence struct {
	Number    int      `json:"number" jsonschema:"from 1"`
	Line      int      `json:"line" jsonschema:"the line of the draft where it starts"`
	Text      string   `json:"text"`
	Flags     []Flag   `json:"flags" jsonschema:"any of off-goal, filler, repeats and invented; none if it passes"`
	OnGoal    float64  `json:"on_goal"`
	Adds      float64  `json:"adds"`
	Repeats   float64  `json:"repeats"`
	Invented  float64  `json:"invented"`
	Unsourced []string `json:"unsourced" jsonschema:"its figures and quotations that the sources do not have"`

	model string
}

// Progress carries the sentence that was just judged. Total is 0 while it is unknown.
type Progress struct {
	Done, Total int
	Sentence    Sentence
}

// Run judges a whole draft. emit, which may be nil, gets each sentence in order as soon as it is judged.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	return collect(Stream(ctx, client, strings.NewReader(input.Text), input), len(sentence.Split(input.Text)), emit)
}

// Follow is [Run] for a draft that is still being written. It ignores input.Text.
func Follow(ctx context.Context, client *sayso.Client, draft io.Reader, input Input, emit func(Progress)) (Result, error) {
	return collect(Stream(ctx, client, draft, input), 0, emit)
}

func collect(sentences iter.Seq2[Sentence, error], total int, emit func(Progress)) (Result, error) {
	var result Result
	for s, err := range sentences {
		if err != nil {
			return Result{}, err
		}
		if result.Sentences, result.Model = append(result.Sentences, s), s.model; len(s.Flags) > 0 {
			result.Flagged++
		}
		if emit != nil {
			emit(Progress{Done: s.Number, Total: total, Sentence: s})
		}
	}
	if len(result.Sentences) == 0 {
		return Result{}, protocol.Errorf(sayso.ErrInvalid, "the draft has no sentences outside code; check what should have produced it")
	}
	return result, nil
}

// Stream judges UTF-8 text as it arrives, and yields each sentence once it has ended, so that
// a caller can stop a generator at the first flag. It ignores input.Text, and ends after an error.
//
// It reads draft from another goroutine, which after an early exit lasts until draft's next sentence or its end.
func Stream(ctx context.Context, client *sayso.Client, draft io.Reader, input Input) iter.Seq2[Sentence, error] {
	return func(yield func(Sentence, error) bool) {
		info, err := client.Info()
		if err != nil {
			yield(Sentence{}, err)
			return
		}
		reader := newReader(input, client.Redact)
		judge := newJudge(reader.input, info)
		cases := func(yield func(evidence, error) bool) {
			for s, err := range sentence.Scan(draft) {
				if !yield(reader.read(s), err) {
					return
				}
			}
		}
		for answered, err := range singly.Ask(ctx, client, cases, judge.request) {
			if err != nil {
				yield(Sentence{}, err)
				return
			}
			if !yield(verdict(judge, answered.Item, answered.Response), nil) {
				return
			}
		}
	}
}
