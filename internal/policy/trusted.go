package policy

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"sayso/protocol"
)

// server is a URL in the form in which two can be compared.
type server struct {
	scheme, host, port string
	folder             string // the path, ending in a slash
}

func parseServer(text string) (server, bool) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return server{}, false
	}
	port := "443"
	if u.Scheme == "http" {
		port = "80"
	}
	folder := strings.TrimSuffix(path.Clean("/"+u.Path), "/") + "/"
	return server{u.Scheme, strings.ToLower(u.Hostname()), cmp.Or(u.Port(), port), folder}, true
}

func readTrusted(user declaration) ([]server, error) {
	entries, err := user.list("trusted", user.trusted)
	if err != nil {
		return nil, err
	}
	servers := make([]server, len(entries))
	for i, entry := range entries {
		var ok bool
		if servers[i], ok = parseServer(entry); !ok {
			return nil, protocol.Errorf(protocol.ErrInvalid, `entry %d of "trusted" in %s is not a URL; write it as "http://localhost:8080"`, i+1, user.path)
		}
	}
	return servers, nil
}

// Trusted reports whether the user's file lists the endpoint's server as their
// own, which exempts it from the files' refusals, from never_send and from redaction.
func (p *Policy) Trusted(endpoint string) bool {
	asked, ok := parseServer(endpoint)
	return ok && slices.ContainsFunc(p.trusted, func(s server) bool {
		return s.scheme == asked.scheme && s.host == asked.host && s.port == asked.port && strings.HasPrefix(asked.folder, s.folder)
	})
}
