package web

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"sayso"
	"sayso/internal/render"
	"sayso/protocol"
)

// notices keeps what the client reports outside any call, until a page asks.
type notices struct {
	mu       sync.Mutex
	warnings []string
	download *download
}

type download struct {
	Model string `json:"model"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

// watch returns options that report here, as well as where they did.
func (n *notices) watch(options sayso.Options) sayso.Options {
	warn, downloading := options.Warn, options.Downloading
	options.Warn = func(message string) {
		n.mu.Lock()
		defer n.mu.Unlock()
		if slices.Contains(n.warnings, message) {
			return
		}
		if n.warnings = append(n.warnings, message); warn != nil {
			warn(message)
		}
	}
	options.Downloading = func(model string, done, total int64) {
		n.mu.Lock()
		defer n.mu.Unlock()
		if n.download = nil; done < total {
			n.download = &download{model, done, total}
		}
		if downloading != nil {
			downloading(model, done, total)
		}
	}
	return options
}

// status is what every page shows in its frame. The page polls it while a call runs.
type status struct {
	Provider string    `json:"provider"`
	Model    string    `json:"model"`
	Endpoint string    `json:"endpoint"` // empty for a model in this process
	Usage    string    `json:"usage"`
	Redacted []string  `json:"redacted"`
	Warnings []string  `json:"warnings"`
	Download *download `json:"download,omitzero"`
	MaxFile  int       `json:"max_file_bytes"`
}

func (s *session) status(context.Context, none) (status, error) {
	now := s.now()
	info, err := now.client.Info()
	result := status{
		Provider: info.Provider, Model: info.Name, Endpoint: info.Endpoint,
		Usage: render.Usage(now.usage()), Redacted: now.redactedKinds(), MaxFile: maxFileBytes,
	}
	s.notices.mu.Lock()
	defer s.notices.mu.Unlock()
	result.Warnings, result.Download = slices.Clone(s.notices.warnings), s.notices.download
	return result, err
}

// describe tells which model some options lead to, without opening it.
func describe(options sayso.Options) (protocol.Info, error) {
	client := sayso.New(&options)
	defer client.Close()
	return client.Info()
}

// meter returns a context for one job, and a function that says who answered it, how fast and at what cost.
func meter(ctx context.Context) (context.Context, func(model string) string) {
	started := time.Now()
	ctx, usage := sayso.Meter(ctx)
	return ctx, func(model string) string {
		used := "from the cache"
		if usage().Calls > 0 {
			used = render.Usage(usage())
		}
		return fmt.Sprintf("%s · %s · %s", model, render.Duration(time.Since(started)), used)
	}
}
