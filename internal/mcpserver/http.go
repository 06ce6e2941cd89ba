package mcpserver

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/internal/listen"
)

const idleSession = 12 * time.Hour

// SecretPath returns a path that cannot be guessed.
func SecretPath() string {
	var secret [24]byte
	_, _ = rand.Read(secret[:]) // it never fails
	return "/mcp/" + hex.EncodeToString(secret[:])
}

// ServeOn answers streamable HTTP at the secret path, until the server's context ends.
func (s *Server) ServeOn(listener *listen.Listener, secretPath string) error {
	// A tunnel forwards its public Host. A page that points its own name at this machine still lacks the secret.
	listener.AnyHost = true
	// Older clients need a session for roots and cancellation, and the SDK serves newer ones only without.
	older, newer := s.streamable(false), s.streamable(true)
	defer func() {
		for session := range s.mcp.Sessions() {
			_ = session.Close() // waits until its calls have cleaned up
		}
	}()
	return listener.Serve(s.life, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(strings.TrimSuffix(r.URL.Path, "/")), []byte(secretPath)) != 1 {
			http.Error(w, "not found; use the whole URL that sayso mcp printed, which changes each time it starts", http.StatusNotFound)
			return
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(s.life, cancel)() // an open event stream would hold up the shutdown
		if r.Header.Get("Mcp-Protocol-Version") >= sessionless {
			newer.ServeHTTP(w, r.WithContext(ctx))
		} else {
			older.ServeHTTP(w, r.WithContext(ctx))
		}
	}))
}

func (s *Server) streamable(stateless bool) http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.mcp }, &mcp.StreamableHTTPOptions{
		Stateless: stateless, SessionTimeout: idleSession, MaxRequestBodyBytes: maxMessageMB << 20,
		DisableLocalhostProtection: true, PropagateRequestCancellation: true,
	})
}
