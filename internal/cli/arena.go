package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"sayso/internal/render"
	"sayso/tools/arena"
)

const watchPace = 80 * time.Millisecond

func (a *app) arenaCommand() *cobra.Command {
	var input arena.Input
	var watch bool
	cmd := &cobra.Command{
		Use:     "arena",
		Short:   "Let the model play a small game that labels its own answers",
		Example: "  sayso arena --runs 3 && sayso grade",
		Args:    argsBetween(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if input.Runs == 0 {
				input.Runs = -1 // to the library 0 means the default
			}
			result, err := arena.Run(cmd.Context(), a.client(), input, func(p arena.Progress) {
				frame := fmt.Sprintf("%s %-4s %3.0f%%", p.Course, p.Move, 100*p.Danger)
				switch {
				case !watch:
					a.showProgress(fmt.Sprintf("playing course %d", p.Seed))
				case a.err.Live:
					a.showProgress(frame)
					time.Sleep(watchPace)
				default:
					fmt.Fprintln(a.stderr, frame)
				}
			})
			if err != nil {
				return err
			}
			return a.finishTool(result, func() []string { return drawGames(result) })
		},
	}
	cmd.Flags().Uint64Var(&input.Seed, "seed", 1, "the `number` of the first course")
	cmd.Flags().IntVar(&input.Runs, "runs", 1, "play this many `courses`")
	cmd.Flags().BoolVar(&watch, "watch", false, "draw each tick, with the move and the model's chance of danger")
	return cmd
}

func drawGames(result arena.Result) []string {
	var lines []string
	for _, game := range result.Games {
		outcome := "finished"
		if !game.Finished {
			outcome = "crashed"
		}
		lines = append(lines, fmt.Sprintf("course %d: %s after %d ticks, %d moves made by code", game.Seed, outcome, game.Ticks, game.Overruled))
	}
	return append(lines, fmt.Sprintf("%s: %.0f%% right, Brier %.3f, %d labelled in the ledger",
		render.Count(result.Decisions, "danger answer"), 100*result.Accuracy, result.Brier, result.Labelled))
}
