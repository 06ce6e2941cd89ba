package flow

import (
	"context"
	"sync"

	"sayso/protocol"
)

const (
	startBatches   = 8
	maxWindowBytes = 24 << 20
)

// window bounds how far reading runs ahead of the caller, in rows and in bytes.
// It starts small and grows as the caller takes results, so that a caller who
// leaves after a few rows has paid for few.
type window struct {
	most  int
	freed chan struct{}

	mu                 sync.Mutex
	limit, rows, bytes int
}

func newWindow(batchRows, parallel int) *window {
	// Twice what can be in flight, so that one slow batch does not idle the rest.
	most := 2 * batchRows * parallel
	return &window{most: most, limit: min(most, startBatches*batchRows), freed: make(chan struct{}, 1)}
}

// enter waits for room. Only the reading goroutine calls it.
func (w *window) enter(ctx context.Context, weight int) bool {
	for ctx.Err() == nil {
		w.mu.Lock()
		room := w.rows == 0 || w.rows < w.limit && w.bytes+weight <= maxWindowBytes
		if room {
			w.rows, w.bytes = w.rows+1, w.bytes+weight
		}
		w.mu.Unlock()
		if room {
			return true
		}
		select {
		case <-w.freed:
		case <-ctx.Done():
		}
	}
	return false
}

func (w *window) leave(group []*Row) {
	w.mu.Lock()
	for _, row := range group {
		w.rows, w.bytes = w.rows-1, w.bytes-row.weight
	}
	w.limit = min(w.limit+len(group), w.most)
	w.mu.Unlock()
	select {
	case w.freed <- struct{}{}:
	default:
	}
}

// weigh estimates the memory that a row holds on its way: its state as given,
// redacted and encoded, and its answers.
func weigh(request protocol.Request) int {
	return 1000 + 3*len(request.State.String()) + 4*weighAnswers(request)
}

func weighAnswers(request protocol.Request) int {
	weight := 0
	for _, question := range request.Questions {
		weight += 200 + 32*(len(question.Options)+len(question.Levels))
	}
	return weight
}
