package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"sayso/internal/config"
	"sayso/internal/ledger"
	"sayso/internal/render"
	"sayso/protocol"
)

// withLedger adapts a command that reads or labels the home's ledger.
func (a *app) withLedger(run func(cmd *cobra.Command, l *ledger.Ledger, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		home, err := config.FindHome(a.options.Home)
		if err != nil {
			return err
		}
		return run(cmd, ledger.Open(ledger.Options{Dir: home.State, Secret: sync.OnceValues(home.Secret)}), args)
	}
}

func (a *app) ledgerCommand() *cobra.Command {
	var limit uint16
	cmd := &cobra.Command{
		Use:     "ledger",
		Short:   "List, show or verify the recorded decisions",
		Example: "  sayso ledger -n 5\n  sayso ledger show k3v9\n  sayso ledger verify",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unknown command %q; use sayso ledger show ID, or sayso ledger verify", args[0])
			}
			return nil
		},
		RunE: a.withLedger(func(_ *cobra.Command, l *ledger.Ledger, _ []string) error { return a.listDecisions(l, int(limit)) }),
	}
	cmd.Flags().Uint16VarP(&limit, "limit", "n", 20, "list at most this `many`, newest first")
	cmd.AddCommand(&cobra.Command{
		Use:     "show [ID]",
		Short:   "Show one decision, by the start of its id; by default the latest",
		Example: "  sayso ledger show k3v9",
		Args:    argsBetween(0, 1),
		RunE:    a.withLedger(func(_ *cobra.Command, l *ledger.Ledger, args []string) error { return a.showDecision(l, args) }),
	}, &cobra.Command{
		Use:   "verify",
		Short: "Check the hash chain; exit 1 if it is broken",
		Long: `Check the hash chain, point at any record that was edited, removed or reordered
and at a cut end, and exit 1 if there is one.

The ledger is tamper-evident, not tamper-proof: whoever can write its files can
rewrite them all. Keep the head hash somewhere else to rule that out.`,
		Example: "  sayso ledger verify",
		Args:    argsBetween(0, 0),
		RunE:    a.withLedger(func(_ *cobra.Command, l *ledger.Ledger, _ []string) error { return a.verifyLedger(l) }),
	})
	return cmd
}

const noDecisions = "the ledger has no decisions yet; ask a question first"

func (a *app) listDecisions(l *ledger.Ledger, limit int) error {
	records, err := l.Recent(limit)
	switch {
	case err != nil:
		return err
	case len(records) == 0 && limit > 0:
		a.notef(noDecisions)
	case !a.json && len(records) > 0:
		return a.printSections(a.decisionTable(records))
	}
	for _, record := range records {
		if err := a.printJSON(record); err != nil {
			return err
		}
	}
	return nil
}

// decisionTable has a row for each question. In a pipe the rows stand alone, with no header.
func (a *app) decisionTable(records []ledger.Record) string {
	const shownOnTerminal = 3
	list := grid{text: []int{0, 1, 2, 3, 4, 6}}
	if a.out.Terminal {
		list.header = []string{"id", "time", "tool", "action", "answer", "conf.", "question"}
	}
	for _, r := range records {
		when := r.Time.Format(time.RFC3339)
		if a.out.Terminal {
			when = r.Time.Local().Format("Jan _2 15:04")
		}
		for i, question := range r.Questions {
			if a.out.Terminal && i == shownOnTerminal {
				list.add("", "", "", "", "", "", a.out.Dim(fmt.Sprintf("and %d more", len(r.Questions)-i)))
				break
			}
			action, answer, confidence := r.Action, "error", "-"
			if i < len(r.Answers) && r.Answers[i].Err == nil {
				action, answer, confidence = r.Answers[i].Action, r.Answers[i].Label(), fmt.Sprintf("%.2f", r.Answers[i].Confidence())
			}
			list.add(render.Line(r.ID), when, render.Line(r.Tool), a.actionWord(action), render.Line(answer), confidence, render.Line(render.Wording(question)))
		}
	}
	return list.draw(a.out)
}

func (a *app) actionWord(action protocol.Action) string {
	switch action {
	case protocol.Act:
		return a.out.Green(string(action))
	case protocol.Escalate:
		return a.out.Yellow(string(action))
	default:
		return render.Line(string(action))
	}
}

func (a *app) showDecision(l *ledger.Ledger, args []string) error {
	if len(args) == 0 {
		latest, err := l.Recent(1)
		if err != nil || len(latest) == 0 {
			return cmp.Or(err, errors.New(noDecisions))
		}
		args = []string{latest[0].ID}
	}
	record, err := l.Find(args[0])
	if err != nil {
		return err
	}
	if err := a.printDecision(record); err != nil || !record.Edited {
		return err
	}
	return errors.New("this record was edited after it was written; see sayso ledger verify")
}

func (a *app) printDecision(record ledger.Record) error {
	if a.json {
		return a.printJSON(record)
	}
	sections := []string{a.decisionFacts(record), judgedText(a.out, record)}
	for i := range record.Questions {
		sections = append(sections, a.askedAndAnswered(record, i))
	}
	return a.printSections(sections...)
}

func (a *app) decisionFacts(r ledger.Record) string {
	var lines []string
	fact := func(name, value string) {
		if value != "" {
			lines = append(lines, a.out.Dim(render.Pad(name, 13))+render.Line(value))
		}
	}
	took := render.Duration(time.Duration(r.DurationMS * float64(time.Millisecond)))
	if r.Cached {
		took = "cached"
	}
	fact("id", r.ID)
	fact("time", r.Time.Local().Format(time.DateTime+" MST"))
	fact("tool", r.Tool)
	fact("source", r.Source)
	fact("fingerprint", r.Fingerprint)
	fact("model", r.Model)
	fact("provider", r.Provider)
	fact("usage", took+" · "+render.Count(r.Usage.InputTokens+r.Usage.OutputTokens, "token")+" · "+render.Cost(r.Usage))
	fact("action", string(r.Action))
	if failure := r.Error; failure != nil {
		if failure.Unavailable {
			fact("unavailable", cmp.Or(failure.Message, failure.Kind))
		} else {
			fact("failed", cmp.Or(failure.Message, failure.Kind))
		}
	}
	return strings.Join(lines, "\n")
}

func judgedText(style render.Style, r ledger.Record) string {
	switch {
	case r.Text == nil && r.TextKept:
		return style.Dim("the text is no longer in the side store")
	case r.Text == nil:
		return style.Dim("the text was not kept; --keep-text keeps it")
	}
	text := cmp.Or(r.Text.State.String(), "(no state)")
	if !r.Text.About.IsZero() {
		text = "about: " + r.Text.About.String() + "\n" + text
	}
	// The margin keeps the text from passing for a part of the record.
	style.Width -= 2
	return "│ " + strings.ReplaceAll(fitted(style, render.Block(text)), "\n", "\n│ ")
}

func (a *app) askedAndAnswered(r ledger.Record, i int) string {
	question := r.Question(i)
	heading := render.Wording(question)
	if question.ID != protocol.DefaultID && !question.Instructions.IsZero() && question.ID != heading {
		heading = question.ID + ": " + heading
	}
	lines := []string{a.out.Bold(a.sentence("%s", render.Line(heading)))}
	for _, option := range question.Options {
		if !option.Description.IsZero() {
			lines = append(lines, a.out.Dim(a.sentence("%s", render.Line(option.Name+" = "+option.Description.String()))))
		}
	}
	if i >= len(r.Answers) {
		return strings.Join(lines, "\n")
	}
	answer, raw := r.Answer(i), r.Raw[i]
	lines = append(lines, a.out.Answer(answer, "sayso label "+render.Line(r.ID)+" ANSWER records the right one"))
	if answer.Err == nil && raw.Err == nil && raw.Outcomes[raw.Best].Probability != answer.Outcomes[answer.Best].Probability {
		lines = append(lines, a.out.Dim(fmt.Sprintf("  before calibration: %s, confidence %.0f%%", render.Line(question.Labels()[raw.Best]), 100*raw.Confidence())))
	}
	if label, ok := r.Label(i); ok {
		lines = append(lines, "  labelled: "+render.Line(question.Labels()[label.Outcome]))
	}
	return strings.Join(lines, "\n")
}

func (a *app) verifyLedger(l *ledger.Ledger) error {
	result, err := l.Verify()
	if err != nil {
		return err
	}
	if a.json {
		err = a.printJSON(result)
	} else {
		err = a.printSections(a.chainStatus(result))
	}
	return cmp.Or(err, result.Err())
}

func (a *app) chainStatus(v ledger.Verification) string {
	if !v.Intact {
		lines := []string{a.out.Red("broken: " + render.Count(len(v.Problems), "problem"))}
		for _, problem := range v.Problems {
			lines = append(lines, a.sentence("%s", render.Line(problem.String())))
		}
		return strings.Join(lines, "\n")
	}
	line := a.out.Green("intact") + ": " + render.Count(int(v.Records), "record")
	if v.Labels > 0 {
		line += ", " + render.Count(int(v.Labels), "label record")
	}
	if v.Dropped > 0 {
		line += "; the oldest " + render.Count(int(v.Dropped), "record") + " made way under the size bound"
	}
	if v.Records == 0 {
		return line
	}
	return line + "\n" + a.out.Dim("head "+v.Head)
}
