package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"sayso"
	"sayso/internal/config"
	"sayso/tools/chat"
)

// session is the one client that every page asks through. Settings replaces it.
type session struct {
	life      context.Context
	notices   notices
	switching sync.Mutex

	mu      sync.Mutex
	current *setup
}

// setup is a client with the options that made it.
type setup struct {
	life     context.Context // ends with the session, or when this setup is replaced
	end      context.CancelFunc
	options  sayso.Options
	client   *sayso.Client
	chat     func() (*chat.Settings, error)
	before   sayso.Usage // what earlier clients of this run consumed
	redacted []string    // and what they replaced
}

func newSession(life context.Context, options sayso.Options) *session {
	s := &session{life: life}
	s.current = s.newSetup(s.notices.watch(options))
	return s
}

func (s *session) newSetup(options sayso.Options) *setup {
	life, end := context.WithCancel(s.life)
	return &setup{
		life: life, end: end, options: options, client: sayso.New(&options),
		chat: sync.OnceValues(func() (*chat.Settings, error) { return chat.LoadSettings(&options) }),
	}
}

func (s *session) now() *setup {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

// stoppable ends a call's context when its page hangs up, and when its setup ends.
func (s *session) stoppable(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancel(s.now().life)
		defer cancel()
		defer context.AfterFunc(r.Context(), cancel)()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

func (s *setup) close() error {
	s.end()
	return s.client.Close()
}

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
	if err := old.close(); err != nil {
		options.Warn(err.Error())
	}
	if spent := old.client.Usage().USD; spent > 0 {
		options.MaxUSD = new(max(*cmp.Or(options.MaxUSD, tuning.MaxUSD, new(config.DefaultMaxUSD))-spent, 0))
	}
	next := s.newSetup(options)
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
