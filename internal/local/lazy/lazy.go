// Package lazy holds values that are made on first use by work that can fail or be cancelled.
package lazy

import (
	"context"
	"sync"
	"sync/atomic"
)

// Value is a T that is made once. Unlike [sync.OnceValues] it forgets a failure,
// so one cancelled caller does not spoil it for the next. The zero value is ready.
type Value[T any] struct {
	made  atomic.Pointer[T]
	setup sync.Once
	turn  chan struct{}
}

// Get returns the value, calling build if there is none. Callers take turns, and stop waiting when ctx ends.
func (v *Value[T]) Get(ctx context.Context, build func() (T, error)) (T, error) {
	if value, ok := v.Made(); ok {
		return value, nil
	}
	v.setup.Do(func() { v.turn = make(chan struct{}, 1) })
	select {
	case v.turn <- struct{}{}:
		defer func() { <-v.turn }()
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
	if value, ok := v.Made(); ok {
		return value, nil
	}
	value, err := build()
	if err == nil {
		v.made.Store(&value)
	}
	return value, err
}

// Made returns the value if there is one.
func (v *Value[T]) Made() (value T, ok bool) {
	if made := v.made.Load(); made != nil {
		return *made, true
	}
	return value, false
}
