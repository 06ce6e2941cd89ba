package policy

import (
	"fmt"

	"sayso/internal/config"
)

// The values of "remote".
const (
	Authorized   = "authorized"
	Unauthorized = "unauthorized"
)

// Decision says whether remote models may be asked, and who decided.
type Decision struct {
	Authorized bool
	By         string // a file's path or the flag; empty for the default
	Malformed  string // set if it failed closed: the cause, then the way out
	Overruled  string // a project's file that says authorized, which no person here has confirmed
}

func (d declaration) decision() Decision {
	if d.remote == "" {
		return Decision{Authorized: true}
	}
	return Decision{Authorized: d.remote == Authorized, By: d.path, Malformed: d.malformed}
}

func decide(cfg config.Config, flag string, user, project declaration) Decision {
	switch {
	case flag == Unauthorized:
		return Decision{By: byFlag}
	case project.malformed != "":
		return project.decision()
	case user.broken:
		return user.decision()
	case project.remote == "":
		return user.decision()
	case project.remote == Authorized && user.remote == Unauthorized && !confirmed(cfg.Home, cfg.ProjectRoot()):
		refusal := user.decision()
		refusal.Overruled = project.path
		return refusal
	}
	return project.decision()
}

const byFlag = "--remote " + Unauthorized

// Flag returns the value of --remote for [Load].
func Flag(refuse bool) string {
	if refuse {
		return Unauthorized
	}
	return ""
}

// Value returns Authorized or Unauthorized.
func (d Decision) Value() string {
	if d.Authorized {
		return Authorized
	}
	return Unauthorized
}

// String says what was decided and by whom, such as "authorized by default".
func (d Decision) String() string {
	switch {
	case d.Malformed != "":
		return "unauthorized because " + d.Malformed
	case d.By == "":
		return "authorized by default"
	case d.Overruled != "":
		return fmt.Sprintf("unauthorized by %s, which %s cannot loosen by itself", d.By, d.Overruled)
	}
	return d.Value() + " by " + d.By
}

// refusal adds the way to lift the refusal.
func (d Decision) refusal() string {
	switch {
	case d.Malformed != "":
		return d.String()
	case d.By == byFlag:
		return d.String() + "; leave the flag out"
	}
	return d.String() + "; answer `sayso enable` on a terminal"
}

// Decide returns what the settings files alone decide, even if their lists are bad.
func Decide(cfg config.Config) Decision {
	return decide(cfg, "", readDeclaration(cfg.User), readDeclaration(cfg.Project))
}
