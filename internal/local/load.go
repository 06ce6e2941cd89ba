package local

import (
	"context"
	"errors"
	"io"
	"sync"

	"sayso/internal/encoder"
	"sayso/internal/hub"
	"sayso/internal/local/queue"
	"sayso/internal/tokenize"
	"sayso/protocol"
)

// A batch is long enough to run at the encoder's full rate, and short enough that
// a newcomer or a cancellation waits a fraction of a second.
const judgeBatchTokens, embedderBatchTokens = 1024, 4096

type modelFiles struct{ judge, embedder hub.Files }

// engine is a loaded encoder whose result for one sequence is a T.
type engine[T any] struct {
	tokenizer *tokenize.Tokenizer
	queue     *queue.Queue[T]
	release   func() error
}

func (m *Model) resolve(ctx context.Context) (modelFiles, error) {
	return m.files.Get(ctx, func() (files modelFiles, err error) {
		files.judge, files.embedder, err = m.options.Store.ResolvePair(ctx, m.options.Model)
		return files, setupError(ctx, err)
	})
}

func (m *Model) loadJudge(ctx context.Context) (*engine[encoder.Logits], error) {
	return m.judge.Get(ctx, func() (*engine[encoder.Logits], error) {
		files, err := m.resolve(ctx)
		if err != nil {
			return nil, err
		}
		judge, err := encoder.OpenJudge(ctx, source(files.judge), m.options.Precision)
		if err != nil {
			return nil, setupError(ctx, err)
		}
		return newEngine(ctx, files.judge, judge, queue.New(judgeBatchTokens, judge.Logits))
	})
}

func (m *Model) loadEmbedder(ctx context.Context) (*engine[[]float32], error) {
	return m.embedder.Get(ctx, func() (*engine[[]float32], error) {
		files, err := m.resolve(ctx)
		if err != nil {
			return nil, err
		}
		embedder, err := encoder.OpenEmbedder(ctx, source(files.embedder), m.options.Precision)
		if err != nil {
			return nil, setupError(ctx, err)
		}
		return newEngine(ctx, files.embedder, embedder, queue.New(embedderBatchTokens, embedder.Embed))
	})
}

func source(files hub.Files) encoder.Source {
	return encoder.Source{Dir: files.Dir, Digest: files.Digest, PreparedDir: files.PreparedDir}
}

func newEngine[T any](ctx context.Context, files hub.Files, weights io.Closer, batches *queue.Queue[T]) (*engine[T], error) {
	tokenizer, err := tokenize.Open(ctx, files.Dir, files.Digest, files.PreparedDir)
	if err != nil {
		return nil, setupError(ctx, errors.Join(err, weights.Close()))
	}
	release := sync.OnceValue(func() error {
		batches.Close()
		return errors.Join(weights.Close(), tokenizer.Close())
	})
	return &engine[T]{tokenizer, batches, release}, nil
}

func (e *engine[T]) close() error {
	if e == nil {
		return nil
	}
	return e.release()
}

// setupError marks a failure as one of the whole model, unless the caller only gave up.
func setupError(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return &protocol.Error{Kind: protocol.ErrSetup, Err: err}
}
