package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sayso/internal/config"
	"sayso/internal/version"
)

func (a *app) rootCommand(groups []group) *cobra.Command {
	root := &cobra.Command{
		Use:   "sayso",
		Short: "Answer typed questions about text, with probabilities",
		Long: `sayso answers typed questions about text with probabilities: yes or no, one of
several options, or a level. It needs no key: a built-in model runs on this machine.

Give it a question in quotes, in your own words. With no argument it is interactive.`,
		Example: `  sayso
  sayso "is this a bug or a feature request?; how urgent is it?" < ticket.txt
  echo "I was charged twice" | sayso choice "which team?" "billing=payments,technical=bugs"
  sayso noul "is this a database problem?" --file err.log --exit-code`,
		Version:       version.String(),
		Args:          cobra.ArbitraryArgs,
		SilenceUsage:  true,
		SilenceErrors: true,

		PersistentPreRunE: a.screenStdin,
	}
	a.withoutCommand(root)
	root.SetVersionTemplate("sayso {{.Version}}\n")
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help, or put -- before an argument that starts with a dash", err, cmd.CommandPath())
	})
	a.addCommonFlags(root)
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetHelpCommandGroupID(groups[len(groups)-1].title)
	return root
}

func (a *app) addCommonFlags(root *cobra.Command) {
	flags, options := root.PersistentFlags(), &a.options
	flags.StringVar(&options.Provider, "provider", "", "`name` of who answers: "+strings.Join(config.Providers(), ", "))
	flags.StringVar(&options.Model, "model", "", "the model's `name`; built in: base, large, a Hugging Face id or a folder")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	flags.Func("gate", "the `confidence`, from 0 to 1, under which an answer is unsure (default 0.7)", setNumber(&options.Floor))
	flags.Func("max-usd", "stop before spending more than this many `dollars` (default 1)", setNumber(&options.MaxUSD))
	flags.BoolVar(&options.NoCache, "no-cache", false, "neither reuse nor store answers")
	flags.BoolVar(&options.NoRecord, "no-record", false, "write nothing to the ledger")
	flags.BoolVar(&options.KeepText, "keep-text", false, "keep the judged text, redacted, beside the ledger")
	flags.Func("remote", "`unauthorized` refuses every model outside this process", func(value string) error {
		if value != "unauthorized" {
			return errors.New(`the only value is "unauthorized"; sayso enable allows sending`)
		}
		options.RefuseRemote = true
		return nil
	})
	flags.StringVar(&options.Tape, "tape", "", "the `file` that --provider replay answers from")
	flags.StringVar(&options.RecordTape, "record-tape", "", "record every answer in this `file`, for --provider replay")
	_ = root.RegisterFlagCompletionFunc("provider", cobra.FixedCompletions(config.Providers(), cobra.ShellCompDirectiveNoFileComp))
}

// setNumber parses a flag whose absence differs from zero.
func setNumber(into **float64) func(string) error {
	return func(text string) error {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return errors.New("not a number")
		}
		*into = &value
		return nil
	}
}

func unknownCommand(cmd *cobra.Command, word string) error {
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(word); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %s?", word, strings.Join(near, " or "))
	}
	return fmt.Errorf("unknown command %q; see %s --help, or put a whole question in quotes", word, cmd.CommandPath())
}

// commandFirst moves the command's name ahead of any flags. Cobra would
// otherwise take it for the value of a flag that only that command has.
func commandFirst(root *cobra.Command, args []string) []string {
	for i := 1; i < len(args) && strings.HasPrefix(args[0], "-"); i++ {
		command, _, err := root.Find(args[i : i+1])
		if err == nil && command != root && onlyFlags(command, args[:i]) {
			return slices.Concat(args[i:i+1], args[:i], args[i+1:])
		}
	}
	return args
}

func onlyFlags(command *cobra.Command, args []string) bool {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Usage = func() {}
	flags.AddFlagSet(command.Flags())
	flags.AddFlagSet(command.InheritedFlags())
	err := flags.ParseAll(args, func(*pflag.Flag, string) error { return nil })
	return err == nil && flags.NArg() == 0 && flags.ArgsLenAtDash() < 0
}

// argsBetween checks the number of arguments, and shows the usage line when it is wrong.
func argsBetween(fewest, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < fewest:
			return fmt.Errorf("missing argument; usage: %s", cmd.UseLine())
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q; put text that has spaces in quotes; usage: %s", args[most], cmd.UseLine())
		}
		return nil
	}
}
