package cli

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"sayso"
	"sayso/internal/config"
	"sayso/internal/render"
)

// app is what every command shares: the streams, the common flags and the client.
type app struct {
	stdin, stdout, stderr *os.File
	out, err              render.Style // of stdout and stderr

	json    bool
	options sayso.Options // a command may adjust them until it first calls client
	opened  *sayso.Client

	stderrMu sync.Mutex
	live     bool // stderr's last line is a progress line, to be overwritten
	download downloadProgress
}

func newApp() *app {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	a.out, a.err = render.StyleOf(a.stdout), render.StyleOf(a.stderr)
	a.options.Warn = func(message string) { a.notef("warning: %s", render.Line(message)) }
	a.options.Downloading = a.showDownload
	return a
}

// client returns the one client of this run.
func (a *app) client() *sayso.Client {
	if a.opened == nil {
		a.opened = sayso.New(&a.options)
	}
	return a.opened
}

func (a *app) close() {
	a.showProgress("")
	if a.opened == nil {
		return
	}
	if kinds := a.opened.Redacted(); len(kinds) > 0 {
		a.notef("redacted before sending: %s", strings.Join(kinds, ", "))
	}
	if err := a.opened.Close(); err != nil {
		a.options.Warn(err.Error())
	}
}

// config reads the settings files that apply in the working folder.
func (a *app) config() (config.Config, error) {
	home, err := config.FindHome(a.options.Home)
	if err != nil {
		return config.Config{}, err
	}
	return config.Load(home, a.options.Dir)
}

func (a *app) stdinIsTerminal() bool { return term.IsTerminal(int(a.stdin.Fd())) }

// printf writes a result. A result that cannot be written, as on a full disk, is a failure.
func (a *app) printf(format string, args ...any) error {
	a.showProgress("")
	_, err := fmt.Fprintf(a.stdout, format, args...)
	return err
}

// printJSON writes a result as one line of JSON.
func (a *app) printJSON(result any) error {
	encoded, err := json.Marshal(result, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return a.printf("%s\n", render.JSON(encoded))
}

// notef writes a line that is not a result to stderr. The caller makes users' text safe.
func (a *app) notef(format string, args ...any) {
	a.showProgress("")
	fmt.Fprintf(a.stderr, "sayso: %s\n", fmt.Sprintf(format, args...))
}

// showProgress replaces the progress line on a terminal's stderr; "" removes it.
func (a *app) showProgress(line string) {
	a.stderrMu.Lock()
	defer a.stderrMu.Unlock()
	if a.err.Live && (a.live || line != "") {
		fmt.Fprint(a.stderr, "\r\x1b[K"+render.Cut(line, a.err.Width-1))
		a.live = line != ""
	}
}
