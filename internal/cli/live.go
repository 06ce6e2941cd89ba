package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// liveLines prints a tool's verdicts as they come. Under --json it prints nothing.
type liveLines struct {
	app  *app
	stop context.CancelFunc
	err  error
}

// liveLines returns a context that ends when a line cannot be written, so that nothing is spent on answers that nobody reads.
func (a *app) liveLines(ctx context.Context) (context.Context, *liveLines) {
	ctx, stop := context.WithCancel(ctx)
	return ctx, &liveLines{app: a, stop: stop}
}

func (l *liveLines) print(line string) {
	if l.app.json || l.err != nil {
		return
	}
	if l.err = l.app.printf("%s\n", line); l.err != nil {
		l.stop()
	}
}

// end returns the error of the line that could not be written.
func (l *liveLines) end() error {
	l.stop()
	return l.err
}

// hanging puts text after a head. On a terminal it wraps under its own first word, if there is room.
func (a *app) hanging(head, text string) string {
	const narrowest = 30
	indent := ansi.StringWidth(head)
	switch {
	case !a.out.Terminal:
		return head + text
	case a.out.Width-indent < narrowest:
		return strings.TrimRight(head, " ") + "\n" + a.out.Wrap(text, 2)
	default:
		return head + a.out.Wrap(text, indent)[indent:]
	}
}

// filesAmong leaves out the paths that name no file.
func filesAmong(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" || path == "-" })
}
