package bulk

import (
	"context"
	"sync"

	"sayso/internal/table"
	"sayso/protocol"
)

// maxWaitingBytes bounds the items that wait for answers. The client bounds
// only what it is given, and a row can have far more cells than are judged.
const maxWaitingBytes = 24 << 20

// feed hands a source's items to the client, and keeps them until their answers come.
//
// When it must not read on, it ends the stream, and Map starts another. Merely
// pausing could stall for good: the client holds back failures until later rows explain them.
type feed struct {
	job     Job
	ctx     context.Context
	cancel  context.CancelFunc
	items   chan Item
	emitted chan struct{} // a long item is out, so the source can move on
	done    chan struct{}
	ended   bool  // there are no more items; read it between streams
	err     error // why the source ended early; read it once ended is set

	mu      sync.Mutex
	waiting []Item
	bytes   int
}

func startFeed(ctx context.Context, job Job) *feed {
	f := &feed{job: job, items: make(chan Item, 8), emitted: make(chan struct{}, 1), done: make(chan struct{})}
	f.ctx, f.cancel = context.WithCancel(ctx)
	go f.read()
	return f
}

func (f *feed) read() {
	defer close(f.done)
	defer close(f.items)
	for item, err := range f.job.Source.items {
		if err != nil {
			f.err = f.job.Source.failure(err)
			return
		}
		select {
		case f.items <- item:
		case <-f.ctx.Done():
			f.err = context.Cause(f.ctx)
			return
		}
		if item.long() {
			select {
			case <-f.emitted:
			case <-f.ctx.Done():
				f.err = context.Cause(f.ctx)
				return
			}
		}
	}
}

func (f *feed) requests(yield func(protocol.Request) bool) {
	for item := range f.items {
		request := f.job.request(item)
		item.text = "" // a file's contents are no longer needed
		f.mu.Lock()
		f.waiting, f.bytes = append(f.waiting, item), f.bytes+item.size()
		full := f.bytes > maxWaitingBytes
		f.mu.Unlock()
		if !yield(request) || full || item.long() {
			return
		}
	}
	f.ended = true
}

// take returns the oldest waiting item.
func (f *feed) take() Item {
	f.mu.Lock()
	defer f.mu.Unlock()
	item := f.waiting[0]
	f.waiting[0] = Item{}
	f.waiting, f.bytes = f.waiting[1:], f.bytes-item.size()
	return item
}

func (f *feed) release(item Item) {
	if item.long() {
		f.emitted <- struct{}{}
	}
}

// stop waits only for a workbook, which must not be closed in mid-read. A pipe may stay silent for ever.
func (f *feed) stop() {
	f.cancel()
	if t := f.job.Source.Table; t != nil && t.Format == table.XLSX {
		<-f.done
	}
}
