// Standin is the System One server of the lists benchmark. It prints its URL,
// serves until its standard input closes, and then prints what it was asked.
package main

import (
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"time"

	"sayso/internal/tokencount"
	"sayso/protocol"
	"sayso/saysotest"
)

func main() {
	options := saysotest.Options{Answer: answer, Limits: saysotest.Limits{TokensPerRequest: 65_536}}
	flag.DurationVar(&options.Latency, "latency", 250*time.Millisecond, "time to answer a request")
	flag.Float64Var(&options.Limits.RequestsPerSecond, "requests", 0, "most requests a second; 0 means no limit")
	flag.Float64Var(&options.Limits.TokensPerSecond, "tokens", 0, "most tokens a second; 0 means no limit")
	failing := flag.Float64("fail", 0, "share of the requests that get a 503")
	flag.Parse()
	options.Intercept = func(call saysotest.Call) *saysotest.Reply {
		if rand.New(rand.NewPCG(1, uint64(call.Number))).Float64() < *failing {
			return &saysotest.Reply{Status: http.StatusServiceUnavailable}
		}
		return nil
	}

	server := saysotest.NewServer(&options)
	defer server.Close()
	fmt.Println(server.URL)
	_, _ = io.Copy(io.Discard, os.Stdin) // any end of it ends the run
	report(server.Calls())
}

// answer depends on the text alone, so that the driver can tell when an answer reaches the wrong row.
func answer(state protocol.Content, question protocol.Question) []float64 {
	labels := question.Labels()
	return saysotest.Pick(question, labels[crc32.ChecksumIEEE([]byte(state.String()))%uint32(len(labels))], 0.95)
}

// report counts a request that was sent again only once, except under "sent".
func report(calls []saysotest.Call) {
	seen := map[string]bool{}
	var tokens, questions int
	for _, call := range calls {
		if body := string(call.Body); !seen[body] {
			seen[body] = true
			tokens, questions = tokens+tokencount.Request(call.Request), questions+len(call.Request.Questions)
		}
	}
	fmt.Printf(`{"sent": %d, "requests": %d, "questions": %d, "tokens": %d}`+"\n", len(calls), len(seen), questions, tokens)
}
