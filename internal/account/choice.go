package account

import (
	"cmp"
	"fmt"

	"sayso/internal/config"
	"sayso/internal/jsonedit"
)

// choice is the model that the user's file names.
type choice struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
	BaseURL  string `json:"base_url"`
}

func readChoice(cfg config.Config) (choice, error) {
	var saved choice
	err := cfg.User.Decode(&saved)
	return saved, err
}

// Choose makes a model the one that answers when nothing else names one.
func Choose(cfg config.Config, target config.Target, warn func(string)) error {
	chosen := choice{Provider: target.Provider, Model: target.Model}
	if target.Provider == config.Custom {
		chosen.BaseURL = target.BaseURL
	}
	return switchProvider(cfg, chosen, warn)
}

// switchProvider saves a choice. The earlier provider's model and address go
// with it: left in place, they would send the new key to the old server.
func switchProvider(cfg config.Config, next choice, warn func(string)) error {
	saved, err := readChoice(cfg)
	if err != nil {
		return err
	}
	if next.Provider == saved.Provider {
		next.Model, next.BaseURL = cmp.Or(next.Model, saved.Model), cmp.Or(next.BaseURL, saved.BaseURL)
	} else if saved.Model != "" && next.Model == "" {
		warn(fmt.Sprintf("the model %q belonged to %s, and is no longer set in %s", saved.Model, cmp.Or(saved.Provider, config.Local), cfg.User.Path))
	}
	return jsonedit.File(cfg.User.Path, config.FileMode, func(document []byte) (_ []byte, err error) {
		for _, setting := range [...]struct{ key, value string }{{"provider", next.Provider}, {"model", next.Model}, {"base_url", next.BaseURL}} {
			if setting.value == "" {
				document, err = jsonedit.Delete(document, setting.key)
			} else {
				document, err = jsonedit.Set(document, setting.value, setting.key)
			}
			if err != nil {
				return nil, err
			}
		}
		return document, nil
	})
}
