package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sayso/internal/ledger"
	"sayso/internal/outcomes"
	"sayso/internal/render"
	"sayso/protocol"
)

func (a *app) topCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "top",
		Short:   "Show the ledger at a glance: counts, gate actions, latency, cost",
		Example: "  sayso top",
		Args:    argsBetween(0, 0),
		RunE:    a.withLedger(func(_ *cobra.Command, l *ledger.Ledger, _ []string) error { return a.showTop(l) }),
	}
}

func (a *app) showTop(l *ledger.Ledger) error {
	const recentShown = 5
	summary, err := outcomes.Summarize(l)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(summary)
	}
	chain := "chain " + a.chainStatus(summary.Chain)
	if summary.Decisions == 0 {
		a.notef(noDecisions)
		return a.printSections(chain)
	}
	recent, err := l.Recent(recentShown)
	if err != nil {
		return err
	}
	return a.printSections(a.totals(summary.Activity), a.toolTable(summary.Tools), a.decisionTable(recent), chain)
}

func (a *app) totals(all outcomes.Activity) string {
	const cells = 40
	parts := []string{render.Count(all.Decisions, "decision")}
	if all.Cached > 0 {
		parts = append(parts, fmt.Sprint(all.Cached, " cached"))
	}
	if all.Failed > 0 {
		parts = append(parts, fmt.Sprint(all.Failed, " failed"))
	}
	parts = append(parts, render.Count(all.Tokens, "token"), costOf(all))
	if all.Graded != nil {
		parts = append(parts, fmt.Sprintf("%s right on %s", percent(all.Graded.Value), render.Count(all.Graded.Count, "label")))
	}
	share := func(count int) float64 { return float64(count) / float64(all.Decisions) }
	actions := fmt.Sprintf("act %.0f%% · hold %.0f%% · escalate %.0f%%", 100*share(all.Act), 100*share(all.Hold), 100*share(all.Escalate))
	if a.out.Terminal {
		acts, decided := all.Act*cells/all.Decisions, (all.Act+all.Hold)*cells/all.Decisions
		actions = a.out.Green(strings.Repeat("█", acts)) + strings.Repeat("▒", decided-acts) + a.out.Yellow(strings.Repeat("░", cells-decided)) + "  " + actions
	}
	return a.out.Bold(a.sentence("%s", strings.Join(parts, " · "))) + "\n" + a.sentence("%s", actions)
}

func (a *app) toolTable(tools []outcomes.ToolActivity) string {
	rows := grid{header: []string{"tool", "count", "act", "hold", "escalate", "p50", "p95", "cost", "right"}, text: []int{0}}
	for _, t := range tools {
		right := "-"
		if t.Graded != nil {
			right = percent(t.Graded.Value)
		}
		rows.add(render.Line(cmp.Or(t.Tool, "(library)")), fmt.Sprint(t.Decisions), fmt.Sprint(t.Act), fmt.Sprint(t.Hold), fmt.Sprint(t.Escalate),
			latencyCell(t.P50), latencyCell(t.P95), strings.TrimPrefix(costOf(t.Activity), "cost "), right)
	}
	return rows.draw(a.out)
}

func costOf(activity outcomes.Activity) string {
	return render.Cost(protocol.Usage{USD: activity.KnownUSD, CostUnknown: activity.CostUnknown > 0})
}

func latencyCell(milliseconds *float64) string {
	if milliseconds == nil {
		return "-"
	}
	return render.Duration(time.Duration(*milliseconds * float64(time.Millisecond)))
}
