package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"sayso/internal/render"
	"sayso/tools/bisect"
)

func (a *app) bisectCommand() *cobra.Command {
	var input bisect.Input
	cmd := &cobra.Command{
		Use:     "bisect --good COMMIT --cmd COMMAND --symptom TEXT",
		Short:   "Find the commit where a command's output went wrong",
		Long:    "Find the commit where a command's output went wrong. Exits 3 if it can only give a range.",
		Example: `  sayso bisect --good v1.0 --cmd "node app.js" --symptom "the error message is rude"`,
		Args:    argsBetween(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			input.Gate = a.options.Floor
			// Every signal that would end the process, a second ctrl-c too, has to wait until the worktree is removed.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
			defer stop()
			ctx, live := a.liveLines(ctx)
			a.showProgress("checking both ends")
			result, err := bisect.Run(ctx, a.client(), input, func(p bisect.Progress) {
				live.print(a.drawStep(p.Step))
				a.showProgress(render.Count(p.Done, "commit") + " checked")
			})
			if err := cmp.Or(live.end(), err); err != nil {
				return err
			}
			for _, warning := range result.Warnings {
				a.options.Warn(warning)
			}
			if err := a.finishTool(result, func() []string { return a.drawCulprit(result) }); err != nil || result.FirstBad != nil {
				return err
			}
			return statusUnsure
		},
		PreRun: func(*cobra.Command, []string) { surviveClosedPipe() },
	}
	flags := cmd.Flags()
	flags.StringVar(&input.Good, "good", "", "a `commit` without the symptom")
	flags.StringVar(&input.Bad, "bad", "HEAD", "a `commit` with the symptom")
	flags.StringVar(&input.Command, "cmd", "", "the shell `command` to run at each commit")
	flags.StringVar(&input.Symptom, "symptom", "", "a `statement` that is true of the bad output")
	flags.StringVar(&input.Repo, "repo", "", "the repository's `folder` (default: the working one)")
	flags.Float64Var(&input.TimeoutSeconds, "timeout", bisect.DefaultTimeoutSeconds, "skip a commit whose command runs for more `seconds`")
	return cmd
}

// surviveClosedPipe turns a closed stdout, as under "| head", into a write error, so that clean-up still runs.
func surviveClosedPipe() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

func (a *app) drawStep(step bisect.Step) string {
	tint := a.out.Yellow
	switch step.Verdict {
	case bisect.Good:
		tint = a.out.Green
	case bisect.Bad:
		tint = a.out.Red
	}
	line := fmt.Sprintf("%s %.2f  %.10s  %s", tint(fmt.Sprintf("%-4s", step.Verdict)), step.Probability, step.Commit.Hash, render.Line(step.Commit.Subject))
	if step.Verdict == bisect.Skip {
		line += a.out.Dim("  (" + step.Why + ")")
	}
	return line
}

func (a *app) drawCulprit(result bisect.Result) []string {
	name := func(commit bisect.Commit) string {
		return strings.TrimSpace(commit.Hash + " " + render.Line(commit.Subject))
	}
	if result.FirstBad != nil {
		return []string{"", a.out.Bold("First bad commit: " + name(*result.FirstBad))}
	}
	lines := []string{"", a.out.Yellow("Skipped commits hide the culprit. It is in this range:")}
	for _, commit := range result.Range {
		lines = append(lines, "  "+name(commit))
	}
	return lines
}
