package cli

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"sayso/internal/plain"
	"sayso/internal/policy"
	"sayso/internal/redact"
	"sayso/internal/render"
	"sayso/internal/repl"
	"sayso/protocol"
)

// withoutCommand gives the root its own two uses: a question in plain language, and the interactive interface.
func (a *app) withoutCommand(root *cobra.Command) {
	var (
		state  stateFlags
		output oneShotFlags
	)
	state.addTo(root)
	output.addTo(root)
	root.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
			return a.interact(cmd, state, output)
		case !strings.ContainsFunc(args[0], unicode.IsSpace):
			return unknownCommand(cmd, args[0])
		case len(args) > 1:
			return fmt.Errorf(`unexpected argument %q; put the question and its options in one pair of quotes, as in sayso "which team? billing, support", and give a file with --file`, args[1])
		default:
			return a.askPlainly(cmd, args[0], state, output)
		}
	}
}

func (a *app) askPlainly(cmd *cobra.Command, line string, state stateFlags, output oneShotFlags) error {
	// The syntax alone goes first, so that a bad line waits for no pipe and a bad state costs no call.
	readings, err := plain.Read(cmd.Context(), nil, line)
	if err != nil {
		return err
	}
	request, err := a.readState(cmd, state)
	if err != nil {
		return err
	}
	if !output.dryRun {
		if readings, err = plain.Read(cmd.Context(), a.client(), line); err != nil {
			return err
		}
	}
	// Where stdout has no room for the reading, a person who is watching still sees it.
	if output.dryRun || a.err.Terminal && (a.json || !a.out.Terminal) {
		for _, reading := range readings {
			a.notef("read as %s", render.Line(reading.String()))
		}
	}
	request.Questions = plain.Questions(readings)
	return a.oneShot(cmd, request, output, func(i int, answer protocol.Answer) string {
		return a.out.Reading(readings[i].Heading(), readings[i].String(), answer, readings[i].Hint(answer))
	})
}

func (a *app) interact(cmd *cobra.Command, state stateFlags, output oneShotFlags) error {
	switch {
	case !a.stdinIsTerminal() || !a.out.Terminal:
		return errors.New(`no question given, and the interactive interface needs a terminal; try sayso "is this urgent?" or see sayso --help`)
	case a.json || output.dryRun || output.exitCode:
		return errors.New(`--json, --dry-run and --exit-code need a question; give one, as in sayso "is this urgent?"`)
	}
	options := repl.Options{In: a.stdin, Out: a.stdout, Client: a.options}
	cfg, err := a.config()
	if err != nil {
		return err
	}
	if options.Settings, err = cfg.Settings(func(string) {}); err != nil { // the client gives the warnings
		return err
	}
	rules, err := policy.Load(cfg, "")
	if err != nil {
		return err
	}
	if options.Redactor, err = redact.New(rules.Patterns()); err != nil {
		return err
	}
	if cmd.Flags().Changed("state") || cmd.Flags().Changed("file") {
		if options.Loaded, err = a.readState(cmd, state); err != nil {
			return err
		}
	}
	options.Home = cfg.Home
	return repl.Run(cmd.Context(), options)
}
