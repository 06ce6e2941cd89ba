package local

import (
	"context"
	"slices"
	"sync/atomic"

	"sayso/internal/encoder"
	"sayso/internal/local/lazy"
	"sayso/internal/local/queue"
	"sayso/internal/local/recipe"
	"sayso/protocol"
)

// job is one call of Answer. Its rows share a lane in each queue, and a failure to load.
type job struct {
	model    *Model
	judge    lazy.Value[opened[encoder.Logits]]
	embedder lazy.Value[opened[[]float32]]
}

type opened[T any] struct {
	*engine[T]
	lane *queue.Lane[T]
	err  error
}

func open[T any](ctx context.Context, kept *lazy.Value[opened[T]], load func(context.Context) (*engine[T], error)) (opened[T], error) {
	o, err := kept.Get(ctx, func() (opened[T], error) {
		e, err := load(ctx)
		if err != nil {
			return opened[T]{err: err}, ctx.Err()
		}
		return opened[T]{engine: e, lane: e.queue.Lane()}, nil
	})
	if err != nil {
		return o, err
	}
	return o, o.err
}

func (j *job) answer(ctx context.Context, row protocol.Request) protocol.Result {
	meter := &meteredJob{job: j}
	answers, err := j.model.recipe.Answer(ctx, meter, row)
	if err != nil {
		return protocol.Result{Err: err}
	}
	usage := protocol.Usage{Calls: 1, InputTokens: int(meter.tokens.Load())}
	return protocol.Result{Response: protocol.Response{Model: j.model.options.Model, Answers: answers, Usage: usage}}
}

// meteredJob gives one row the encoders, and counts the tokens that they read for it.
type meteredJob struct {
	*job
	tokens atomic.Int64
}

func (j *meteredJob) Tokens(ctx context.Context, text string) (int, error) {
	judge, err := open(ctx, &j.judge, j.model.loadJudge)
	if err != nil {
		return 0, err
	}
	return len(judge.tokenizer.Encode(text)), nil
}

func (j *meteredJob) Judge(ctx context.Context, pairs []recipe.Pair) ([]float64, error) {
	judge, err := open(ctx, &j.judge, j.model.loadJudge)
	if err != nil {
		return nil, err
	}
	t := judge.tokenizer
	sequences := make([][]int32, len(pairs))
	for i, pair := range pairs {
		text, claim := t.Encode(pair.Text), t.Encode(pair.Claim)
		// The recipe sizes its pieces to fit. Only signs that normalise into many tokens can overflow.
		text = text[:min(len(text), encoder.MaxTokens-3-len(claim))]
		sequences[i] = slices.Concat([]int32{t.CLS}, text, []int32{t.SEP}, claim, []int32{t.SEP})
		j.tokens.Add(int64(len(sequences[i])))
	}
	verdicts, err := judge.lane.Do(ctx, sequences)
	logits := make([]float64, len(verdicts))
	for i, verdict := range verdicts {
		logits[i] = float64(verdict.Follows - verdict.NotFollows)
	}
	return logits, setupError(ctx, err)
}

func (j *meteredJob) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	embedder, err := open(ctx, &j.embedder, j.model.loadEmbedder)
	if err != nil {
		return nil, err
	}
	t := embedder.tokenizer
	sequences := make([][]int32, len(texts))
	for i, text := range texts {
		ids := t.Encode(text)
		sequences[i] = slices.Concat([]int32{t.CLS}, ids[:min(len(ids), encoder.MaxTokens-2)], []int32{t.SEP})
		j.tokens.Add(int64(len(sequences[i])))
	}
	vectors, err := embedder.lane.Do(ctx, sequences)
	return vectors, setupError(ctx, err)
}
