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
	"unicode"

	"sayso"
	"sayso/internal/chunk"
	"sayso/internal/redact"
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
	Quality string   `json:"quality,omitempty"` // junk, weak, usable or good; empty if the model was not asked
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
	pieces, err := result.applyRules(ctx, input)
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
func (r *Result) applyRules(ctx context.Context, input Input) ([]piece, error) {
	var (
		pieces  []piece
		seen    duplicates
		anyText bool
	)
	for i, line := range strings.Split(input.Records, "\n") {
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
			for _, part := range chunk.Split(text, pieceBytes) {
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

func (r *Record) screen(text string, seen *duplicates) {
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		r.object(Drop, "no words")
	}
	// The whole record is what would be kept, so all of it is searched.
	whole, err := sayso.JSON([]byte(r.Text))
	if err != nil {
		return // a bare number, which has no words
	}
	_, kinds := new(redact.Redactor).Request(sayso.Request{State: whole})
	for _, kind := range kinds {
		r.object(Drop, "personal data or a credential: "+string(kind))
	}
	if r.Verdict != Keep {
		return // a clean copy that comes later should stay
	}
	if line := seen.add(r.Line, text); line > 0 {
		r.object(Drop, fmt.Sprintf("near-duplicate of line %d", line))
	}
}

func questions(floor *float64) []sayso.Question {
	keep := sayso.Noul("Is this record worth keeping in a data set?").WithID("keep").
		WithCriteria("This text makes sense.", "This text is gibberish or spam.")
	risky := sayso.Noul("Does it hold personal data or a credential?").WithID("risky").
		WithCriteria("This text gives a named person's home address, medical details or password.", "This text has no private details about a named person.")
	keep.Gate.Floor, risky.Gate = floor, protocol.Gate{Floor: floor, Escalate: []string{protocol.Yes}}
	return []sayso.Question{keep, risky, sayso.Score("How good is this text?", "junk", "weak", "usable", "good").WithID("quality")}
}

func (r *Result) consult(ctx context.Context, client *sayso.Client, input Input, pieces []piece, emit func(Progress)) error {
	asked, origin := questions(cmp.Or(input.Gate, new(DefaultGate))), protocol.Origin{Tool: "curate"}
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

func (r *Record) weigh(response sayso.Response) {
	r.Quality = response.Answer("quality").Label()
	switch response.Answer("keep").Action {
	case sayso.Hold:
		r.object(Drop, "the model finds it junk")
	case sayso.Escalate:
		r.object(Review, "the model is unsure of its quality")
	}
	if response.Answer("risky").Action == sayso.Escalate {
		r.object(Review, "the model finds that it may hold personal data")
	}
}
