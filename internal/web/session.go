package web

import (
	"cmp"
	"slices"
	"sync"

	"sayso"
	"sayso/internal/config"
	"sayso/tools/chat"
)

// session is the one client that every page asks through. Settings replaces it.
type session struct {
	notices   notices
	switching sync.Mutex

	mu      sync.Mutex
	current *setup
}

// setup is a client with the options that made it.
type setup struct {
	options  sayso.Options
	client   *sayso.Client
	chat     func() (*chat.Settings, error)
	before   sayso.Usage // what earlier clients of this run consumed
	redacted []string    // and what they replaced
}

func newSession(options sayso.Options) *session {
	s := &session{}
	s.current = newSetup(s.notices.watch(options))
	return s
}

func newSetup(options sayso.Options) *setup {
	return &setup{
		options: options, client: sayso.New(&options),
		chat: sync.OnceValues(func() (*chat.Settings, error) { return chat.LoadSettings(&options) }),
	}
}

func (s *session) now() *setup {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *session) close() error { return s.now().client.Close() }

// change stops the work in flight and goes on with other options, unless those cannot be used.
// The spending cap is the run's, so the new client gets only what is left of it.
func (s *session) change(edit func(*sayso.Options)) error {
	s.switching.Lock()
	defer s.switching.Unlock()
	old := s.now()
	options := old.options
	edit(&options)
	if _, err := describe(options); err != nil {
		return err
	}
	tuning, err := old.tuning()
	if err != nil {
		return err
	}
	if err := old.client.Close(); err != nil {
		options.Warn(err.Error())
	}
	if spent := old.client.Usage().USD; spent > 0 {
		options.MaxUSD = new(max(*cmp.Or(options.MaxUSD, tuning.MaxUSD, new(config.DefaultMaxUSD))-spent, 0))
	}
	next := newSetup(options)
	next.before, next.redacted = old.usage(), old.redactedKinds()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current = next
	return nil
}

func (s *setup) usage() sayso.Usage { return s.before.Add(s.client.Usage()) }

func (s *setup) redactedKinds() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.redacted, s.client.Redacted()))))
}

// config reads the settings files as they are now.
func (s *setup) config() (config.Config, error) {
	home, err := config.FindHome(s.options.Home)
	if err != nil {
		return config.Config{}, err
	}
	return config.Load(home, s.options.Dir)
}

func (s *setup) tuning() (config.Settings, error) {
	cfg, err := s.config()
	if err != nil {
		return config.Settings{}, err
	}
	return cfg.Settings(func(string) {}) // the client gives the warnings
}
