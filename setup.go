package sayso

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"sayso/internal/budget"
	"sayso/internal/cache"
	"sayso/internal/config"
	"sayso/internal/hosted"
	"sayso/internal/version"
	"sayso/protocol"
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
	maxUSD := cmp.Or(c.options.MaxUSD, settings.MaxUSD)
	r := &road{
		Client: c, model: c.options.Backend,
		floor:  *cmp.Or(c.options.Floor, &settings.Floor),
		capped: maxUSD != nil, budget: budget.New(*cmp.Or(maxUSD, new(config.DefaultMaxUSD))),
	}
	if r.model == nil {
		if r.model, err = c.chooseModel(cfg, settings); err != nil {
			return nil, err
		}
	}
	r.info = r.model.Info()
	r.cache = sync.OnceValue(func() *cache.Cache { return r.openCache(cfg.Home) })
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
	if err != nil {
		return nil, err
	}
	switch target.Provider {
	case config.Local, config.Replay:
		return nil, protocol.Errorf(protocol.ErrSetup, "this build has no %s provider; set a key or JEV_BASE_URL", target.Provider)
	default:
		model, err := hosted.New(hosted.Options{
			Target: target, Settings: settings, Pack: c.options.Pack, UserAgent: "sayso/" + version.String(),
			Key: func() (string, error) {
				return cmp.Or(c.options.APIKey, config.Getenv(config.VariablesOf(target.Provider).Key)), nil
			},
		})
		if err != nil {
			return nil, err
		}
		c.closeLater(model)
		return model, nil
	}
}

func (r *road) openCache(home config.Home) *cache.Cache {
	if r.options.NoCache {
		return nil
	}
	store, err := cache.Open(home, r.info)
	if err != nil {
		r.giveUpCache(err)
		return nil
	}
	r.closeLater(store)
	return store
}

func (r *road) giveUpCache(err error) {
	r.cacheFailed.Store(true)
	r.warn("cache", fmt.Sprintf("going on without the cache: %v", err))
}
