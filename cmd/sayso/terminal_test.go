//go:build unix

package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"charm.land/cvt"
	"github.com/creack/pty"
)

const (
	screenRows = 24
	patience   = time.Minute // only a failing test waits it out

	enter = "\r"
	tab   = "\t"
	ctrlC = "\x03"
	up    = "\x1b[A"
	left  = "\x1b[D"
)

// terminal is the binary on a pseudo-terminal, seen through an emulator.
type terminal struct {
	t       *testing.T
	cmd     *exec.Cmd
	pty     *os.File
	drained chan struct{}

	mu       sync.Mutex
	emulator *cvt.Emulator
	raw      bytes.Buffer
	seen     int // how much of the text earlier calls of expect have matched
}

func startTerminal(t *testing.T, cmd *exec.Cmd, columns int) *terminal {
	t.Helper()
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(columns), Rows: screenRows})
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{t: t, cmd: cmd, pty: file, drained: make(chan struct{}), emulator: cvt.NewEmulator(columns, screenRows)}
	go func() {
		defer close(term.drained)
		_, _ = io.Copy(term, file) // Linux ends a terminal's output with an error
	}()
	go func() {
		_, _ = io.Copy(file, term.emulator) // the replies to the program's queries
		_, _ = io.Copy(io.Discard, term.emulator)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		<-term.drained
		file.Close()
		term.emulator.InputPipe().(io.Closer).Close()
	})
	return term
}

func (term *terminal) Write(data []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.raw.Write(data)
	return term.emulator.Write(data)
}

// text returns the scrollback and the screen.
func (term *terminal) text() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	var lines []string
	for _, line := range term.emulator.Scrollback().Lines() {
		lines = append(lines, line.String())
	}
	lines = append(lines, strings.Split(term.emulator.String(), "\n")...)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// parts returns what has been printed, and the box with whatever is under it.
func (term *terminal) parts() (printed, frame string) {
	text := term.text()
	if at := strings.LastIndex(text, "╭"); at >= 0 {
		return text[:at], text[at:]
	}
	return "", "" // it is being redrawn
}

func (term *terminal) wrote(pattern string) bool {
	term.mu.Lock()
	defer term.mu.Unlock()
	return regexp.MustCompile(pattern).Match(term.raw.Bytes())
}

func (term *terminal) press(keys string) {
	term.t.Helper()
	if _, err := term.pty.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

func (term *terminal) paste(text string) { term.press("\x1b[200~" + text + "\x1b[201~") }

func (term *terminal) resize(columns int) {
	term.t.Helper()
	term.mu.Lock()
	defer term.mu.Unlock()
	term.emulator.Resize(columns, screenRows)
	if err := pty.Setsize(term.pty, &pty.Winsize{Cols: uint16(columns), Rows: screenRows}); err != nil {
		term.t.Fatal(err)
	}
}

func (term *terminal) until(what string, done func() bool) {
	term.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			term.t.Fatalf("never saw %s in:\n%s", what, term.text())
		}
	}
}

// expect waits for the pattern to be printed after the last one that was expected.
func (term *terminal) expect(pattern string) {
	term.t.Helper()
	compiled := regexp.MustCompile("(?s)" + pattern)
	term.until(pattern, func() bool {
		printed, _ := term.parts()
		match := compiled.FindStringIndex(printed[min(term.seen, len(printed)):])
		if match != nil {
			term.seen += match[1]
		}
		return match != nil
	})
}

func (term *terminal) expectFrame(pattern string) {
	term.t.Helper()
	compiled := regexp.MustCompile("(?s)" + pattern)
	term.until(pattern, func() bool { _, frame := term.parts(); return compiled.MatchString(frame) })
}

// say enters a line and expects a reply.
func (term *terminal) say(line, pattern string) {
	term.t.Helper()
	term.press(line + enter)
	term.expect(pattern)
}

func (term *terminal) expectExit(status int) {
	term.t.Helper()
	select {
	case <-term.drained:
	case <-time.After(patience):
		term.t.Fatalf("it did not exit:\n%s", term.text())
	}
	_ = term.cmd.Wait() // the status says it all
	if got := term.cmd.ProcessState.ExitCode(); got != status {
		term.t.Fatalf("exit status %d, want %d:\n%s", got, status, term.text())
	}
}
