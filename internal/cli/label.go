package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/ledger"
	"sayso/internal/outcomes"
	"sayso/internal/render"
	"sayso/internal/statetext"
	"sayso/protocol"
)

func (a *app) labelCommand() *cobra.Command {
	var from, question string
	cmd := &cobra.Command{
		Use:   "label [ID ANSWER]",
		Short: "Record the right answer to a decision",
		Long: `Record the right answer to a decision, for sayso grade and sayso learn.

With no arguments it walks through the unsure decisions, newest first.`,
		Example: "  sayso label k3v9 billing\n  sayso label\n  sayso label --from answered.csv",
		Args:    argsBetween(0, 2),
		RunE: a.withLedger(func(cmd *cobra.Command, l *ledger.Ledger, args []string) error {
			switch {
			case len(args) == 2 && from == "":
				return a.labelOne(l, args[0], question, args[1])
			case len(args) > 0 || question != "":
				return errors.New("give an id and its right answer, or --from FILE alone, or nothing to walk through the unsure decisions")
			case from != "":
				return a.labelFrom(l, from)
			default:
				return a.labelUnsure(cmd, l)
			}
		}),
	}
	cmd.Flags().StringVar(&from, "from", "", "read the label column of a `table` that sayso map wrote")
	cmd.Flags().StringVar(&question, "question", "", "the question's `id`, where a decision has several")
	return cmd
}

func (a *app) labelOne(l *ledger.Ledger, id, question, answer string) error {
	record, err := l.Find(id)
	if err != nil {
		return err
	}
	corrections, err := outcomes.Correct(l, record, question, answer)
	if err != nil {
		return err
	}
	if _, err := l.Label(corrections); err != nil {
		return err
	}
	return a.printCorrections(corrections)
}

func (a *app) printCorrections(corrections []ledger.Correction) (err error) {
	for _, c := range corrections {
		id, answer := render.Line(c.ID), render.Line(c.Answer)
		switch {
		case a.json:
			err = a.printJSON(c)
		case !a.out.Terminal:
			err = a.printf("%s\t%s\n", id, answer)
		case c.Was == c.Answer:
			err = a.printf("%s is labelled %s, as the model answered\n", id, a.out.Green(answer))
		default:
			err = a.printf("%s is labelled %s; the model answered %s\n", id, a.out.Yellow(answer), render.Line(c.Was))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *app) labelFrom(l *ledger.Ledger, path string) error {
	const shown = 5
	corrections, skipped, err := outcomes.CorrectFrom(l, path)
	if err != nil {
		return fmt.Errorf("nothing was labelled: %w", err)
	}
	changed, err := l.Label(corrections)
	if err != nil {
		return err
	}
	if a.json || !a.out.Terminal {
		if err := a.printCorrections(corrections); err != nil {
			return err
		}
	}
	if len(corrections) > 0 {
		a.notef("read %s, %d of them new", render.Count(len(corrections), "label"), changed)
	}
	for _, reason := range skipped[:min(len(skipped), shown)] {
		a.notef("%s", render.Line(reason.Error()))
	}
	if len(skipped) > 0 {
		return fmt.Errorf("%s could not be labelled", render.Count(len(skipped), "row"))
	}
	return nil
}

// labelUnsure stores each label as it is given, so that leaving at any point loses nothing.
func (a *app) labelUnsure(cmd *cobra.Command, l *ledger.Ledger) error {
	const oneSitting = 1000
	records, err := l.Unsure(oneSitting)
	if err != nil {
		return err
	}
	if len(records) == 0 {
		a.notef("no unsure decision is waiting for a label")
		return nil
	}
	walk := labelWalk{app: a, ledger: l, replies: bufio.NewScanner(statetext.Patient(cmd.Context(), a.stdin, 0))}
	err = walk.through(records)
	if walk.replied == 0 && !a.stdinIsTerminal() {
		return errors.New("there is no terminal to ask on; use sayso label ID ANSWER, or --from FILE")
	}
	a.notef("stored %s", render.Count(walk.labelled, "label"))
	if errors.Is(err, errWalkEnded) {
		return nil
	}
	return err
}

type labelWalk struct {
	*app
	ledger            *ledger.Ledger
	replies           *bufio.Scanner
	replied, labelled int
}

var errWalkEnded = errors.New("the person ended the walk")

func (w *labelWalk) through(records []ledger.Record) error {
	// The questions are a conversation, not a result, so they are drawn for stderr.
	for n, record := range records {
		place := fmt.Sprintf("%d of %d · %s · %s · %s", n+1, len(records), record.ID, record.Tool, cmp.Or(record.Source, record.Time.Local().Format("Jan _2 15:04")))
		fmt.Fprintf(w.stderr, "\n%s\n%s\n", w.err.Dim(render.Line(place)), judgedText(w.err, record))
		for _, i := range record.Unsure() {
			fmt.Fprintln(w.stderr, w.err.Bold(fitted(w.err, render.Line(render.Wording(record.Question(i))))))
			if err := w.ask(record, i); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *labelWalk) ask(record ledger.Record, i int) error {
	answer := record.Answer(i)
	shortcuts := w.offer(answer)
	for {
		fmt.Fprint(w.stderr, "right answer (enter skips, q quits): ")
		if !w.replies.Scan() {
			fmt.Fprintln(w.stderr)
			return errWalkEnded
		}
		w.replied++
		reply := strings.TrimSpace(w.replies.Text())
		if reply == "" {
			return nil
		}
		corrections, err := outcomes.Correct(w.ledger, record, record.Questions[i].ID, cmp.Or(shortcuts[reply], reply))
		switch {
		case err == nil:
			return w.store(corrections)
		case reply == "q":
			return errWalkEnded
		}
		w.notef("%s", render.Line(err.Error()))
	}
}

func (w *labelWalk) store(corrections []ledger.Correction) error {
	changed, err := w.ledger.Label(corrections)
	if w.labelled += changed; err != nil || w.out.Terminal && !w.json {
		return err
	}
	return w.printCorrections(corrections)
}

// offer draws the likeliest answers, and returns the keys that stand for them.
func (w *labelWalk) offer(answer protocol.Answer) map[string]string {
	const shown = 9
	offered := slices.Clone(answer.Outcomes)
	if answer.Type == protocol.TypeChoice {
		slices.SortStableFunc(offered, func(a, b protocol.Outcome) int { return cmp.Compare(b.Probability, a.Probability) })
	}
	// Beside answers such as "2 stars", a key "2" would be read two ways.
	numbered := slices.ContainsFunc(offered, func(o protocol.Outcome) bool { return strings.IndexAny(o.Label, "0123456789") == 0 })
	shortcuts, list := make(map[string]string), grid{text: []int{1, 2}}
	for n, outcome := range offered[:min(len(offered), shown)] {
		key := ""
		if answer.Type == protocol.TypeNoul {
			key = outcome.Label[:1]
		} else if !numbered {
			key = strconv.Itoa(n + 1)
		}
		shortcuts[key] = outcome.Label
		list.add("  "+key, render.Line(outcome.Label), w.err.Dim(render.Bar(outcome.Probability, 20)), fmt.Sprintf("%.0f%%", 100*outcome.Probability))
	}
	if len(offered) > shown {
		list.add("", w.err.Dim(fmt.Sprintf("%d more, by name", len(offered)-shown)))
	}
	fmt.Fprintln(w.stderr, list.draw(w.err))
	return shortcuts
}
