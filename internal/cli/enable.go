package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/policy"
	"sayso/internal/render"
)

const globalUsage = "for the whole machine, in the user's file, and not for this project"

func (a *app) enableCommand() *cobra.Command {
	var yes, global bool
	cmd := &cobra.Command{
		Use:   "enable",
		Short: "Decide whether this project's text may go to remote models",
		Long: `Ask whether redacted text from this project may be sent to remote models, and keep
the answer in .sayso/config.json. The built-in model never needs permission.

With --yes or no terminal nobody is asked: the machine-wide default is written if the
project has no value yet, so a refusal is never loosened.`,
		Example: "  sayso enable\n  sayso enable --global",
		Args:    argsBetween(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			remote, err := a.remoteSwitch(global)
			if err != nil {
				return err
			}
			if remote.Machine.Malformed != "" {
				a.notef("the machine-wide value is %s", render.Line(remote.Machine.String()))
			}
			if yes || !a.stdinIsTerminal() {
				return a.enableUnasked(remote)
			}
			return a.enableByAsking(cmd.Context(), remote, global)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask; write the default")
	cmd.Flags().BoolVar(&global, "global", false, globalUsage)
	return cmd
}

func (a *app) disableCommand() *cobra.Command {
	var global bool
	cmd := &cobra.Command{
		Use:     "disable",
		Short:   "Refuse remote models in this project",
		Long:    "Write \"remote\": \"unauthorized\" in .sayso/config.json, so that nothing from this project\nis sent to a remote model. The built-in model goes on working.",
		Example: "  sayso disable\n  sayso disable --global",
		Args:    argsBetween(0, 0),
		RunE: func(*cobra.Command, []string) error {
			remote, err := a.remoteSwitch(global)
			if err != nil {
				return err
			}
			if err := remote.Set(policy.Unauthorized, true); err != nil {
				return err
			}
			return a.reportSwitch(switchResult{Action: "wrote", Value: policy.Unauthorized, File: remote.Path, Chosen: true}, "")
		},
	}
	cmd.Flags().BoolVar(&global, "global", false, globalUsage)
	// Scripts pass the same flags to both commands.
	cmd.Flags().BoolP("yes", "y", false, "")
	_ = cmd.Flags().MarkHidden("yes")
	return cmd
}

func (a *app) remoteSwitch(global bool) (policy.Switch, error) {
	cfg, err := a.config()
	if err != nil || global {
		return policy.MachineSwitch(cfg), err
	}
	return policy.ProjectSwitch(cfg)
}

func (a *app) enableUnasked(remote policy.Switch) error {
	return a.keepOrDefault(remote, "you did not choose it, it is the default; run sayso enable on a terminal to choose")
}

// keepOrDefault is what happens when no person gives an answer.
func (a *app) keepOrDefault(remote policy.Switch, whyDefault string) error {
	switch current := remote.Current; {
	case current.Malformed != "":
		return fmt.Errorf("nothing was changed: remote models stay %s", current)
	case current.By != "":
		return a.reportSwitch(switchResult{Action: "kept", Value: current.Value(), File: remote.Path}, "only an answer on a terminal replaces it")
	}
	if err := remote.Set(remote.Machine.Value(), false); err != nil {
		return err
	}
	return a.reportSwitch(switchResult{Action: "wrote", Value: remote.Machine.Value(), File: remote.Path}, whyDefault)
}

func (a *app) enableByAsking(ctx context.Context, remote policy.Switch, global bool) error {
	where, kept := "this project", remote.Machine
	if global {
		where = "this machine"
	}
	if remote.Machine.Malformed == "" {
		fmt.Fprintf(a.stderr, "The machine-wide value is %s.\n", render.Line(remote.Machine.String()))
	}
	if remote.Current.By != "" && !global {
		kept = remote.Current
		fmt.Fprintf(a.stderr, "This project's value is %s.\n", render.Line(kept.String()))
	}
	for {
		answer, err := a.promptLine(ctx, fmt.Sprintf("May redacted text from %s go to remote models? [y/n, or enter to keep %s] ", where, kept.Value()))
		if err != nil {
			return errors.New("no answer; nothing was changed")
		}
		value := policy.Unauthorized
		switch strings.ToLower(answer) {
		case "":
			return a.keepOrDefault(remote, "that is the machine-wide value")
		case "y", "yes", policy.Authorized:
			value = policy.Authorized
		case "n", "no", policy.Unauthorized:
		default:
			continue
		}
		if err := remote.Set(value, true); err != nil {
			return err
		}
		return a.reportSwitch(switchResult{Action: "wrote", Value: value, File: remote.Path, Chosen: true}, "")
	}
}

type switchResult struct {
	Action  string `json:"action"` // wrote or kept
	Value   string `json:"remote"`
	File    string `json:"file"`
	Chosen  bool   `json:"chosen"`   // by a person, just now
	InForce string `json:"in_force"` // in the working folder, where another file may decide
}

func (a *app) reportSwitch(result switchResult, why string) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	decision := policy.Decide(cfg)
	if result.InForce = decision.Value(); result.InForce != result.Value {
		defer a.notef("here, remote models are still %s", render.Line(decision.String()))
	}
	if a.json {
		return a.printJSON(result)
	}
	if why != "" {
		why = ": " + why
	}
	return a.printf("%s \"remote\": %q in %s%s\n", result.Action, result.Value, render.Line(result.File), why)
}
