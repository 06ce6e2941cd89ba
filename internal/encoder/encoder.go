// Package encoder runs the built-in model's two transformer encoders on token
// ids: the judge (DeBERTa-v3) and the embedder (BERT).
//
// A sequence's result is the same, bit for bit, whatever it is batched with and however many cores run it.
package encoder

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"

	"sayso/internal/kernel"
	"sayso/internal/prepared"
)

// MaxTokens is the length of the longest sequence.
const MaxTokens = 512

// Precision selects the arithmetic.
type Precision int

const (
	// Fast multiplies by 8-bit weights, which are prepared on first use and mapped into memory afterwards.
	Fast Precision = iota
	// Float32 is the reference. It converts the weights at every opening and holds them in memory.
	Float32
)

// Source says where a model is.
type Source struct {
	// Dir holds config.json, model.safetensors and tokenizer.json. It may be read-only.
	Dir string
	// Digest identifies those files, and names the prepared file.
	Digest      string
	PreparedDir string
}

var errClosed = errors.New("the model is closed")

// A model is an encoder of either architecture, ready to run.
type model struct {
	shape
	weights
	kernels kernel.Set
	source  *tensors // stays open, since the word table is read a row at a time
	words   tensor
	mapping *prepared.File // nil for Float32

	passes chan *pass // one for each core; this bounds scratch memory, and callers take turns at it
	desks  sync.Pool

	use    sync.RWMutex // held for reading while the weights are in use
	closed bool
}

func open(ctx context.Context, src Source, precision Precision, kind architecture) (*model, error) {
	kernels, err := kernel.Choose()
	if err != nil {
		return nil, err
	}
	m := &model{kernels: kernels, passes: make(chan *pass, runtime.GOMAXPROCS(0))}
	if m.shape, err = readShape(src.Dir, kind); err != nil {
		return nil, err
	}
	if m.source, err = openTensors(src.Dir); err != nil {
		return nil, err
	}
	if err := m.load(ctx, src, precision); err != nil {
		return nil, errors.Join(err, m.close())
	}
	for range cap(m.passes) {
		m.passes <- &pass{model: m}
	}
	return m, nil
}

func (m *model) load(ctx context.Context, src Source, precision Precision) (err error) {
	if m.words, err = m.source.find("embeddings.word_embeddings.weight", m.vocabulary, m.width); err != nil {
		return err
	}
	if precision == Float32 {
		return m.loadFloats(ctx)
	}
	return m.mapPrepared(ctx, src)
}

// close waits for the calls that are running.
func (m *model) close() error {
	m.use.Lock()
	defer m.use.Unlock()
	if m.closed {
		return nil
	}
	m.closed = true
	m.weights = weights{}
	err := m.source.file.Close()
	if m.mapping != nil {
		err = errors.Join(err, m.mapping.Close())
	}
	return err
}

// encode runs the sequences and returns the vector that the architecture pools from each.
func (m *model) encode(ctx context.Context, sequences [][]int32) ([][]float32, error) {
	m.use.RLock()
	defer m.use.RUnlock()
	if m.closed {
		return nil, errClosed
	}
	for _, ids := range sequences {
		if err := m.check(ids); err != nil {
			return nil, err
		}
	}
	results := make([][]float32, len(sequences))
	if err := m.runBatches(ctx, sequences, results); err != nil {
		return nil, err
	}
	for _, result := range results {
		if !finite(result) {
			return nil, m.source.damaged(errors.New("its weights give values that are not numbers"))
		}
	}
	return results, nil
}

func (m *model) check(ids []int32) error {
	if len(ids) == 0 || len(ids) > m.longest {
		return fmt.Errorf("a sequence has %d tokens; the model reads 1 to %d", len(ids), m.longest)
	}
	for _, id := range ids {
		if id < 0 || int(id) >= m.vocabulary {
			return fmt.Errorf("token %d is outside the model's vocabulary of %d; use the tokenizer.json that came with the model", id, m.vocabulary)
		}
	}
	return nil
}

func finite(values []float32) bool {
	const exponent = 0xff << 23
	for _, value := range values {
		if math.Float32bits(value)&exponent == exponent {
			return false
		}
	}
	return true
}
