// Package collide scores pairs of notes for being surprising and useful if combined.
// The scores are a model's judgment: a place to start looking.
package collide

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"

	"sayso"
	"sayso/protocol"
)

// Defaults and limits.
const (
	DefaultTop      = 10
	DefaultMaxPairs = 2000
	ConfirmAbove    = 500 // pairs
	mostPairs       = 1_000_000
)

// Input is the notes to pair.
type Input struct {
	Lens     string `json:"lens,omitempty" jsonschema:"what the ideas are for, such as: weekend projects"`
	Top      int    `json:"top,omitempty" jsonschema:"how many pairs to return; 10 by default"`
	MaxPairs int    `json:"max_pairs,omitempty" jsonschema:"the most pairs to judge, sampled if there are more; 2000 by default"`
	Seed     uint64 `json:"seed,omitempty" jsonschema:"chooses the sample"`
	Yes      bool   `json:"yes,omitempty" jsonschema:"go ahead with more than 500 pairs; set it only once the user has seen the estimate"`

	Files fs.FS  `json:"-"`
	Root  string `json:"-"` // where Files is on disk, for never_send
}

// Result holds the best pairs, the best first.
type Result struct {
	Pairs    []Pair   `json:"pairs"`
	Estimate Estimate `json:"estimate"`
	Model    string   `json:"model"`
}

// Estimate is what a run will take.
type Estimate struct {
	Notes    int         `json:"notes"`
	Covered  int         `json:"covered"` // notes in at least one pair; fewer than Notes only if MaxPairs is under half of them
	Possible int         `json:"possible"`
	Pairs    int         `json:"pairs"`
	Usage    sayso.Usage `json:"usage"` // zero on the built-in model
}

// Pair is two notes with their scores, each from 0 to 1.
type Pair struct {
	First     Note    `json:"first"`
	Second    Note    `json:"second"`
	Score     float64 `json:"score"`
	Promising float64 `json:"promising"`
	Obvious   float64 `json:"obvious"`
	Concrete  float64 `json:"concrete"`
}

// Progress counts the pairs that have been judged. The first, with Done 0, comes before anything is asked.
type Progress struct {
	Done, Total int
	Estimate    Estimate
}

// Run scores the pairs. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	if input.Top < 0 || input.MaxPairs < 0 || input.MaxPairs > mostPairs {
		return Result{}, errors.New("top or max pairs is out of range; give from 1 to 1,000,000")
	}
	if _, err := client.Info(); err != nil {
		return Result{}, err
	}
	if emit == nil {
		emit = func(Progress) {}
	}
	notes, err := readNotes(ctx, client, input)
	if err != nil {
		return Result{}, err
	}
	pairs := choosePairs(len(notes), cmp.Or(input.MaxPairs, DefaultMaxPairs), input.Seed)
	rows := requests(notes, pairs, input.Lens)
	plan, err := client.DryRun(ctx, rows, nil)
	if err != nil {
		return Result{}, err
	}
	result := Result{Estimate: Estimate{len(notes), min(len(notes), 2*len(pairs)), allPairs(len(notes)), len(pairs), plan.Usage}}
	if emit(Progress{0, len(pairs), result.Estimate}); len(pairs) > ConfirmAbove && !input.Yes {
		return Result{}, fmt.Errorf("%d pairs is over %d, at an estimated $%.4f; confirm with --yes, or lower --max-pairs", len(pairs), ConfirmAbove, plan.Usage.USD)
	}
	for response, err := range client.Stream(ctx, rows) {
		if err := cmp.Or(err, response.Err()); err != nil {
			return Result{}, err
		}
		p := pairs[len(result.Pairs)]
		result.Pairs, result.Model = append(result.Pairs, score(notes[p[0]], notes[p[1]], response)), response.Model
		emit(Progress{len(result.Pairs), len(pairs), result.Estimate})
	}
	slices.SortStableFunc(result.Pairs, func(a, b Pair) int { return cmp.Compare(b.Score, a.Score) })
	result.Pairs = result.Pairs[:min(len(result.Pairs), cmp.Or(input.Top, DefaultTop))]
	return result, nil
}

func requests(notes []Note, pairs []pair, lens string) iter.Seq[sayso.Request] {
	purpose := ""
	if lens != "" {
		purpose = " for " + lens
	}
	questions := []sayso.Question{
		sayso.Noul("Is combining these two notes promising"+purpose+"?").WithID("promising").
			WithCriteria("Together these are a useful idea"+purpose+".", "Together these are useless"+purpose+"."),
		sayso.Noul("Are the two notes about the same topic?").WithID("obvious").
			WithCriteria("Both notes are about the same topic.", "The two notes are about different topics."),
		sayso.Noul("Does the combination suggest something concrete to make or do?").WithID("concrete").
			WithCriteria("This suggests something to make or do.", "This is only a vague thought."),
	}
	return func(yield func(sayso.Request) bool) {
		for _, p := range pairs {
			first, second := notes[p[0]], notes[p[1]]
			origin := protocol.Origin{Tool: "collide", Source: first.Path + " + " + second.Path}
			if !yield(sayso.Request{State: sayso.Text("First note: " + first.Excerpt + " Second note: " + second.Excerpt), Questions: questions, Origin: origin}) {
				return
			}
		}
	}
}

// score discounts a promising pair by up to 70% for being obvious, and by up to half for being vague.
func score(first, second Note, response sayso.Response) Pair {
	yes := func(id string) float64 { return response.Answer(id).Probability(protocol.Yes) }
	p := Pair{First: first, Second: second, Promising: yes("promising"), Obvious: yes("obvious"), Concrete: yes("concrete")}
	p.Score = p.Promising * (1 - 0.7*p.Obvious) * (0.5 + 0.5*p.Concrete)
	return p
}
