// Package hosted asks a System One server over HTTP: TypeSafe, a gateway, or one of the user's own.
package hosted

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"

	"sayso/internal/config"
	"sayso/protocol"
)

const (
	defaultPack = 128
	maxInFlight = 64
	// How many requests go at once before anything is known. A server of the user's own may answer one at a time.
	jevInFlight, customInFlight = 32, 8
)

// Options say which server to ask, and how.
type Options struct {
	config.Target
	Settings  config.Settings
	Key       func() (string, error) // called once, before the first request; "" means there is none
	Pack      int                    // the most questions in one packed request; 0 is the provider's default
	UserAgent string
}

// Model is a [protocol.Model] behind a URL.
type Model struct {
	info      protocol.Info
	preset    preset
	endpoint  *url.URL
	settings  config.Settings
	pack      int
	userAgent string
	header    http.Header // replaces or adds to the usual headers
	key       func() (string, error)
	http      *http.Client
	throttle  *throttle
}

// New returns a model. It makes no connection and reads no key.
func New(options Options) (*Model, error) {
	preset := presetOf(options.Provider)
	endpoint, err := endpointOf(cmp.Or(options.BaseURL, preset.baseURL))
	if err != nil {
		return nil, err
	}
	name := cmp.Or(options.Model, preset.model)
	first, parallel := customInFlight, cmp.Or(options.Settings.Concurrency, maxInFlight)
	if preset.jev {
		first = jevInFlight
	}
	m := &Model{
		info: protocol.Info{
			Provider: options.Provider, Name: name, Endpoint: shown(endpoint), Moving: !isPinned(name),
			MaxOptions: 255, Parallel: parallel,
		},
		preset: preset, endpoint: endpoint, settings: options.Settings, pack: options.Pack, userAgent: options.UserAgent,
		http: newHTTPClient(), throttle: newThrottle(first, parallel, options.Settings.Timeout),
	}
	m.key = sync.OnceValues(func() (string, error) { return m.checkKey(options.Key()) })
	if preset.jev {
		m.info.MaxLevels = 10
		m.pack = cmp.Or(m.pack, defaultPack)
		m.settings.Price = cmp.Or(m.settings.Price, new(jevPrice))
	}
	if m.pack > 1 {
		m.info.BatchRows, m.info.Layout = m.pack, packedLayout
	}
	return m, nil
}

// Info describes the model.
func (m *Model) Info() protocol.Info { return m.info }

// Close drops the idle connections.
func (m *Model) Close() error {
	m.http.CloseIdleConnections()
	return nil
}

// Answer asks about the rows in as few requests as the limits allow.
func (m *Model) Answer(ctx context.Context, rows []protocol.Request) []protocol.Result {
	results := make([]protocol.Result, len(rows))
	var calls sync.WaitGroup
	for _, c := range m.plan(rows, results) {
		calls.Go(func() { m.resolve(ctx, c, m.send(ctx, c, m.settings.Retries)) })
	}
	calls.Wait()
	return results
}

// resolve deals with the outcome of a call. A pack that failed because of
// something in it is halved, so that in the end only the row at fault fails.
func (m *Model) resolve(ctx context.Context, c call, err error) {
	switch kind := protocol.KindOf(err); {
	case err == nil:
	case len(c.rows) == 1:
		c.fail(err)
	case kind == protocol.ErrTooLarge, kind == protocol.ErrBlocked, kind == protocol.ErrInvalid:
		var halves sync.WaitGroup
		for _, half := range c.halves() {
			halves.Go(func() { m.resolve(ctx, half, m.send(ctx, half, m.settings.Retries)) })
		}
		halves.Wait()
	case errors.Is(err, errServerFault):
		// One row may crash the server, or the server may be down. Go on only while half of the pack gets through.
		halves := c.halves()
		first, second := m.send(ctx, halves[0], 0), m.send(ctx, halves[1], 0)
		if first != nil && second != nil {
			c.fail(err)
			return
		}
		m.resolve(ctx, halves[0], first)
		m.resolve(ctx, halves[1], second)
	default:
		c.fail(err)
	}
}

// send makes one call and, if it succeeds, fills in its rows' results.
func (m *Model) send(ctx context.Context, c call, retries int) error {
	body, err := m.body(c)
	if err != nil {
		return err
	}
	reply, err := m.postWithRetries(ctx, body, retries)
	if err != nil {
		return err
	}
	response, err := m.readResponse(reply, c.tokens())
	if err != nil {
		return err
	}
	c.deliver(response)
	return nil
}

// Estimate returns what asking about the rows should consume. It sends nothing.
func (m *Model) Estimate(rows []protocol.Request) protocol.Usage {
	var total protocol.Usage
	for _, c := range m.plan(rows, make([]protocol.Result, len(rows))) {
		total = total.Add(m.priced(protocol.Usage{Calls: 1, InputTokens: c.tokens(), CostUnknown: true}))
	}
	return total
}

// Bodies returns the requests that Answer would send for the rows.
func (m *Model) Bodies(rows []protocol.Request) ([][]byte, error) {
	var bodies [][]byte
	for _, c := range m.plan(rows, make([]protocol.Result, len(rows))) {
		body, err := m.body(c)
		if err != nil {
			return nil, err
		}
		bodies = append(bodies, body)
	}
	return bodies, nil
}

// priced works out a cost that the server did not report, if there is a price.
func (m *Model) priced(usage protocol.Usage) protocol.Usage {
	if usage.CostUnknown && m.settings.Price != nil {
		usage.USD, usage.CostUnknown = float64(usage.InputTokens)**m.settings.Price/1e6, false
	}
	return usage
}
