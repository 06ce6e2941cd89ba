package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"sayso/internal/bulk"
	"sayso/protocol"
)

func (a *app) mapCommand() *cobra.Command {
	list := &listCommand{app: a, view: viewMap}
	list.work = func(ctx context.Context, job bulk.Job, emit func(bulk.Result) error) (bulk.Summary, error) {
		return bulk.Map(ctx, a.client(), job, emit)
	}
	return list.command(&cobra.Command{
		Use:   "map [noul|choice|score] QUESTION [OPTIONS]",
		Short: "Answer a question about every line or row",
		Example: `  git log --format=%s -50 | sayso map choice "what kind of change?" "fix,feature,chore"
  sayso map "is it urgent?; is it about money?" --input tickets.csv --column body --output answered.csv
  git diff --name-only | sayso map --files "does this code handle passwords?"`,
	}, protocol.TypeNoul, protocol.TypeChoice, protocol.TypeScore)
}

func (a *app) filterCommand() *cobra.Command {
	var match bulk.Match
	list := &listCommand{app: a, view: viewFilter}
	list.check = func() error {
		if !(match.Threshold >= 0 && match.Threshold <= 1) {
			return fmt.Errorf("the threshold is %v; give a probability from 0 to 1", match.Threshold)
		}
		return nil
	}
	list.work = func(ctx context.Context, job bulk.Job, emit func(bulk.Result) error) (bulk.Summary, error) {
		return bulk.Filter(ctx, a.client(), job, match, emit)
	}
	cmd := list.command(&cobra.Command{
		Use:   "filter QUESTION",
		Short: "Keep the lines or rows for which the answer is yes",
		Example: `  tail -f app.log | sayso filter "is this a database problem?"
  sayso filter -v "is this spam?" --input inbox.csv --column body`,
	}, protocol.TypeNoul)
	flags := cmd.Flags()
	flags.Float64Var(&match.Threshold, "threshold", 0.5, "keep an item from this `probability` of yes")
	flags.BoolVarP(&match.Invert, "invert-match", "v", false, "keep the other items")
	flags.BoolVarP(&list.numbered, "line-number", "n", false, "put each item's line number before it")
	flags.BoolVarP(&list.countOnly, "count", "c", false, "print only how many items match")
	flags.Lookup("exit-code").Usage = "exit 3 if any item is unsure, or else 2 if none matched"
	return cmd
}

func (a *app) rankCommand() *cobra.Command {
	var top int
	list := &listCommand{app: a, view: viewRank}
	list.work = func(ctx context.Context, job bulk.Job, emit func(bulk.Result) error) (bulk.Summary, error) {
		return bulk.Rank(ctx, a.client(), job, top, emit)
	}
	cmd := list.command(&cobra.Command{
		Use:   "rank [noul|score] QUESTION [LEVELS]",
		Short: "Order lines or rows by a question, highest first",
		Example: `  sayso rank "is the customer about to leave?" --top 5 < tickets.txt
  sayso rank score "how urgent is this?" "low|medium|high" --input tickets.csv`,
	}, protocol.TypeNoul, protocol.TypeScore)
	cmd.Flags().Func("top", "print only the first `N`", setCount(&top))
	return cmd
}

// listView is what a command shows of each item that it emits.
type listView int

const (
	viewMap    listView = iota // the item and its answers, or its error
	viewFilter                 // the item
	viewRank                   // the item, and on a terminal what it was ranked by
)

// listCommand is what map, filter and rank share.
type listCommand struct {
	*app
	view  listView
	check func() error // of the command's own flags; may be nil
	work  func(context.Context, bulk.Job, func(bulk.Result) error) (bulk.Summary, error)

	asked                   questionFlags
	questionsFile, about    string
	input                   listInputFlags
	output                  string
	force, dryRun, exitCode bool
	numbered, countOnly     bool
}

func (l *listCommand) command(cmd *cobra.Command, types ...protocol.Type) *cobra.Command {
	l.asked.addTo(cmd, types...)
	l.input.addTo(cmd)
	flags := cmd.Flags()
	flags.StringVar(&l.questionsFile, "questions", "", "ask the named questions in this JSON `file`")
	flags.StringVar(&l.about, "about", "", "`text` that says what all the items are")
	flags.StringVarP(&l.output, "output", "o", "", "write to this `file`, which appears only once it is whole")
	flags.BoolVar(&l.force, "force", false, "let --output replace a file")
	flags.BoolVar(&l.dryRun, "dry-run", false, "print the rows, requests, tokens and cost, and send nothing")
	flags.BoolVar(&l.exitCode, "exit-code", false, "exit 3 if any item is unsure")
	flags.Func("pack", "put up to `N` questions in a hosted request (default 128 on Jev, 1 on a custom server)", setCount(&l.options.Pack))
	cmd.RunE = l.run
	return cmd
}

func (l *listCommand) run(cmd *cobra.Command, args []string) error {
	if l.check != nil {
		if err := l.check(); err != nil {
			return err
		}
	}
	asking, files, err := l.splitArgs(cmd, args)
	if err != nil {
		return err
	}
	// A bad setting should not have to wait for a slow pipe.
	if _, err := l.client().Info(); err != nil {
		return err
	}
	input, err := l.openInput(cmd.Context(), l.input, files)
	if err != nil {
		return err
	}
	defer input.close()
	output, err := l.openOutput(input, files)
	if err != nil {
		return err
	}
	defer output.discard()
	job := bulk.Job{Source: input.Source, About: l.about, Tool: cmd.Name()}
	if job.Questions, err = l.questions(cmd, asking); err != nil {
		return err
	}

	ctx, stop := untilReaderLeaves(cmd.Context(), output.pipe)
	defer stop()
	var summary bulk.Summary
	if l.dryRun {
		err = l.printPlan(ctx, job)
	} else {
		summary, err = l.answer(ctx, job, input, output)
	}
	switch {
	case err != nil && !readerLeft(err):
		return err
	case l.dryRun:
		return nil
	default:
		return l.status(summary)
	}
}

func (l *listCommand) answer(ctx context.Context, job bulk.Job, input *listInput, output *listOutput) (bulk.Summary, error) {
	printer := l.newPrinter(job, output)
	progress := l.startProgress(input.total)
	job.Watch = func(result bulk.Result, summary *bulk.Summary) {
		progress.update(summary)
		if failure := result.Failure(); failure != nil && !printer.showsErrors {
			progress.between(func() { l.reportFailure(job.Source, result, failure) })
		}
	}
	summary, err := l.work(ctx, job, func(result bulk.Result) (err error) {
		progress.between(func() { err = printer.print(result) })
		return err
	})
	took := progress.stop()
	if capped := errors.Is(err, protocol.ErrBudget); err == nil || capped && summary.Rows > 0 {
		if err := printer.finish(summary); err != nil {
			return summary, err
		}
	}
	if summary.Rows > 0 && !readerLeft(err) {
		l.printSummary(summary, took)
	}
	return summary, err
}

func (l *listCommand) status(summary bulk.Summary) status {
	switch {
	case summary.Failed > 0:
		return statusFailed
	case l.exitCode && summary.Unsure > 0:
		return statusUnsure
	case l.exitCode && l.view == viewFilter && summary.Matched == 0:
		return statusNo
	default:
		return statusOK
	}
}

// setCount parses a flag that counts from 1, so that 0 can stand for its absence.
func setCount(into *int) func(string) error {
	return func(text string) (err error) {
		if *into, err = strconv.Atoi(text); err != nil || *into < 1 {
			return errors.New("give a whole number from 1")
		}
		return nil
	}
}
