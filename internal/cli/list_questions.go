package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"sayso/protocol"
)

// asking is the part of the arguments that states a question.
type asking struct {
	kind protocol.Type // empty for plain language
	args []string      // the question, then maybe its list; empty with --questions
}

// splitArgs separates the question from the names of files that follow it.
func (l *listCommand) splitArgs(cmd *cobra.Command, args []string) (asked asking, files []string, err error) {
	own := 0
	if l.questionsFile == "" {
		if own = 1; len(args) > 0 {
			switch kind := protocol.Type(args[0]); kind {
			case protocol.TypeNoul:
				asked.kind, args = kind, args[1:]
			case protocol.TypeChoice, protocol.TypeScore:
				if asked.kind, args = kind, args[1:]; len(args) > 1 && (len(l.asked.options) == 0 || !l.input.files) {
					own = 2
				}
			}
		}
	}
	switch {
	case len(args) < own:
		return asked, nil, fmt.Errorf("missing question; usage: %s", cmd.UseLine())
	case len(args) == own, l.input.files:
		asked.args = args[:own]
		return asked, args[own:], nil
	case own == 0:
		return asked, nil, errors.New("both --questions and a question are given; use one")
	default:
		return asked, nil, fmt.Errorf("unexpected argument %q; give a file with --input, and put a question in quotes; usage: %s", args[own], cmd.UseLine())
	}
}

// questions returns what to ask about each item, under the names that the output uses.
func (l *listCommand) questions(cmd *cobra.Command, asked asking) (questions []protocol.Question, err error) {
	described := l.asked.yesMeans != "" || l.asked.noMeans != ""
	switch {
	case len(l.asked.options) > 0 && asked.kind == "":
		err = errors.New("--option needs a type; put choice or score before the question")
	case described && (l.questionsFile != "" || asked.kind != "" && asked.kind != protocol.TypeNoul):
		err = errors.New("--yes-means and --no-means describe one yes/no question given as an argument; leave them out")
	case l.questionsFile != "":
		questions, err = l.readQuestions(cmd, l.questionsFile)
	default:
		if asked.kind == "" {
			asked.kind = protocol.TypeNoul
		}
		var question protocol.Question
		question, err = l.asked.question(asked.kind, asked.args)
		questions = []protocol.Question{question.WithID(strings.TrimSpace(question.Instructions.String()))}
	}
	if err != nil {
		return nil, err
	}
	if questions, err = l.withEscape(questions...); err != nil {
		return nil, err
	}
	return l.asked.taught(l.input.columns, questions...)
}

// readQuestions reads the "questions" object of a request, alone or inside the request.
func (a *app) readQuestions(cmd *cobra.Command, path string) ([]protocol.Question, error) {
	if path == "-" {
		return nil, errors.New("stdin is for the items; give --questions a file")
	}
	text, err := a.readText(cmd, path, maxRequestMB)
	if err != nil {
		return nil, err
	}
	var outer struct {
		Questions *struct {
			Type jsontext.Value `json:"type"`
		} `json:"questions"`
	}
	var request struct {
		Questions protocol.Questions `json:"questions"`
	}
	// A question that is itself called "questions" has a type.
	if json.Unmarshal([]byte(text), &outer) == nil && outer.Questions != nil && outer.Questions.Type.Kind() != '"' {
		err = json.Unmarshal([]byte(text), &request)
	} else {
		err = request.Questions.UnmarshalJSON([]byte(text))
	}
	if typed, ok := errors.AsType[*protocol.Error](err); ok {
		err = typed
	}
	if err == nil {
		err = protocol.Request{Questions: request.Questions}.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return request.Questions, nil
}
