package cli

import (
	"io/fs"

	"github.com/spf13/cobra"

	"sayso/internal/render"
	"sayso/tools/walk"
)

func (a *app) walkCommand() *cobra.Command {
	var input walk.Input
	cmd := &cobra.Command{
		Use:     "walk QUESTION",
		Short:   "Follow links through notes to the page that answers a question",
		Example: `  sayso walk "how long are backups kept?" --vault examples/wiki`,
		Args:    argsBetween(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withFolder(input.Root, func(files fs.FS) error {
				input.Question, input.Files, input.Gate = args[0], files, a.options.Floor
				result, err := walk.Run(cmd.Context(), a.client(), input, func(p walk.Progress) { a.showProgress(render.Line(p.Step.Page)) })
				if err != nil {
					return err
				}
				return a.finishTool(result, func() []string { return a.drawTrail(result) })
			})
		},
	}
	cmd.Flags().StringVar(&input.Root, "vault", ".", "the `folder` of notes")
	cmd.Flags().StringVar(&input.Start, "start", "", "the `note` to start from (default: index, home or readme, else the best match)")
	return cmd
}

func (a *app) drawTrail(result walk.Result) []string {
	var lines []string
	for _, step := range result.Trail {
		lines = append(lines, a.weighted(step.Page, step.Here))
	}
	verdict, tint := "found", a.out.Green
	if !result.Found {
		verdict, tint = "unsure", a.out.Yellow
	}
	if !a.out.Terminal {
		return append(lines, render.Line(result.Page)+"\t"+verdict)
	}
	return append(lines, tint(verdict+": "+render.Line(result.Page)), a.out.Wrap(render.Block(result.Passage), 2))
}
