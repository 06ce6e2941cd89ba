// Package compact keeps what a task needs from long tool output, unchanged, and marks the gaps.
//
// Error lines and lines with the task's own rare words always stay. So does
// whatever the model is unsure about: only a sure "not needed" drops anything.
package compact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"sayso"
	"sayso/internal/chunk"
	"sayso/protocol"
)

// DefaultGate drops a block when the chance that it is needed is 35% or less.
const DefaultGate = 0.3

const taskBytes = 400

// Input is a task and the output to shorten.
type Input struct {
	Task string   `json:"task" jsonschema:"what the output is needed for, in a sentence"`
	Text string   `json:"text" jsonschema:"the tool output"`
	Gate *float64 `json:"gate,omitempty" jsonschema:"the confidence, from 0 to 1, that dropping a block takes; 0.3 by default"`

	Path string `json:"-"` // the file that Text came from, if any, for never_send
}

// Result is the shortened output.
type Result struct {
	Text    string `json:"text"`
	Lines   int    `json:"lines"`
	Kept    int    `json:"kept"`
	Warning string `json:"warning,omitempty"`
}

// Progress counts the blocks that have been judged.
type Progress struct{ Done, Total int }

// Run shortens the text. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	if strings.TrimSpace(input.Task) == "" {
		return Result{}, errors.New(`there is no task; say what the output is needed for, such as "find out why the login test fails"`)
	}
	task := strings.TrimRight(chunk.Head(client.Redact(strings.TrimSpace(input.Task)), taskBytes), ".?! \n")
	info, err := client.Info()
	if err != nil {
		return Result{}, err
	}
	needless := "This is routine output about something else."
	if info.Learns { // the built-in model has to be told what routine looks like
		needless = "This is routine progress: compiling, downloading or succeeding."
	}
	question := sayso.Noul("Is this output needed for the task?").WithID("needed").
		WithCriteria("This is about: "+task+".", needless)
	question.Gate.Floor = cmp.Or(input.Gate, new(DefaultGate))
	origin := protocol.Origin{Tool: "compact", Source: input.Path, Private: true}
	if input.Path != "" {
		origin.Files = []string{input.Path}
	}

	blocks := split(input.Task, input.Text, chunk.Lines(client.Redact(input.Text)))
	rows := func(yield func(sayso.Request) bool) {
		for i := range blocks {
			var request sayso.Request
			if text := strings.ToValidUTF8(blocks[i].shown, "?"); !blocks[i].pinned && strings.TrimSpace(text) != "" {
				request = sayso.Request{State: sayso.Text(text), Questions: []sayso.Question{question}, Origin: origin}
			}
			if !yield(request) {
				return
			}
		}
	}
	var keep []bool
	for response, err := range client.Stream(ctx, rows) {
		if err = cmp.Or(err, response.Err()); err != nil && !errors.Is(err, protocol.ErrBlocked) {
			return Result{}, err
		}
		// What a firewall kept from the model stays, like anything else that it did not rule out.
		keep = append(keep, blocks[len(keep)].pinned || err != nil || len(response.Answers) > 0 && response.Answers[0].Action != sayso.Hold)
		if emit != nil {
			emit(Progress{len(keep), len(blocks)})
		}
	}
	return assemble(input.Text, blocks, keep), nil
}

func assemble(original string, blocks []block, keep []bool) Result {
	var result Result
	var text, gap strings.Builder
	gapLines := 0
	closeGap := func() {
		if strings.TrimSpace(gap.String()) == "" {
			text.WriteString(gap.String())
			result.Kept += gapLines
		} else {
			fmt.Fprintf(&text, "[... %d of %d lines omitted ...]\n", gapLines, result.Lines)
		}
		gap.Reset()
		gapLines = 0
	}
	for _, b := range blocks {
		result.Lines += b.lines
	}
	for i, b := range blocks {
		if !keep[i] {
			gap.WriteString(b.text)
			gapLines += b.lines
			continue
		}
		closeGap()
		text.WriteString(b.text)
		result.Kept += b.lines
	}
	if result.Kept == 0 {
		return Result{Text: original, Lines: result.Lines, Kept: result.Lines, Warning: "nothing seemed needed for the task, so the text is unchanged; word the task in the output's own terms"}
	}
	closeGap()
	result.Text = text.String()
	return result
}
