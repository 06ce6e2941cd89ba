package hosted

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"sayso/protocol"
)

const maxWait = 60 * time.Second

// retryable marks a failure that may pass.
type retryable struct {
	error
	after       time.Duration // what the server asked for, if anything
	rateLimited bool
}

func (r retryable) Unwrap() error { return r.error }

// postWithRetries returns the body of a 200 reply.
func (m *Model) postWithRetries(ctx context.Context, body []byte, retries int) ([]byte, error) {
	key, err := m.key()
	if err != nil {
		return nil, err
	}
	ticket := m.throttle.ticket()
	served := m.throttle.served()
	for failures := 0; ; {
		if err := m.throttle.enter(ctx, ticket); err != nil {
			return nil, err
		}
		started := time.Now()
		reply, err := m.exchange(ctx, http.MethodPost, body, key)
		if err == nil && reply.status != http.StatusOK {
			err = m.refusal(reply, key)
		}
		failure, again := errors.AsType[retryable](err)
		wait := max(failure.after, m.backoff(failures))
		switch {
		case !again || failure.after > maxWait:
			m.throttle.leave(time.Since(started), err == nil)
			return reply.body, m.tooLongAWait(failure.after, err)
		case failure.rateLimited && failure.after > 0:
			wait = failure.after
			fallthrough
		case failure.rateLimited:
			m.throttle.leaveLimited(wait)
		default:
			m.throttle.leave(time.Since(started), false)
		}
		// While other requests get through, a rate limit is a queue and not a failure.
		before := served
		if served = m.throttle.served(); !failure.rateLimited || served == before {
			failures++
		}
		if failures > retries {
			return nil, err
		}
		if failure.rateLimited {
			continue // the throttle holds everyone back, and then lets the oldest go first
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (m *Model) tooLongAWait(asked time.Duration, err error) error {
	if asked <= maxWait {
		return err
	}
	return &protocol.Error{Kind: protocol.ErrOutage, Lasting: true, Err: fmt.Errorf(
		"%s asks for a wait of %.0f s (Retry-After), over the 60 s that sayso waits; try again later", m.info.Endpoint, asked.Seconds())}
}

// backoff doubles with each failure, and adds up to a quarter so that requests that failed together spread out.
func (m *Model) backoff(failures int) time.Duration {
	wait := min(m.settings.RetryBase<<failures, maxWait)
	return wait + rand.N(wait/4+1)
}

// retryAfter reads the server's hint: milliseconds, seconds or a date.
func retryAfter(header http.Header) time.Duration {
	seconds := func(value float64) time.Duration { return time.Duration(min(value, 1e9) * float64(time.Second)) }
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return seconds(ms / 1000)
	}
	if s, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && s >= 0 {
		return seconds(s)
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
