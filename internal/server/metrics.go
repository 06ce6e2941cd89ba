package server

import (
	"fmt"
	"net/http"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"sayso/protocol"
)

// meters is what /metrics shows. No label holds anything that a client sent.
type meters struct {
	set               *metrics.Set
	duration          *metrics.PrometheusHistogram
	questions, tokens *metrics.Counter
}

func newMeters(q *queue) meters {
	metrics.ExposeMetadata(true)
	set := metrics.NewSet()
	set.NewGauge("sayso_queue_length", func() float64 { return float64(q.length()) })
	set.NewGauge("sayso_queue_limit", func() float64 { return float64(q.places) })
	m := meters{
		set:       set,
		duration:  set.NewPrometheusHistogram("sayso_request_duration_seconds"),
		questions: set.NewCounter("sayso_questions_total"),
		tokens:    set.NewCounter("sayso_input_tokens_total"),
	}
	m.requests(http.StatusOK)
	m.requests(http.StatusTooManyRequests)
	return m
}

func (m meters) requests(status int) *metrics.Counter {
	return m.set.GetOrCreateCounter(fmt.Sprintf(`sayso_requests_total{status="%d"}`, status))
}

func (m meters) answered(response protocol.Response, start time.Time) {
	m.duration.UpdateDuration(start)
	m.questions.Add(len(response.Answers))
	m.tokens.Add(response.Usage.InputTokens)
}

func (m meters) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	m.set.WritePrometheus(w)
	metrics.WriteProcMetrics(w)
}
