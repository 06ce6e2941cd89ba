package queue

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

// stepper is an encoder that runs one batch each time it is let, and echoes each sequence's first token.
type stepper struct {
	step    chan struct{}
	batches [][]int32
	err     error
}

func newStepper(tokens int) (*stepper, *Queue[int32]) {
	s := &stepper{step: make(chan struct{})}
	return s, New(tokens, func(_ context.Context, batch [][]int32) ([]int32, error) {
		<-s.step
		s.batches = append(s.batches, slices.Concat(batch...))
		return slices.Concat(batch...), s.err
	})
}

func sequences(first, count int32) [][]int32 {
	var all [][]int32
	for i := range count {
		all = append(all, []int32{first + i})
	}
	return all
}

func TestShortJobSharesTheNextBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, q := newStepper(4)
		var jobs sync.WaitGroup
		for _, job := range [][][]int32{sequences(0, 12), sequences(100, 2)} {
			jobs.Go(func() {
				if got, err := q.Lane().Do(t.Context(), job); err != nil || !slices.Equal(got, slices.Concat(job...)) {
					t.Errorf("got %v, %v for %v", got, err, job)
				}
			})
			synctest.Wait()
		}
		close(s.step)
		jobs.Wait()
		if want := []int32{4, 100, 5, 101}; !slices.Equal(s.batches[1], want) {
			t.Errorf("the batches are %v; want the second to be %v", s.batches, want)
		}
	})
}

func TestCancelledJobReturnsAndStopsItsWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, q := newStepper(2)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			synctest.Wait()
			cancel()
		}()
		if _, err := q.Lane().Do(ctx, sequences(0, 100)); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		close(s.step)
		synctest.Wait()
		if len(s.batches) != 1 {
			t.Errorf("%d batches ran; want only the one that had started", len(s.batches))
		}
	})
}

func TestFailedBatchFailsItsCallOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, q := newStepper(2)
		close(s.step)
		s.err = errors.New("broken")
		if _, err := q.Lane().Do(t.Context(), sequences(0, 5)); !errors.Is(err, s.err) {
			t.Errorf("got %v", err)
		}
		synctest.Wait()
		s.err = nil
		if _, err := q.Lane().Do(t.Context(), sequences(0, 5)); err != nil {
			t.Errorf("the next call got %v", err)
		}
	})
}

func TestCloseFailsWaitingWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, q := newStepper(2)
		go func() {
			synctest.Wait()
			q.Close()
		}()
		for range 2 {
			if _, err := q.Lane().Do(t.Context(), sequences(0, 10)); !errors.Is(err, ErrClosed) {
				t.Errorf("got %v", err)
			}
		}
		close(s.step)
	})
}
