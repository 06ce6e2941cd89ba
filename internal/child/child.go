// Package child runs a shell command so that it can be stopped whole, sees none
// of sayso's keys, and cannot fill the memory.
package child

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"sayso/internal/config"
)

const (
	// floodMB is the output past which a command is taken to be endless, and stopped.
	floodMB = 64
	// grace is how long a command has to clean up once told to stop, and how long
	// what it left in the background may hold its output open.
	grace = 500 * time.Millisecond
)

// ErrFlood means that the command was stopped because its output did not end.
var ErrFlood = errors.New("the command printed more than 64 MB and was stopped; cut its output with head or grep")

// Command is a line for the system's shell: sh, or cmd on Windows.
type Command struct {
	Line string
	Dir  string // empty for the working folder
	Keep int    // how many bytes to keep from the end of the output
}

// Result is what a command did. A command that fails has one too.
type Result struct {
	Output []byte // the end of stdout and stderr together
	Size   int    // of the whole output
	Status int    // the exit status; -1 if a signal ended it
}

// Run runs the command with no input and no terminal. When it ends, or ctx
// does, so does every process in its group.
func (c Command) Run(ctx context.Context) (Result, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	output := &tail{keep: c.Keep, flooded: func() { stop(ErrFlood) }}
	cmd := shell(ctx, c.Line)
	cmd.Dir, cmd.Env = c.Dir, config.WithoutKeys(os.Environ())
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, grace
	if err := cmd.Start(); err != nil {
		return Result{}, err
	}
	err := cmd.Wait()
	killGroup(cmd.Process)
	if _, failed := errors.AsType[*exec.ExitError](err); failed || errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return Result{Output: output.end(), Size: output.size, Status: cmd.ProcessState.ExitCode()}, err
}

// tail keeps the last bytes written to it.
type tail struct {
	keep, size int
	kept       []byte
	flooded    func()
}

func (t *tail) Write(data []byte) (int, error) {
	if t.size += len(data); t.size > floodMB<<20 {
		t.flooded()
	}
	if t.kept = append(t.kept, data...); len(t.kept) > 2*t.keep {
		t.kept = append(t.kept[:0], t.end()...)
	}
	return len(data), nil
}

func (t *tail) end() []byte { return t.kept[max(len(t.kept)-t.keep, 0):] }
