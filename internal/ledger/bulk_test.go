package ledger_test

import (
	"fmt"
	"testing"
	"time"

	"sayso"
	"sayso/protocol"
	"sayso/saysotest"
)

// BenchmarkBulkRun times 20,000 packed rows against a server with 250 ms of latency, with the ledger and without.
func BenchmarkBulkRun(b *testing.B) {
	question := []sayso.Question{sayso.Choice("Which team should take this ticket?", "billing", "technical", "sales")}
	rows := func(yield func(sayso.Request) bool) {
		for i := range 20_000 {
			origin := protocol.Origin{Tool: "map", Source: fmt.Sprint("stdin:", i)}
			if !yield(sayso.Request{State: sayso.Text(fmt.Sprint("I was charged twice for order ", i)), Questions: question, Origin: origin}) {
				return
			}
		}
	}
	for _, record := range []bool{false, true} {
		b.Run(fmt.Sprint("record=", record), func(b *testing.B) {
			for b.Loop() {
				server := saysotest.NewServer(&saysotest.Options{Latency: 250 * time.Millisecond})
				client := sayso.New(&sayso.Options{BaseURL: server.URL, Pack: 128, Home: b.TempDir(), NoRecord: !record})
				for response, err := range client.Stream(b.Context(), rows) {
					if err != nil || (response.ID != "") != record {
						b.Fatalf("id %q, error %v", response.ID, err)
					}
				}
				client.Close()
				server.Close()
			}
		})
	}
}
