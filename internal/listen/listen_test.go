package listen_test

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"sayso/internal/listen"
)

// start returns the server's URL, and a function that stops it and returns Serve's result.
func start(t *testing.T, drain time.Duration, handler http.HandlerFunc) (address *url.URL, stop func() error) {
	t.Helper()
	listener, err := listen.Open("", 0, false)
	if err != nil {
		t.Fatal(err)
	}
	listener.Drain = drain
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	result := make(chan error, 1)
	go func() { result <- listener.Serve(ctx, handler) }()
	address, _ = url.Parse(listener.URL())
	return address, func() error { cancel(); return <-result }
}

// status is 0 if no reply came.
func status(address *url.URL, host, origin string) int {
	request := &http.Request{URL: address, Host: host, Header: http.Header{}}
	if origin != "" {
		request.Header.Set("Origin", origin)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestHostAndOrigin(t *testing.T) {
	address, _ := start(t, 0, func(http.ResponseWriter, *http.Request) {})
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"", "", 200},
		{"LOCALHOST:80", "", 200},
		{"[::1]:80", "", 200},
		{"localhost:81", "http://localhost:81", 200},
		{"site.example", "", 403},
		{"site.example", "http://site.example", 403},
		{"localhost.site.example", "", 403},
		{"127.0.0.1.site.example", "", 403},
		{"0.0.0.0", "", 403},
		{"", "https://site.example", 403},
		{"", "null", 403},
		{"localhost:81", "http://localhost:82", 403},
	} {
		if got := status(address, c.host, c.origin); got != c.want {
			t.Errorf("Host %q, Origin %q: status %d, want %d", c.host, c.origin, got, c.want)
		}
	}
}

func TestDrainLetsARequestFinish(t *testing.T) {
	started, finish := make(chan struct{}), make(chan struct{})
	address, stop := start(t, 0, func(w http.ResponseWriter, r *http.Request) {
		close(started)
		if <-finish; r.Context().Err() != nil {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	got, stopped := make(chan int), make(chan error)
	go func() { got <- status(address, "", "") }()
	<-started
	go func() { stopped <- stop() }()
	for {
		conn, err := net.Dial("tcp", address.Host)
		if err != nil {
			break
		}
		conn.Close()
	}
	close(finish)
	if code, err := <-got, <-stopped; code != 200 || err != nil {
		t.Errorf("status %d, Serve returned %v", code, err)
	}
}

func TestDrainHasALimit(t *testing.T) {
	started, cancelled := make(chan struct{}), make(chan struct{})
	address, stop := start(t, time.Millisecond, func(_ http.ResponseWriter, r *http.Request) {
		close(started)
		<-r.Context().Done()
		close(cancelled)
	})
	go status(address, "", "")
	<-started
	if stop() == nil {
		t.Error("a request was cut off without an error")
	}
	<-cancelled
}

func TestBadPort(t *testing.T) {
	address, _ := start(t, 0, func(http.ResponseWriter, *http.Request) {})
	taken, _ := strconv.Atoi(address.Port())
	for _, port := range []int{taken, -1, 65536} {
		if _, err := listen.Open("", port, false); err == nil || !strings.Contains(err.Error(), "--port") {
			t.Errorf("port %d: err = %v", port, err)
		}
	}
}
