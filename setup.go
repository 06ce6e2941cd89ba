package sayso

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"

	"sayso/internal/budget"
	"sayso/internal/cache"
	"sayso/internal/calibrate"
	"sayso/internal/config"
	"sayso/internal/hosted"
	"sayso/internal/hub"
	"sayso/internal/keystore"
	"sayso/internal/ledger"
	"sayso/internal/local"
	"sayso/internal/tape"
	"sayso/internal/version"
)

// buildRoad resolves the settings and chooses the model. It reads the settings files and nothing else.
func (c *Client) buildRoad() (*road, error) {
	if err := c.options.validate(); err != nil {
		return nil, err
	}
	cfg, err := c.config()
	if err != nil {
		return nil, err
	}
	settings, err := cfg.Settings(func(message string) { c.warn(message, message) })
	if err != nil {
		return nil, err
	}
	if _, err := ledger.MaxBytes(cfg); err != nil {
		return nil, err // a bad setting, unlike a ledger that cannot be written
	}
	maxUSD := cmp.Or(c.options.MaxUSD, settings.MaxUSD)
	r := &road{
		Client: c, model: c.options.Backend,
		floor:  *cmp.Or(c.options.Floor, &settings.Floor),
		capped: maxUSD != nil, budget: budget.New(*cmp.Or(maxUSD, new(config.DefaultMaxUSD))),
	}
	if _, err := c.privacy(rereadAfter); err != nil {
		return nil, err
	}
	if r.model == nil {
		if r.model, err = c.chooseModel(cfg, settings); err != nil {
			return nil, err
		}
		if closer, ok := r.model.(io.Closer); ok {
			c.closeLater(closer)
		}
	}
	r.info = r.model.Info()
	r.cache = sync.OnceValues(func() (*cache.Cache, error) { return r.openCache(cfg.Home) })
	r.fits = sync.OnceValue(func() calibrate.Fits { return r.loadFits(cfg.Home) })
	r.tape = sync.OnceValues(r.openTape)
	return r, nil
}

func (o Options) validate() error {
	switch {
	case o.Floor != nil && !(*o.Floor >= 0 && *o.Floor <= 1):
		return fmt.Errorf("the confidence floor is %v; give a number from 0 to 1", *o.Floor)
	case o.MaxUSD != nil && !config.IsDollars(*o.MaxUSD):
		return fmt.Errorf("the spending cap (--max-usd) is %v; give an amount in dollars, such as 0.50", *o.MaxUSD)
	case o.Pack < 0:
		return fmt.Errorf("the pack size (--pack) is %d; give 1 or more", o.Pack)
	case o.APIKey != "" && o.Provider == "" && o.BaseURL == "":
		return errors.New("the options have an APIKey but do not say whose it is; set Provider or BaseURL")
	}
	return nil
}

func (c *Client) chooseModel(cfg config.Config, settings config.Settings) (Model, error) {
	target, err := cfg.Resolve(config.Target{Provider: c.options.Provider, Model: c.options.Model, BaseURL: c.options.BaseURL})
	switch {
	case err != nil:
		return nil, err
	case target.Provider == config.Replay && c.options.Tape == "":
		return nil, errors.New("the replay provider needs a tape; pass --tape FILE, made by --record-tape")
	case target.Provider == config.Replay:
		return tape.Open(c.options.Tape, target.Model)
	case c.options.Tape != "":
		return nil, errors.New("--tape is read only by the replay provider; add --provider replay, or use --record-tape to make one")
	case target.Provider == config.Local:
		return local.New(local.Options{Model: target.Model, Store: c.modelStore()}), nil
	default:
		return hosted.New(hosted.Options{
			Target: target, Settings: settings, Pack: c.options.Pack, UserAgent: "sayso/" + version.String(),
			Key: func() (string, error) { return c.keyOf(cfg.Home, target) },
		})
	}
}

func (c *Client) modelStore() *hub.Store {
	store := &hub.Store{Offline: c.options.NoDownload}
	if report := c.options.Downloading; report != nil {
		store.Progress = func(progress hub.Progress) { report(progress.Model, progress.Done, progress.Total) }
	}
	return store
}

func (c *Client) keyOf(home config.Home, target config.Target) (string, error) {
	if key := cmp.Or(c.options.APIKey, config.Getenv(config.VariablesOf(target.Provider).Key)); key != "" {
		return key, nil
	}
	saved, err := keystore.For(home, target)
	return saved.Key, err
}
