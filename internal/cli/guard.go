package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/hook"
	"sayso/internal/render"
	"sayso/internal/statetext"
	"sayso/tools/guard"
)

func (a *app) guardCommand() *cobra.Command {
	var (
		in   guard.Input
		host string
	)
	cmd := &cobra.Command{
		Use:   `guard ["COMMAND"]`,
		Short: "Check a shell command before it runs: allow, ask or block",
		Long: `Check a shell command, or all of stdin as one script, without running it.

Rules decide, with no model, key or network. With --ask-model, a command that they
allow also goes to the model, which can only make the verdict stricter.

Exit status: 0 allow, 2 block, 3 ask, 1 failure.`,
		Example: `  sayso guard "git push --force"
  sayso guard --json < deploy.sh
  sayso guard install claude`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("hook") {
				return a.runHook(cmd.Context(), host, args, in.AskModel)
			}
			if err := argsBetween(0, 1)(cmd, args); err != nil {
				return err
			}
			return a.runGuard(cmd, args, in)
		},
	}
	cmd.Flags().BoolVar(&in.AskModel, "ask-model", false, "also ask the model about a command that the rules allow")
	cmd.Flags().BoolVar(&in.PowerShell, "powershell", false, "read the command as PowerShell")
	cmd.Flags().StringVar(&host, "hook", "", "answer a hook call from this `host`: claude, codex, cursor or gemini")
	_ = cmd.RegisterFlagCompletionFunc("hook", cobra.FixedCompletions(hostNames(), cobra.ShellCompDirectiveNoFileComp))
	cmd.SetFlagErrorFunc(a.guardFlagError)
	cmd.AddCommand(a.guardInstallCommand(), a.guardUninstallCommand(), a.guardRulesCommand())
	return cmd
}

func hostNames() (names []string) {
	for _, host := range hook.Hosts() {
		names = append(names, string(host))
	}
	return names
}

func (a *app) runGuard(cmd *cobra.Command, args []string, in guard.Input) (err error) {
	if in.Command, err = a.readScript(cmd, args); err != nil {
		return err
	}
	result, err := guard.Run(cmd.Context(), a.client(), in, func(p guard.Progress) { a.showProgress(p.Stage + "…") })
	if err != nil {
		return err
	}
	a.guardNotes(result.Notes)
	if a.json {
		err = a.printJSON(result)
	} else {
		err = a.printf("%s", a.drawVerdict(result))
	}
	switch {
	case err != nil:
		return err
	case result.Verdict == guard.Block:
		return statusNo
	case result.Verdict == guard.Ask:
		return statusUnsure
	}
	return nil
}

// readScript returns the argument, or else stdin. Of a script that is too large it returns enough to show that.
func (a *app) readScript(cmd *cobra.Command, args []string) (string, error) {
	if len(args) == 1 && args[0] != "-" {
		return args[0], nil
	}
	if a.stdinIsTerminal() {
		return "", errors.New(`no command to check; give one in quotes, as in sayso guard "rm -rf build", or pipe a script`)
	}
	data, err := io.ReadAll(io.LimitReader(statetext.Patient(cmd.Context(), a.stdin, stdinPatience), guard.MaxBytes+1))
	if err != nil {
		return "", fmt.Errorf("cannot read the script (stdin %w); give the command as an argument", err)
	}
	if len(data) > guard.MaxBytes {
		return string(data), nil
	}
	if script, err := statetext.DecodeScript(data); err == nil {
		return script, nil
	}
	return string(data), nil // a shell runs bytes that are not text, so they too get a verdict
}

func (a *app) guardNotes(notes []string) {
	for _, note := range notes {
		a.notef("%s", render.Line(note))
	}
}

func (a *app) paintVerdict(verdict guard.Verdict, text string) string {
	switch verdict {
	case guard.Block:
		return a.out.Red(text)
	case guard.Ask:
		return a.out.Yellow(text)
	default:
		return a.out.Green(text)
	}
}

// drawVerdict gives a pipe the verdict on a line of its own, then one tab-separated line a reason.
func (a *app) drawVerdict(result guard.Result) string {
	var out strings.Builder
	fmt.Fprintln(&out, a.out.Bold(a.paintVerdict(result.Verdict, string(result.Verdict))))
	for _, r := range result.Reasons {
		rule, why, safer, command := render.Line(r.Rule), render.Line(r.Why), render.Line(r.Safer), render.Line(r.Command)
		if !a.out.Terminal {
			fmt.Fprintf(&out, "%s\t%s\t%s\t%s\n", rule, why, safer, command)
			continue
		}
		fmt.Fprintf(&out, "\n  %s  %s\n%s\n%s\n", a.paintVerdict(r.Verdict, rule), a.out.Dim(render.Cut(command, max(a.out.Width-len(rule)-4, 20))),
			a.out.Wrap(why, 4), a.out.Wrap("safer: "+safer, 4))
	}
	if m := result.Model; m != nil && a.out.Terminal {
		fmt.Fprintf(&out, "\n%s\n", a.out.Dim(fmt.Sprintf("%s answered %s, with confidence %.2f", render.Line(m.Name), m.Answer, m.Confidence)))
	}
	return out.String()
}

func (a *app) guardRulesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rules",
		Short: "List the rules in force here, and check each against its examples",
		Args:  argsBetween(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			rules, notes, err := guard.Rules(cmd.Context(), guard.Input{})
			if err != nil {
				return err
			}
			a.guardNotes(notes)
			var failures []error
			for _, rule := range rules {
				if err := a.printRule(rule); err != nil {
					return err
				}
				for _, failure := range rule.Failures {
					failures = append(failures, fmt.Errorf("%s; correct %s", failure, rule.File))
				}
			}
			return errors.Join(failures...)
		},
	}
}

func (a *app) printRule(rule guard.Rule) error {
	name, why := render.Line(rule.Name), render.Line(rule.Why)
	switch {
	case a.json:
		return a.printJSON(rule)
	case a.out.Terminal:
		return a.printf("%s %-26s %s\n", a.paintVerdict(rule.Verdict, render.Pad(string(rule.Verdict), 5)), name, render.Cut(why, max(a.out.Width-33, 20)))
	default:
		return a.printf("%s\t%s\t%s\t%s\n", rule.Verdict, name, why, render.Line(rule.File))
	}
}
