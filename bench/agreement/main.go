// Command agreement counts how often the built-in model's 8-bit path gives the
// answer of its 32-bit path.
//
//	go run ./bench/agreement [-model base] [-limit 50] FILE.jsonl...
//
// Each line of a file has a state and a question, as sayso eval reads them.
package main

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"strings"

	"sayso/internal/encoder"
	"sayso/internal/local"
	"sayso/protocol"
)

func main() {
	name := flag.String("model", "base", "the judge")
	limit := flag.Int("limit", math.MaxInt, "the most cases to take from each file")
	flag.Parse()
	if err := run(*name, *limit, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

// A tally compares the two paths on some cases.
type tally struct {
	cases, same int
	moved       float64 // the sum, over cases, of the change in the 32-bit answer's probability
}

func (t *tally) add(fast, exact protocol.Answer) {
	t.cases++
	if fast.Best == exact.Best {
		t.same++
	}
	t.moved += math.Abs(fast.Probabilities()[exact.Best] - exact.Probabilities()[exact.Best])
}

func (t *tally) print(name string) {
	if t.cases > 0 {
		fmt.Printf("| %s | %d | %.2f%% | %.4f |\n", name, t.cases, 100*float64(t.same)/float64(t.cases), t.moved/float64(t.cases))
	}
}

func run(name string, limit int, paths []string) error {
	fast, exact := local.New(local.Options{Model: name}), local.New(local.Options{Model: name, Precision: encoder.Float32})
	defer fast.Close()
	defer exact.Close()
	fmt.Println("| Task | Cases | Same answer | Mean change in its probability |\n|---|---|---|---|")
	var all tally
	for _, path := range paths {
		requests, err := readCases(path, limit)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		var task tally
		wanted := exact.Answer(context.Background(), requests)
		for i, got := range fast.Answer(context.Background(), requests) {
			if err := errors.Join(got.Err, wanted[i].Err); err != nil {
				return fmt.Errorf("%s, case %d: %w", path, i+1, err)
			}
			task.add(got.Response.Answers[0], wanted[i].Response.Answers[0])
			all.add(got.Response.Answers[0], wanted[i].Response.Answers[0])
		}
		task.print(strings.TrimSuffix(filepath.Base(path), ".jsonl"))
	}
	all.print("**all**")
	return nil
}

// readCases skips lines that have no question.
func readCases(path string, limit int) ([]protocol.Request, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var requests []protocol.Request
	for line := range bytes.Lines(text) {
		var c struct {
			State    jsontext.Value `json:"state"`
			Question jsontext.Value `json:"question"`
		}
		if err := json.Unmarshal(line, &c); err != nil {
			return nil, err
		}
		if c.Question == nil || len(requests) == limit {
			continue
		}
		request, _, err := protocol.UnmarshalRequest(fmt.Appendf(nil, `{"model":"local","state":%s,"questions":{"answer":%s}}`, c.State, c.Question))
		if err != nil {
			return nil, err
		}
		requests = append(requests, request)
	}
	return requests, nil
}
