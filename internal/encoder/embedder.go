package encoder

import (
	"context"
	"math"
)

// An Embedder turns texts into vectors whose dot product says how alike they are. It is safe for concurrent use.
type Embedder struct{ model *model }

// OpenEmbedder opens a BERT sentence encoder. A first use takes seconds, which ctx can cut short.
func OpenEmbedder(ctx context.Context, src Source, p Precision) (*Embedder, error) {
	m, err := open(ctx, src, p, bert)
	if err != nil {
		return nil, err
	}
	return &Embedder{m}, nil
}

// Close releases the model, once the calls that are running have ended.
func (e *Embedder) Close() error { return e.model.close() }

// Embed returns a vector of length 1 for each text, which is [CLS] text [SEP] and at most MaxTokens long.
func (e *Embedder) Embed(ctx context.Context, texts [][]int32) ([][]float32, error) {
	return e.model.encode(ctx, texts)
}

// average sets each result to the mean of its sequence's tokens, scaled to length 1.
func (p *pass) average(results [][]float32) {
	for i, span := range p.spans {
		sum := make([]float32, p.width)
		for row := span.start; row < span.start+span.length; row++ {
			for k, value := range p.hidden.row(row) {
				sum[k] += value
			}
		}
		var squares float64
		for _, value := range sum {
			squares += float64(value) * float64(value)
		}
		scale(sum, float32(1/max(math.Sqrt(squares), 1e-12)))
		results[i] = sum
	}
}
