// Package flow is the mechanics of a stream of rows: reading ahead within
// bounds, asking identical rows once, batching, and giving results back in order.
package flow

import (
	"context"
	"iter"
	"time"

	"sayso/protocol"
)

const (
	// A batch that is not full goes once its input has been quiet this long, or at the latest after maxLinger.
	quiet     = 15 * time.Millisecond
	maxLinger = 250 * time.Millisecond

	// A stream is idle once everything is delivered and no row has come for this long.
	idleAfter = 200 * time.Millisecond

	maxGroup = 1024
)

// Row is one request on its way through.
type Row struct {
	Request protocol.Request // as given
	Sent    protocol.Request // as the model gets it
	Key     Key              // identifies Sent
	Result  protocol.Result  // set once the row is finished

	outcome *outcome
	repeat  bool // an earlier row owns the outcome
	weight  int
}

// outcome is a result that may be still to come. Identical rows share one.
type outcome struct {
	result protocol.Result
	done   chan struct{}
}

func (o *outcome) settle(result protocol.Result) {
	o.result = result
	close(o.done)
}

func (o *outcome) ready() bool {
	select {
	case <-o.done:
		return true
	default:
		return false
	}
}

// Steps are what happens to the rows.
type Steps struct {
	// Admit returns the request as it may be sent, or why it may not.
	Admit func(protocol.Request) (protocol.Request, error)

	// Recall returns a stored response, if there is one.
	Recall func(*Row) (protocol.Response, bool)

	// Start is called with one batch at a time, in order, and may block. It takes
	// the first n rows, at least one, and returns the function that answers them.
	Start func(ctx context.Context, batch []*Row) (n int, answer func() []protocol.Result)

	BatchRows, Parallel int

	// BatchTime, if set, is how long a batch should take. Batches are then as large as that allows, up to BatchRows.
	BatchTime time.Duration
}

type stream struct {
	Steps
	window  *window
	size    *batchSize
	ordered chan *Row // every row
	misses  chan *Row // the rows that need the model
}

// Run yields the finished rows in input order, in groups of those that are ready together.
// A request without questions finishes with an empty result. An empty group says that the stream has gone idle.
//
// It reads requests from another goroutine. When the caller leaves or ctx ends,
// Run returns at once, and that goroutine ends as soon as requests next yields or returns.
func Run(ctx context.Context, requests iter.Seq[protocol.Request], steps Steps) iter.Seq[[]*Row] {
	steps.BatchRows, steps.Parallel = max(steps.BatchRows, 1), max(steps.Parallel, 1)
	return func(yield func([]*Row) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		s := &stream{Steps: steps, window: newWindow(steps.BatchRows, steps.Parallel), size: newBatchSize(steps.BatchRows, steps.BatchTime)}
		s.ordered, s.misses = make(chan *Row, s.window.most), make(chan *Row, s.window.most)
		go s.read(ctx, requests)
		go s.dispatch(ctx)
		s.deliver(ctx, yield)
	}
}

func (s *stream) read(ctx context.Context, requests iter.Seq[protocol.Request]) {
	defer close(s.ordered)
	defer close(s.misses)
	var seen memo
	for request := range requests {
		row := &Row{Request: request, weight: weigh(request)}
		if !s.window.enter(ctx, row.weight) {
			return
		}
		s.prepare(row, &seen)
		s.ordered <- row // never blocks: the window is no larger than the channel
	}
}

func (s *stream) prepare(row *Row, seen *memo) {
	row.outcome = &outcome{done: make(chan struct{})}
	if len(row.Request.Questions) == 0 {
		row.outcome.settle(protocol.Result{})
		return
	}
	var err error
	if row.Sent, err = s.Admit(row.Request); err != nil {
		row.outcome.settle(protocol.Result{Err: err})
		return
	}
	row.Key = keyOf(row.Sent)
	if earlier := seen.find(row.Key); earlier != nil {
		row.outcome, row.repeat = earlier, true
		return
	}
	seen.add(row.Key, row.outcome, weighAnswers(row.Sent))
	if response, found := s.Recall(row); found {
		row.outcome.settle(protocol.Result{Response: response})
		return
	}
	s.misses <- row
}

func (s *stream) dispatch(ctx context.Context) {
	slots := make(chan struct{}, s.Parallel)
	var batch []*Row
	for {
		select {
		case slots <- struct{}{}:
		case <-ctx.Done():
			return
		}
		if batch = s.fill(ctx, batch); len(batch) == 0 {
			return
		}
		n, answer := s.Start(ctx, batch)
		taken := batch[:n]
		batch = batch[n:]
		go func() {
			started := time.Now()
			for i, result := range answer() {
				taken[i].outcome.settle(result)
			}
			s.size.observe(n, time.Since(started))
			<-slots
		}()
	}
}

// fill tops up a batch. It comes back empty only when there will be no more rows.
func (s *stream) fill(ctx context.Context, batch []*Row) []*Row {
	var waited <-chan time.Time
	var latest time.Time
	for len(batch) < s.size.rows() {
		if len(batch) > 0 && len(s.misses) == 0 {
			if latest.IsZero() {
				latest = time.Now().Add(maxLinger)
			}
			waited = time.After(min(quiet, time.Until(latest)))
		} else {
			waited = nil
		}
		select {
		case row, open := <-s.misses:
			if !open {
				return batch
			}
			batch = append(batch, row)
		case <-waited:
			return batch
		case <-ctx.Done():
			return nil
		}
	}
	return batch
}

func (s *stream) deliver(ctx context.Context, yield func([]*Row) bool) {
	var group []*Row
	flush := func() bool {
		if len(group) == 0 {
			return true
		}
		if ctx.Err() != nil || !yield(group) {
			return false
		}
		s.window.leave(group)
		group = nil
		return true
	}
	for {
		// Whatever is finished goes out before any wait.
		if (len(s.ordered) == 0 || len(group) == maxGroup) && !flush() {
			return
		}
		row := s.next(ctx, func() bool { return yield(nil) })
		if row == nil || !row.outcome.ready() && !flush() {
			return
		}
		select {
		case <-row.outcome.done:
			group = append(group, row.finish())
		case <-ctx.Done():
			return
		}
	}
}

// next returns the next row, or nil at the end. It calls idle once if the row is long in coming, and ends if that returns false.
func (s *stream) next(ctx context.Context, idle func() bool) *Row {
	var waited <-chan time.Time
	if len(s.ordered) == 0 {
		waited = time.After(idleAfter)
	}
	for {
		select {
		case row := <-s.ordered:
			return row
		case <-ctx.Done():
			return nil
		case <-waited:
			if !idle() {
				return nil
			}
		}
	}
}

func (r *Row) finish() *Row {
	r.Result = r.outcome.result
	if r.repeat {
		response := &r.Result.Response
		response.Usage, response.Duration, response.Cached = protocol.Usage{}, 0, true
	}
	return r
}
