package plain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sayso/protocol"
)

// Entries splits a list as people type it: "a,b=what b means" for a choice, "low|high" for a score.
func Entries(kind protocol.Type, list string) []string {
	if kind == protocol.TypeScore {
		return strings.Split(list, "|")
	}
	return strings.Split(list, ",")
}

// Typed builds a question whose type is given, so that nothing is guessed. A choice or a score needs entries.
func Typed(kind protocol.Type, text string, entries []string) (protocol.Question, error) {
	if strings.TrimSpace(text) == "" {
		return protocol.Question{}, errors.New("the question is empty; say what to ask")
	}
	if kind == protocol.TypeNoul {
		if len(entries) > 0 {
			return protocol.Question{}, errors.New("a noul is a yes/no question and takes no options; use choice or score")
		}
		return protocol.Noul(text), nil
	}
	usage := `options, such as "billing=payments,technical=bugs"`
	if kind == protocol.TypeScore {
		usage = `levels, lowest first, such as "low|medium|high"`
	}
	if len(entries) < 2 {
		return protocol.Question{}, fmt.Errorf("a %s needs at least two %s", kind, usage)
	}
	question := protocol.Question{ID: protocol.DefaultID, Type: kind, Instructions: protocol.Text(text)}
	for _, entry := range entries {
		name, meaning := entry, ""
		if kind == protocol.TypeChoice {
			name, meaning, _ = strings.Cut(entry, "=")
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
