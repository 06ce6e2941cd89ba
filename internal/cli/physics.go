package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/render"
	"sayso/tools/physics"
)

func (a *app) physicsCommand() *cobra.Command {
	var input physics.Input
	cmd := &cobra.Command{
		Use:     "physics THING THING...",
		Short:   "Say what happens when one thing meets another",
		Example: `  sayso physics "a snowman" "a flamethrower" --how "is hit by"`,
		Args:    argsBetween(2, physics.MaxThings),
		RunE: func(cmd *cobra.Command, args []string) error {
			input.Things = args
			result, err := physics.Run(cmd.Context(), a.client(), input, func(p physics.Progress) { a.showCount(p.Done, p.Total) })
			if err != nil {
				return err
			}
			return a.finishTool(result, func() (lines []string) {
				for _, collision := range result.Collisions {
					lines = append(lines, a.drawCollision(collision))
				}
				return lines
			})
		},
	}
	cmd.Flags().StringVar(&input.How, "how", "", "the `words` for how the first meets the second (default \"collides with\")")
	cmd.Flags().StringVar(&input.Setting, "setting", "", "the `place` where it happens")
	return cmd
}

func (a *app) drawCollision(c physics.Collision) string {
	var happening []string
	for _, effect := range c.Effects {
		if effect.Happens {
			happening = append(happening, fmt.Sprintf("%s %.0f%%", effect.Name, 100*effect.Chance))
		}
	}
	first, second, effects := render.Line(c.First), render.Line(c.Second), cmp.Or(strings.Join(happening, ", "), "no effects")
	if !a.out.Terminal {
		return fmt.Sprintf("%s\t%s\t%s\t%.2f\t%s\t%s", first, second, c.Outcome, c.Chance, c.Intensity, effects)
	}
	outcome := a.out.Green(fmt.Sprintf("%s %.0f%%", c.Outcome, 100*c.Chance))
	if !c.Sure {
		outcome = a.out.Yellow(fmt.Sprintf("%s %.0f%%, unsure", c.Outcome, 100*c.Chance))
	}
	return a.out.Bold(first+" × "+second) + "\n" + a.out.Wrap(outcome+" · "+c.Intensity+" · "+effects, 2)
}
