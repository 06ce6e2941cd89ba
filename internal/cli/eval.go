package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"sayso/internal/fingerprint"
	"sayso/internal/render"
	"sayso/internal/statetext"
	"sayso/internal/table"
	"sayso/protocol"
	"sayso/tools/eval"
)

type evalFlags struct {
	read                      eval.ReadOptions
	question, options, levels string
	examples                  string
	mistakes                  bool
}

func (a *app) evalCommand() *cobra.Command {
	var (
		flags evalFlags
		input eval.Input
	)
	cmd := &cobra.Command{
		Use:   "eval FILE...",
		Short: "Measure the model on cases whose right answers you know",
		Long: `Measure the model on cases whose right answers you know.

A file is JSON Lines with "state", "question" and "gold", or a table (CSV, TSV, xlsx)
with a gold column and either a question column or --question. - is stdin.`,
		Example: `  sayso eval examples/cases.jsonl
  sayso eval tickets.csv --question "which team?" --options "billing,technical" --gold team --min-accuracy 0.9`,
		Args: argsBetween(1, 1<<20),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if input.Cases, err = a.readCases(cmd, paths, flags); err != nil {
				return err
			}
			result, err := eval.Run(cmd.Context(), a.client(), input, func(p eval.Progress) {
				if p.Done%(p.Total/500+1) == 0 {
					a.showProgress(fmt.Sprintf("%s %d of %s", render.Bar(float64(p.Done)/float64(p.Total), 20), p.Done, render.Count(p.Total, "case")))
				}
			})
			if err != nil {
				return err
			}
			if err := a.printEval(result, flags.mistakes); err != nil {
				return err
			}
			return a.evalStatus(result, input.MinAccuracy)
		},
	}
	f := cmd.Flags()
	f.StringVar(&flags.question, "question", "", "the `question` to ask of every row")
	f.StringVar(&flags.options, "options", "", "its options, as a `list` such as \"a,b=what b means\" (default: the gold answers)")
	f.StringVar(&flags.levels, "levels", "", "its levels, as a `list` such as \"low|mid|high\"")
	f.StringVar(&flags.read.Gold, "gold", "", "the `column` of right answers (default gold, else label)")
	f.StringArrayVar(&flags.read.Columns, "column", nil, "a `column` to judge; repeatable")
	f.StringVar(&flags.read.Sheet, "sheet", "", "the workbook's sheet, by `name` or number")
	f.StringVar(&flags.examples, "examples", "", "teach the built-in model from a `table` with text and label columns")
	f.Float64Var(&input.Target, "target", eval.DefaultTarget, "find the confidence floor that reaches this `accuracy`")
	f.Float64Var(&input.MinAccuracy, "min-accuracy", 0, "exit 2 if the `accuracy` over all cases is lower")
	f.BoolVar(&flags.mistakes, "mistakes", false, "list the cases that were answered wrongly")
	return cmd
}

func (f evalFlags) asked() (*protocol.Question, error) {
	var question protocol.Question
	var err error
	switch {
	case f.question == "" && f.options+f.levels == "":
		return nil, nil
	case f.question == "":
		return nil, errors.New("--options and --levels belong to a question; give it with --question")
	case f.options != "" && f.levels != "":
		return nil, errors.New("a question has options or levels, not both; leave one out")
	case f.options != "":
		question, err = new(questionFlags).question(protocol.TypeChoice, []string{f.question, f.options})
	case f.levels != "":
		question, err = new(questionFlags).question(protocol.TypeScore, []string{f.question, f.levels})
	default:
		question = protocol.Question{ID: protocol.DefaultID, Instructions: protocol.Text(f.question)}
	}
	return &question, err
}

func (a *app) readCases(cmd *cobra.Command, paths []string, flags evalFlags) (cases []eval.Case, err error) {
	if flags.read.Question, err = flags.asked(); err != nil {
		return nil, err
	}
	for _, path := range paths {
		file, err := a.readCaseFile(cmd, path, flags.read)
		if err != nil {
			return nil, err
		}
		cases = append(cases, file.Cases...)
		a.noteReading(render.Line(path), file, flags.read)
	}
	if flags.examples == "" {
		return cases, nil
	}
	hasher, taught := fingerprint.New(nil), make(map[string]*protocol.Examples)
	for i := range cases {
		question := &cases[i].Question
		key := hasher.Question(*question).Sum()
		if taught[key] == nil {
			questions, err := table.ReadExamples(flags.examples, flags.read.Columns, []protocol.Question{*question})
			if err != nil {
				return nil, err
			}
			taught[key] = questions[0].Examples
		}
		question.Examples = taught[key]
	}
	return cases, nil
}

// noteReading says what was guessed or left out, so that a mistyped gold answer does not pass for an option.
func (a *app) noteReading(name string, file eval.File, options eval.ReadOptions) {
	if file.LeftOut > 0 {
		a.notef("%s: left out %s with no gold answer or no text", name, render.Count(file.LeftOut, "row"))
	}
	if len(options.Columns) == 0 && len(file.Columns) > 1 {
		a.notef("%s: judging the columns %q; --column picks others", name, file.Columns)
	}
	if question := file.Cases[0].Question; options.Question != nil && options.Question.Type == "" && question.Type == protocol.TypeChoice {
		a.notef("%s: the options are its gold answers, %q; --options sets others", name, question.Labels())
	}
}

func (a *app) readCaseFile(cmd *cobra.Command, path string, options eval.ReadOptions) (eval.File, error) {
	var source io.Reader
	if path == "-" {
		path, source = "stdin", statetext.Patient(cmd.Context(), a.stdin, 0)
	} else {
		file, err := os.Open(path)
		if err != nil {
			return eval.File{}, err
		}
		defer file.Close()
		source = file
	}
	return eval.Read(path, source, options)
}

func (a *app) evalStatus(result eval.Result, bar float64) status {
	const shown = 5
	for _, failure := range result.Failures[:min(len(result.Failures), shown)] {
		a.notef("%s: %s", render.Line(failure.ID), render.Line(failure.Error))
	}
	if result.InExamples > 0 {
		a.notef("warning: the examples include the text of %s, which flatters the figures", render.Count(result.InExamples, "case"))
	}
	if usage := a.client().Usage(); a.err.Terminal && (usage.USD > 0 || usage.CostUnknown) {
		a.notef("%s", render.Usage(usage))
	}
	switch {
	case result.Failed > 0:
		a.notef("%s got no answer, and the figures cover only the rest", render.Count(result.Failed, "case"))
		return statusFailed
	case !result.Passed:
		a.notef("accuracy is %s (%d of %d), under the bar of %s", percent(result.Value), result.Right, result.Count, percent(bar))
		return statusNo
	default:
		return statusOK
	}
}
