package recipe

import (
	"context"
	"slices"
)

// The judge cannot tell "negative" from "very negative": a text that is one is both. What it
// does know is how far the text leans to one end of the scale, which moves every level in order.
const levelWeight, leanWeight = 0.15, 0.135

// When no claim holds, the vague middle ones are the last to be denied, which says nothing for them.
// A level called neutral is the exception: it is what holds when nothing else does. When a
// claim holds firmly, so do its stronger neighbours, which says nothing for the ends.
const vaguenessWeight, neutralBonus, firmnessWeight = 0.2, 0.55, 0.08

// score returns a logit for each level.
func (r *reading) score(ctx context.Context) ([]float64, error) {
	levels := r.plan.claims
	claims := slices.Compact(slices.Clone(levels)) // neighbours on a fine scale can share a claim
	judged, err := r.support(ctx, claims)
	if err != nil {
		return nil, err
	}
	lean := (judged[len(judged)-1] - judged[0]) / 2
	lean *= min(max(float64(len(levels)-1)/2, 1), 2) // a finer scale has further to go
	best := slices.Max(judged)
	outwards := -firmnessWeight * max(best, 0)
	if r.plan.neutral < 0 {
		outwards += vaguenessWeight * max(-best, 0)
	}
	logits := make([]float64, len(levels))
	for i, level := range levels {
		position := 2*float64(i)/float64(len(levels)-1) - 1
		logits[i] = levelWeight*judged[slices.Index(claims, level)] + leanWeight*lean*position + outwards*position*position
		if i == r.plan.neutral {
			logits[i] += neutralBonus
		}
	}
	return logits, nil
}
