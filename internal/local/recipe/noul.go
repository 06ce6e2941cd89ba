package recipe

import (
	"context"
	"slices"
	"strings"

	"sayso/internal/claim"
	"sayso/internal/local/learn"
)

const (
	// The judge says "does not follow" to whatever a text only implies. It says so of
	// the claim and of its denial alike, so their difference is what counts.
	marginWeight = 0.36
	// A claim with no denial, or one found in a span, stands on its own logit.
	statedWeight, foundWeight = 0.55, 0.75
	// Not finding something is weaker evidence than finding it.
	notFoundLogit = -3.0
	// When a short text bears out neither, its likeness to the claim helps. What is
	// asked to be somewhere in a text, and is not seen, is probably not there.
	silentMarginWeight, silentSimilarityWeight, silentBias, unseenBias = 0.45, 6.5, -1.2, -1.2
	// Windows that mostly agree leave little doubt about the whole.
	agreementWeight = 2.5
	surestLogit     = 5.0
)

// noul returns the logits of yes and no.
func (r *reading) noul(ctx context.Context) ([]float64, error) {
	logit, err := r.truth(ctx)
	if r.plan.pair.Flipped {
		logit = -logit
	}
	return []float64{clamp(logit, surestLogit), 0}, err
}

// truth returns the log-odds of the claim.
func (r *reading) truth(ctx context.Context) (float64, error) {
	tokens, err := r.tokens(ctx)
	if err != nil {
		return 0, err
	}
	fits, _ := r.fitsWhole(ctx)
	scope := r.plan.pair.Scope
	listing := strings.Count(r.text.whole, "\n") >= 2 && len(lines(r.text.whole)) > 2
	switch {
	case scope == claim.Gist, tokens <= shortTokens && (!listing || scope != claim.Anywhere):
		return r.overall(ctx)
	case !fits, listing && (scope == claim.Anywhere || tokens > windowTokens):
		return r.found(ctx)
	}
	overall, err := r.overall(ctx)
	if err != nil || overall > 0 || tokens <= windowTokens {
		return overall, err
	}
	// One sentence may settle what the whole text seemed not to.
	best, err := r.search(ctx, r.plan.pair.Claim, searchedSpans/4)
	if best > 2 {
		return foundWeight * best, err
	}
	return overall, err
}

// overall weighs the claim against its denial on all of the text.
func (r *reading) overall(ctx context.Context) (float64, error) {
	windows, err := r.windows(ctx)
	if err != nil {
		return 0, err
	}
	claims := []string{r.plan.pair.Claim}
	if r.plan.pair.Denial != "" {
		claims = append(claims, r.plan.pair.Denial)
	}
	logits, err := r.judge(ctx, windows, claims...)
	if err != nil {
		return 0, err
	}
	if tokens, _ := r.tokens(ctx); len(claims) == 2 && tokens > 0 && tokens <= shortTokens && slices.Max(logits[0]) < 0 {
		return r.implied(ctx, logits[0][0]-logits[0][1])
	}
	if len(logits) == 1 {
		if len(claims) == 1 {
			return margin(logits[0]), nil
		}
		focus, err := r.focus(ctx)
		return focus * margin(logits[0]), err
	}
	var agreeing float64
	for _, window := range logits {
		agreeing += sigmoid(margin(window)) / float64(len(logits))
	}
	return agreementWeight * logOdds(agreeing), nil
}

func (r *reading) implied(ctx context.Context, difference float64) (float64, error) {
	vectors, err := r.engines.Embed(ctx, []string{r.text.whole, r.plan.pair.Claim})
	if err != nil {
		return 0, err
	}
	logit := silentMarginWeight*difference + silentSimilarityWeight*float64(learn.Dot(vectors[0], vectors[1])) + silentBias
	if r.plan.pair.Scope == claim.Anywhere {
		logit += unseenBias
	}
	pair := r.plan.pair
	if pair.Sign == "" {
		return logit, nil
	}
	signs, err := r.judge(ctx, []string{r.text.whole}, pair.Sign, pair.NoSign)
	if err != nil {
		return 0, err
	}
	return (logit + margin(signs[0])) / 2, nil
}

func margin(logits []float64) float64 {
	if len(logits) == 1 {
		return statedWeight * logits[0]
	}
	return marginWeight * (logits[0] - logits[1])
}

// found looks for one span that makes the claim true. The best margin over many spans would
// not do: among enough irrelevant lines, one always favours the claim over its denial.
func (r *reading) found(ctx context.Context) (float64, error) {
	pair := r.plan.pair
	best, err := r.search(ctx, pair.Claim, searchedSpans)
	if err == nil && best < 0 && pair.Sign != "" && pair.Counter == "" {
		best, err = r.search(ctx, pair.Sign, searchedSpans)
		best = clamp(best, 1.5) // a sign, or the lack of one, is not the thing itself
	}
	support := max(foundWeight*best, notFoundLogit)
	if err != nil || pair.Counter == "" {
		return support, err
	}
	// A run with many good steps and a bad one did not go well, unless it recovered.
	best, err = r.search(ctx, pair.Counter, searchedSpans)
	switch against := foundWeight * best; {
	case against > 0 && support > 0:
		return -0.5, err
	case against > 0:
		return -against, err
	default:
		return max(support, 0.5), err
	}
}
