// Package collide scores pairs of notes for being surprising and useful if combined.
// The scores are a model's judgment: a place to start looking.
package collide

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sort"
	"strings"

	"sayso"
	"sayso/internal/render"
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
	info, err := client.Info()
	if err != nil {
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
	judge := newJudge(client, info, strings.TrimSpace(input.Lens))
	rows := func(yield func(sayso.Request) bool) {
		for _, p := range pairs {
			if !yield(judge.request(notes[p[0]], notes[p[1]])) {
				return
			}
		}
	}
	plan, err := client.DryRun(ctx, rows, nil)
	if err != nil {
		return Result{}, err
	}
	result := Result{Estimate: Estimate{len(notes), min(len(notes), 2*len(pairs)), allPairs(len(notes)), len(pairs), plan.Usage}}
	if emit(Progress{0, len(pairs), result.Estimate}); len(pairs) > ConfirmAbove && !input.Yes {
		return Result{}, fmt.Errorf("%d pairs is over %d (estimate: %s); confirm with --yes, or lower --max-pairs", len(pairs), ConfirmAbove, render.Cost(plan.Usage))
	}
	done := 0
	for response, err := range client.Stream(ctx, rows) {
		if err := cmp.Or(err, response.Err()); err != nil {
			return Result{}, err
		}
		p, err := judge.read(ctx, notes[pairs[done][0]], notes[pairs[done][1]], response)
		if err != nil {
			return Result{}, err
		}
		p.Score, done = p.score(), done+1
		result.Pairs, result.Model = withPair(result.Pairs, p, cmp.Or(input.Top, DefaultTop)), response.Model
		emit(Progress{done, len(pairs), result.Estimate})
	}
	return result, nil
}

// score discounts a promising pair by up to 70% for being obvious, and by up to half for being vague.
func (p Pair) score() float64 { return p.Promising * (1 - 0.7*p.Obvious) * (0.5 + 0.5*p.Concrete) }

// withPair keeps the best pairs in order. Among equals the earlier stays ahead.
func withPair(best []Pair, p Pair, top int) []Pair {
	at := sort.Search(len(best), func(i int) bool { return best[i].Score < p.Score })
	return slices.Insert(best, at, p)[:min(len(best)+1, top)]
}
