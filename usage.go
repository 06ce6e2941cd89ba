package sayso

import (
	"context"
	"sync"
)

// meter adds up usage, and passes it on to the meter around it.
type meter struct {
	outer *meter

	mu    sync.Mutex
	total Usage
}

type meterKey struct{}

func (m *meter) add(used Usage) {
	for ; m != nil; m = m.outer {
		m.mu.Lock()
		m.total = m.total.Add(used)
		m.mu.Unlock()
	}
}

func (m *meter) read() Usage {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.total
}

func meterOf(ctx context.Context) *meter {
	m, _ := ctx.Value(meterKey{}).(*meter)
	return m
}

// Usage returns what the client has consumed so far.
func (c *Client) Usage() Usage { return c.total.read() }

// Meter returns a context, and a function that says what the calls made with that
// context have consumed so far. It tells apart jobs that share one client.
func Meter(ctx context.Context) (context.Context, func() Usage) {
	m := &meter{outer: meterOf(ctx)}
	return context.WithValue(ctx, meterKey{}, m), m.read
}

func (c *Client) add(ctx context.Context, used Usage) {
	c.total.add(used)
	meterOf(ctx).add(used)
}
