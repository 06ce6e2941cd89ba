package recipe

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"sayso/internal/claim"
	"sayso/internal/local/learn"
)

// The judge overlooks one line in a window of twenty. So the embedder reads every
// span, and the judge reads the likeliest ones alone.
const (
	searchedSpans = 24
	// In a log the line that matters is the one unlike the rest, whatever its words.
	oddSpans = 4
	// What one of the claim's own words in a span adds to its similarity, if no other span has it.
	sharedWordBonus = 0.25
)

// spanIndex holds a text's distinct spans.
type spanIndex struct {
	spans   []string
	lower   []string
	vectors [][]float32
}

func (r *reading) spanIndex(ctx context.Context) (spanIndex, error) {
	return r.text.index.Get(ctx, func() (index spanIndex, err error) {
		seen := map[string]bool{}
		for _, span := range spans(r.text.whole) {
			if shape := shapeOf(span); !seen[shape] {
				seen[shape] = true
				index.spans, index.lower = append(index.spans, span), append(index.lower, strings.ToLower(span))
			}
		}
		if len(index.spans) > searchedSpans {
			index.vectors, err = r.engines.Embed(ctx, index.spans)
		}
		return index, err
	})
}

// without returns the index of the spans that are left. Few need no vectors: the judge reads them all.
func (index spanIndex) without(drop func(span string) bool) (left spanIndex) {
	for i, span := range index.spans {
		if drop(span) {
			continue
		}
		left.spans, left.lower = append(left.spans, span), append(left.lower, index.lower[i])
		if index.vectors != nil {
			left.vectors = append(left.vectors, index.vectors[i])
		}
	}
	if len(left.spans) <= searchedSpans {
		left.vectors = nil
	}
	return left
}

// shapeOf is the same for lines that differ only in times, durations and the numbers in paths.
func shapeOf(span string) string { return serial().ReplaceAllString(span, "#") }

var serial = pattern(`\d+(?:[-:/]\d+)+(?:[.,]\d+)?|/\d+|\b\d{1,2}(?:\.\d+)? ?ms\b|\b0\.\d+s\b`)

// nearest returns the spans that are likeliest to bear on a claim.
func (r *reading) nearest(ctx context.Context, about string, count int) ([]string, error) {
	index, err := r.spanIndex(ctx)
	if claim.IsTrouble(about) {
		index = index.without(reportsNoTrouble)
	}
	if err != nil || index.vectors == nil {
		return index.spans, err
	}
	embedded, err := r.engines.Embed(ctx, []string{about})
	if err != nil {
		return nil, err
	}
	centre := learn.Sum(index.vectors...)
	near, odd := make([]float64, len(index.spans)), make([]float64, len(index.spans))
	for i, vector := range index.vectors {
		near[i], odd[i] = float64(learn.Dot(vector, embedded[0])), -float64(learn.Dot(vector, centre))
	}
	for _, stem := range stems(about) {
		index.reward(near, stem)
	}
	picked := highest(near, count-count*oddSpans/searchedSpans)
	for _, i := range highest(odd, count) {
		if len(picked) < count && !slices.Contains(picked, i) {
			picked = append(picked, i)
		}
	}
	chosen := make([]string, len(picked))
	for i, at := range picked {
		chosen[i] = index.spans[at]
	}
	return chosen, nil
}

// stems returns the starts of a claim's words. Programs have several words for trouble, and a claim about one is about all.
func stems(about string) []string {
	var all []string
	for word := range strings.FieldsSeq(spaced(about)) {
		if len(word) >= 4 {
			all = append(all, word[:4])
		}
	}
	trouble := []string{"fail", "erro", "wron", "prob", "cras", "brok"}
	if slices.ContainsFunc(all, func(stem string) bool { return slices.Contains(trouble, stem) }) {
		all = append(all, "fail", "erro", "fatal", "panic", "exception")
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// reward favours the spans that hold a stem, the more the fewer they are.
func (index spanIndex) reward(scores []float64, stem string) {
	var holders []int
	for i, span := range index.lower {
		if strings.Contains(span, stem) {
			holders = append(holders, i)
		}
	}
	for _, i := range holders {
		scores[i] += sharedWordBonus * (1 - math.Log(float64(len(holders)))/math.Log(float64(len(scores))))
	}
}

// highest returns the indexes of the count highest scores, best first.
func highest(scores []float64, count int) []int {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(scores[j], scores[i]) })
	return order[:min(count, len(order))]
}

// search returns the logit of a claim on the span that best supports it.
func (r *reading) search(ctx context.Context, about string, count int) (float64, error) {
	candidates, err := r.nearest(ctx, about, count)
	if err != nil {
		return 0, err
	}
	logits, err := r.judge(ctx, candidates, about)
	best := -10.0
	for _, logit := range logits {
		best = max(best, logit[0])
	}
	return best, err
}
