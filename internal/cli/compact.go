package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"sayso/internal/lines"
	"sayso/internal/render"
	"sayso/tools/compact"
)

func (a *app) compactCommand() *cobra.Command {
	var task string
	cmd := &cobra.Command{
		Use:     "compact TASK [FILE]",
		Short:   "Keep what a task needs from long tool output",
		Example: `  make 2>&1 | sayso compact "find out why the build fails"`,
		Args:    argsBetween(0, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if task == "" && len(args) > 0 {
				task, args = args[0], args[1:]
			}
			if task == "" || len(args) > 1 {
				return errors.New(`there is no task, or more than one; say once what the output is needed for, such as "find out why the login test fails"`)
			}
			text, err := a.readVerbatim(cmd, args, "output")
			if err != nil {
				return err
			}
			input := compact.Input{Task: task, Text: text, Gate: a.options.Floor, Path: fileOf(args)}
			result, err := compact.Run(cmd.Context(), a.client(), input, func(p compact.Progress) { a.showCount(p.Done, p.Total) })
			switch {
			case err != nil:
				return err
			case a.json:
				err = a.printJSON(result)
			case a.out.Terminal:
				err = a.printf("%s", render.Block(result.Text))
			default:
				err = a.printf("%s", result.Text)
			}
			if result.Warning != "" {
				a.options.Warn(result.Warning)
			}
			a.notef("kept %d of %s", result.Kept, render.Count(result.Lines, "line"))
			a.noteUsage()
			return err
		},
	}
	cmd.Flags().StringVar(&task, "task", "", "the `task`, in place of the first argument")
	return cmd
}

// readVerbatim reads text whose line endings and stray bytes must come back as they were.
func (a *app) readVerbatim(cmd *cobra.Command, args []string, what string) (string, error) {
	path, err := a.inputPath(cmd, args, what)
	if err != nil {
		return "", err
	}
	data, readErr := a.readBytes(cmd, path, maxToolInputMB)
	decoded, _ := lines.Decode(bytes.NewReader(data))
	data, err = io.ReadAll(decoded)
	if err = cmp.Or(readErr, err); err == nil && len(data) == 0 {
		err = fmt.Errorf("the %s is empty; check what should have produced it", what)
	}
	return string(data), err
}
