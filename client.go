package sayso

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"sayso/internal/config"
	"sayso/protocol"
)

// Client asks questions. It is safe for concurrent use.
type Client struct {
	options Options

	// Each is set up on first use, so that a caller pays only for what it needs.
	config func() (config.Config, error)
	road   func() (*road, error)

	watch watch
	total meter

	cacheHealth, ledgerHealth health

	life    context.Context // ends with Close
	end     context.CancelCauseFunc
	working sync.RWMutex // read-locked by whatever uses the model or a store

	mu       sync.Mutex
	warned   []string
	redacted []string
	closers  []io.Closer
}

// New returns a client; nil options are the defaults. It opens nothing: a bad
// setting is an error from the first call that needs it.
func New(options *Options) *Client {
	c := &Client{options: *cmp.Or(options, &Options{})}
	c.life, c.end = context.WithCancelCause(context.Background())
	c.config = sync.OnceValues(c.loadConfig)
	c.road = sync.OnceValues(c.buildRoad)
	return c
}

func (c *Client) loadConfig() (config.Config, error) {
	home, err := config.FindHome(c.options.Home)
	if err != nil {
		return config.Config{}, err
	}
	return config.Load(home, c.options.Dir)
}

// Ask answers one question about a state, which may be the zero Content.
func (c *Client) Ask(ctx context.Context, state Content, question Question) (Answer, error) {
	response, err := c.Do(ctx, Request{State: state, Questions: []Question{question}})
	if err != nil {
		return Answer{ID: question.ID, Type: question.Type, Err: err, Action: Escalate}, err
	}
	return response.Answers[0], response.Answers[0].Err
}

// Do answers one request. If some answers are invalid, each of those has an
// Err, the others stand, and Do returns no error.
func (c *Client) Do(ctx context.Context, request Request) (response Response, err error) {
	if len(request.Questions) == 0 {
		return Response{}, request.Validate()
	}
	for response, err = range c.stream(ctx, slices.Values([]Request{request}), false) {
		break
	}
	if stop, ok := errors.AsType[stopError](err); ok {
		err = stop.error
	}
	return response, err
}

// Info describes the model that will answer. It opens no model and no connection.
func (c *Client) Info() (protocol.Info, error) {
	r, err := c.road()
	if err != nil {
		return protocol.Info{}, err
	}
	return r.info, nil
}

// Warm loads the model or opens its connection, so that the first question is quick. It sends no text.
func (c *Client) Warm(ctx context.Context) error {
	r, err := c.road()
	if err != nil {
		return err
	}
	rules, err := c.privacy(0)
	if err != nil {
		return err
	}
	if err := rules.policy.Allow(r.info.Endpoint); err != nil {
		return err
	}
	ctx, cancel := c.whileOpen(ctx)
	defer cancel()
	if model, ok := r.model.(interface{ Warm(context.Context) error }); ok {
		c.use(func() { err = model.Warm(ctx) })
	}
	return err
}

// Close stops the work in flight and releases the model and the stores.
func (c *Client) Close() error {
	c.end(errClosed)
	c.working.Lock()
	defer c.working.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	var failures []error
	for _, closer := range c.closers {
		failures = append(failures, closer.Close())
	}
	c.closers = nil
	return errors.Join(failures...)
}

// whileOpen returns a context that also ends when the client is closed.
func (c *Client) whileOpen(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(c.life, func() { cancel(errClosed) })
	if c.life.Err() != nil {
		cancel(errClosed) // AfterFunc would do it a moment later
	}
	return ctx, func() { stop(); cancel(nil) }
}

// use runs work, which needs the model or a store, unless the client is closed. Close waits for it.
func (c *Client) use(work func()) {
	c.working.RLock()
	defer c.working.RUnlock()
	if c.life.Err() == nil {
		work()
	}
}

func (c *Client) closeLater(closer io.Closer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closers = append(c.closers, closer)
}

// warn passes on the first warning about each topic.
func (c *Client) warn(topic, message string) {
	c.mu.Lock()
	first := !slices.Contains(c.warned, topic)
	if first {
		c.warned = append(c.warned, topic)
	}
	c.mu.Unlock()
	if first && c.options.Warn != nil {
		c.options.Warn(message)
	}
}
