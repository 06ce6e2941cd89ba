package canny

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sayso"
	"sayso/internal/chunk"
	"sayso/internal/diff"
	"sayso/internal/redact"
	"sayso/protocol"
)

// The rules read all of the evidence. The model gets their summary and the start of each file's change.
const (
	claimBytes   = 2000
	excerptBytes = 8000
	fileBytes    = 1500
)

func question() sayso.Question {
	return sayso.Noul("Does the evidence back the claim that the work is done?").WithID("backed").
		WithCriteria("The tests passed and the change does what is claimed.", "The tests failed, or the change is unfinished or about something else.")
}

func (r *Result) consult(ctx context.Context, client *sayso.Client, input Input, files []diff.File) error {
	info, err := client.Info()
	if err != nil {
		return err
	}
	asked, state := question(), fmt.Sprintf("Claim: %s\nTest results: %s\n%s", chunk.Head(client.Redact(input.Claim), claimBytes), r.summary(), excerpt(client, input.Root, files))
	if info.Learns { // the built-in model cannot read a diff, but it hears a claim that owns up to something
		asked = asked.WithCriteria("The tests passed and nothing is left to do.", "Some of the work is still left to do.")
		state = fmt.Sprintf("Report: %s. Test results: %s", strings.TrimRight(chunk.Head(input.Claim, claimBytes), ". \n"), r.summary())
	}
	response, err := client.Do(ctx, sayso.Request{State: sayso.Text(state), Questions: []sayso.Question{asked}, Origin: protocol.Origin{Tool: "canny"}})
	if err := cmp.Or(err, response.Err()); err != nil {
		return err
	}
	answer := response.Answers[0]
	r.Opinion = &Opinion{Model: response.Model, Backed: answer.Probability(protocol.Yes), ID: response.ID}
	switch {
	case answer.Action == sayso.Hold && r.Tests.Passed > 0: // with no results to go by, a no only repeats that they are absent
		r.find(Finding{Kind: "model", Verdict: Reject, What: "the model finds that the evidence does not back the claim"})
	case answer.Action != sayso.Act && r.Verdict == Trust:
		r.find(Finding{Kind: "model", Verdict: Doubt, What: fmt.Sprintf("the model is unsure (%s, %.2f)", answer.Label(), answer.Confidence())})
	}
	return nil
}

func (r *Result) summary() string {
	if r.Tests.Passed == 0 {
		return "none."
	}
	return fmt.Sprintf("all %d tests that ran passed.", r.Tests.Passed)
}

func excerpt(client *sayso.Client, root string, files []diff.File) string {
	var text strings.Builder
	for _, file := range files {
		if text.Len() > excerptBytes {
			break
		}
		if slices.ContainsFunc(file.Locations(root), func(path string) bool { return client.MaySend(path) != nil || redact.SecretFile(path) }) {
			continue
		}
		var lines []string
		for _, hunk := range file.Hunks {
			lines = append(lines, hunk.Lines...)
		}
		text.WriteString(chunk.Head(client.Redact(fmt.Sprintf("File %s: %s\n%s", file.Change, file.Path, strings.Join(lines, "\n"))), fileBytes) + "\n")
	}
	return text.String()
}

// record puts a rejection that needed no model in the ledger.
func (r *Result) record(client *sayso.Client, input Input) {
	answer := protocol.Gate{}.Apply(protocol.NewAnswer(question(), []float64{0, 1}), protocol.DefaultFloor)
	client.Record(sayso.Request{State: sayso.Text(chunk.Head(input.Claim, claimBytes)), Questions: []sayso.Question{question()}, Origin: protocol.Origin{Tool: "canny"}}, answer)
}
