package cli

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/plain"
	"sayso/internal/render"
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
	case asked.kind == "" && !described, asked.kind == protocol.TypeNoul && !described && strings.Contains(asked.args[0], ";"):
		questions, err = l.readPlain(cmd.Context(), asked)
	default:
		var question protocol.Question
		question, err = l.asked.question(cmp.Or(asked.kind, protocol.TypeNoul), asked.args)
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

// readPlain reads everyday words, once for the whole list. Where a command has no use for a
// choice, "is it a cat or a dog?" is a yes/no question; "which is it?" is not, and is refused later.
func (l *listCommand) readPlain(ctx context.Context, asked asking) ([]protocol.Question, error) {
	onlyNouls := l.view == viewFilter || asked.kind == protocol.TypeNoul
	client := l.client()
	if l.dryRun || onlyNouls {
		client = nil
	}
	readings, err := plain.Read(ctx, client, asked.args[0])
	if err != nil {
		return nil, err
	}
	if len(readings) == 1 {
		readings[0].Text = strings.TrimSpace(asked.args[0])
	}
	for i := range readings {
		reading := &readings[i]
		unusable := onlyNouls && reading.Question.Type != protocol.TypeNoul || l.view == viewRank && reading.Question.Type == protocol.TypeChoice
		if unusable && (asked.kind == protocol.TypeNoul || !asksWhich(reading.Text)) {
			reading.Question = protocol.Noul(reading.Text)
		}
		reading.Question.ID = reading.Text
		if l.err.Terminal && (!onlyNouls || len(readings) > 1) {
			fmt.Fprintln(l.stderr, l.err.Dim(render.Line(reading.Text+" · "+reading.String())))
		}
	}
	return plain.Questions(readings), nil
}

func asksWhich(question string) bool {
	first, _, _ := strings.Cut(strings.ToLower(question), " ")
	return strings.Contains(question, "|") || slices.Contains([]string{"which", "what", "who", "where", "when", "how", "choice", "score"}, first)
}

// readQuestions reads the "questions" object of a request, alone or inside the request.
func (a *app) readQuestions(cmd *cobra.Command, path string) ([]protocol.Question, error) {
	if path == "-" {
		return nil, errors.New("stdin is for the items; give --questions a file")
	}
	if err := a.maySend(path); err != nil {
		return nil, err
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
