package eval

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"sayso/internal/table"
	"sayso/protocol"
)

// The columns, or JSON keys, that describe a case. None of them is ever judged unless it is asked for.
const (
	idColumn       = "id"
	taskColumn     = "task"
	stateColumn    = "state"
	questionColumn = "question"
	goldColumn     = "gold"
	jevColumn      = "jev"
)

// ReadOptions say how to take cases from a file. The zero value suits a file that has the usual columns.
type ReadOptions struct {
	// Question is asked of every row, in place of a "question" column. If it has
	// no Type, it is yes/no where the gold answers are, and otherwise a choice among them.
	Question *protocol.Question

	Gold    string   // the column of right answers; by default "gold", else "label"
	Columns []string // the columns to judge; by default "state", else "text", else all the others
	Sheet   string   // of a workbook
}

// File is what [Read] found.
type File struct {
	Cases   []Case
	Columns []string // those that are judged
	LeftOut int      // rows with no gold answer, or no text for ReadOptions.Question
}

// Read returns the cases in a file of JSON Lines, CSV, TSV or xlsx, whose name gives the format and the default task.
func Read(name string, r io.Reader, options ReadOptions) (File, error) {
	t, err := table.Open(name, r, table.Options{Columns: []string{cmp.Or(options.Gold, goldColumn)}, Sheet: options.Sheet})
	if err != nil {
		return File{}, err
	}
	defer t.Close()
	reader, err := newReader(t, options)
	if err != nil {
		return File{}, err
	}
	file := File{Columns: reader.selection.Names}
	var drafts []draft
	for row, err := range t.Rows() {
		if err != nil {
			return File{}, fmt.Errorf("%s: %w", name, err)
		}
		if reader.isIncomplete(row) {
			if strings.TrimSpace(strings.Join(row.Cells, "")) != "" {
				file.LeftOut++
			}
			continue
		}
		d, err := reader.draft(row)
		if err != nil {
			return File{}, fmt.Errorf("%s:%d: %w", name, row.Line, err)
		}
		drafts = append(drafts, d)
	}
	if len(drafts) == 0 {
		return File{}, fmt.Errorf("%s has no row with both a text and a right answer; fill in its %q column", name, reader.gold)
	}
	file.Cases, err = resolve(drafts)
	return file, err
}

type reader struct {
	ReadOptions
	table     *table.Table
	gold      string
	selection table.Selection
	questions map[string]*protocol.Question // by the cell that spells them
}

func newReader(t *table.Table, options ReadOptions) (*reader, error) {
	r := &reader{ReadOptions: options, table: t, questions: make(map[string]*protocol.Question)}
	r.gold = cmp.Or(options.Gold, goldColumn)
	if options.Gold == "" && !r.has(goldColumn) && r.has(table.LabelColumn) {
		r.gold = table.LabelColumn
	}
	if _, err := t.Select([]string{r.gold}); err != nil {
		return nil, fmt.Errorf("%w; name the column of right answers with --gold", err)
	}
	if options.Question == nil && !r.has(questionColumn) {
		return nil, fmt.Errorf("%s has no %q column; give the question with --question", t.Name, questionColumn)
	}
	columns := options.Columns
	if len(columns) == 0 {
		columns = r.defaultColumns()
	}
	if len(columns) == 0 && options.Question != nil {
		return nil, fmt.Errorf("%s has no column of text; name one with --column", t.Name)
	} else if len(columns) == 0 {
		return r, nil // questions that need no state
	}
	var err error
	r.selection, err = t.Select(columns)
	return r, err
}

func (r *reader) has(column string) bool {
	_, err := r.table.Select([]string{column})
	return err == nil
}

func (r *reader) defaultColumns() []string {
	// Only a file of cases has a question column; elsewhere "state" may be a part of an address.
	if r.has(stateColumn) && r.has(questionColumn) && (r.table.Format == table.JSONL || !r.has(table.TextColumn)) {
		return []string{stateColumn}
	}
	reserved := []string{r.gold, idColumn, taskColumn, goldColumn, jevColumn}
	if r.Question == nil {
		reserved = append(reserved, questionColumn)
	}
	all, _ := r.table.Select(nil) // with an error there are no names
	return slices.DeleteFunc(all.Names, func(name string) bool {
		return slices.ContainsFunc(reserved, func(other string) bool { return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(other)) })
	})
}

// isIncomplete lets a row that brings its own question do without a state.
func (r *reader) isIncomplete(row table.Row) bool {
	text, err := r.selection.Text(row)
	return err == nil && (row.Cell(r.gold) == "" || text == "" && r.Question != nil)
}

// draft is a case whose question may still depend on the other rows' gold answers.
type draft struct {
	Case
	question  *protocol.Question // shared by the rows that ask the same
	gold, jev word
}

func (r *reader) draft(row table.Row) (draft, error) {
	text, err := r.selection.Text(row)
	if err != nil {
		return draft{}, err
	}
	name := r.table.Name
	d := draft{
		gold: word{text: row.Cell(r.gold)}, jev: word{text: row.Cell(jevColumn)},
		ID:   cmp.Or(row.Cell(idColumn), fmt.Sprintf("%s:%d", name, row.Line)),
		Task: cmp.Or(row.Cell(taskColumn), strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))),
		File: name, Line: row.Line, State: protocol.Text(text),
	}
	if len(r.selection.Names) == 1 {
		d.Column = r.selection.Names[0]
	}
	if r.table.Format == table.JSONL {
		if err := r.readTyped(row, &d); err != nil {
			return draft{}, err
		}
	}
	if d.question = r.Question; d.question == nil {
		d.question, err = r.question(row.Cell(questionColumn))
	}
	return d, err
}

// readTyped takes from a JSON line what its cells, being text, cannot tell.
func (r *reader) readTyped(row table.Row, d *draft) error {
	var members map[string]jsontext.Value
	if err := json.Unmarshal(r.table.JSON(row), &members); err != nil {
		return errors.New("the line repeats a key or is not UTF-8; give one plain JSON object a line")
	}
	if len(r.selection.Names) == 1 {
		if state, err := protocol.JSON(members[r.selection.Names[0]]); err == nil {
			d.State = state
		}
	}
	// A number is a level's position only beside a question in the protocol's form, which counts that way.
	if gold, found := members[r.gold]; found && members[questionColumn].Kind() == '{' {
		d.gold = wordOf(gold)
	}
	var jev struct {
		Answer jsontext.Value `json:"answer"`
	}
	if json.Unmarshal(members[jevColumn], &jev) == nil {
		d.jev = wordOf(jev.Answer)
	}
	return nil
}

// question reads a cell that holds a question in the protocol's form, or only its words.
func (r *reader) question(cell string) (*protocol.Question, error) {
	if known := r.questions[cell]; known != nil {
		return known, nil
	}
	question := protocol.Question{ID: protocol.DefaultID, Instructions: protocol.Text(cell)}
	switch {
	case cell == "":
		return nil, errors.New("the row has no question; fill it in, or give one for all rows with --question")
	case strings.HasPrefix(cell, "{"):
		var questions protocol.Questions
		if err := questions.UnmarshalJSON([]byte(`{"` + protocol.DefaultID + `":` + cell + `}`)); err != nil {
			return nil, err
		}
		if question = questions[0]; question.Validate() != nil {
			return nil, question.Validate()
		}
	}
	r.questions[cell] = &question
	return &question, nil
}
