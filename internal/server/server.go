// Package server offers a client's model over HTTP, in the System One protocol.
package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"sayso"
	"sayso/internal/hub"
	"sayso/internal/listen"
	"sayso/protocol"
)

// KeyVariable names the setting that holds the server's key.
const KeyVariable = "SAYSO_SERVE_KEY"

// The protocol requires a date for each model. This is that of the base judge's revision.
const releaseDate = "2024-04-11"

// Options are a server's settings. The zero value serves loopback with no key.
type Options struct {
	Key   string // the bearer token that callers must send
	Queue int    // 0 means DefaultQueue
	Ready func() // called once the model has loaded; may be nil
}

type server struct {
	client *sayso.Client
	model  string
	key    string
	loaded chan struct{} // closed once loadErr is set
	bodies bodyReader
	queue  *queue
	meters *meters

	loadErr error
}

// Serve answers on listener, while and after the model loads, until ctx ends
// and the requests in hand are done. A model that cannot load stops it.
func Serve(ctx context.Context, listener *listen.Listener, client *sayso.Client, options Options) error {
	defer listener.Close()
	info, err := client.Info()
	if err != nil {
		return err
	}
	if info.Remote() {
		return errors.New("serve offers only the built-in model, and never forwards to a hosted one; use --provider local")
	}
	s := &server{
		client: client,
		model:  info.Name,
		key:    options.Key,
		loaded: make(chan struct{}),
		bodies: newBodyReader(),
		queue:  &queue{places: cmp.Or(options.Queue, DefaultQueue)},
	}
	s.meters = newMeters(s.queue)

	// Loading outlives ctx, for the requests that are waiting when a drain starts.
	loading, stopLoading := context.WithCancel(context.WithoutCancel(ctx))
	serving, stopServing := context.WithCancel(ctx)
	defer stopServing()
	go func() {
		defer close(s.loaded)
		switch err := client.Warm(loading); {
		case loading.Err() != nil:
		case err != nil:
			s.loadErr = err
			stopServing()
		case options.Ready != nil:
			options.Ready()
		}
	}()

	listener.Refuse = func(w http.ResponseWriter, reason error) {
		writeError(w, refuse(http.StatusForbidden, "%v", reason))
	}
	err = listener.Serve(serving, s)
	stopLoading()
	<-s.loaded
	return cmp.Or(s.loadErr, err)
}

// ServeHTTP routes by hand, because a ServeMux would redirect and answer in plain text.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var err error
	switch strings.TrimSuffix(r.URL.Path, "/") {
	case "/v1/systemone":
		if err = s.admit(w, r, http.MethodPost); err == nil {
			err = s.answer(w, r)
		}
		s.meters.ended(statusOf(err))
	case "/v1/models":
		if err = s.admit(w, r, http.MethodGet); err == nil {
			s.listModels(w)
		}
	case "/metrics":
		if err = s.admit(w, r, http.MethodGet); err == nil {
			s.meters.write(w)
		}
	case "/healthz":
		s.health(w)
	default:
		err = refuse(http.StatusNotFound, "no such path; POST to /v1/systemone, or GET /v1/models, /healthz or /metrics")
	}
	if err != nil {
		writeError(w, err)
	}
}

// admit checks the key and the method. With no key set any header passes, since the SDKs always send one.
func (s *server) admit(w http.ResponseWriter, r *http.Request, method string) error {
	if s.key != "" {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.key))
		if subtle.ConstantTimeCompare(got[:], want[:]) != 1 || !strings.EqualFold(scheme, "Bearer") {
			return refuse(http.StatusUnauthorized, "the key is missing or wrong; send the server's %s as a bearer token", KeyVariable)
		}
	}
	if r.Method != method && (r.Method != http.MethodHead || method != http.MethodGet) {
		w.Header().Set("Allow", method)
		return refuse(http.StatusMethodNotAllowed, "this path does not take that method; use %s", method)
	}
	return nil
}

func (s *server) answer(w http.ResponseWriter, r *http.Request) error {
	start := time.Now()
	call, err := s.bodies.read(r)
	var response protocol.Response
	if err == nil {
		response, err = s.ask(r.Context(), call)
	}
	if err != nil && r.Context().Err() != nil {
		return refuse(statusHungUp, "the connection closed before the answer was ready; keep it open")
	} else if err != nil {
		return err
	}
	s.meters.answered(response, start)
	response.Usage.CostUnknown = true // leaves out "cost", which is not part of the protocol
	writeJSON(w, http.StatusOK, response)
	return nil
}

func (s *server) ask(ctx context.Context, call call) (protocol.Response, error) {
	// Any name will do, so that code pinned to a Jev version runs, except that of the other built-in judge.
	if call.model != s.model && (call.model == hub.Base || call.model == hub.Large) {
		return protocol.Response{}, refuse(http.StatusBadRequest,
			"this server runs the model %s; ask for that, or start it with --model %s", s.model, call.model)
	}
	long := call.isLong()
	if !s.queue.enter(long) {
		return protocol.Response{}, overloaded()
	}
	defer s.queue.leave(long)
	select {
	case <-s.loaded:
	case <-ctx.Done():
		return protocol.Response{}, ctx.Err()
	}
	if s.loadErr != nil {
		return protocol.Response{}, refuse(http.StatusServiceUnavailable, "the model failed to load; see the server's output")
	}
	call.request.Origin.Tool = "serve"
	response, err := s.client.Do(ctx, call.request)
	return response, cmp.Or(err, response.Err())
}

func (s *server) listModels(w http.ResponseWriter) {
	type model struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		ReleaseDate string `json:"release_date"`
	}
	writeJSON(w, http.StatusOK, map[string][]model{"models": {
		{s.model, "sayso's built-in model", releaseDate},
		{"jev-latest", fmt.Sprintf("Another name for %s, for the SDKs' default; this is not Jev", s.model), releaseDate},
	}})
}

func (s *server) health(w http.ResponseWriter) {
	status, state := http.StatusServiceUnavailable, "loading"
	select {
	case <-s.loaded:
		if s.loadErr == nil {
			status, state = http.StatusOK, "ok"
		}
	default:
	}
	writeJSON(w, status, map[string]string{"status": state})
}
