package web_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sayso"
	"sayso/internal/config"
	"sayso/internal/listen"
	"sayso/internal/web"
	"sayso/saysotest"
)

// markup would show itself if a page took it for anything but text.
const markup = `<img id="injected" src="x"><b>bold</b>`

// site is a running server with a home of its own.
type site struct {
	*testing.T
	url, link, token, home string
	stop                   context.CancelFunc
}

// isolate keeps the developer's own keys and settings out of a test.
func isolate(t *testing.T) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, prefix := range []string{"SAYSO_", "JEV_", "TYPESAFE_", "AI_GATEWAY_", "OPENROUTER_"} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
				_ = os.Unsetenv(name)
			}
		}
	}
	t.Setenv("SAYSO_KEYCHAIN", "off")
	t.Setenv("SAYSO_MODELS", t.TempDir())
	t.Setenv("JEV_RETRIES", "0")
}

func standIn(t *testing.T, options *saysotest.Options) *saysotest.Server {
	isolate(t)
	model := saysotest.NewServer(options)
	t.Cleanup(model.Close)
	return model
}

func serve(t *testing.T, options sayso.Options) *site {
	options.Home, options.Dir = t.TempDir(), t.TempDir()
	ctx, stop := context.WithCancel(context.Background())
	server := web.New(ctx, options)
	listener, err := listen.Open("", 0, true)
	if err != nil {
		t.Fatal(err)
	}
	listener.Drain = 50 * time.Millisecond
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = listener.Serve(ctx, server) // the browser's spare connections outlast the drain
	}()
	t.Cleanup(func() {
		stop()
		<-done
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})
	link := server.Link(listener.URL())
	_, token, _ := strings.Cut(link, "#token=")
	return &site{t, listener.URL(), link, token, options.Home, stop}
}

// request sends what the page would, as changed by edit, which may be nil.
func (s *site) request(method, path, body string, edit func(*http.Request)) (status int, header http.Header, reply string) {
	s.Helper()
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	if err != nil {
		s.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Origin", s.url)
	if edit != nil {
		edit(request)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		s.Fatal(err)
	}
	return response.StatusCode, response.Header, string(data)
}

// call makes a call whose reply must hold the wanted text.
func (s *site) call(name, body, want string) string {
	s.Helper()
	_, _, reply := s.request(http.MethodPost, "/api/"+name, body, nil)
	if !strings.Contains(reply, want) {
		s.Fatalf("%s replied %s, want %q in it", name, reply, want)
	}
	return reply
}

func (s *site) userFile() string {
	home, err := config.FindHome(s.home)
	if err != nil {
		s.Fatal(err)
	}
	return home.UserFile()
}

func writeFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// stalling is a model that never answers. It reports each request's arrival, and each hang-up.
type stalling struct {
	url           string
	asked, hungUp chan struct{}
}

func newStalling(t *testing.T) stalling {
	isolate(t)
	s := stalling{asked: make(chan struct{}, 1000), hungUp: make(chan struct{}, 1000)}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		s.asked <- struct{}{}
		<-r.Context().Done()
		s.hungUp <- struct{}{}
	}))
	t.Cleanup(server.Close)
	t.Setenv("JEV_TIMEOUT_MS", "600000") // so that only a cancellation hangs up
	s.url = server.URL
	return s
}

const patience = time.Minute

func await(t *testing.T, signal <-chan struct{}, what string) {
	t.Helper()
	select {
	case <-signal:
	case <-time.After(patience):
		t.Fatalf("gave up waiting for %s", what)
	}
}
