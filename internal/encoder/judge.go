package encoder

import (
	"context"
	"math"
)

// A Judge says whether a claim follows from a text. It is safe for concurrent use.
type Judge struct{ model *model }

// Logits is the judge's verdict on one pair. Their difference is the log-odds that the claim follows.
type Logits struct{ Follows, NotFollows float32 }

// OpenJudge opens a DeBERTa-v3 classifier that has an entailment label. A first use takes seconds, which ctx can cut short.
func OpenJudge(ctx context.Context, src Source, p Precision) (*Judge, error) {
	m, err := open(ctx, src, p, deberta)
	if err != nil {
		return nil, err
	}
	return &Judge{m}, nil
}

// Close releases the model, once the calls that are running have ended.
func (j *Judge) Close() error { return j.model.close() }

// Logits judges any number of pairs, each [CLS] text [SEP] claim [SEP] and at most MaxTokens long.
func (j *Judge) Logits(ctx context.Context, pairs [][]int32) ([]Logits, error) {
	results, err := j.model.encode(ctx, pairs)
	if err != nil {
		return nil, err
	}
	verdicts := make([]Logits, len(results))
	for i, byLabel := range results {
		verdicts[i] = verdict(byLabel, j.model.entailment)
	}
	return verdicts, nil
}

// verdict folds every label but entailment into one, by the logarithm of the sum of their exponentials.
func verdict(byLabel []float32, entailment int) Logits {
	rest := math.Inf(-1)
	for label, logit := range byLabel {
		if label != entailment {
			high, low := max(rest, float64(logit)), min(rest, float64(logit))
			rest = high + math.Log1p(math.Exp(low-high))
		}
	}
	return Logits{Follows: byLabel[entailment], NotFollows: float32(rest)}
}

// classify sets each result to its sequence's logits by label. Only first tokens are left in the pass.
func (p *pass) classify(results [][]float32) {
	p.project(&p.pooler, &p.hidden, &p.mixed, nil)
	p.project(&p.classifier, &p.mixed, &p.update, func(row int) { p.kernels.GELU(p.mixed.row(row)) })
	for i := range results {
		results[i] = append([]float32(nil), p.update.row(i)[:p.labels]...)
	}
}
