package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/doctor"
	"sayso/internal/render"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up with one real question",
		Long: `Show the provider, its URL and model, where the key comes from, who authorized sending,
one real question with its time, the model files, file modes, the ledger's chain and when
the guard's hook last fired. It downloads nothing, and exits 1 on any problem.`,
		Example: "  sayso doctor\n  sayso doctor --provider typesafe --json",
		Args:    argsBetween(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := a.config()
			if err != nil {
				return err
			}
			result := doctor.Run(cmd.Context(), cfg, a.options, func(check doctor.Check) {
				if !a.json {
					err = cmp.Or(err, a.printf("%s\n", a.checkLine(check)))
				}
			})
			if a.json {
				err = a.printJSON(result)
			}
			if err == nil && !result.OK {
				return statusFailed
			}
			return err
		},
	}
}

func (a *app) checkLine(check doctor.Check) string {
	detail := render.Line(check.Detail)
	if !a.out.Terminal {
		return string(check.Status) + "\t" + check.Name + "\t" + detail
	}
	mark := a.out.Green("✓")
	switch check.Status {
	case doctor.Note:
		mark = a.out.Yellow("•")
	case doctor.Problem:
		mark = a.out.Red("✗")
	}
	const nameWidth = 13
	return mark + " " + a.out.Bold(render.Pad(check.Name, nameWidth)) + strings.TrimSpace(a.out.Wrap(detail, len("x ")+nameWidth))
}
