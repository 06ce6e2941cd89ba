package encoder

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// batchTokens is enough rows to hide the reading of the weights, and few enough to stay in cache.
const batchTokens = 192

// batchEnds cuts the sequences into runs of at most batchTokens tokens. A longer sequence runs alone.
func batchEnds(sequences [][]int32) []int {
	ends, tokens := []int{0}, 0
	for i, ids := range sequences {
		if tokens > 0 && tokens+len(ids) > batchTokens {
			ends, tokens = append(ends, i), 0
		}
		tokens += len(ids)
	}
	if tokens > 0 {
		ends = append(ends, len(sequences))
	}
	return ends
}

// runBatches gives each core batches of its own, which need no waiting for one
// another. When there are fewer batches than cores, their crews take up the rest.
func (m *model) runBatches(ctx context.Context, sequences [][]int32, results [][]float32) error {
	ends := batchEnds(sequences)
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(len(ends)-1, cap(m.passes)) {
		group.Go(func() error {
			for i := int(taken.Add(1)); i < len(ends); i = int(taken.Add(1)) {
				from, to := ends[i-1], ends[i]
				if err := m.runBatch(ctx, sequences[from:to], results[from:to]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (m *model) runBatch(ctx context.Context, sequences [][]int32, results [][]float32) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case p := <-m.passes:
		defer func() { m.passes <- p }()
		return p.run(ctx, sequences, results)
	}
}
