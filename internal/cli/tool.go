package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sayso"
	"sayso/internal/render"
	"sayso/protocol"
)

// maxToolInputMB bounds a text that a tool reads whole.
const maxToolInputMB = 64

// readInput returns a tool's main input: the file that its argument names, or else stdin.
func (a *app) readInput(cmd *cobra.Command, args []string, what string) (string, error) {
	path, err := a.inputPath(cmd, args, what)
	if err != nil {
		return "", err
	}
	text, err := a.readText(cmd, path, maxToolInputMB)
	if err == nil && strings.TrimSpace(text) == "" {
		err = fmt.Errorf("the %s is empty; check what should have produced it", what)
	}
	return text, err
}

func (a *app) inputPath(cmd *cobra.Command, args []string, what string) (string, error) {
	switch {
	case len(args) > 0:
		return args[0], nil
	case a.stdinIsTerminal():
		return "", fmt.Errorf("no %s given; pipe it in, or see %s --help", what, cmd.CommandPath())
	default:
		return "-", nil
	}
}

// textOrStdin returns a tool's argument, which is text and never a file's name, or else stdin.
func (a *app) textOrStdin(cmd *cobra.Command, args []string, what string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	return a.readInput(cmd, nil, what)
}

// maySend refuses the files that never_send lists, for a command whose requests do not name them.
func (a *app) maySend(paths ...string) error {
	for _, path := range paths {
		if path == "" || path == "-" {
			continue
		}
		if err := a.client().MaySend(path); err != nil {
			return err
		}
	}
	return nil
}

// screenStdin holds a file that the shell put on stdin to never_send, where the system tells its path.
func (a *app) screenStdin(cmd *cobra.Command, _ []string) error {
	if cmd.Name() == "guard" { // its rules need no model, and a hook must not fail
		return nil
	}
	if info, err := a.stdin.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	path, err := os.Readlink("/proc/self/fd/0")
	if err != nil {
		return nil
	}
	options := a.options // the command may still change them, so its own client must wait
	options.Warn = nil
	probe := sayso.New(&options)
	defer probe.Close()
	if err := probe.MaySend(path); errors.Is(err, protocol.ErrWithheld) {
		return err
	}
	return nil
}

// fileOf returns the file that a tool's argument names, or "" for stdin.
func fileOf(args []string) string {
	if len(args) == 0 || args[0] == "-" {
		return ""
	}
	return args[0]
}

// withFolder gives a tool a folder that it cannot leave, not even by a symbolic link.
// That folder's data policy holds as well as the working folder's.
func (a *app) withFolder(dir string, use func(fs.FS) error) error {
	if err := a.client().Restrict(dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return use(root.FS())
}

// showCount draws a tool's progress.
func (a *app) showCount(done, total int) {
	a.showProgress(fmt.Sprintf("%s %d of %d", render.Bar(float64(done)/float64(max(total, 1)), 20), done, total))
}

// finishTool prints a tool's result, as JSON or as the lines that draw returns, and then what the run consumed.
func (a *app) finishTool(result any, draw func() []string) error {
	var err error
	if a.json {
		err = a.printJSON(result)
	} else if lines := draw(); len(lines) > 0 {
		err = a.printf("%s\n", strings.Join(lines, "\n"))
	}
	a.noteUsage()
	return err
}

// noteUsage tells stderr which model was asked, and the requests, tokens and cost.
func (a *app) noteUsage() {
	if info, err := a.client().Info(); err == nil {
		a.notef("%s · %s", render.Line(info.Name), render.Usage(a.client().Usage()))
	}
}
