package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"sayso/internal/plain"
	"sayso/internal/table"
	"sayso/protocol"
)

// questionFlags add to a question given as arguments.
type questionFlags struct {
	options           []string
	yesMeans, noMeans string
	examples          string
}

// addTo adds the flags that suit the given types.
func (f *questionFlags) addTo(cmd *cobra.Command, types ...protocol.Type) {
	cmd.Flags().StringVar(&f.examples, "examples", "", "teach the built-in model from this `table` of texts and labels")
	if slices.Contains(types, protocol.TypeNoul) {
		cmd.Flags().StringVar(&f.yesMeans, "yes-means", "", "a `statement` that is true when the answer is yes")
		cmd.Flags().StringVar(&f.noMeans, "no-means", "", "a `statement` that is true when the answer is no")
	}
	if slices.Contains(types, protocol.TypeChoice) || slices.Contains(types, protocol.TypeScore) {
		cmd.Flags().StringArrayVar(&f.options, "option", nil, "one more option (`name=meaning`) or level, which may hold commas and bars; repeatable")
	}
}

// question builds a question from its text and, for a choice or a score, an optional list.
func (f *questionFlags) question(kind protocol.Type, args []string) (protocol.Question, error) {
	var entries []string
	if len(args) > 1 {
		entries = plain.Entries(kind, args[1])
	}
	question, err := plain.Typed(kind, args[0], append(entries, f.options...))
	if kind == protocol.TypeNoul {
		question = question.WithCriteria(f.yesMeans, f.noMeans)
	}
	return question, err
}

// taught gives the questions the examples, if any. columns say which cells are a row's text; nil finds them.
func (f *questionFlags) taught(columns []string, questions ...protocol.Question) ([]protocol.Question, error) {
	if f.examples == "" {
		return questions, nil
	}
	return table.ReadExamples(f.examples, columns, questions)
}

// withEscape adds "none of these" to the user's choices if JEV_ESCAPE is on.
func (a *app) withEscape(questions ...protocol.Question) ([]protocol.Question, error) {
	cfg, err := a.config()
	if err != nil {
		return nil, err
	}
	settings, err := cfg.Settings(func(string) {}) // the client gives the warnings
	if err != nil || !settings.Escape {
		return questions, err
	}
	escaped := make([]protocol.Question, len(questions))
	for i, question := range questions {
		escaped[i] = question.WithEscape()
	}
	return escaped, nil
}
