package flow

import (
	"testing"
	"time"
)

func TestBatchesFitTheirTime(t *testing.T) {
	size := newBatchSize(128, time.Second)
	for _, step := range []struct {
		perRow time.Duration
		want   int
	}{{time.Millisecond, 16}, {time.Millisecond, 64}, {time.Millisecond, 128}, {100 * time.Millisecond, 10}, {time.Minute, 1}, {0, 4}} {
		size.observe(size.rows(), time.Duration(size.rows())*step.perRow)
		if size.rows() != step.want {
			t.Fatalf("after rows of %v: %d rows, want %d", step.perRow, size.rows(), step.want)
		}
	}
	untimed := newBatchSize(128, 0)
	if untimed.observe(128, time.Hour); untimed.rows() != 128 {
		t.Errorf("an untimed stream went to %d rows", untimed.rows())
	}
}
