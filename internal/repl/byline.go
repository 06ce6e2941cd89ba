package repl

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"sayso/internal/render"
	"sayso/internal/statetext"
)

// runByLine is the interface on a terminal that cannot move its cursor, such as an editor's shell buffer.
// The terminal does the editing, and ctrl-c ends the run.
func runByLine(ctx context.Context, options Options, style render.Style) (err error) {
	s, err := newSession(options, style)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.client.Close()) }()
	fmt.Fprintln(options.Out, s.greeting())
	lines := bufio.NewScanner(statetext.Patient(ctx, options.In, 0))
	for {
		line, more := readLine(lines, options.Out, "["+cmp.Or(s.state.String(), "no state")+"] "+prompt)
		if !more {
			return lines.Err()
		}
		if line == "" {
			continue
		}
		next := s.enter(line)
		for command, offered := next.confirm, next.confirm == nil; !offered; {
			reply, more := readLine(lines, options.Out, "Run this shell command?\n"+strings.Join(command.choices(style), "\n")+"\n[1] ")
			if !more {
				return lines.Err()
			}
			next, offered = s.decide(*command, cmp.Or(reply, "1"))
		}
		if next.exit {
			return nil
		}
		if next.work != nil {
			next.text = next.work(ctx)()
		}
		fmt.Fprintln(options.Out, next.text)
	}
}

func readLine(lines *bufio.Scanner, out io.Writer, question string) (line string, more bool) {
	fmt.Fprint(out, question)
	for continued := true; continued; {
		if !lines.Scan() {
			return "", false
		}
		line, continued = continueLine(line + lines.Text())
	}
	return strings.TrimSpace(line), true
}
