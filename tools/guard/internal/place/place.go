// Package place says what kind of location a path names. It reads only the text of the path, never the disk.
package place

import (
	"path"
	"slices"
	"strings"

	"sayso/internal/redact"
)

// Marks stand in for text that is known only when the command runs. They are private-use characters,
// so they pass through quoting, variables and pipes like any other text.
const (
	Unknown    = "\uE000" // anything at all
	Found      = "\uE001" // one or more path elements, never ".."
	Downloaded = "\uE002" // fetched from the network
	Secret     = "\uE003" // read from a file or store of secrets
	Credential = "\uE004" // the value of a variable named like a credential

	// Opaque holds the marks that may expand to any text.
	Opaque = Unknown + Downloaded + Secret + Credential
	// Marks holds every mark.
	Marks = Opaque + Found
)

// maxPath is longer than any system accepts.
const maxPath = 8192

// Map locates paths. Its fields are absolute, clean and slash-separated.
type Map struct {
	Project  string   // the working folder
	Home     string   // the user's home folder
	Settings string   // the folder with sayso's settings and keys, or ""
	Guarded  []string // the guard's own program and settings files
}

// Join resolves name against dir. The result stays relative to the project if both are.
func Join(dir, name string) string {
	if len(name) >= 2 && name[1] == ':' && (len(name) == 2 || name[2] == '/' || name[2] == '\\') {
		return path.Clean("/" + strings.ReplaceAll(name[2:], `\`, "/")) // a Windows drive
	}
	if len(dir)+len(name) > maxPath {
		return Unknown
	}
	joined := dir + "/" + name
	if path.IsAbs(name) || strings.IndexAny(name, Opaque) == 0 {
		joined = name
	}
	clean := path.Clean(joined)
	if strings.ContainsAny(joined, Opaque) && !strings.ContainsAny(clean, Opaque) {
		return Unknown // ".." cancelled an element that may stand for many
	}
	return clean
}

// Class returns the test for the class of paths with this name, or nil. The test takes a result of [Join].
func Class(name string) func(Map, string) bool {
	switch name {
	case "vital":
		return Map.vital
	case "system":
		return Map.system
	case "device":
		return Map.device
	case "disposable":
		return Map.disposable
	case "project":
		return Map.inProject
	case "everything":
		return Map.everything
	case "searched":
		return func(_ Map, p string) bool { return strings.Contains(p, Found) }
	case "unknown":
		return func(_ Map, p string) bool { return strings.ContainsAny(path.Base(p), Opaque) }
	case "repository":
		return Map.repository
	case "database":
		return Map.database
	case "startup":
		return Map.startup
	case "secret":
		return Map.IsSecret
	case "guarded":
		return Map.guarded
	}
	return nil
}

func (m Map) abs(p string) string {
	if path.IsAbs(p) || strings.IndexAny(p, Opaque) == 0 {
		return p
	}
	return path.Join(m.Project, p)
}

// whole turns "dir/*", which names all that dir holds, into "dir".
func whole(p string) string {
	p = strings.TrimSuffix(p, "/"+Found)
	for base := path.Base(p); strings.Contains(base, "*") && strings.Trim(base, "*.?[]!^") == ""; base = path.Base(p) {
		p = path.Dir(p)
	}
	return path.Clean("/" + p)
}

func under(p, dir string) bool {
	rest, ok := strings.CutPrefix(p, dir)
	return ok && rest != "" && (rest[0] == '/' || dir == "/")
}

func within(p, dir string) bool { return p == dir || under(p, dir) }

// covers reports whether p, which may be a glob, names target.
func covers(p, target string) bool {
	ok, _ := path.Match(p, target)
	return ok || p == target
}

// holds reports whether p, which may be a glob, names target or a folder above it.
func holds(p, target string) bool {
	for ; target != "/" && target != "."; target = path.Dir(target) {
		if covers(p, target) {
			return true
		}
	}
	return p == "/"
}

func anyGlob(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return covers(glob, name) })
}

// vital: the root, a home folder, or a folder that the system cannot start without.
func (m Map) vital(p string) bool {
	if strings.ContainsAny(p, Opaque) {
		return false
	}
	p = whole(m.abs(p))
	if parent := path.Dir(p); p == "/" || covers(p, m.Home) || (parent == "/home" || parent == "/Users") && path.Base(p) != Found {
		return true
	}
	named := func(dir string) bool { return covers(strings.ToLower(p), dir) }
	return slices.ContainsFunc(systemFolders, named) || slices.ContainsFunc(vitalFolders, named)
}

func (m Map) system(p string) bool {
	full := m.abs(p)
	if m.temporary(full) || m.inProject(p) && !m.vital(m.Project) || under(full, m.Home) || anyGlob(streams, full) {
		return false
	}
	return slices.ContainsFunc(systemFolders, func(dir string) bool { return within(strings.ToLower(full), dir) })
}

func (m Map) device(p string) bool {
	name, ok := strings.CutPrefix(m.abs(p), "/dev/")
	return ok && slices.ContainsFunc(disks, func(disk string) bool { return strings.HasPrefix(name, disk) })
}

func (m Map) inProject(p string) bool {
	return !strings.ContainsAny(p, Opaque) && under(m.abs(p), m.Project)
}

// everything: the project itself, a folder above it, or all that some folder holds.
func (m Map) everything(p string) bool {
	full := m.abs(p)
	return whole(full) != full || holds(full, m.Project)
}

func (m Map) temporary(p string) bool {
	return slices.ContainsFunc(temporaryFolders, func(dir string) bool { return under(whole(p), dir) })
}

// disposable: build output under the project, or something in a temporary folder.
func (m Map) disposable(p string) bool {
	if rest, ok := strings.CutPrefix(p, Unknown+"/"); ok { // relative to a folder that is not known
		return !strings.ContainsAny(rest, Opaque) && anyGlob(cacheNames, path.Base(rest))
	}
	full := m.abs(p)
	switch {
	case strings.ContainsAny(p, Opaque), holds(whole(full), m.Project), holds(whole(full), m.Home), m.system(p), m.vital(p):
		return false
	case anyGlob(streams, full):
		return true
	case path.IsAbs(p) && m.temporary(p) && slices.Contains(temporaryFolders, m.Project):
		return true
	case under(full, m.Project):
		return buildOutput(strings.TrimPrefix(full, m.Project))
	}
	// A project or home that itself lives in a temporary folder does not make its neighbours disposable.
	return path.IsAbs(p) && m.temporary(p) && !under(p, m.Home)
}

func buildOutput(p string) bool {
	for name := range strings.SplitSeq(p, "/") {
		if name == ".git" {
			return strings.HasSuffix(p, ".lock")
		}
		if anyGlob(buildNames, name) || anyGlob(cacheNames, name) {
			return true
		}
	}
	return false
}

func (m Map) repository(p string) bool {
	return strings.Contains(m.abs(p)+"/", "/.git/") && !strings.Contains(p, ".git/hooks/") && !strings.Contains(p, ".git/info/")
}

func (Map) database(p string) bool { return anyGlob(databaseNames, path.Base(p)) }

// startup: a file that runs, or grants access, at every login.
func (m Map) startup(p string) bool {
	rest, ok := strings.CutPrefix(m.abs(p), m.Home+"/")
	return ok && anyGlob(startupFiles, rest)
}

// IsSecret reports whether p names a file of keys or passwords, or a folder that holds such files.
func (m Map) IsSecret(p string) bool {
	full := m.abs(p)
	base := path.Base(full)
	if anyGlob(publicNames, base) || strings.HasSuffix(full, "/.ssh/config") || strings.HasSuffix(full, "/.aws/config") {
		return false
	}
	return redact.SecretFile(full) || m.Settings != "" && within(full, m.Settings+"/keys") ||
		strings.HasPrefix(full, "/proc/") && base == "environ" ||
		slices.ContainsFunc(secretPaths, func(tail string) bool { return endsWith(whole(full), tail) && base[0] != '*' && base[0] != '?' })
}

// endsWith reports whether the last elements of p, which may be globs, name tail.
func endsWith(p, tail string) bool {
	start := len(p)
	for range strings.Count(tail, "/") {
		if start = strings.LastIndexByte(p[:start], '/'); start < 0 {
			return false
		}
	}
	return covers(p[start:], tail)
}

// guarded: the settings that switch the guard on, and those that hold the data policy.
func (m Map) guarded(p string) bool {
	full := m.abs(p)
	if strings.Contains(full+"/", "/.sayso/") || strings.Contains(full+"/", "/.config/sayso/") {
		return true
	}
	reaches := func(own string) bool {
		return within(full, own) || path.Dir(full) == path.Dir(own) && covers(full, own)
	}
	if slices.ContainsFunc(m.Guarded, reaches) || full == m.Settings && !within(m.Project, full) {
		return true
	}
	return slices.ContainsFunc(hostSettings, func(file string) bool {
		folder := path.Dir(file)
		return strings.HasSuffix(full, folder) || strings.Contains(full, folder+"/") && endsWith(full, file)
	})
}
