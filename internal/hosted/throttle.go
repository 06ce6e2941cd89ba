package hosted

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const paceGrowth = 1.05

// throttle decides when a request may go. It assumes no rate limit until it
// meets one. Then everyone pauses, and afterwards goes at the rate that the
// server last accepted, a little faster with each success.
//
// It also keeps a slow server's queue short enough that requests do not time out in it.
type throttle struct {
	most    int
	timeout time.Duration

	mu        sync.Mutex
	changed   chan struct{} // closed and replaced whenever a waiter should look again
	waiting   []int         // tickets, oldest first: output is in order, so the oldest matters most
	tickets   int
	successes int
	inFlight  int
	limit     int

	// A spell runs from the end of one pause to the end of the next.
	spellStart time.Time
	accepted   int // requests in this spell that were not rate-limited
	pause      time.Duration
	resumeAt   time.Time // zero unless a pause is on, or has just ended
	pace       *rate.Limiter
}

func newThrottle(first, most int, timeout time.Duration) *throttle {
	return &throttle{
		most: most, timeout: timeout, limit: min(first, most),
		changed: make(chan struct{}), pace: rate.NewLimiter(rate.Inf, 0),
	}
}

// ticket returns a request's place in the queue, which it keeps across retries.
func (t *throttle) ticket() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tickets++
	return t.tickets
}

// served counts the requests that have succeeded.
func (t *throttle) served() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.successes
}

// enter waits for the request's turn. Unless it fails, the caller must leave.
func (t *throttle) enter(ctx context.Context, ticket int) error {
	t.mu.Lock()
	at, _ := slices.BinarySearch(t.waiting, ticket)
	t.waiting = slices.Insert(t.waiting, at, ticket)
	defer func() {
		t.waiting = slices.DeleteFunc(t.waiting, func(other int) bool { return other == ticket })
		t.unlockAndWake()
	}()
	for ctx.Err() == nil {
		var due <-chan time.Time
		if t.waiting[0] == ticket && t.inFlight < t.limit {
			wait := t.admit(time.Now())
			if wait <= 0 {
				return nil
			}
			due = time.After(wait)
		}
		changed := t.changed
		t.mu.Unlock()
		select {
		case <-changed:
		case <-due:
		case <-ctx.Done():
		}
		t.mu.Lock()
	}
	return context.Cause(ctx)
}

// admit counts a request in, or says how long until it can be.
func (t *throttle) admit(now time.Time) time.Duration {
	if now.Before(t.resumeAt) {
		return t.resumeAt.Sub(now)
	}
	if !t.resumeAt.IsZero() {
		perSecond := float64(max(t.accepted, 1)) / max(t.resumeAt.Sub(t.spellStart), time.Millisecond).Seconds()
		burst := min(t.accepted, int(perSecond*t.pause.Seconds()*2))
		t.pace = rate.NewLimiter(rate.Limit(max(perSecond, 1/max(t.pause, time.Millisecond).Seconds())), max(burst, 1))
		t.resumeAt, t.spellStart = time.Time{}, time.Time{}
	}
	if !t.pace.AllowN(now, 1) {
		return max(time.Duration((1-t.pace.TokensAt(now))/float64(t.pace.Limit())*float64(time.Second)), time.Microsecond)
	}
	if t.spellStart.IsZero() {
		t.spellStart, t.accepted = now, 0
	}
	t.accepted++
	t.inFlight++
	return 0
}

func (t *throttle) leave(took time.Duration, succeeded bool) {
	t.mu.Lock()
	defer t.unlockAndWake()
	t.inFlight--
	if succeeded {
		t.successes++
		t.pace.SetLimit(min(t.pace.Limit()*paceGrowth, rate.Inf))
	}
	switch {
	case took > t.timeout/2:
		t.limit = max(t.limit/2, 1)
	case succeeded && took < t.timeout/8:
		t.limit = min(t.limit+1, t.most)
	}
}

// leaveLimited ends a request that was rate-limited, and pauses all of them.
func (t *throttle) leaveLimited(pause time.Duration) {
	t.mu.Lock()
	defer t.unlockAndWake()
	t.inFlight--
	t.accepted--
	if until := time.Now().Add(pause); until.After(t.resumeAt) {
		t.resumeAt, t.pause = until, pause
	}
}

func (t *throttle) unlockAndWake() {
	close(t.changed)
	t.changed = make(chan struct{})
	t.mu.Unlock()
}
