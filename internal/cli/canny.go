package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/render"
	"sayso/tools/canny"
)

func (a *app) cannyCommand() *cobra.Command {
	var claim, testsPath, diffPath string
	cmd := &cobra.Command{
		Use:     "canny --claim TEXT [--tests FILE] [--diff FILE]",
		Short:   `Check a claim of "done" against test output and a diff`,
		Long:    `Check a claim of "done" against test output and a diff. Exits 0 to trust, 2 to reject and 3 to doubt.`,
		Example: `  go test ./... 2>&1 | sayso canny --claim "the retry bug is fixed" --tests - --diff <(git diff)`,
		Args:    argsBetween(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if testsPath == "-" && diffPath == "-" {
				return errors.New("--tests and --diff cannot both be stdin; put one in a file")
			}
			read := func(path string) (string, error) {
				if path == "" {
					return "", nil
				}
				return a.readText(cmd, path, maxToolInputMB)
			}
			tests, testsErr := read(testsPath)
			diff, diffErr := read(diffPath)
			if err := cmp.Or(testsErr, diffErr, a.maySend(testsPath, diffPath)); err != nil {
				return err
			}
			if diffPath != "" && strings.TrimSpace(diff) == "" {
				return errors.New("the diff is empty, so nothing has changed; for committed work use git diff BASE, or leave out --diff")
			}
			input := canny.Input{Claim: claim, Tests: tests, Diff: diff, Root: diffRoot(cmd.Context())}
			result, err := canny.Run(cmd.Context(), a.client(), input, func(p canny.Progress) { a.showCount(p.Done, p.Total) })
			if err != nil {
				return err
			}
			exit, tint := statusOK, a.out.Green
			switch result.Verdict {
			case canny.Reject:
				exit, tint = statusNo, a.out.Red
			case canny.Doubt:
				exit, tint = statusUnsure, a.out.Yellow
			}
			if err := a.finishTool(result, func() []string { return append([]string{tint(string(result.Verdict))}, a.drawFindings(result)...) }); err != nil {
				return err
			}
			return exit
		},
	}
	cmd.Flags().StringVar(&claim, "claim", "", "the `text` that says what is done")
	cmd.Flags().StringVar(&testsPath, "tests", "", "a `file` with the output of go test, pytest, jest or cargo test; - for stdin")
	cmd.Flags().StringVar(&diffPath, "diff", "", "a `file` with the change; - for stdin")
	return cmd
}

func (a *app) drawFindings(result canny.Result) []string {
	var lines []string
	for _, finding := range result.Findings {
		what, where, code := render.Line(finding.What), render.Line(finding.Where), render.Line(finding.Code)
		if !a.out.Terminal {
			lines = append(lines, strings.Join([]string{finding.Kind, what, where, code}, "\t"))
			continue
		}
		lines = append(lines, a.out.Wrap(finding.Kind+": "+what, 2))
		if shown := strings.TrimSpace(where + "  " + code); shown != "" {
			lines = append(lines, a.out.Dim(a.out.Wrap(shown, 4)))
		}
	}
	return lines
}
