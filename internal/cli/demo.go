package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sayso/examples"
	"sayso/internal/config"
	"sayso/internal/hub"
)

// demoStep is one command of the tour.
type demoStep struct {
	title string
	args  []string
}

func demoSteps() []demoStep {
	step := func(title string, args ...string) demoStep { return demoStep{title, args} }
	return []demoStep{
		step("Pick one", "choice", "which team?", "billing=payments,technical=bugs", "--file", "ticket.txt"),
		step("Ask in your own words", "does the customer want a refund?; is the tone polite or rude?", "--file", "ticket.txt"),
		step("Judge every line", "map", "noul", "is the customer happy?", "--input", "reviews.txt"),
		step("Guard a command, without running it", "guard", "git push --force origin main"),
		step("Find the changes that need a person", "review", "change.diff"),
		step("Choose a model for a task", "route", "fix the typo in the README"),
		step(`Check a claim of "done"`, "canny", "--claim", "all tests pass", "--tests", "test-run.txt"),
		step("Keep what a task needs from a log", "compact", "find out why the build fails", "build.log"),
		step("Screen training data", "curate", "records.jsonl", "--out", "kept.jsonl", "--dropped", "dropped.jsonl"),
		step("Rank the files that a question is about", "navigate", "who approves expenses?", "--repo", "wiki", "--top", "3"),
		step("Follow links to an answer", "walk", "how long are backups kept?", "--vault", "wiki"),
		step("Play a speech to a room", "laugh", "speech.txt", "--occasion", "best man speech at a wedding"),
		step("Keep a draft on course", "steer", "pitch.txt", "--goal", "Get a freelancer to try Tally", "--sources", "pitch-sources.txt"),
		step("See what happens when things meet", "physics", "a snowman", "a flamethrower"),
		step("Find notes that belong together", "collide", "notes", "--top", "2"),
		step("Label answers by playing a game", "arena", "--runs", "1"),
		step("Every decision above is in the ledger", "top"),
	}
}

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Tour the tools on bundled examples",
		Long: `Run the tools on bundled examples, and end on the dashboard. The tour always uses
the built-in model and a temporary home, so it sends nothing and leaves nothing behind.`,
		Example: "  sayso demo",
		Args:    argsBetween(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.demo(cmd.Context()) },
	}
}

func (a *app) demo(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "sayso-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	leave, err := enterExamples(filepath.Join(dir, "examples"))
	if err != nil {
		return err
	}
	defer leave()
	for _, step := range demoSteps() {
		if err := a.printf("%s\n%s\n", a.out.Bold("# "+step.title), a.out.Dim("$ "+commandLine(step.args))); err != nil {
			return err
		}
		if err := runDemoStep(ctx, step, filepath.Join(dir, "home")); err != nil {
			return fmt.Errorf("%s: %w", commandLine(step.args), err)
		}
		if err := a.printf("\n"); err != nil {
			return err
		}
	}
	return nil
}

// enterExamples unpacks the examples and makes them the working folder, so that the tour's commands name them briefly.
func enterExamples(dir string) (leave func(), err error) {
	models, err := hub.DefaultDir()
	if err != nil {
		return nil, err
	}
	// The models' folder may be given relative to the folder that is being left.
	if models, err = filepath.Abs(models); err != nil {
		return nil, err
	}
	err = errors.Join(os.Setenv("SAYSO_MODELS", models), os.CopyFS(dir, examples.Files), os.Chdir(dir))
	return func() { _ = os.Chdir(os.TempDir()) }, err // Windows cannot remove a working folder
}

func runDemoStep(ctx context.Context, step demoStep, home string) error {
	a := newApp()
	defer a.close()
	a.options.Home = home
	err := a.run(ctx, append(step.args, "--provider", config.Local, "--model", hub.Base))
	if verdict, ok := errors.AsType[status](err); ok && verdict != statusFailed {
		return nil // a gate's verdict is part of the tour
	}
	return err
}

func commandLine(args []string) string {
	words := []string{"sayso"}
	for _, arg := range args {
		if strings.ContainsAny(arg, " ?|") {
			arg = strconv.Quote(arg)
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}
