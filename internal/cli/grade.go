package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/config"
	"sayso/internal/ledger"
	"sayso/internal/outcomes"
	"sayso/internal/render"
	"sayso/tools/eval"
)

const noLabels = "no decision has a label yet; sayso label adds them"

func (a *app) gradeCommand() *cobra.Command {
	var tool string
	cmd := &cobra.Command{
		Use:     "grade",
		Short:   "Measure the recorded answers against their labels",
		Example: "  sayso grade\n  sayso grade --tool map",
		Args:    argsBetween(0, 0),
		RunE: a.withLedger(func(_ *cobra.Command, l *ledger.Ledger, _ []string) error {
			records, err := l.Labelled()
			if err != nil {
				return err
			}
			all := len(records)
			records = slices.DeleteFunc(records, func(r ledger.Record) bool { return tool != "" && r.Tool != tool })
			if all == 0 {
				a.notef(noLabels)
			} else if len(records) == 0 {
				return fmt.Errorf("no decision of the tool %q has a label; sayso grade lists those that do", tool)
			}
			return a.printGrades(outcomes.Grade(records))
		}),
	}
	cmd.Flags().StringVar(&tool, "tool", "", "grade only the decisions of the tool with this `name`")
	return cmd
}

func (a *app) printGrades(grades outcomes.Grades) error {
	if a.json {
		return a.printJSON(grades)
	}
	if grades.Count == 0 {
		return nil
	}
	groups := grid{header: []string{"tool", "question", "model", "labels", "accuracy", "Brier", "ECE"}, text: []int{0, 1, 2}}
	for _, g := range grades.Groups {
		groups.add(render.Line(g.Tool), render.Line(g.Question), render.Line(g.Model), fmt.Sprint(g.Count), percent(g.Value), decimals(g.Brier), decimals(g.ECE))
	}
	total := a.out.Bold(a.sentence("accuracy %s on %s", withInterval(grades.Accuracy), render.Count(grades.Count, "label"))) +
		fmt.Sprintf("\nECE %.3f, Brier %.3f", grades.ECE, grades.Brier)
	return a.printSections(groups.draw(a.out), total, a.reliabilityPlot(grades.Bins))
}

func (a *app) learnCommand() *cobra.Command {
	var (
		target float64
		dryRun bool
	)
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Calibrate each question's probabilities from its labels",
		Long: `Calibrate each question's probabilities from its labels, and propose a confidence floor.

A fit is kept only where it helps on held-out labels, and applies only to the
same question on the same model.`,
		Example: "  sayso learn\n  sayso learn --dry-run --target 0.9",
		Args:    argsBetween(0, 0),
		RunE: a.withLedger(func(_ *cobra.Command, l *ledger.Ledger, _ []string) error {
			if !(target > 0 && target <= 1) {
				return fmt.Errorf("the target is %v; give a share above 0 and up to 1, such as 0.95", target)
			}
			home, homeErr := config.FindHome(a.options.Home)
			records, err := l.Labelled()
			if err := cmp.Or(homeErr, err); err != nil {
				return err
			}
			result := learned{Target: target, Lessons: outcomes.Learn(records, target)}
			if result.Saved = !dryRun && len(result.Lessons) > 0; result.Saved {
				if err := outcomes.Save(home.Config, result.Lessons); err != nil {
					return err
				}
			}
			if len(records) == 0 {
				a.notef(noLabels)
			} else if len(result.Lessons) == 0 {
				a.notef("only the verdicts of rules and replays have labels, and those take no calibration")
			}
			return a.printLessons(result)
		}),
	}
	cmd.Flags().Float64Var(&target, "target", eval.DefaultTarget, "propose the confidence floor that reaches this `accuracy`")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "report, and change nothing")
	return cmd
}

type learned struct {
	Target  float64           `json:"target"`
	Saved   bool              `json:"saved"`
	Lessons []outcomes.Lesson `json:"questions"`
}

func (a *app) printLessons(result learned) error {
	const shownWithFewLabels = 5
	if a.json {
		return a.printJSON(result)
	}
	if len(result.Lessons) == 0 {
		return nil
	}
	var sections []string
	kept, few := 0, 0
	for _, lesson := range result.Lessons {
		switch lesson.Verdict {
		case outcomes.Kept:
			kept++
		case outcomes.TooFew:
			if few++; few > shownWithFewLabels {
				continue
			}
		}
		sections = append(sections, a.lesson(lesson, result.Target))
	}
	if few > shownWithFewLabels {
		sections = append(sections, a.out.Dim("and "+render.Count(few-shownWithFewLabels, "more question")+" with too few labels"))
	}
	if !result.Saved {
		return a.printSections(append(sections, "dry run: would keep "+render.Count(kept, "fit"))...)
	}
	return a.printSections(append(sections, render.Count(kept, "fit")+" in use from now on")...)
}

func (a *app) lesson(lesson outcomes.Lesson, target float64) string {
	lines := []string{
		a.out.Bold(a.sentence("%s", render.Line(lesson.Question))),
		a.out.Dim(render.Line(lesson.Model) + " · " + render.Count(lesson.Labels, "label")),
	}
	switch lesson.Verdict {
	case outcomes.TooFew:
		return strings.Join(append(lines, fmt.Sprintf("too few labels: a fit needs %d", outcomes.MinLabels)), "\n")
	case outcomes.OneAnswer:
		return strings.Join(append(lines, "every label is the same; label some cases with another answer"), "\n")
	}
	verdict := "not kept, no clear gain"
	if lesson.Verdict == outcomes.Kept {
		verdict = a.out.Green("kept")
	}
	raw, held := lesson.Raw, lesson.HeldOut
	lines = append(lines, verdict+"; on held-out labels:", a.sentence("Brier %.3f → %.3f, ECE %.3f → %.3f, accuracy %s → %s",
		raw.Brier, held.Brier, raw.ECE, held.ECE, percent(raw.Value), percent(held.Value)))
	advice := "the labels support no confidence floor that reaches it"
	if lesson.Floor != nil {
		advice = floorAdvice(lesson.Floor)
	}
	return strings.Join(append(lines, a.sentence("target %s: %s", percent(target), advice)), "\n")
}
