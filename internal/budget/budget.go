// Package budget keeps a run's spending under its cap, with many requests in flight.
package budget

import (
	"context"
	"sync"

	"sayso/protocol"
)

// Budget holds back each batch until its likely cost fits under the cap.
type Budget struct {
	maxUSD float64

	mu       sync.Mutex
	settled  chan struct{} // closed and replaced when a batch ends
	spent    float64
	reserved float64
	inFlight int
	tried    bool // a batch has ended

	// The latest batch that was served shows how estimates compare with the bill.
	estimated, billed protocol.Usage
	overspend         float64 // the highest ratio of bill to estimate so far
}

// New returns a budget of maxUSD dollars.
func New(maxUSD float64) *Budget {
	return &Budget{maxUSD: maxUSD, settled: make(chan struct{}), overspend: 1}
}

// Reserve sets money aside for the first n of so many rows, all of them if it
// can. estimate gives the usage of the first n. Unless Reserve fails, the caller
// must call settle with what was really used.
func (b *Budget) Reserve(ctx context.Context, rows int, estimate func(n int) protocol.Usage) (n int, settle func(protocol.Usage), err error) {
	n, estimated := rows, estimate(rows)
	for {
		b.mu.Lock()
		cost := b.likelyCost(estimated)
		fits := b.spent+b.reserved+cost <= b.maxUSD
		// Until one bill has been seen the estimate is a guess, so the first batch goes alone.
		if fits && (b.tried || b.inFlight == 0) {
			b.reserved, b.inFlight = b.reserved+cost, b.inFlight+1
			b.mu.Unlock()
			return n, func(used protocol.Usage) { b.settle(cost, estimated, used) }, nil
		}
		idle, settled, spent := b.inFlight == 0, b.settled, b.spent
		b.mu.Unlock()

		switch {
		case idle && n == 1:
			return 0, nil, protocol.Errorf(protocol.ErrBudget,
				"stopped before passing the spending cap of $%g, with $%.6f spent; raise --max-usd to go on", b.maxUSD, spent)
		case idle:
			n /= 2
			estimated = estimate(n)
		default:
			select {
			case <-settled:
			case <-ctx.Done():
				return 0, nil, context.Cause(ctx)
			}
		}
	}
}

// headroom covers the error of a token estimate.
const headroom = 1.25

func (b *Budget) likelyCost(estimated protocol.Usage) float64 {
	if !estimated.CostUnknown && b.overspend <= headroom {
		return estimated.USD * headroom
	}
	if b.billed.Calls == 0 {
		return 0
	}
	// The price is unknown or wrong, so go by the last bill, which may be by the token or by the request.
	byToken := float64(estimated.InputTokens) / float64(b.estimated.InputTokens)
	byCall := float64(estimated.Calls) / float64(b.estimated.Calls)
	return max(b.billed.USD*max(byToken, byCall), estimated.USD*b.overspend)
}

func (b *Budget) settle(reserved float64, estimated, used protocol.Usage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent, b.reserved, b.inFlight = b.spent+used.USD, b.reserved-reserved, b.inFlight-1
	b.tried = b.tried || estimated.Calls > 0
	if b.inFlight == 0 {
		b.reserved = 0 // drops float residue
	}
	if used.Calls > 0 {
		b.estimated, b.billed = estimated, used
		if estimated.USD > 0 {
			b.overspend = max(b.overspend, used.USD/estimated.USD)
		}
	}
	close(b.settled)
	b.settled = make(chan struct{})
}
