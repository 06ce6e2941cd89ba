// Package listen runs an HTTP handler on a port: it keeps web pages of other
// sites away from a loopback server, and drains requests before it stops.
package listen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// DefaultHost is the address to bind when the user names none.
const DefaultHost = "127.0.0.1"

const (
	defaultDrain   = 30 * time.Second
	headerTimeout  = 10 * time.Second
	requestTimeout = 30 * time.Second // to send a request, not to answer it
	idleTimeout    = 2 * time.Minute  // longer than a proxy's, so that the proxy closes first
	maxHeaderBytes = 32 << 10
)

// Listener is a bound port. Connections wait until Serve is called.
type Listener struct {
	// Refuse answers a request that fails the Host or Origin check. Nil means a plain-text 403.
	Refuse func(w http.ResponseWriter, reason error)
	// Drain is how long running requests get to finish. Zero means 30 seconds.
	Drain time.Duration
	// AnyHost is for a server that has a secret and may stand behind a tunnel:
	// every Host passes, and Origin is checked on every address.
	AnyHost bool

	host   string
	socket net.Listener
}

// ErrExposed says that an address would let other machines into a server that checks no key.
var ErrExposed = errors.New("other machines can reach that address, so it needs a key")

// Open binds host and port. An empty host means DefaultHost, and port 0 any free one.
// Unless the handler will check a key, any address but loopback is ErrExposed.
func Open(host string, port int, keyed bool) (*Listener, error) {
	host = cmp.Or(strings.Trim(host, "[]"), DefaultHost)
	if port < 0 || port > 65535 {
		return nil, fmt.Errorf("there is no port %d; give --port a number up to 65535, or 0 for any free one", port)
	}
	address, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w; give --host an address of this machine, without a port", host, err)
	}
	if !keyed && !address.IP.IsLoopback() {
		return nil, ErrExposed
	}
	socket, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot %w; choose another --port or --host", err)
	}
	return &Listener{host: host, socket: socket}, nil
}

// URL is the server's address, with no trailing slash.
func (l *Listener) URL() string {
	return "http://" + net.JoinHostPort(l.host, strconv.Itoa(l.address().Port))
}

// Loopback reports whether only this machine can connect.
func (l *Listener) Loopback() bool { return l.address().IP.IsLoopback() }

func (l *Listener) address() *net.TCPAddr { return l.socket.Addr().(*net.TCPAddr) }

// Close frees the port of a listener that will not be served.
func (l *Listener) Close() error { return l.socket.Close() }

// Serve runs handler until ctx ends, then stops accepting and waits for running
// requests. Their contexts end only when the client hangs up or Drain has passed.
func (l *Listener) Serve(ctx context.Context, handler http.Handler) error {
	if l.Loopback() || l.AnyHost {
		handler = l.guard(handler)
	}
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       requestTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l.socket) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	drain := cmp.Or(l.Drain, defaultDrain)
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), drain)
	defer cancel()
	err := server.Shutdown(deadline)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("requests were still running %v after the signal to stop, and were cut off", drain)
	}
	return err
}

func (l *Listener) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch err := l.check(r); {
		case err == nil:
			next.ServeHTTP(w, r)
		case l.Refuse != nil:
			l.Refuse(w, err)
		default:
			http.Error(w, err.Error(), http.StatusForbidden)
		}
	})
}

// check stops the two ways in which a web page reaches loopback: a DNS name of
// its own that points here, and a cross-origin request.
func (l *Listener) check(r *http.Request) error {
	name := (&url.URL{Host: r.Host}).Hostname()
	ip, _ := netip.ParseAddr(name)
	if !l.AnyHost && !ip.IsLoopback() && !strings.EqualFold(name, "localhost") && !strings.EqualFold(name, l.host) {
		return errors.New("the Host header does not name this machine; call the server as localhost or 127.0.0.1")
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		if page, err := url.Parse(origin); err != nil || !strings.EqualFold(page.Host, r.Host) {
			return errors.New("requests from another site's pages are refused; call the server from a program, without an Origin header")
		}
	}
	return nil
}
