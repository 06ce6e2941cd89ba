// Package policy decides what may leave the process: whether a remote model may
// be asked at all, which servers are the user's own, and which files and texts
// are never sent.
package policy

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"sync"

	"sayso/internal/config"
	"sayso/internal/redact"
	"sayso/protocol"
)

// Policy is the data policy in force in one working folder, or in several. It is safe for concurrent use.
type Policy struct {
	Decision Decision

	home     config.Home
	flag     string
	trusted  []server
	lists    []neverSend
	byFolder sync.Map // a file's folder -> the *Policy in force there
}

// declaration is what one settings file says about the policy.
type declaration struct {
	path      string
	remote    string // Authorized, Unauthorized or empty
	malformed string // why "remote" counts as Unauthorized without saying so
	broken    bool   // nothing in the file is known, its never_send included
	neverSend jsontext.Value
	trusted   jsontext.Value
}

func readDeclaration(file config.File) declaration {
	// A refusal or a list must not be lost to a capital letter.
	var keys struct {
		Remote    jsontext.Value `json:"remote,case:ignore"`
		NeverSend jsontext.Value `json:"never_send,case:ignore"`
		Trusted   jsontext.Value `json:"trusted"`
	}
	if err := file.Decode(&keys); err != nil {
		return declaration{path: file.Path, remote: Unauthorized, malformed: err.Error(), broken: true}
	}
	d := declaration{path: file.Path, neverSend: keys.NeverSend, trusted: keys.Trusted}
	if len(keys.Remote) > 0 && (json.Unmarshal(keys.Remote, &d.remote) != nil || d.remote != Authorized && d.remote != Unauthorized) {
		_ = keys.Remote.Compact() // it was just parsed
		d.remote = Unauthorized
		d.malformed = fmt.Sprintf(`"remote" in %s is %.60s, not %q or %q; correct it`, file.Path, keys.Remote, Authorized, Unauthorized)
	}
	return d
}

func (d declaration) list(key string, value jsontext.Value) ([]string, error) {
	var entries []string
	if len(value) > 0 && json.Unmarshal(value, &entries) != nil {
		return nil, protocol.Errorf(protocol.ErrInvalid, `%q in %s is not a list of texts; write it as ["first", "second"]`, key, d.path)
	}
	return entries, nil
}

// Load reads the policy from the settings files and the --remote flag, which may
// be empty. A bad flag or list entry is an error. A permission or a file that
// cannot be understood is not: it refuses remote models, and the others still work.
func Load(cfg config.Config, flag string) (*Policy, error) {
	if flag != "" && flag != Unauthorized {
		return nil, protocol.Errorf(protocol.ErrInvalid, "--remote is %q; it can only be %s", flag, Unauthorized)
	}
	user, project := readDeclaration(cfg.User), readDeclaration(cfg.Project)
	p := &Policy{Decision: decide(cfg, flag, user, project), home: cfg.Home, flag: flag}
	var err error
	if p.trusted, err = readTrusted(user); err != nil {
		return nil, err
	}
	ofUser, userErr := readNeverSend(user, "")
	ofProject, projectErr := readNeverSend(project, cfg.ProjectRoot())
	if err := cmp.Or(userErr, projectErr); err != nil {
		return nil, err
	}
	p.lists = []neverSend{ofProject, ofUser}
	return p, nil
}

// Strictest returns the policy that refuses whatever any of the given ones
// refuses. They must come from the same home and flag.
func Strictest(first *Policy, others ...*Policy) *Policy {
	p := &Policy{Decision: first.Decision, home: first.home, flag: first.flag, trusted: first.trusted, lists: slices.Clone(first.lists)}
	for _, other := range others {
		if p.Decision.Authorized && !other.Decision.Authorized {
			p.Decision = other.Decision
		}
		p.lists = append(p.lists, other.lists...)
	}
	return p
}

// Allow returns a [protocol.ErrRefused] error if nothing may be sent to the
// endpoint. An empty endpoint is a model in this process.
func (p *Policy) Allow(endpoint string) error {
	if endpoint == "" || p.Decision.Authorized || p.flag != Unauthorized && p.Trusted(endpoint) {
		return nil
	}
	return protocol.Errorf(protocol.ErrRefused, "nothing was sent: remote models are %s, or use --provider local", p.Decision.refusal())
}

// AllowAudio is [Policy.Allow] for a recording, whose path may be empty, with the never_send check on that path.
func (p *Policy) AllowAudio(endpoint, path string) error {
	switch {
	case p.Allow(endpoint) != nil:
		return protocol.Errorf(protocol.ErrRefused, "the recording was not sent: remote models are %s, or give the speech as text", p.Decision.refusal())
	case path == "" || p.Trusted(endpoint):
		return nil
	default:
		return p.AllowFile(path)
	}
}

// Patterns returns the never_send entries of both files, for [redact.New], which accepts them all.
func (p *Policy) Patterns() []string {
	var patterns []string
	for _, list := range p.lists {
		patterns = append(patterns, list.entries...)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

func readNeverSend(file declaration, root string) (neverSend, error) {
	entries, err := file.list("never_send", file.neverSend)
	if err != nil {
		return neverSend{}, err
	}
	if _, err := redact.New(entries); err != nil {
		return neverSend{}, fmt.Errorf("in %s, %w", file.path, err)
	}
	return neverSend{file: file.path, root: root, entries: entries}, nil
}
