package hosted

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"
)

// The clock in a synctest bubble is virtual, so these figures are the same on any machine.
func TestThrottleSettlesNearAServersLimit(t *testing.T) {
	const requests, perSecond, latency = 600, 20, 250 * time.Millisecond
	bucket := func() func() bool { return rate.NewLimiter(perSecond, perSecond).Allow }
	slidingWindow := func() func() bool {
		var accepted []time.Time
		return func() bool {
			if n := len(accepted); n >= perSecond && time.Since(accepted[n-perSecond]) < time.Second {
				return false
			}
			accepted = append(accepted, time.Now())
			return true
		}
	}
	for name, newLimit := range map[string]func() func() bool{"token bucket": bucket, "sliding window": slidingWindow} {
		synctest.Test(t, func(t *testing.T) {
			throttle, allow, started := newThrottle(jevInFlight, maxInFlight, 30*time.Second), newLimit(), time.Now()
			var (
				server  sync.Mutex
				refused atomic.Int32
				clients sync.WaitGroup
			)
			for range requests {
				ticket := throttle.ticket()
				clients.Go(func() {
					for throttle.enter(t.Context(), ticket) == nil {
						server.Lock()
						allowed := allow()
						server.Unlock()
						if allowed {
							time.Sleep(latency)
							throttle.leave(latency, true)
							return
						}
						refused.Add(1)
						time.Sleep(time.Millisecond)
						throttle.leaveLimited(time.Second)
					}
				})
			}
			clients.Wait()
			if share := requests / time.Since(started).Seconds() / perSecond; share < 0.9 || refused.Load() > requests/4 {
				t.Errorf("%s: reached %.0f%% of the limit, with %d refusals", name, 100*share, refused.Load())
			}
		})
	}
}
