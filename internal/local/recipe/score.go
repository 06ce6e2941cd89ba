package recipe

import (
	"context"
	"slices"
)

const (
	// The judge cannot tell "negative" from "very negative": a text that is one is both. What it
	// does know is how far the text leans to one end of the scale, which moves every level in order.
	levelWeight, leanWeight = 0.16, 0.135
	// When a claim holds firmly, so do its stronger neighbours, which says nothing for the ends.
	firmnessWeight = 0.06
	// When no claim holds, the vague middle ones are the last to be denied. The lean then
	// counts for more, and a text that shows nothing of a quality belongs at the bottom.
	silentLeanWeight, qualityWeight, silentBottomWeight, silentTopWeight = 0.3, 0.12, 0.08, 0.06
	// A level called neutral is the exception: it is what holds when nothing else does.
	neutralBonus = 0.55
	// On a fine scale, a text that the middle level half fits is not at either end.
	middleWeight, middleLogit = 0.14, -3.0
	// Its neighbouring levels are also harder to tell apart than their logits say.
	fineSoftening = 0.7
)

// score returns a logit for each level.
func (r *reading) score(ctx context.Context) ([]float64, error) {
	levels := r.plan.claims
	claims := slices.Compact(slices.Clone(levels)) // neighbours on a fine scale can share a claim
	judged, err := r.support(ctx, claims)
	if err != nil {
		return nil, err
	}
	steps := float64(len(levels) - 1)
	lean, best := (judged[len(judged)-1]-judged[0])/2, slices.Max(judged)
	byLean := leanWeight * min(max(steps/2, 1), 2) // a finer scale has further to go
	bottom, top := -firmnessWeight*max(best, 0), -firmnessWeight*max(best, 0)
	tilt, temperate := byLean*lean, 0.0
	if best < 0 && r.plan.neutral < 0 {
		quality, err := r.quality(ctx)
		if err != nil {
			return nil, err
		}
		tilt += (silentLeanWeight*lean + qualityWeight*quality) * min(-best/3, 1)
		bottom, top = -silentBottomWeight*best, -silentTopWeight*best
	}
	if len(levels) > 3 && len(levels)%2 == 1 {
		temperate = middleWeight * (judged[slices.Index(claims, levels[len(levels)/2])] - middleLogit)
	}
	logits := make([]float64, len(levels))
	for i, level := range levels {
		position, end := 2*float64(i)/steps-1, top
		if position < 0 {
			end = bottom
		}
		logits[i] = levelWeight*judged[slices.Index(claims, level)] + tilt*position + end*position*position
		if i == 0 || i == len(levels)-1 {
			logits[i] -= temperate
		}
		if i == r.plan.neutral {
			logits[i] += neutralBonus
		}
		if len(levels) > 3 {
			logits[i] *= fineSoftening
		}
	}
	return singlePeaked(logits), nil
}

// quality returns the margin by which the text has what the question measures, or 0 if it names nothing.
func (r *reading) quality(ctx context.Context) (float64, error) {
	pair := r.plan.pair
	if pair.Claim == "" {
		return 0, nil
	}
	judged, err := r.support(ctx, []string{pair.Claim, pair.Denial})
	if err != nil {
		return 0, err
	}
	return judged[0] - judged[1], nil
}

// singlePeaked fills the valleys: a level between two likely ones is likely too. The peak stays where it is.
func singlePeaked(logits []float64) []float64 {
	peak := slices.Index(logits, slices.Max(logits))
	for i := 1; i < peak; i++ {
		logits[i] = max(logits[i], logits[i-1])
	}
	for i := len(logits) - 2; i > peak; i-- {
		logits[i] = max(logits[i], logits[i+1])
	}
	return logits
}
