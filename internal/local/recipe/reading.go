package recipe

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"sayso/internal/claim"
	"sayso/protocol"
)

// doubt is the weight of "no idea" in an answer that the model has no grounds for.
// Half keeps the best guess and holds the confidence of every type to 0.5 at most.
const doubt = 0.5

// foreignSplitting is the most tokens a word that English prose comes to.
const foreignSplitting = 1.7

// reading is one question put to one text.
type reading struct {
	engines  Engines
	examples exampleVectors
	plan     *plan
	text     *text
}

// admit returns a bound on the tokens that answering takes, or the reason for refusing.
func (r *reading) admit(ctx context.Context) (int, error) {
	p := r.plan
	if p.Examples != nil && len(p.Examples.Rows()) > maxExamples {
		return 0, protocol.Errorf(protocol.ErrTooLarge,
			"there are %d examples and the built-in model takes 20,000; keep a sample of each label", len(p.Examples.Rows()))
	}
	if carried, err := r.carriedByExamples(ctx); carried || err != nil {
		return len(r.text.whole) / embedderDiscount, err
	}
	longest, err := r.checkClaims(ctx)
	if err != nil {
		return 0, err
	}
	tokens, err := r.tokens(ctx)
	passes := max(2+len(p.claims), min(len(p.options), shortlistWhole))
	pairs := 1 + tokens/windowTokens
	if tokens > shortTokens {
		pairs += searchedSpans / passes
	}
	return passes*(tokens+pairs*(longest+pairOverhead)) + len(p.options)*longest/embedderDiscount, err
}

// checkClaims returns the length of the question's longest claim, if the judge can take it.
func (r *reading) checkClaims(ctx context.Context) (int, error) {
	p := r.plan
	longest, err := p.longestClaim.Get(ctx, func() (longest int, err error) {
		for _, c := range p.allClaims() {
			tokens, err := r.engines.Tokens(ctx, c)
			if err != nil {
				return 0, err
			}
			longest = max(longest, tokens)
		}
		return longest, nil
	})
	if err != nil {
		return 0, err
	}
	if longest > maxClaimTokens {
		return 0, protocol.Errorf(protocol.ErrTooLarge,
			"the question makes a claim of %d tokens and the built-in model takes 256; shorten the question or its options", longest)
	}
	return longest, nil
}

// pairOverhead is what a pair costs beyond its words, in tokens: its three marks, and the judge's work for each sequence.
const pairOverhead = 8

// embedderDiscount is how many of the embedder's tokens cost as much as one of the judge's.
const embedderDiscount = 8

// probabilities returns the answer, in the order of the question's labels.
func (r *reading) probabilities(ctx context.Context) ([]float64, error) {
	p := r.plan
	if len(p.order) == 1 {
		return []float64{1}, nil
	}
	answer := r.unaided
	if r.hasExamples() {
		answer = r.taught
	}
	logits, grounded, err := answer(ctx)
	if err != nil {
		return nil, err
	}
	probabilities := make([]float64, len(logits))
	for i, probability := range softmax(logits) {
		if !grounded {
			probability = (1-doubt)*probability + doubt/float64(len(logits))
		}
		probabilities[p.order[i]] = probability
	}
	return probabilities, nil
}

// unaided returns a logit for each outcome, and whether the question is one that the model can judge.
func (r *reading) unaided(ctx context.Context) (logits []float64, grounded bool, err error) {
	switch r.plan.kind {
	case protocol.TypeNoul:
		logits, err = r.noul(ctx)
	case protocol.TypeChoice:
		logits, err = r.choice(ctx)
	default:
		logits, err = r.score(ctx)
	}
	if err != nil || !r.withinReach() {
		return logits, false, err
	}
	// The judge's vocabulary has a token for nearly every English word, and splits those of other languages.
	words := claim.BareProse(r.text.whole)
	tokens, err := r.engines.Tokens(ctx, strings.Join(words, " "))
	return logits, float64(tokens) <= foreignSplitting*float64(len(words)), err
}

func (r *reading) withinReach() bool {
	whole := r.text.whole
	readable := strings.ContainsFunc(whole, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	return readable && r.plan.english && claim.English(whole) && (r.plan.stated || r.plan.reach.Covers(whole))
}

// judge returns the logit of every claim on every text, a row a text.
func (r *reading) judge(ctx context.Context, texts []string, claims ...string) ([][]float64, error) {
	var pairs []Pair
	for _, text := range texts {
		for _, c := range claims {
			pairs = append(pairs, Pair{text, c})
		}
	}
	logits, err := r.engines.Judge(ctx, pairs)
	return slices.Collect(slices.Chunk(logits, len(claims))), err
}

func softmax(logits []float64) []float64 {
	total := logSumExp(logits)
	probabilities := make([]float64, len(logits))
	for i, logit := range logits {
		probabilities[i] = math.Exp(logit - total)
	}
	return probabilities
}

func logSumExp(logits []float64) float64 {
	top, sum := slices.Max(logits), 0.0
	for _, logit := range logits {
		sum += math.Exp(logit - top)
	}
	return top + math.Log(sum)
}

func sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

func logOdds(probability float64) float64 { return math.Log(probability / (1 - probability)) }

func clamp(x, limit float64) float64 { return min(max(x, -limit), limit) }
