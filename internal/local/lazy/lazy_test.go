package lazy

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

func TestKeepsAValueAndForgetsAFailure(t *testing.T) {
	var v Value[int]
	broken := errors.New("broken")
	if _, err := v.Get(t.Context(), func() (int, error) { return 1, broken }); !errors.Is(err, broken) {
		t.Fatalf("got %v", err)
	}
	for _, built := range []int{2, 3} {
		if got, err := v.Get(t.Context(), func() (int, error) { return built, nil }); got != 2 || err != nil {
			t.Errorf("got %d, %v; want the first value that was built", got, err)
		}
	}
}

func TestWaiterLeavesWhenCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var v Value[int]
		slow := make(chan int)
		go func() { _, _ = v.Get(t.Context(), func() (int, error) { return <-slow, nil }) }()
		synctest.Wait()
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := v.Get(ctx, func() (int, error) { return 0, nil }); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		slow <- 1
	})
}
