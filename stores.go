package sayso

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"sayso/internal/cache"
	"sayso/internal/calibrate"
	"sayso/internal/config"
	"sayso/internal/ledger"
	"sayso/internal/redact"
	"sayso/internal/tape"
	"sayso/protocol"
)

// Record puts a decision that rules made, with no model, in the ledger, and returns
// its id ("" if it was not recorded). There is one answer for each question, with
// its Action set. Record opens no model, cache or keychain.
func (c *Client) Record(request Request, answers ...Answer) string {
	ids := c.record([]ledger.Decision{{
		Request:  request,
		Info:     protocol.Info{Provider: ledger.RulesModel, Name: ledger.RulesModel},
		Response: Response{Model: ledger.RulesModel, Answers: answers},
	}})
	if len(ids) == 0 {
		return ""
	}
	return ids[0]
}

func (c *Client) record(decisions []ledger.Decision) (ids []string) {
	if c.options.NoRecord || len(decisions) == 0 {
		return nil
	}
	c.keep("ledger", &c.ledgerHealth, func() error {
		book, err := c.ledger()
		if err == nil {
			ids, err = book.Append(decisions)
		}
		if len(ids) > 0 && err != nil { // only the kept text was lost
			c.warn("kept text", err.Error())
			return nil
		}
		return err
	})
	return ids
}

func (r *road) useCache(work func(*cache.Cache) error) {
	if r.options.NoCache || r.info.Provider == config.Replay {
		return
	}
	r.keep("cache", &r.cacheHealth, func() error {
		store, err := r.cache()
		if err != nil {
			return err
		}
		return work(store)
	})
}

// restAfterFailure keeps a store that is locked or broken from delaying every row.
const restAfterFailure = 30 * time.Second

// health holds when a store last failed.
type health struct{ failed atomic.Pointer[time.Time] }

// keep uses a store, and turns its failure into one warning: keeping records never changes a result.
func (c *Client) keep(store string, h *health, work func() error) {
	if failed := h.failed.Load(); failed != nil && time.Since(*failed) < restAfterFailure {
		return
	}
	c.use(func() {
		if err := work(); err != nil {
			h.failed.Store(new(time.Now()))
			c.warn(store, fmt.Sprintf("going on without the %s: %v", store, err))
		}
	})
}

func (c *Client) ledger() (*ledger.Ledger, error) {
	current, err := c.privacy(rereadAfter)
	if err != nil {
		return nil, err
	}
	return current.ledger()
}

func (c *Client) openLedger(cfg config.Config, redactor *redact.Redactor) (*ledger.Ledger, error) {
	maxBytes, err := ledger.MaxBytes(cfg)
	if err != nil {
		return nil, err
	}
	return ledger.Open(ledger.Options{
		Dir: cfg.Home.State, Secret: sync.OnceValues(cfg.Home.Secret),
		Redactor: redactor, KeepText: c.options.KeepText, MaxBytes: maxBytes,
	}), nil
}

func (r *road) openCache(home config.Home) (*cache.Cache, error) {
	store, err := cache.Open(home, r.info)
	if err == nil {
		r.closeLater(store)
	}
	return store, err
}

func (r *road) loadFits(home config.Home) calibrate.Fits {
	fits, err := calibrate.Load(home.Config, home.Secret)
	if err != nil {
		r.warn("calibration", fmt.Sprintf("going on without calibration: %v", err))
	}
	return fits
}

// openTape returns nil if no tape is being recorded.
func (r *road) openTape() (*tape.Recorder, error) {
	if r.options.RecordTape == "" {
		return nil, nil
	}
	recorder, err := tape.Create(r.options.RecordTape)
	if err == nil {
		r.closeLater(recorder)
	}
	return recorder, err
}

// recordOnTape can end a run, unlike the other stores: the tape is what was asked for.
func (r *road) recordOnTape(request Request, response Response) error {
	recorder, err := r.tape()
	if recorder != nil {
		err = recorder.Record(r.info, request, response)
	}
	if err != nil {
		return stopError{err}
	}
	return nil
}
