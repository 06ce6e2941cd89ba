package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"golang.org/x/term"

	"sayso/internal/statetext"
)

// promptLine asks on the terminal. A terminal hands over one line a read, so none is lost between calls.
func (a *app) promptLine(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(a.stderr, prompt)
	line, err := bufio.NewReader(statetext.Patient(ctx, a.stdin, 0)).ReadString('\n')
	if err != nil {
		fmt.Fprintln(a.stderr)
	}
	return strings.TrimSpace(line), err
}

// promptHidden asks on the terminal, whose echo is off before the prompt appears.
func (a *app) promptHidden(ctx context.Context, prompt string) (string, error) {
	state, err := term.MakeRaw(int(a.stdin.Fd()))
	if err != nil {
		return "", err
	}
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{statetext.Patient(ctx, a.stdin, 0), a.stderr}, "")
	line, err := terminal.ReadPassword(prompt)
	_ = term.Restore(int(a.stdin.Fd()), state) // it fails only if the terminal is gone
	if err != nil {
		fmt.Fprintln(a.stderr)
	}
	return line, err
}
