package saysotest

import (
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Limits are a provider's limits; zero means none. A rate allows a burst of one second's worth.
type Limits struct {
	RequestsPerSecond float64 // over it, a 429 with Retry-After: 1
	TokensPerSecond   float64 // likewise
	TokensPerRequest  int     // over it, a 400 max_tokens_exceeded
}

type limiter struct {
	tokensPerRequest int

	mu               sync.Mutex
	requests, tokens *rate.Limiter
}

func newLimiter(limits Limits) *limiter {
	return &limiter{tokensPerRequest: limits.TokensPerRequest, requests: bucket(limits.RequestsPerSecond), tokens: bucket(limits.TokensPerSecond)}
}

func bucket(perSecond float64) *rate.Limiter {
	if perSecond == 0 {
		return rate.NewLimiter(rate.Inf, 1)
	}
	return rate.NewLimiter(rate.Limit(perSecond), max(int(perSecond), 1))
}

// refuse charges a request against the limits, or returns the refusal and charges nothing.
func (l *limiter) refuse(tokens int) *Reply {
	if l.tokensPerRequest > 0 && tokens > l.tokensPerRequest {
		return failure(http.StatusBadRequest, "max_tokens_exceeded")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if (l.requests.Limit() == rate.Inf || l.requests.TokensAt(now) >= 1) && l.tokens.AllowN(now, tokens) {
		l.requests.AllowN(now, 1)
		return nil
	}
	reply := failure(http.StatusTooManyRequests, "rate_limit_error")
	reply.Header = http.Header{"Retry-After": {"1"}}
	return reply
}
