package repl

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"sayso/internal/render"
	"sayso/internal/statetext"
	"sayso/protocol"
)

const maxNameColumns = 48

// state is the text that questions are about. The zero value is none.
type state struct {
	text   string
	name   string   // for the user
	source string   // for the ledger, which must get none of the text
	files  []string // that the text came from
}

func (st state) size() string { return render.Count(utf8.RuneCountInString(st.text), "character") }

// String names the state, or is empty if there is none.
func (st state) String() string {
	if st.text == "" {
		return ""
	}
	return fmt.Sprintf("%s (%s)", render.Cut(render.Line(st.name), maxNameColumns), st.size())
}

func (st state) request() protocol.Request {
	return protocol.Request{State: protocol.Text(st.text), Origin: protocol.Origin{Tool: "repl", Source: st.source, Files: st.files}}
}

// replace makes next the state, unless err says that it could not be had.
func (s *session) replace(next state, err error) string {
	switch {
	case err == nil:
		s.state = next
		return s.note("state: %s", next)
	case s.state.text == "":
		return s.failure(err)
	default:
		return s.failure(err) + "\n" + s.note("the state is still %s", s.state)
	}
}

func (s *session) set(text string) step {
	text, err := statetext.Read("the text", strings.NewReader(text))
	return step{text: s.replace(state{text: text, name: "typed text", source: "/set"}, err)}
}

func (s *session) paste(text string) step {
	text, err := statetext.Read("the paste", strings.NewReader(text))
	name := "pasted text, " + render.Count(strings.Count(text, "\n")+1, "line")
	return step{text: s.replace(state{text: text, name: name, source: "paste"}, err)}
}

func (s *session) load(argument string) step {
	return step{doing: "reading", work: func(context.Context) outcome {
		loaded, err := readFile(pathIn(argument))
		return func() string { return s.replace(loaded, err) }
	}}
}

func (s *session) show(string) step {
	if s.state.text == "" {
		return step{text: s.note("no state; give one with /set, /load, /run or a paste")}
	}
	return step{text: s.style.Wrap(printable(s.state.text), 2) + "\n" + s.note("state: %s", s.state)}
}

func (s *session) clear(string) step {
	s.state = state{}
	return step{text: s.note("state cleared")}
}

// printable returns text that is harmless and whose width can be measured.
func printable(text string) string { return strings.ReplaceAll(render.Block(text), "\t", "    ") }

func readFile(name string) (state, error) {
	path := expandHome(name)
	// Opening a pipe or a device could wait for ever.
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return state{}, missingFile(name)
	case err == nil && !info.Mode().IsRegular():
		return state{}, fmt.Errorf("%s is a folder or a device; name a text file", name)
	}
	text, err := statetext.ReadFile(path)
	return state{text: text, name: name, source: path, files: []string{path}}, err
}

type missingFile string

func (name missingFile) Error() string {
	return fmt.Sprintf("no such file: %s; tab completes paths", string(name))
}

// pathIn returns the path in an argument, which may be quoted or escaped as a terminal does for a dropped file.
func pathIn(argument string) string {
	if _, err := os.Stat(expandHome(argument)); err == nil {
		return argument
	}
	argument = strings.TrimPrefix(argument, "@")
	if n := len(argument); n > 2 && argument[0] == argument[n-1] && (argument[0] == '"' || argument[0] == '\'') {
		return argument[1 : n-1]
	}
	return unescape(argument)
}

func expandHome(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
