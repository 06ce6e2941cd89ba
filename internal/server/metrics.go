package server

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"sayso/protocol"
)

// meters is what /metrics shows. No label holds anything that a client sent.
//
// The Prometheus libraries read files when they are imported, which would slow every run of the guard's hook.
type meters struct {
	queue *queue

	mu                sync.Mutex
	requests          map[int]int // by status
	within            [len(durationBounds)]int
	served            int
	seconds           float64
	questions, tokens int
}

var durationBounds = [...]float64{0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10}

func newMeters(q *queue) *meters {
	return &meters{queue: q, requests: map[int]int{http.StatusOK: 0, http.StatusTooManyRequests: 0}}
}

func (m *meters) ended(status int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests[status]++
}

func (m *meters) answered(response protocol.Response, start time.Time) {
	seconds := time.Since(start).Seconds()
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, bound := range durationBounds {
		if seconds <= bound {
			m.within[i]++
		}
	}
	m.served++
	m.seconds += seconds
	m.questions += len(response.Answers)
	m.tokens += response.Usage.InputTokens
}

func (m *meters) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = io.WriteString(w, m.text())
}

func (m *meters) text() string {
	var out strings.Builder
	single := func(name, kind string, value int) {
		fmt.Fprintf(&out, "# TYPE %s %s\n%[1]s %[3]d\n", name, kind, value)
	}
	single("sayso_queue_length", "gauge", m.queue.length())
	single("sayso_queue_limit", "gauge", m.queue.places)

	m.mu.Lock()
	defer m.mu.Unlock()
	single("sayso_questions_total", "counter", m.questions)
	single("sayso_input_tokens_total", "counter", m.tokens)
	out.WriteString("# TYPE sayso_requests_total counter\n")
	for _, status := range slices.Sorted(maps.Keys(m.requests)) {
		fmt.Fprintf(&out, "sayso_requests_total{status=\"%d\"} %d\n", status, m.requests[status])
	}
	const duration = "sayso_request_duration_seconds"
	fmt.Fprintf(&out, "# TYPE %s histogram\n", duration)
	for i, bound := range durationBounds {
		fmt.Fprintf(&out, "%s_bucket{le=\"%g\"} %d\n", duration, bound, m.within[i])
	}
	fmt.Fprintf(&out, "%s_bucket{le=\"+Inf\"} %d\n%[1]s_sum %[3]g\n%[1]s_count %[2]d\n", duration, m.served, m.seconds)
	return out.String()
}
