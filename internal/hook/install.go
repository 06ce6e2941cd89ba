package hook

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"sayso/internal/jsonedit"
)

// hostSeconds is how long a host waits for the hook, which gives up earlier by itself.
const hostSeconds = 30

// SettingsFile returns the file that holds the host's hooks for a project or, if that is "", for the user.
func (h Host) SettingsFile(project string) (string, error) {
	name := "settings.json"
	if h == Codex || h == Cursor {
		name = "hooks.json"
	}
	switch {
	case project != "":
		return filepath.Join(project, "."+string(h), name), nil
	case h == Claude && os.Getenv("CLAUDE_CONFIG_DIR") != "":
		return filepath.Join(os.Getenv("CLAUDE_CONFIG_DIR"), name), nil
	case h == Codex && os.Getenv("CODEX_HOME") != "":
		return filepath.Join(os.Getenv("CODEX_HOME"), name), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, "."+string(h), name), err
}

// entry is a hook or, with Hooks, a group of them under one matcher.
type entry struct {
	Matcher    string  `json:"matcher,omitzero"`
	Hooks      []entry `json:"hooks,omitzero"`
	Type       string  `json:"type,omitzero"`
	Command    string  `json:"command,omitzero"`
	Timeout    float64 `json:"timeout,omitzero"`
	OnFailure  string  `json:"onFailure,omitzero"`
	FailClosed bool    `json:"failClosed,omitzero"`
}

func (h Host) event() string {
	switch h {
	case Cursor:
		return "beforeShellExecution"
	case Gemini:
		return "BeforeTool"
	default:
		return "PreToolUse"
	}
}

func (h Host) arguments() string { return " guard --hook " + string(h) }

func (h Host) entry(program string, askModel bool) entry {
	command := filepath.ToSlash(program)
	if strings.ContainsAny(command, " \t'\"$&;|<>()*?`\\#!{}[]") {
		command = quote(command)
	}
	if command += h.arguments(); askModel {
		command += " --ask-model"
	}
	// Codex and Gemini have no setting that blocks when a hook cannot start, but both block on status 2.
	closed := command + " || exit 2"
	if runtime.GOOS == "windows" {
		closed = command
	}
	switch h {
	case Cursor:
		return entry{Command: command, Timeout: hostSeconds, FailClosed: true}
	case Codex:
		return entry{Matcher: "Bash", Hooks: []entry{{Type: "command", Command: closed, Timeout: hostSeconds}}}
	case Gemini:
		return entry{Matcher: "run_shell_command", Hooks: []entry{{Type: "command", Command: closed, Timeout: hostSeconds * 1000}}}
	default:
		return entry{Matcher: "Bash|PowerShell", Hooks: []entry{{Type: "command", Command: command, Timeout: hostSeconds, OnFailure: "block"}}}
	}
}

// Install makes the host call program before every shell command, in place of any earlier installation.
func (h Host) Install(file, program string, askModel bool) error {
	return jsonedit.File(file, 0o644, func(document []byte) ([]byte, error) {
		document, err := h.without(document)
		if err != nil {
			return nil, err
		}
		if s, _ := readSettings(document); h == Cursor && s.Version == nil {
			if document, err = jsonedit.Set(document, 1, "version"); err != nil {
				return nil, err
			}
		}
		return jsonedit.Set(document, h.entry(program, askModel), "hooks", h.event(), "-")
	})
}

// Uninstall takes the hook out of the file, and reports whether it was there.
func (h Host) Uninstall(file string) (removed bool, err error) {
	err = jsonedit.File(file, 0o644, func(document []byte) ([]byte, error) {
		edited, err := h.without(document)
		if removed = !bytes.Equal(edited, document); err != nil || !removed {
			return document, err
		}
		if entries, _ := h.entries(edited); len(entries) > 0 {
			return edited, nil
		}
		if s, _ := readSettings(edited); len(s.Hooks) == 1 && h != Cursor { // whose file must have "hooks"
			return jsonedit.Delete(edited, "hooks")
		}
		return jsonedit.Delete(edited, "hooks", h.event())
	})
	return removed, err
}

// Installed reports whether the file makes the host call the guard.
func (h Host) Installed(file string) (bool, error) {
	document, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	entries, readErr := h.entries(document)
	return slices.ContainsFunc(entries, func(e listed) bool { return h.ours(e) || slices.ContainsFunc(e.Hooks, h.ours) }), cmp.Or(err, readErr)
}

type settings struct {
	Version jsontext.Value            `json:"version"`
	Hooks   map[string]jsontext.Value `json:"hooks"`
}

// listed is as much of an entry, ours or another's, as it takes to tell which.
type listed struct {
	Command jsontext.Value `json:"command"`
	Hooks   []listed       `json:"hooks"`
}

func readSettings(document []byte) (s settings, err error) {
	if document = bytes.TrimSpace(withoutBOM(document)); len(document) > 0 {
		err = json.Unmarshal(document, &s)
	}
	return s, err
}

func (h Host) entries(document []byte) (entries []listed, err error) {
	s, err := readSettings(document)
	if list := s.Hooks[h.event()]; err == nil && list != nil {
		err = json.Unmarshal(list, &entries)
	}
	return entries, err
}

func (h Host) ours(e listed) bool { return strings.Contains(firstText(e.Command), h.arguments()) }

// without returns the document less the guard's entries, and less any group that held nothing else.
func (h Host) without(document []byte) ([]byte, error) {
	entries, err := h.entries(document)
	remove := func(path ...string) {
		if err == nil {
			document, err = jsonedit.Delete(document, append([]string{"hooks", h.event()}, path...)...)
		}
	}
	for i, e := range slices.Backward(entries) {
		if h.ours(e) || len(e.Hooks) == 1 && h.ours(e.Hooks[0]) {
			remove(strconv.Itoa(i))
			continue
		}
		for j, inner := range slices.Backward(e.Hooks) {
			if h.ours(inner) {
				remove(strconv.Itoa(i), "hooks", strconv.Itoa(j))
			}
		}
	}
	return document, err
}
