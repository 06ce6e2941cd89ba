// Package cli is the command line: it parses input and draws output, and leaves every decision to the packages below it.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"sayso/internal/render"
	"sayso/protocol"
)

// status is an exit status. A command returns one as its error when it has said all that there is to say.
type status int

const (
	statusOK     status = 0 // done; yes; allow; trust
	statusFailed status = 1
	statusNo     status = 2 // no; block; reject
	statusUnsure status = 3 // unsure; nothing fits; needs a person
)

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// statusOf returns an answer's status under --exit-code.
func statusOf(answer protocol.Answer) status {
	switch {
	case answer.Err != nil:
		return statusFailed
	case answer.Action == protocol.Escalate:
		return statusUnsure
	case answer.Action == protocol.Hold:
		return statusNo
	default:
		return statusOK
	}
}

// worse combines the statuses of questions: failure beats unsure, which beats no.
func worse(a, b status) status {
	if a == statusFailed || b == statusFailed {
		return statusFailed
	}
	return max(a, b)
}

// Main runs the command line and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second ctrl-c kills at once. Otherwise stop is never called: it waits on other threads, and the process is ending.
	context.AfterFunc(ctx, stop)

	a := newApp()
	defer a.close()
	err := a.run(ctx, os.Args[1:])
	if exit, ok := errors.AsType[status](err); ok || err == nil {
		return int(exit)
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	a.notef("%s", render.Block(err.Error()))
	return int(statusFailed)
}

func (a *app) run(ctx context.Context, args []string) error {
	var root *cobra.Command
	if len(args) > 0 && args[0] == "guard" { // it runs before every command of an agent, so it builds no others
		root = a.rootCommand([]group{{skillsGroup, []*cobra.Command{a.guardCommand()}}})
	} else {
		root = a.rootCommand(a.groups())
	}
	root.SetArgs(commandFirst(root, args))
	return root.ExecuteContext(ctx)
}

// Commands returns the tree of commands, for the manual and the completion scripts.
func Commands() *cobra.Command {
	a := newApp()
	return a.rootCommand(a.groups())
}
