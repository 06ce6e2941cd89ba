package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sayso/internal/render"
	"sayso/tools/eval"
)

func (a *app) printEval(result eval.Result, mistakes bool) error {
	if a.json {
		return a.printJSON(result)
	}
	sections := []string{a.taskTable(result), a.evalSummary(result), a.reliabilityPlot(result.Bins), a.confusionTable(result.Tasks)}
	if mistakes && len(result.Mistakes) > 0 {
		list := grid{header: []string{"case", "gold", "answer", "confidence"}, text: []int{0, 1, 2}}
		for _, m := range result.Mistakes {
			list.add(render.Line(m.ID), render.Line(m.Gold), render.Line(m.Answer), fmt.Sprintf("%.2f", m.Confidence))
		}
		sections = append(sections, list.draw(a.out))
	}
	return a.printSections(sections...)
}

func (a *app) taskTable(result eval.Result) string {
	if len(result.Tasks) == 1 {
		return ""
	}
	tasks := grid{header: []string{"task", "cases", "accuracy", "interval", "ECE", "sure", "sure right"}, text: []int{0}}
	if result.Jev != nil {
		tasks.header = append(tasks.header, "Jev")
	}
	for _, task := range result.Tasks {
		row := []string{
			render.Line(task.Name), fmt.Sprint(task.Count), accuracyCell(task.Accuracy), intervalCell(task.Accuracy),
			decimals(task.ECE), percent(task.Sure.Share), accuracyCell(task.Sure.Accuracy),
		}
		if task.Jev != nil {
			row = append(row, percent(task.Jev.Value))
		} else if result.Jev != nil {
			row = append(row, "-")
		}
		tasks.add(row...)
	}
	return tasks.draw(a.out)
}

func (a *app) evalSummary(result eval.Result) string {
	lines := []string{a.out.Bold(a.sentence("accuracy %s on %s, answered by %s",
		withInterval(result.Accuracy), render.Count(result.Count, "case"), render.Line(strings.Join(result.Models, ", "))))}
	if len(result.Tasks) > 1 {
		lines = append(lines, a.sentence("mean over %s: %s", render.Count(len(result.Tasks), "task"), withInterval(result.Mean)))
	}
	if jev := result.Jev; jev != nil {
		lines = append(lines, a.sentence("Jev as recorded: %s on %s, where this model has %s", percent(jev.Value), render.Count(jev.Count, "case"), percent(jev.Ours)))
	}
	lines = append(lines, fmt.Sprintf("ECE %.3f, Brier %.3f", result.ECE, result.Brier))
	if sure := result.Sure; sure.Count > 0 {
		lines = append(lines, a.sentence("sure: %s of the answers clear the floor, and %s of those are right", percent(sure.Share), percent(sure.Value)))
	} else {
		lines = append(lines, "sure: no answer clears the floor")
	}
	advice := "no confidence floor reaches it"
	if result.Floor != nil {
		advice = floorAdvice(result.Floor)
	}
	return strings.Join(append(lines, a.sentence("target %s: %s", percent(result.Target), advice)), "\n")
}

func (a *app) confusionTable(tasks []eval.Task) string {
	const shown = 10
	type confusion struct {
		task string
		eval.Confusion
	}
	var all []confusion
	for _, task := range tasks {
		for _, c := range task.Confusions {
			all = append(all, confusion{task.Name, c})
		}
	}
	if len(all) == 0 {
		return ""
	}
	slices.SortStableFunc(all, func(a, b confusion) int { return cmp.Compare(b.Count, a.Count) })
	confusions := grid{header: []string{"confused", "gold", "answered", "task"}, text: []int{1, 2, 3}}
	for _, c := range all[:min(len(all), shown)] {
		confusions.add(fmt.Sprint(c.Count), render.Line(c.Truth), render.Line(c.Answer), render.Line(c.task))
	}
	if len(all) > shown {
		return confusions.draw(a.out) + "\n" + a.out.Dim(fmt.Sprintf("and %d more, which --json lists", len(all)-shown))
	}
	return confusions.draw(a.out)
}
