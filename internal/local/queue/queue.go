// Package queue gathers token sequences from concurrent callers into batches for one encoder.
package queue

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// ErrClosed is what a closed queue answers.
var ErrClosed = errors.New("the model is closed; make a new client")

// Queue runs one batch at a time. Each batch takes sequences from the waiting
// lanes in turn, so that a long job cannot starve a short one.
type Queue[T any] struct {
	run    func(context.Context, [][]int32) ([]T, error)
	tokens int // a batch ends once it holds this many

	mu      sync.Mutex
	lanes   []*Lane[T] // those with work, next first
	running bool
	closed  bool
	worker  sync.WaitGroup
}

// Lane is one job's place in the queue. It is safe for concurrent use.
type Lane[T any] struct {
	queue *Queue[T]
	calls []*call[T]
}

type call[T any] struct {
	ctx       context.Context
	sequences [][]int32
	results   []T
	taken     int
	missing   int
	done      chan error
}

type slot[T any] struct {
	call  *call[T]
	index int
}

// New returns a queue that gives run batches of about the given number of tokens.
func New[T any](tokens int, run func(context.Context, [][]int32) ([]T, error)) *Queue[T] {
	return &Queue[T]{run: run, tokens: tokens}
}

// Lane returns a new lane.
func (q *Queue[T]) Lane() *Lane[T] { return &Lane[T]{queue: q} }

// Do returns one result for each sequence. Once ctx ends it returns at once, and what has not started is dropped.
func (l *Lane[T]) Do(ctx context.Context, sequences [][]int32) ([]T, error) {
	if len(sequences) == 0 {
		return nil, nil
	}
	c := &call[T]{ctx: ctx, sequences: sequences, results: make([]T, len(sequences)), missing: len(sequences), done: make(chan error, 1)}
	if err := l.add(c); err != nil {
		return nil, err
	}
	select {
	case err := <-c.done:
		if err != nil {
			return nil, err
		}
		return c.results, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *Lane[T]) add(c *call[T]) error {
	q := l.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return ErrClosed
	}
	if len(l.calls) == 0 {
		q.lanes = append(q.lanes, l)
	}
	l.calls = append(l.calls, c)
	if !q.running {
		q.running = true
		q.worker.Go(q.work)
	}
	return nil
}

// work ends when the queue is empty, so an idle queue has no goroutine.
func (q *Queue[T]) work() {
	for slots := q.take(); len(slots) > 0; slots = q.take() {
		batch := make([][]int32, len(slots))
		for i, s := range slots {
			batch[i] = s.call.sequences[s.index]
		}
		// A batch is short and serves several callers, so none of them may cancel it.
		results, err := q.run(context.Background(), batch)
		for i, s := range slots {
			if err != nil {
				s.call.finish(err)
				continue
			}
			s.call.results[s.index] = results[i]
			if s.call.missing--; s.call.missing == 0 {
				s.call.finish(nil)
			}
		}
	}
}

func (q *Queue[T]) take() []slot[T] {
	q.mu.Lock()
	defer q.mu.Unlock()
	var slots []slot[T]
	for tokens := 0; tokens < q.tokens && len(q.lanes) > 0; {
		lane := q.lanes[0]
		q.lanes = q.lanes[1:]
		c := lane.calls[0]
		if c.ctx.Err() == nil {
			slots = append(slots, slot[T]{c, c.taken})
			tokens += len(c.sequences[c.taken])
			c.taken++
		} else {
			c.taken = len(c.sequences)
		}
		if c.taken == len(c.sequences) {
			lane.calls = slices.Delete(lane.calls, 0, 1)
		}
		if len(lane.calls) > 0 {
			q.lanes = append(q.lanes, lane)
		}
	}
	q.running = len(slots) > 0
	return slots
}

// finish reports the call's first outcome.
func (c *call[T]) finish(err error) {
	select {
	case c.done <- err:
	default:
	}
}

// Close fails the work that is waiting, and returns once the running batch has ended.
func (q *Queue[T]) Close() {
	q.mu.Lock()
	q.closed = true
	for _, lane := range q.lanes {
		for _, c := range lane.calls {
			c.finish(ErrClosed)
		}
	}
	q.lanes = nil
	q.mu.Unlock()
	q.worker.Wait()
}
