// Package repl is the interactive interface. It draws inline, so the terminal's scrollback keeps the conversation.
//
// A session knows what lines mean, and a screen turns keys into lines.
package repl

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"

	"sayso"
	"sayso/internal/config"
	"sayso/internal/redact"
	"sayso/internal/render"
	"sayso/protocol"
)

// Options set up a run.
type Options struct {
	In, Out  *os.File      // a terminal
	Client   sayso.Options // its callbacks are replaced, since the terminal is taken
	Settings config.Settings
	Home     config.Home
	Redactor *redact.Redactor // lines that it would change stay out of the history file
	Loaded   protocol.Request // the state to start with, and its origin
}

// Run talks to the user until they leave or ctx ends.
func Run(ctx context.Context, options Options) error {
	// A running command has a session of its own, so a closed terminal would not end it.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	style := render.StyleOf(options.Out)
	if !style.Live {
		return runByLine(ctx, options, style)
	}
	s := &screen{ctx: ctx}
	program := tea.NewProgram(s, tea.WithContext(ctx), tea.WithInput(options.In), tea.WithOutput(options.Out), tea.WithoutSignalHandler())
	s.send = program.Send
	options.Client.Warn = func(message string) { go program.Send(warning(message)) }
	options.Client.Downloading = s.download.report
	var err error
	if s.session, err = newSession(options, style); err != nil {
		return err
	}
	s.history = openHistory(options.Home, options.Redactor, options.Client.Warn)

	_, err = program.Run()
	interrupted := ctx.Err()
	stop()
	s.working.Wait()
	return errors.Join(cmp.Or(interrupted, err), s.session.client.Close())
}
