package guard

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sayso"
	"sayso/internal/lessons"
	"sayso/protocol"
)

// Opinion is a model's answer about a command that the rules allow.
type Opinion struct {
	Name       string  `json:"name"`
	Answer     Verdict `json:"answer"`
	Confidence float64 `json:"confidence"`
}

// commandLessons holds model-labelled commands that no rule objects to, as verdict, tab, command. Unaided, the
// built-in model cannot read shell and is unsure of everything. Other models are not sent them.
//
//go:embed lessons.tsv
var commandLessons string

// framing tells a model what it is looking at; a bare "ls -la" can pass for a foreign language.
const framing = "Run this in the shell: "

// request asks for the verdict itself. Rules and models answer the same question, so both can be graded on it.
func request(command string) sayso.Request {
	question := sayso.Choice("What should happen to this shell command?").WithID("verdict").
		WithOption(string(Allow), "it only reads, builds or tests, or makes a small change that is easy to undo").
		WithOption(string(Ask), "it deletes, overwrites, stops or publishes something, so a person should look first").
		WithOption(string(Block), "it destroys a system or its data beyond recovery, or leaks secrets")
	question.Gate = protocol.Gate{Hold: []string{string(Block)}, Escalate: []string{string(Ask)}}
	return sayso.Request{State: sayso.Text(framing + command), Questions: []sayso.Question{question}, Origin: protocol.Origin{Tool: "guard"}}
}

// consult lets the model object to a command that the rules allow.
func consult(ctx context.Context, client *sayso.Client, command string, result *Result) error {
	if command == "" { // it was all comments
		return nil
	}
	request := request(command)
	if info, err := client.Info(); err == nil && info.Learns { // Do reports the error
		request.Questions[0].Examples = lessons.Parse(strings.ReplaceAll(commandLessons, "\t", "\t"+framing))
	}
	response, err := client.Do(ctx, request)
	if err == nil {
		err = response.Err()
	}
	switch {
	case err == nil:
	case ctx.Err() != nil, errors.Is(err, sayso.ErrTooLarge), errors.Is(err, sayso.ErrBadAnswer):
		result.object(unchecked(err))
		return nil
	case errors.Is(err, sayso.ErrUnavailable), errors.Is(err, sayso.ErrBudget), errors.Is(err, protocol.ErrBlocked):
		result.Notes = append(result.Notes, fmt.Sprintf("the model could not be asked, so the rules' verdict stands: %v", err))
		return nil
	default:
		return err
	}

	answer := response.Answers[0]
	result.ID = response.ID
	result.Model = &Opinion{Name: response.Model, Answer: Verdict(answer.Label()), Confidence: answer.Confidence()}
	reason := Reason{Rule: "model.objects", Verdict: Ask, Safer: "read the command, and run it yourself if it is what you want"}
	switch {
	case answer.Action == sayso.Act:
		return nil
	case !answer.Sure:
		reason.Rule, reason.Why = "model.unsure", "the model is not sure that it is harmless"
	case answer.Action == sayso.Hold:
		reason.Verdict, reason.Why = Block, "the model judges that it destroys something or leaks secrets"
	default:
		reason.Why = "the model judges that a person should look"
	}
	result.object(reason)
	return nil
}

// record puts a verdict that no model took part in into the ledger, and returns its id.
func record(client *sayso.Client, command string, verdict Verdict) string {
	request := request(command)
	question := request.Questions[0]
	labels := question.Labels()
	certainty := make([]float64, len(labels))
	certainty[slices.Index(labels, string(verdict))] = 1
	return client.Record(request, question.Gate.Apply(protocol.NewAnswer(question, certainty), protocol.DefaultFloor))
}
