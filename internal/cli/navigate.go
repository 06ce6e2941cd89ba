package cli

import (
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"sayso/internal/render"
	"sayso/tools/navigate"
)

func (a *app) navigateCommand() *cobra.Command {
	var input navigate.Input
	cmd := &cobra.Command{
		Use:     "navigate [ISSUE]",
		Short:   "Rank the files that an issue is about",
		Example: `  sayso navigate "a request is not retried after a 429" --repo . --top 5`,
		Args:    argsBetween(0, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if input.Issue, err = a.textOrStdin(cmd, args, "issue"); err != nil {
				return err
			}
			return a.withFolder(input.Root, func(files fs.FS) error {
				input.Files = files
				result, err := navigate.Run(cmd.Context(), a.client(), input, func(p navigate.Progress) { a.showCount(p.Done, p.Total) })
				if err != nil {
					return err
				}
				return a.finishTool(result, func() []string { return a.drawFiles(result) })
			})
		},
	}
	cmd.Flags().StringVar(&input.Root, "repo", ".", "the `folder` to search")
	cmd.Flags().IntVar(&input.Top, "top", 10, "show this many `files`")
	return cmd
}

func (a *app) drawFiles(result navigate.Result) []string {
	var lines []string
	for _, file := range result.Files {
		lines = append(lines, a.weighted(file.Path, file.Probability))
	}
	if a.out.Terminal && !result.Sure {
		lines = append(lines, a.out.Yellow("unsure: look past the first file"))
	}
	return lines
}

// weighted draws a name with its probability: behind a bar on a terminal, and before a tab in a pipe.
func (a *app) weighted(name string, probability float64) string {
	if a.out.Terminal {
		return fmt.Sprintf("%s %3.0f%%  %s", render.Bar(probability, 10), 100*probability, render.Line(name))
	}
	return fmt.Sprintf("%s\t%.2f", render.Line(name), probability)
}
