package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"sayso/internal/render"
	"sayso/tools/chat"
)

func (a *app) chatEvalCommand(input *chat.Input) *cobra.Command {
	return &cobra.Command{
		Use:   "eval",
		Short: "Score a scripted conversation of 18 turns, out of 3",
		Long: `Score a scripted conversation of 18 turns, out of 3: a point each for reaching SEND, for real words,
and for right replies. All runs together spend at most JEV_EVAL_TOTAL_USD (default 3).`,
		Example: "  sayso chat eval --no-cache",
		Args:    argsBetween(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if input.Settings, err = chat.LoadSettings(&a.options); err != nil {
				return err
			}
			var unwritten error
			evaluation, err := chat.Eval(cmd.Context(), a.client(), *input, func(turn chat.ScoredTurn) {
				if !a.json {
					unwritten = cmp.Or(unwritten, a.printf("%s\n", a.drawTurn(turn)))
				}
			})
			if err := cmp.Or(err, unwritten); err != nil {
				return err
			}
			return a.finishTool(evaluation, func() []string {
				return []string{
					a.out.Bold(fmt.Sprintf("%.2f out of 3", evaluation.Score)) +
						fmt.Sprintf(": sent %.2f, real words %.2f, right %.2f", evaluation.Sent, evaluation.RealWords, evaluation.Right),
					a.out.Dim(chatTotals(evaluation.Totals)),
				}
			})
		},
	}
}

func (a *app) drawTurn(turn chat.ScoredTurn) string {
	verdict, reply := a.out.Red("wrong"), render.Line(turn.Reply)
	if turn.Right {
		verdict = a.out.Green("right")
	}
	if !a.out.Terminal {
		return fmt.Sprintf("%s\t%s\t%s\t%s", verdict, turn.Ended, turn.Message, reply)
	}
	if turn.Ended != chat.Sent {
		reply += a.out.Yellow(" (cut short by a cap)")
	}
	return verdict + "  " + a.out.Dim(render.Pad(turn.Message, 40)) + reply
}
