package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"sayso"
	"sayso/internal/account"
	"sayso/internal/config"
	"sayso/internal/hub"
	"sayso/internal/keystore"
)

// modelName names a model. An empty Model is the provider's default.
type modelName struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
}

func (m modelName) applyTo(options *sayso.Options) {
	options.Provider, options.Model = m.Provider, m.Model
	if m.Provider != config.Replay {
		options.Tape = ""
	}
}

// offer is a model that the Settings page lists. It says where a key is, and never holds one.
type offer struct {
	Provider   string `json:"provider"`
	Model      string `json:"model"`
	Name       string `json:"name"`
	Endpoint   string `json:"endpoint"`
	Current    bool   `json:"current"`
	Default    bool   `json:"default"`
	DownloadMB int64  `json:"download_mb,omitzero"` // still to fetch
	Variable   string `json:"variable,omitzero"`    // the environment variable that holds its key
	SavedIn    string `json:"saved_in,omitzero"`
	Problem    string `json:"problem,omitzero"`
}

type settings struct {
	Offers    []offer `json:"offers"`
	KeepText  bool    `json:"keep_text"`
	Recording bool    `json:"recording"` // decisions go to the ledger
}

func (s *session) settings(context.Context, none) (settings, error) {
	now := s.now()
	cfg, err := now.config()
	if err != nil {
		return settings{}, err
	}
	names := []modelName{{config.Local, hub.Base}, {config.Local, hub.Large}}
	for _, provider := range account.Providers() {
		names = append(names, modelName{Provider: provider})
	}
	result := settings{KeepText: now.options.KeepText, Recording: !now.options.NoRecord}
	listed := false
	for _, name := range names {
		next := now.offer(cfg, now.own(name))
		result.Offers, listed = append(result.Offers, next), listed || next.Current
	}
	if info, err := now.client.Info(); err == nil && !listed {
		result.Offers = append(result.Offers, now.offer(cfg, modelName{info.Provider, info.Name}))
	}
	return result, nil
}

// own fills in the model that this run uses with that provider, if it uses that one.
func (s *setup) own(name modelName) modelName {
	if info, err := s.client.Info(); err == nil && info.Provider == name.Provider {
		name.Model = cmp.Or(name.Model, s.options.Model)
	}
	return name
}

func (s *setup) offer(cfg config.Config, name modelName) offer {
	options := s.options
	name.applyTo(&options)
	info, err := describe(options)
	result := offer{Provider: name.Provider, Model: name.Model, Name: info.Name, Endpoint: info.Endpoint}
	if err != nil {
		result.Problem = err.Error()
		return result
	}
	current, _ := s.client.Info() // the status shows either failure
	standard, _ := describe(sayso.Options{Home: options.Home, Dir: options.Dir})
	result.Current = current.Provider == info.Provider && current.Name == info.Name
	result.Default = standard.Provider == info.Provider && standard.Name == info.Name
	if name.Provider == config.Local {
		result.DownloadMB = missingMB(info.Name)
		return result
	}
	if variable := config.VariablesOf(name.Provider).Key; config.Getenv(variable) != "" {
		result.Variable = variable
	}
	target, _ := cfg.Resolve(config.Target{Provider: name.Provider}) // describe has done the same
	saved, err := keystore.For(cfg.Home, target)
	if result.SavedIn = saved.Place; err != nil {
		result.Problem = err.Error()
	}
	return result
}

func missingMB(model string) int64 {
	entries, _ := (&hub.Store{Offline: true}).List() // the first question reports a store that cannot be read
	var missing int64
	for _, entry := range entries {
		if !entry.Downloaded && (entry.Name == model || entry.Name == hub.Embedder) {
			missing += entry.Size
		}
	}
	return missing / 1e6
}

func (s *session) chooseModel(_ context.Context, name modelName) (none, error) {
	return none{}, s.change(name.applyTo)
}

// saveDefault makes the model that answers now the one that answers every later run and command.
func (s *session) saveDefault(context.Context, none) (none, error) {
	now := s.now()
	cfg, err := now.config()
	if err != nil {
		return none{}, err
	}
	target, err := cfg.Resolve(config.Target{Provider: now.options.Provider, Model: now.options.Model})
	if err != nil {
		return none{}, err
	}
	if target.Provider == config.Replay {
		return none{}, errors.New("a tape cannot be the default; choose a model first")
	}
	if err := account.Choose(cfg, target, now.options.Warn); err != nil {
		return none{}, err
	}
	if cfg, err = now.config(); err != nil {
		return none{}, err
	}
	chosen, err := cfg.Resolve(config.Target{})
	if err == nil && chosen.Provider != target.Provider {
		err = fmt.Errorf("the default is saved, but the environment chooses %s and comes first; unset its variable", chosen.Provider)
	}
	return none{}, err
}

type credentials struct {
	Provider string `json:"provider"`
	Key      string `json:"key"`
}

func (s *session) login(ctx context.Context, given credentials) (none, error) {
	now := s.now()
	cfg, err := now.config()
	if err != nil {
		return none{}, err
	}
	options, name := now.options, now.own(modelName{Provider: given.Provider})
	name.applyTo(&options)
	login, err := account.Begin(cfg, options)
	if err != nil {
		return none{}, err
	}
	if _, err := login.Finish(ctx, given.Key); err != nil {
		return none{}, err
	}
	return none{}, s.change(name.applyTo)
}

func (s *session) logout(_ context.Context, name modelName) (none, error) {
	now := s.now()
	cfg, err := now.config()
	if err != nil {
		return none{}, err
	}
	if name.Provider == "" {
		return none{}, errors.New("no provider is named; say whose key to remove")
	}
	if _, err := account.Logout(cfg, name.Provider, now.options.Warn); err != nil {
		return none{}, err
	}
	// The client may hold the key, for questions or for audio, so it is replaced in either case.
	info, _ := now.client.Info()
	return none{}, s.change(func(options *sayso.Options) {
		if info.Provider == name.Provider {
			modelName{}.applyTo(options)
		}
	})
}

type keeping struct {
	KeepText bool `json:"keep_text"`
}

func (s *session) keepText(_ context.Context, input keeping) (none, error) {
	return none{}, s.change(func(options *sayso.Options) { options.KeepText = input.KeepText })
}
