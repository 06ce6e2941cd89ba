package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"sayso/internal/config"
	"sayso/protocol"
)

// neverSend is one file's list, read here as path globs.
type neverSend struct {
	file    string
	root    string // the project's folder; empty for the user's list
	entries []string
}

// AllowFile returns a [protocol.ErrWithheld] error if the file's contents must
// not go to a remote model. Both the path as given and the file that it leads to
// count, and so does the policy of the project that the file is in.
func (p *Policy) AllowFile(path string) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return protocol.Errorf(protocol.ErrWithheld, "%s was not sent: cannot tell where it is (%w)", path, err)
	}
	// Abs drops "link/..", which the system follows, so the links are resolved first.
	target := absolute
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target, _ = filepath.Abs(resolved) // it worked a moment ago
	}
	target = resolve(target)
	there, err := p.inFolder(filepath.Dir(target))
	if err != nil {
		return protocol.Errorf(protocol.ErrWithheld, "%s was not sent: %w", path, err)
	}
	if there.refusesOwnFiles() {
		return protocol.Errorf(protocol.ErrWithheld, "%s was not sent: in its project, remote models are %s; use --provider local", path, there.Decision)
	}
	names := []string{absolute, filepath.Join(resolve(filepath.Dir(absolute)), filepath.Base(absolute)), target}
	for _, list := range slices.Concat(p.lists, there.lists) {
		for _, entry := range list.entries {
			if slices.ContainsFunc(names, func(name string) bool { return list.matches(entry, name) }) {
				return protocol.Errorf(protocol.ErrWithheld, `%s was not sent: it matches %q under "never_send" in %s; use --provider local`, path, entry, list.file)
			}
		}
	}
	return nil
}

// refusesOwnFiles reports whether it is the project itself that refuses.
func (p *Policy) refusesOwnFiles() bool {
	return !p.Decision.Authorized && p.Decision.By == p.lists[0].file
}

func (p *Policy) inFolder(dir string) (*Policy, error) {
	if known, ok := p.byFolder.Load(dir); ok {
		return known.(*Policy), nil
	}
	cfg, err := config.Load(p.home, dir)
	if err != nil {
		return nil, err
	}
	there, err := Load(cfg, p.flag)
	if err == nil {
		p.byFolder.Store(dir, there)
	}
	return there, err
}

// resolve follows the symlinks in as much of an absolute path as exists. A diff names files that are gone.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if path = filepath.Clean(path); filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

// matches reads an entry much as .gitignore would, but at any depth and in any
// case. A project's entry is not held against the folders above the project.
func (l neverSend) matches(entry, absolute string) bool {
	entry = strings.TrimSuffix(filepath.ToSlash(entry), "/")
	if rest, ok := strings.CutPrefix(entry, "~/"); ok {
		home, err := os.UserHomeDir()
		return err == nil && (matchesBelow(home, rest, absolute) || matchesBelow(resolve(home), rest, absolute))
	}
	if filepath.IsAbs(entry) {
		folder, rest := doublestar.SplitPattern(entry)
		if glob(entry, absolute) || matchesBelow(resolve(folder), rest, absolute) {
			return true
		}
	}
	anchored := strings.TrimPrefix(strings.TrimPrefix(entry, "./"), "/")
	if anchored == entry || l.root == "" && !filepath.IsAbs(entry) {
		anchored = "**/" + anchored
	}
	if relative, inside := below(l.root, absolute); inside {
		return glob(anchored, relative)
	}
	return glob(anchored, strings.TrimPrefix(filepath.ToSlash(absolute), "/"))
}

func matchesBelow(folder, pattern, absolute string) bool {
	relative, inside := below(folder, absolute)
	return inside && glob(pattern, relative)
}

func below(folder, absolute string) (relative string, inside bool) {
	relative, err := filepath.Rel(folder, absolute)
	return relative, err == nil && filepath.IsLocal(relative)
}

// glob matches a file or a folder above it. An entry that is no glob, being meant for text, matches only as it is written.
func glob(pattern, path string) bool {
	pattern, path = strings.ToLower(pattern), strings.ToLower(filepath.ToSlash(path))
	if name, anyDepth := strings.CutPrefix(pattern, "**/"); anyDepth && strings.Contains("/"+path+"/", "/"+name+"/") {
		return true // pages/[id].js
	}
	itself, _ := doublestar.Match(pattern, path)
	above, _ := doublestar.Match(pattern+"/**", path)
	return itself || above
}
