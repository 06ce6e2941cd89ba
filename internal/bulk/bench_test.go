package bulk

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"sayso"
	"sayso/internal/local"
	"sayso/protocol"
)

// BenchmarkBuiltIn compares Map, with its cache and ledger, to the built-in model given the same rows
// at once. They take turns, so that a busy machine slows both.
func BenchmarkBuiltIn(b *testing.B) {
	const rows = 512
	questions := []protocol.Question{protocol.Noul("Is this a complaint?")}
	model, client := local.New(local.Options{}), sayso.New(&sayso.Options{Provider: "local", Home: b.TempDir()})
	defer model.Close()
	defer client.Close()
	if err := errors.Join(model.Warm(b.Context()), client.Warm(b.Context())); err != nil {
		b.Fatal(err)
	}
	var alone, mapped time.Duration
	done := 0
	for b.Loop() {
		texts, requests := make([]string, rows), make([]protocol.Request, rows)
		for i := range texts {
			texts[i] = fmt.Sprintf("Order %d: the kettle arrived late, please call me", done+i)
			requests[i] = protocol.Request{State: protocol.Text(texts[i]), Questions: questions}
		}
		started := time.Now()
		if err := model.Answer(b.Context(), requests)[0].Err; err != nil {
			b.Fatal(err)
		}
		alone, started = alone+time.Since(started), time.Now()
		if _, err := Map(b.Context(), client, Job{Source: Texts("rows", texts), Questions: questions}, Result.Failure); err != nil {
			b.Fatal(err)
		}
		mapped, done = mapped+time.Since(started), done+rows
	}
	b.ReportMetric(float64(done)/alone.Seconds(), "model-rows/s")
	b.ReportMetric(float64(done)/mapped.Seconds(), "map-rows/s")
	b.ReportMetric(100*alone.Seconds()/mapped.Seconds(), "%kept")
}
