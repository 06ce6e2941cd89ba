// Package web is the browser interface: pages built into the binary, and the calls that only those pages may make.
package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"sayso"
)

//go:embed static
var static embed.FS

// contentPolicy allows the page its own files and nothing inline. Trusted Types
// make the browser refuse any string that a script would turn into markup.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; " +
	"connect-src 'self'; media-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

// Server is an [http.Handler]. Serve it through package listen, which checks the Host header.
type Server struct {
	token   string
	session *session
	routes  *http.ServeMux
}

// New returns a server that asks through a client with these options. Its work stops when ctx ends.
func New(ctx context.Context, options sayso.Options) *Server {
	s := &Server{token: rand.Text(), session: newSession(ctx, options), routes: http.NewServeMux()}
	s.routes.HandleFunc("GET /", serveFile)
	for name, handler := range s.session.calls() {
		s.routes.Handle("POST /api/"+name, s.onlyThePage(s.session.stoppable(handler)))
	}
	return s
}

func (s *session) calls() map[string]http.Handler {
	return map[string]http.Handler{
		"status":           call(textLimit, s.status),
		"laugh/examples":   call(textLimit, laughExamples),
		"laugh/transcribe": call(uploadLimit, s.transcribe),
		"laugh/play":       streamingCall(textLimit, s.play),
		"chat":             streamingCall(textLimit, s.reply),
		"ask":              call(textLimit, s.ask),
		"table/inspect":    call(uploadLimit, inspectTable),
		"table/answer":     streamingCall(uploadLimit, s.answerTable),
		"ledger":           call(textLimit, s.dashboard),
		"ledger/unsure":    call(textLimit, s.unsure),
		"ledger/label":     call(textLimit, s.label),
		"settings":         call(textLimit, s.settings),
		"settings/model":   call(textLimit, s.chooseModel),
		"settings/default": call(textLimit, s.saveDefault),
		"settings/login":   call(textLimit, s.login),
		"settings/logout":  call(textLimit, s.logout),
		"settings/keep":    call(textLimit, s.keepText),
	}
}

// Link returns the address that lets a browser in. The token is in the fragment, which browsers never send.
func (s *Server) Link(baseURL string) string { return baseURL + "/#token=" + s.token }

// Check reports a setting that leaves no model to ask.
func (s *Server) Check() error {
	_, err := s.session.now().client.Info()
	return err
}

// Close stops the work in flight and releases the model.
func (s *Server) Close() error { return s.session.now().close() }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	s.routes.ServeHTTP(w, r)
}

// onlyThePage checks the origin itself, because package listen does so only on loopback.
func (s *Server) onlyThePage(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		switch {
		case origins.Check(r) != nil:
			refuse(w, http.StatusForbidden, errors.New("only sayso's own page may call this server"))
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			refuse(w, http.StatusUnauthorized, errors.New("this page lacks the token of this run; open the link that sayso ui printed"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func serveFile(w http.ResponseWriter, r *http.Request) {
	name := "static" + r.URL.Path
	if r.URL.Path == "/" {
		name += "index.html"
	}
	data, err := fs.ReadFile(static, name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentType(name))
	_, _ = w.Write(data) // the browser has left
}

// contentType does not ask the system, whose table may call a script plain text.
func contentType(name string) string {
	switch path.Ext(name) {
	case ".html":
		return "text/html; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".svg":
		return "image/svg+xml"
	case ".woff2":
		return "font/woff2"
	default:
		return "text/plain; charset=utf-8"
	}
}
