// Command worker is sayso's side of bench/speed/run.py. It prints where the
// models are, then reads a job from each line of stdin and prints how long that took.
package main

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"log"
	"os"
	"slices"
	"time"

	"sayso/internal/encoder"
	"sayso/internal/hub"
	"sayso/internal/kernel"
	"sayso/internal/local"
	"sayso/protocol"
)

type greeting struct {
	Judge    string `json:"judge"`
	Embedder string `json:"embedder"`
	Kernel   string `json:"kernel"`
}

// A job is either pairs to judge, so many to a call, or texts to sort among options.
type job struct {
	Pairs   [][]int32 `json:"pairs"`
	Batch   int       `json:"batch"`
	Texts   []string  `json:"texts"`
	Options []string  `json:"options"`
}

type report struct {
	Seconds float64   `json:"seconds"`
	LogOdds []float32 `json:"log_odds"`
}

func main() {
	if err := serve(context.Background()); !errors.Is(err, io.EOF) {
		log.Fatal(err)
	}
}

func serve(ctx context.Context) error {
	kernels, err := kernel.Choose()
	if err != nil {
		return err
	}
	files, embedder, err := new(hub.Store).ResolvePair(ctx, hub.Base)
	if err != nil {
		return err
	}
	judge, err := encoder.OpenJudge(context.Background(), encoder.Source{Dir: files.Dir, Digest: files.Digest, PreparedDir: files.PreparedDir}, encoder.Fast)
	if err != nil {
		return err
	}
	defer judge.Close()
	model := local.New(local.Options{})
	defer model.Close()

	in, out := jsontext.NewDecoder(os.Stdin), jsontext.NewEncoder(os.Stdout)
	for err = json.MarshalEncode(out, greeting{files.Dir, embedder.Dir, kernels.Name()}); err == nil; {
		var next job
		if err := json.UnmarshalDecode(in, &next); err != nil {
			return err
		}
		var done report
		if done, err = next.run(ctx, judge, model); err == nil {
			err = json.MarshalEncode(out, done)
		}
	}
	return err
}

func (j job) run(ctx context.Context, judge *encoder.Judge, model *local.Model) (done report, err error) {
	start := time.Now()
	for batch := range slices.Chunk(j.Pairs, max(j.Batch, 1)) {
		verdicts, err := judge.Logits(ctx, batch)
		if err != nil {
			return done, err
		}
		for _, verdict := range verdicts {
			done.LogOdds = append(done.LogOdds, verdict.Follows-verdict.NotFollows)
		}
	}
	for _, text := range j.Texts {
		question := protocol.Choice("What does the customer want?", j.Options...)
		request := protocol.Request{State: protocol.Text(text), Questions: []protocol.Question{question}}
		if err := model.Answer(ctx, []protocol.Request{request})[0].Err; err != nil {
			return done, err
		}
	}
	done.Seconds = time.Since(start).Seconds()
	return done, nil
}
