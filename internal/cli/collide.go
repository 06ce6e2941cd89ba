package cli

import (
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"sayso/internal/render"
	"sayso/tools/collide"
)

func (a *app) collideCommand() *cobra.Command {
	var input collide.Input
	cmd := &cobra.Command{
		Use:     "collide FOLDER",
		Short:   "Find the pairs of notes that would be surprising and useful together",
		Example: `  sayso collide examples/notes --lens "weekend projects" --top 3`,
		Args:    argsBetween(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withFolder(args[0], func(files fs.FS) error {
				input.Files, input.Root = files, args[0]
				result, err := collide.Run(cmd.Context(), a.client(), input, func(p collide.Progress) {
					if p.Done == 0 {
						a.noteEstimate(p.Estimate)
					}
					a.showCount(p.Done, p.Total)
				})
				if err != nil {
					return err
				}
				return a.finishTool(result, func() []string { return a.drawPairs(result.Pairs) })
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&input.Lens, "lens", "", "the `purpose` that the ideas are for")
	flags.IntVar(&input.Top, "top", collide.DefaultTop, "show this many `pairs`")
	flags.IntVar(&input.MaxPairs, "max-pairs", collide.DefaultMaxPairs, "judge at most this many `pairs`, sampled if there are more")
	flags.Uint64Var(&input.Seed, "seed", 0, "the `number` that chooses the sample")
	flags.BoolVar(&input.Yes, "yes", false, "go ahead with more than 500 pairs")
	return cmd
}

func (a *app) noteEstimate(e collide.Estimate) {
	a.notef("estimate: %s, %d of %s, %s", render.Count(e.Notes, "note"), e.Pairs, render.Count(e.Possible, "pair"), render.Cost(e.Usage))
	if e.Covered < e.Notes {
		a.options.Warn(fmt.Sprintf("so few pairs reach only %d of the notes; --max-pairs %d reaches them all", e.Covered, (e.Notes+1)/2))
	}
}

func (a *app) drawPairs(pairs []collide.Pair) []string {
	var lines []string
	for _, pair := range pairs {
		first, second := render.Line(pair.First.Path), render.Line(pair.Second.Path)
		if !a.out.Terminal {
			lines = append(lines, fmt.Sprintf("%s\t%s\t%.2f", first, second, pair.Score))
			continue
		}
		lines = append(lines, fmt.Sprintf("%s %3.0f  %s", render.Bar(pair.Score, 10), 100*pair.Score, a.out.Bold(first+" + "+second)))
		for _, note := range []collide.Note{pair.First, pair.Second} {
			lines = append(lines, a.out.Dim(render.Cut("  "+render.Line(note.Excerpt), a.out.Width)))
		}
	}
	return lines
}
