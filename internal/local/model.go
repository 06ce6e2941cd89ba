// Package local is the built-in model: two small encoders that run in this process.
package local

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"time"

	"sayso/internal/encoder"
	"sayso/internal/hub"
	"sayso/internal/local/lazy"
	"sayso/internal/local/queue"
	"sayso/internal/local/recipe"
	"sayso/protocol"
)

// Options says which model to run. The zero value is the default one, in the default store.
type Options struct {
	Model     string     // "base", "large", a Hub id or a folder
	Store     *hub.Store // where models are kept, and whether and how they are downloaded
	Precision encoder.Precision
}

// Model implements [protocol.Model]. It is safe for concurrent use: calls share the encoders' batches.
type Model struct {
	options  Options
	recipe   *recipe.Recipe
	revision func() string

	files    lazy.Value[modelFiles]
	judge    lazy.Value[*engine[encoder.Logits]]
	embedder lazy.Value[*engine[[]float32]]

	life context.Context // ends at Close
	end  context.CancelFunc
	use  sync.RWMutex // read-held by every call, so that Close unmaps nothing that is being read
}

// New returns a model that opens nothing, and downloads nothing, until it is first used.
func New(options Options) *Model {
	options.Model = cmp.Or(options.Model, hub.Base)
	options.Store = cmp.Or(options.Store, &hub.Store{})
	m := &Model{options: options, recipe: recipe.New()}
	m.revision = sync.OnceValue(func() string {
		return fmt.Sprintf("recipe %d, encoder %d, precision %d, weights %s", recipe.Version, encoder.Version, options.Precision, m.weights())
	})
	m.life, m.end = context.WithCancel(context.Background())
	return m
}

// Info describes the model without loading it.
func (m *Model) Info() protocol.Info {
	return protocol.Info{
		Provider: "local", Name: m.options.Model, Revision: m.revision(),
		MaxOptions: 255, Learns: true,
		// While one batch of rows ends, the next keeps the encoders busy.
		BatchRows: 128, Parallel: 2, BatchTime: 700 * time.Millisecond,
	}
}

// weights identifies the model's files, without the network.
func (m *Model) weights() string {
	offline := &hub.Store{Dir: m.options.Store.Dir, Offline: true}
	if name := m.options.Model; name == hub.Base || name == hub.Large {
		// These are pinned, so they are known before they are downloaded.
		entries, _ := offline.List()
		var pins []string
		for _, entry := range entries {
			if entry.Name == name || entry.Name == hub.Embedder {
				pins = append(pins, entry.Revision)
			}
		}
		if len(pins) > 0 {
			return strings.Join(pins, " ")
		}
	}
	judge, embedder, err := offline.ResolvePair(m.life, m.options.Model)
	if err != nil {
		return "unknown " + rand.Text() // matches no stored answer
	}
	return judge.Digest + " " + embedder.Digest
}

// Answer answers each row. A row's answer never depends on the others.
func (m *Model) Answer(ctx context.Context, rows []protocol.Request) []protocol.Result {
	results := make([]protocol.Result, len(rows))
	err := m.while(ctx, func(ctx context.Context) error {
		if _, err := m.resolve(ctx); err != nil {
			return err
		}
		shared := &job{model: m}
		var running sync.WaitGroup
		for i, row := range rows {
			running.Go(func() { results[i] = shared.answer(ctx, row) })
		}
		running.Wait()
		return nil
	})
	if err != nil {
		for i := range results {
			results[i].Err = err
		}
	}
	return results
}

// Warm downloads and loads both encoders, so that the first question need not.
func (m *Model) Warm(ctx context.Context) error {
	return m.while(ctx, func(ctx context.Context) error {
		if _, err := m.loadJudge(ctx); err != nil {
			return err
		}
		_, err := m.loadEmbedder(ctx)
		return err
	})
}

// while runs work with the model held open, under a context that Close also ends.
func (m *Model) while(ctx context.Context, work func(context.Context) error) error {
	m.use.RLock()
	defer m.use.RUnlock()
	if m.life.Err() != nil {
		return protocol.Errorf(protocol.ErrSetup, "%w", queue.ErrClosed)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(m.life, cancel)()
	return work(ctx)
}

// Close stops the calls that are running and releases the encoders.
func (m *Model) Close() error {
	m.end()
	m.use.Lock()
	defer m.use.Unlock()
	judge, _ := m.judge.Made()
	embedder, _ := m.embedder.Made()
	return cmp.Or(judge.close(), embedder.close())
}
