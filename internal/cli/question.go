package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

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
	if strings.TrimSpace(args[0]) == "" {
		return protocol.Question{}, errors.New("the question is empty; say what to ask")
	}
	if kind == protocol.TypeNoul {
		if len(args) > 1 || len(f.options) > 0 {
			return protocol.Question{}, errors.New("a noul is a yes/no question and takes no options; use choice or score")
		}
		return protocol.Noul(args[0]).WithCriteria(f.yesMeans, f.noMeans), nil
	}
	separator, usage := ",", `options, such as "billing=payments,technical=bugs"`
	if kind == protocol.TypeScore {
		separator, usage = "|", `levels, lowest first, such as "low|medium|high"`
	}
	var items []string
	if len(args) > 1 {
		items = strings.Split(args[1], separator)
	}
	if items = append(items, f.options...); len(items) < 2 {
		return protocol.Question{}, fmt.Errorf("a %s needs at least two %s", kind, usage)
	}
	question := protocol.Question{ID: protocol.DefaultID, Type: kind, Instructions: protocol.Text(args[0])}
	for _, item := range items {
		name, meaning := item, ""
		if kind == protocol.TypeChoice {
			name, meaning, _ = strings.Cut(item, "=")
		}
		switch name = strings.TrimSpace(name); {
		case name == "":
			return protocol.Question{}, fmt.Errorf("an entry in the list has no name; give %s", usage)
		case slices.Contains(question.Labels(), name):
			return protocol.Question{}, fmt.Errorf("%q is a duplicate in the list; give each entry once", name)
		case kind == protocol.TypeChoice:
			question = question.WithOption(name, strings.TrimSpace(meaning))
		default:
			question.Levels = append(question.Levels, protocol.Text(name))
		}
	}
	return question, nil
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
