package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"sayso/internal/bulk"
	"sayso/internal/render"
	"sayso/internal/table"
	"sayso/protocol"
)

const (
	maxItems    = 5000 // the answers have to fit in the caller's context
	itemColumns = 80
)

type classifyInput struct {
	Items     []string           `json:"items,omitempty" jsonschema:"the texts to judge"`
	File      string             `json:"file,omitempty" jsonschema:"in place of items: a CSV, TSV, JSON Lines or xlsx table, or any other text file with one item a line"`
	Columns   []string           `json:"columns,omitempty" jsonschema:"the table's columns to judge; by default text, or else the whole row"`
	Sheet     string             `json:"sheet,omitempty" jsonschema:"the workbook's sheet, by name or number"`
	About     string             `json:"about,omitempty" jsonschema:"what all the items are, such as: support tickets of a bank"`
	Questions protocol.Questions `json:"questions" jsonschema:"the questions, each under a name of your choice"`
}

type classifyResult struct {
	Counts map[string]map[string]int `json:"counts" jsonschema:"for each question, how many items got each answer"`
	Unsure int                       `json:"unsure" jsonschema:"items with an answer that needs checking"`
	Failed int                       `json:"failed"`
	Model  string                    `json:"model"`
	Items  []classified              `json:"items" jsonschema:"in the order given"`
}

type classified struct {
	Line    int                `json:"line" jsonschema:"its place in the list or file, from 1"`
	Item    string             `json:"item" jsonschema:"how it starts"`
	Answers map[string]verdict `json:"answers,omitempty" jsonschema:"none for an empty item"`
	Error   string             `json:"error,omitempty"`
}

func classify(ctx context.Context, c *call, in classifyInput) (result classifyResult, err error) {
	open, err := c.itemsOf(ctx, in)
	if err != nil {
		return result, err
	}
	job := bulk.Job{About: in.About, Tool: "map"}
	if job.Questions, err = c.options.Escape(in.Questions...); err != nil {
		return result, err
	}
	total, err := c.count(ctx, job, open)
	if err != nil {
		return result, err
	}
	total = max(total, len(in.Items)) // a list's empty items keep their places
	if job.Source, err = open(); err != nil {
		return result, err
	}
	defer job.Source.Close()
	var firstFailure error
	summary, err := bulk.Map(ctx, c.client, job, func(row bulk.Result) error {
		if row.Answers == nil && row.Err == nil && in.File != "" {
			return nil // a file's blank lines are not items
		}
		result.Items, firstFailure = append(result.Items, classifiedOf(row)), cmp.Or(firstFailure, row.Failure())
		c.progress(len(result.Items), total, "")
		return nil
	})
	result.Counts, result.Unsure, result.Failed, result.Model = countsOf(summary), summary.Unsure, summary.Failed, summary.Model
	switch answered := summary.Rows - summary.Empty - summary.Failed; {
	case answered == 0:
		return result, cmp.Or(err, firstFailure, errors.New("every item is empty; check what should have filled them"))
	case err != nil:
		return result, partial{fmt.Errorf("only the first %d of %d items were judged, and follow: %w", len(result.Items), total, err)}
	}
	return result, nil
}

// itemsOf returns a function that opens the items, each time from the start.
func (c *call) itemsOf(ctx context.Context, in classifyInput) (func() (*bulk.Source, error), error) {
	picks := len(in.Columns) > 0 || in.Sheet != ""
	switch {
	case (len(in.Items) == 0) == (in.File == ""):
		return nil, errors.New(`give either "items" or "file"`)
	case in.File == "" && picks:
		return nil, errors.New(`"columns" and "sheet" are for a table in "file"; leave them out`)
	case in.File == "":
		return func() (*bulk.Source, error) { return bulk.Texts("items", in.Items), nil }, nil
	}
	data, path, err := c.readFile(ctx, in.File, maxMessageMB<<20)
	return func() (source *bulk.Source, err error) {
		if !picks && table.FormatOf(path) == "" {
			source = bulk.Lines(in.File, bytes.NewReader(data), '\n')
		} else if source, err = bulk.Table(in.File, bytes.NewReader(data), table.Options{Columns: in.Columns, Sheet: in.Sheet}); err != nil {
			return nil, err
		}
		source.Path = path
		return source, nil
	}, err
}

// count refuses too many items before anything is paid for.
func (c *call) count(ctx context.Context, job bulk.Job, open func() (*bulk.Source, error)) (total int, err error) {
	if job.Source, err = open(); err != nil {
		return 0, err
	}
	defer job.Source.Close()
	plan, err := bulk.DryRun(ctx, c.client, job, nil)
	if plan.Rows > maxItems {
		return 0, fmt.Errorf("%d items is over the limit of %d; split them, or run `sayso map` in a shell, which has none", plan.Rows, maxItems)
	}
	return plan.Rows, err
}

func classifiedOf(row bulk.Result) classified {
	item := classified{Line: row.Line, Item: render.Cut(row.Name, itemColumns), Answers: map[string]verdict{}}
	if row.Err != nil {
		item.Error = row.Err.Error()
	}
	for _, given := range row.Answers {
		item.Answers[given.ID] = verdictOf(given)
	}
	return item
}

func countsOf(summary bulk.Summary) map[string]map[string]int {
	counts := map[string]map[string]int{}
	for _, tally := range summary.Tallies {
		counts[tally.Question] = map[string]int{}
		for i, label := range tally.Labels {
			counts[tally.Question][label] = tally.Counts[i]
		}
	}
	return counts
}
