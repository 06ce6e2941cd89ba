package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/render"
	"sayso/tools/route"
)

func (a *app) routeCommand() *cobra.Command {
	var mapping []string
	cmd := &cobra.Command{
		Use:     "route [TASK]",
		Short:   "Pick the tier of model and the effort that a task needs",
		Example: `  sayso route "fix the typo in the README" --map fast=small-model,frontier=big-model`,
		Args:    argsBetween(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			models, err := parseTierMap(mapping)
			if err != nil {
				return err
			}
			task, err := a.textOrStdin(cmd, args, "task")
			if err != nil {
				return err
			}
			result, err := route.Run(cmd.Context(), a.client(), route.Input{Task: task, Map: models}, func(p route.Progress) { a.showCount(p.Done, p.Total) })
			if err != nil {
				return err
			}
			return a.finishTool(result, func() []string { return a.drawRoute(result) })
		},
	}
	cmd.Flags().StringSliceVar(&mapping, "map", nil, "`tier=model`, for fast, standard or frontier; repeatable")
	return cmd
}

func parseTierMap(entries []string) (route.Models, error) {
	var models route.Models
	for _, entry := range entries {
		tier, model, _ := strings.Cut(strings.TrimSpace(entry), "=")
		switch {
		case tier == route.Fast && model != "":
			models.Fast = model
		case tier == route.Standard && model != "":
			models.Standard = model
		case tier == route.Frontier && model != "":
			models.Frontier = model
		default:
			return models, fmt.Errorf("--map has %q; write fast=MODEL, standard=MODEL or frontier=MODEL", entry)
		}
	}
	return models, nil
}

func (a *app) drawRoute(result route.Result) []string {
	model := render.Line(result.Model)
	if !a.out.Terminal {
		return []string{strings.Join([]string{result.Tier, cmp.Or(model, "-"), result.Effort, result.Difficulty}, "\t")}
	}
	tint := a.out.Green
	if result.Escalated {
		tint = a.out.Yellow
	}
	lines := []string{tint(strings.TrimSpace(result.Tier+" "+model)) + fmt.Sprintf("  %s effort · %s", result.Effort, result.Difficulty)}
	for _, reason := range result.Reasons {
		lines = append(lines, a.out.Dim(a.out.Wrap(render.Line(reason), 2)))
	}
	return lines
}
