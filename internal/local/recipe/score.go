package recipe

import (
	"context"
	"slices"
)

// The judge cannot tell "negative" from "very negative": a text that is one is both. What it
// does know is how far the text leans to one end of the scale, which moves every level in order.
const levelWeight, leanWeight = 0.16, 0.155

// When no claim holds, the vague middle ones are the last to be denied, which says nothing for them.
// A level called neutral is the exception: it is what holds when nothing else does.
const vaguenessWeight, neutralBonus = 0.2, 0.6

// score returns a logit for each level.
func (r *reading) score(ctx context.Context) ([]float64, error) {
	levels := r.plan.claims
	claims := slices.Compact(slices.Clone(levels)) // neighbours on a fine scale can share a claim
	judged, err := r.support(ctx, claims)
	if err != nil {
		return nil, err
	}
	lean := (judged[len(judged)-1] - judged[0]) / 2
	vagueness := max(-slices.Max(judged), 0)
	if r.plan.neutral >= 0 {
		vagueness = 0
	}
	logits := make([]float64, len(levels))
	for i, level := range levels {
		position := 2*float64(i)/float64(len(levels)-1) - 1
		logits[i] = levelWeight*judged[slices.Index(claims, level)] + leanWeight*lean*position + vaguenessWeight*vagueness*position*position
		if i == r.plan.neutral {
			logits[i] += neutralBonus
		}
	}
	return logits, nil
}
