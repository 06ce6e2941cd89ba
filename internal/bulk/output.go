package bulk

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"strings"

	"sayso/internal/table"
	"sayso/protocol"
)

// TableWriter writes a job's table back with the answers added.
type TableWriter struct {
	rows      table.Writer
	questions int
}

// NewTableWriter starts the answered table of a job whose source is one. It sets layout.Added.
func NewTableWriter(w io.Writer, job Job, layout table.Layout) (*TableWriter, error) {
	for _, question := range job.Questions {
		prefix := question.ID + "_"
		switch {
		case len(job.Questions) == 1 && (question.ID == protocol.DefaultID || strings.ContainsAny(question.ID, " ?") || question.ID == question.Instructions.String()):
			prefix = "" // it was given no name
		case strings.Contains(question.ID, " "):
			prefix = question.ID + " "
		}
		layout.Added = append(layout.Added, prefix+table.AnswerColumn, prefix+table.ConfidenceColumn)
	}
	layout.Added = append(layout.Added, table.ReviewColumn, table.LabelColumn, table.IDColumn)
	rows, err := job.Source.Table.NewWriter(w, layout)
	return &TableWriter{rows, len(job.Questions)}, err
}

// Write writes one row. Where an answer is missing, the answer's cell says "error".
func (w *TableWriter) Write(result Result) error {
	if result.Answers == nil && result.Err == nil {
		return w.rows.Write(*result.row, nil)
	}
	added := make([]table.Value, 0, 2*w.questions+3)
	for i := range w.questions {
		if result.Err != nil || result.Answers[i].Err != nil {
			added = append(added, table.Text("error"), table.Text(""))
		} else {
			added = append(added, table.Text(result.Answers[i].Label()), table.Number(result.Answers[i].Confidence()))
		}
	}
	return w.rows.Write(*result.row, append(added, table.Flag(result.needsReview()), table.Text(""), table.Text(result.ID)))
}

// Close finishes the table. It does not close the destination.
func (w *TableWriter) Close() error { return w.rows.Close() }

// Record is a result's JSON form.
type Record struct {
	Item    string           `json:"item"` // only the start of a line too long to hold
	Line    int              `json:"line,omitzero"`
	Row     jsontext.Value   `json:"row,omitzero"` // a table's whole row
	Answers protocol.Answers `json:"answers,omitzero"`
	Error   string           `json:"error,omitzero"`
}

// Record returns the result's JSON form, without its line number.
func (s *Source) Record(result Result) Record {
	record := Record{Item: result.Name, Answers: result.Answers}
	if result.row != nil {
		record.Row = s.Table.JSON(*result.row)
	}
	if result.Err != nil {
		record.Error = result.Err.Error()
	}
	return record
}

// Marshal returns the record on one line. A table's repeated column names stay, and invalid UTF-8 becomes U+FFFD.
func (r Record) Marshal() ([]byte, error) {
	return json.Marshal(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}
