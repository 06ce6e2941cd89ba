package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"sayso/internal/bulk"
	"sayso/internal/plain"
	"sayso/internal/render"
	"sayso/internal/table"
	"sayso/protocol"
)

const (
	previewRows  = 100
	previewChars = 240
	reportEvery  = 100 * time.Millisecond
)

type tableInput struct {
	File      upload   `json:"file"`
	Sheet     string   `json:"sheet"`
	Columns   []string `json:"columns"`
	Questions []field  `json:"questions"`
}

func (t tableInput) open() (*bulk.Source, error) {
	switch {
	case table.FormatOf(t.File.Name) == "":
		return nil, fmt.Errorf("%s is not named as a table; give a .csv, .tsv, .jsonl or .xlsx file", t.File.Name)
	case len(t.File.Data) > maxFileBytes:
		return nil, uploadLimit.exceeded()
	}
	source, err := bulk.Table(t.File.Name, bytes.NewReader(t.File.Data), table.Options{Columns: t.Columns, Sheet: t.Sheet})
	if err == nil {
		source.Path = t.File.Name
	}
	return source, err
}

type tableShape struct {
	Rows   int      `json:"rows"`
	Header []string `json:"header"`
	Judged []string `json:"judged"`
	Sheet  string   `json:"sheet"` // empty unless the workbook has several
}

func inspectTable(_ context.Context, input tableInput) (tableShape, error) {
	source, err := input.open()
	if err != nil {
		return tableShape{}, err
	}
	defer source.Close()
	return tableShape{source.Table.Count, source.Table.Header, source.Judged.Names, source.Table.Sheet}, nil
}

type tableProgress struct {
	Done int         `json:"done"`
	Row  *previewRow `json:"row,omitzero"`
}

type previewRow struct {
	Line    int           `json:"line"`
	Text    string        `json:"text"`
	Answers []shownAnswer `json:"answers"`
	Error   string        `json:"error,omitzero"`
}

type answeredTable struct {
	File    upload `json:"file"`
	Rows    int    `json:"rows"`
	Unsure  int    `json:"unsure"`
	Failed  int    `json:"failed"`
	Failure string `json:"failure,omitzero"` // why the first of those did
	CutOff  string `json:"cut_off,omitzero"` // why the table ends early
	Byline  string `json:"byline"`
}

func (s *session) answerTable(ctx context.Context, input tableInput, emit func(tableProgress)) (answeredTable, error) {
	ctx, byline := meter(ctx)
	source, err := input.open()
	if err != nil {
		return answeredTable{}, err
	}
	defer source.Close()
	now := s.now()
	readings, err := now.read(ctx, input.Questions)
	if err != nil {
		return answeredTable{}, err
	}
	job := bulk.Job{Source: source, Questions: plain.Questions(readings), Tool: toolName}
	var output bytes.Buffer
	writer, err := bulk.NewTableWriter(&output, job, table.Layout{KeepEncoding: true})
	if err != nil {
		return answeredTable{}, err
	}
	var result answeredTable
	var reported time.Time
	job.Watch = func(row bulk.Result, summary *bulk.Summary) {
		if failure := row.Failure(); failure != nil && result.Failure == "" {
			result.Failure = fmt.Sprintf("line %d: %v", row.Line, failure)
		}
		if summary.Rows <= previewRows {
			emit(tableProgress{summary.Rows, preview(row, readings)})
		} else if time.Since(reported) >= reportEvery {
			reported = time.Now()
			emit(tableProgress{Done: summary.Rows})
		}
	}
	summary, err := bulk.Map(ctx, now.client, job, writer.Write)
	if errors.Is(err, protocol.ErrBudget) && summary.Rows > 0 { // what was paid for is handed over
		result.CutOff, err = err.Error(), nil
	}
	if err := errors.Join(err, writer.Close()); err != nil {
		return answeredTable{}, err
	}
	extension := path.Ext(input.File.Name)
	result.File = upload{strings.TrimSuffix(input.File.Name, extension) + "-answered" + extension, output.Bytes()}
	result.Rows, result.Unsure, result.Failed, result.Byline = summary.Rows, summary.Unsure, summary.Failed, byline(summary.Model)
	return result, nil
}

func preview(row bulk.Result, readings []plain.Reading) *previewRow {
	shown := &previewRow{Line: row.Line, Text: render.Cut(row.Name, previewChars)}
	if row.Err != nil {
		shown.Error = row.Err.Error()
	}
	for i, answer := range row.Answers {
		shown.Answers = append(shown.Answers, show(readings[i].Text, answer, ""))
	}
	return shown
}
