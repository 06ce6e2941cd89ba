package flow

import (
	"sync/atomic"
	"time"
)

// firstRows is the size of a timed stream's first batches, before anything is known of its speed.
const firstRows = 4

// batchSize keeps batches to a set time. A batch's rows come out together, so
// a large batch of slow rows would hold back the first of them for minutes.
type batchSize struct {
	most    int
	target  time.Duration // 0 means always the most
	current atomic.Int64
}

func newBatchSize(most int, target time.Duration) *batchSize {
	size := &batchSize{most: most, target: target}
	if target > 0 {
		most = min(most, firstRows)
	}
	size.current.Store(int64(most))
	return size
}

func (b *batchSize) rows() int { return int(b.current.Load()) }

// observe sets the size from a batch that has ended. It grows by steps, since a few quick rows say little of the rest.
func (b *batchSize) observe(rows int, took time.Duration) {
	if b.target == 0 {
		return
	}
	fitting := int(int64(rows) * int64(b.target) / int64(max(took, time.Microsecond)))
	b.current.Store(int64(max(min(fitting, 4*b.rows(), b.most), 1)))
}
