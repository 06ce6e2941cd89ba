// Package account logs in to a hosted provider and out again: it checks a key,
// saves it, and makes its provider the one that answers.
package account

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sayso"
	"sayso/internal/config"
	"sayso/internal/doctor"
	"sayso/internal/keystore"
	"sayso/internal/policy"
	"sayso/protocol"
)

// Providers returns the providers that take a key.
func Providers() []string {
	return slices.DeleteFunc(config.Providers(), func(provider string) bool { return config.VariablesOf(provider).Key == "" })
}

// Login is a login that only lacks its key.
type Login struct {
	Info    protocol.Info // of the model that the key is checked on
	cfg     config.Config
	options sayso.Options
	target  config.Target
}

// Begin finds out whom the key is for, and fails now if it could not be checked.
// With no provider named it is the hosted one in use, else TypeSafe.
func Begin(cfg config.Config, options sayso.Options) (Login, error) {
	if options.Provider == "" {
		options.Provider = config.TypeSafe
		if target, err := cfg.Resolve(config.Target{}); err == nil && slices.Contains(Providers(), target.Provider) {
			options.Provider = target.Provider
		}
	}
	if !slices.Contains(Providers(), options.Provider) {
		// What was given is left out: it may be the key.
		return Login{}, fmt.Errorf("login takes one of the providers %s, and then asks for the key", strings.Join(Providers(), ", "))
	}
	target, err := cfg.Resolve(config.Target{Provider: options.Provider, Model: options.Model})
	if err != nil {
		return Login{}, err
	}
	client := sayso.New(&options)
	defer client.Close()
	info, err := client.Info()
	if err != nil {
		return Login{}, err
	}
	rules, err := policy.Load(cfg, policy.Flag(options.RefuseRemote))
	if err == nil {
		err = rules.Allow(info.Endpoint)
	}
	return Login{Info: info, cfg: cfg, options: options, target: target}, err
}

// Finish checks the key with one real question, and saves it only if it is accepted. It returns where.
func (l Login) Finish(ctx context.Context, key string) (place string, err error) {
	key = strings.TrimSpace(key)
	switch {
	case key == "":
		return "", errors.New("no key was given; nothing was saved")
	case strings.ContainsFunc(key, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }):
		return "", errors.New("the key holds a space or a line break; give the key alone")
	}
	l.options.APIKey = key
	switch _, err := doctor.Probe(ctx, l.options); {
	case errors.Is(err, protocol.ErrCredit):
		l.options.Warn(err.Error()) // the key itself is good
	case errors.Is(err, protocol.ErrKey):
		return "", protocol.Errorf(protocol.ErrKey, "%s refused the key, so it was not saved; check that it is a key for %s, and try again", l.Info.Endpoint, l.target.Provider)
	case err != nil:
		return "", fmt.Errorf("the key could not be checked, so it was not saved: %w", err)
	}
	if place, err = keystore.Set(l.cfg.Home, l.target, key); err != nil {
		return "", err
	}
	chosen := choice{Provider: l.target.Provider, Model: l.options.Model}
	if chosen.Provider == config.Custom {
		chosen.Model, chosen.BaseURL = l.target.Model, l.target.BaseURL
	}
	return place, switchProvider(l.cfg, chosen, l.options.Warn)
}

// Logout removes the saved key of a provider, or of all if it is "", and returns whose keys there were.
func Logout(cfg config.Config, provider string, warn func(string)) (removed []string, err error) {
	providers := Providers()
	if provider != "" {
		if !slices.Contains(providers, provider) {
			return nil, fmt.Errorf("logout takes one of the providers %s, or none for all", strings.Join(providers, ", "))
		}
		providers = []string{provider}
	}
	for _, provider := range providers {
		found, deleteErr := keystore.Delete(cfg.Home, provider)
		if err = errors.Join(err, deleteErr); found && deleteErr == nil {
			removed = append(removed, provider)
		}
	}
	if saved, readErr := readChoice(cfg); readErr == nil && slices.Contains(removed, saved.Provider) {
		err = errors.Join(err, switchProvider(cfg, choice{}, warn))
	}
	return removed, err
}
