// Package curate screens JSON Lines records for quality, personal data and near-duplicates.
//
// Rules drop what they can see for themselves. The model judges the rest, and cannot bring a record back.
package curate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sayso"
	"sayso/internal/chunk"
	"sayso/protocol"
)

// Verdict is where a record goes.
type Verdict string

// The verdicts, from the mildest.
const (
	Keep   Verdict = "keep"
	Review Verdict = "review" // a person should look
	Drop   Verdict = "drop"
)

// DefaultGate is the confidence that keeping or dropping a record takes.
const DefaultGate = 0.3

const pieceBytes = 20_000

// Input is the records to screen.
type Input struct {
	Records string   `json:"records" jsonschema:"JSON Lines: one record a line"`
	Fields  []string `json:"fields,omitempty" jsonschema:"the fields that hold the text; by default all strings but ids, dates and sources"`
	Gate    *float64 `json:"gate,omitempty" jsonschema:"the confidence, from 0 to 1, under which a record goes to review; 0.3 by default"`

	Path string `json:"-"` // the file that Records came from, if any, for never_send
}

// Result has one entry for each line that is not blank, in order.
type Result struct {
	Kept    int      `json:"kept"`
	Review  int      `json:"review"`
	Dropped int      `json:"dropped"`
	Records []Record `json:"records"`
}

// Record is the verdict on one line.
type Record struct {
	Line    int      `json:"line"`
	Verdict Verdict  `json:"verdict"`
	Quality string   `json:"quality,omitempty"` // junk, weak, usable or good; empty if it was not judged
	Reasons []string `json:"reasons"`
	Text    string   `json:"-"` // the line as it was written
}

// Progress counts the pieces of text that the model has judged.
type Progress struct{ Done, Total int }

// object is the only way that a verdict changes, and it only tightens.
func (r *Record) object(verdict Verdict, reason string) {
	if r.Verdict != Drop {
		r.Verdict = verdict
	}
	if !slices.Contains(r.Reasons, reason) {
		r.Reasons = append(r.Reasons, reason)
	}
}

// piece is some or all of a record's text.
type piece struct {
	record, line int
	text         string
}

// Run screens the records. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	result := Result{Records: []Record{}}
	pieces, err := result.applyRules(ctx, client, input)
	if err == nil {
		err = result.consult(ctx, client, input, pieces, emit)
	}
	if err != nil {
		return Result{}, err
	}
	for _, record := range result.Records {
		switch record.Verdict {
		case Keep:
			result.Kept++
		case Review:
			result.Review++
		case Drop:
			result.Dropped++
		}
	}
	return result, nil
}

// applyRules fills in the records, and returns the text that is left for the model.
func (r *Result) applyRules(ctx context.Context, client *sayso.Client, input Input) ([]piece, error) {
	var (
		pieces  []piece
		seen    duplicates
		anyText bool
	)
	for i, line := range strings.Split(strings.TrimPrefix(input.Records, "\uFEFF"), "\n") {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if strings.TrimSpace(line) == "" {
			continue
		}
		record := Record{Line: i + 1, Verdict: Keep, Reasons: []string{}, Text: line}
		text, err := textOf(line, input.Fields)
		if anyText = anyText || text != ""; err != nil {
			record.object(Drop, err.Error())
		} else {
			record.screen(text, &seen)
		}
		if record.Verdict == Keep {
			for _, part := range chunk.Split(client.Redact(text), pieceBytes) {
				pieces = append(pieces, piece{len(r.Records), record.Line, part})
			}
		}
		r.Records = append(r.Records, record)
	}
	if !anyText {
		return nil, errors.New("no record has any text; give JSON Lines, one value a line, and check the names given to --field")
	}
	return pieces, nil
}

func (r *Result) consult(ctx context.Context, client *sayso.Client, input Input, pieces []piece, emit func(Progress)) error {
	info, err := client.Info()
	if err != nil {
		return err
	}
	asked, origin := questions(cmp.Or(input.Gate, new(DefaultGate)), info.Learns), protocol.Origin{Tool: "curate"}
	if input.Path != "" {
		origin.Files = []string{input.Path}
	}
	rows := func(yield func(sayso.Request) bool) {
		for _, p := range pieces {
			origin.Source = fmt.Sprintf("%s:%d", cmp.Or(input.Path, "records"), p.line)
			if !yield(sayso.Request{State: sayso.Text(p.text), Questions: asked, Origin: origin}) {
				return
			}
		}
	}
	done := 0
	for response, err := range client.Stream(ctx, rows) {
		if sayso.Stopped(err) || errors.Is(err, protocol.ErrWithheld) {
			return err
		}
		record := &r.Records[pieces[done].record]
		if err = cmp.Or(err, response.Err()); err != nil {
			record.object(Review, "the model gave no answer: "+err.Error())
		} else {
			record.weigh(response)
		}
		if done++; emit != nil {
			emit(Progress{done, len(pieces)})
		}
	}
	return nil
}
