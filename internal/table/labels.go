package table

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"sayso/protocol"
)

// ReadExamples returns the questions with the examples in a file: a table with "text" and "label"
// columns, or one that map wrote. Only rows with a filled label teach. The columns, if the
// table has them, are those that make a row's text; see [Table.Select].
func ReadExamples(path string, columns []string, questions []protocol.Question) ([]protocol.Question, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the examples: %w", err)
	}
	defer file.Close()
	examples, err := examplesIn(path, file, columns, questions)
	if err != nil {
		return nil, err
	}
	taught := slices.Clone(questions)
	for i, rows := range examples {
		if len(rows) > 0 {
			taught[i].Examples = protocol.NewExamples(rows)
		}
	}
	return taught, nil
}

type labelledText struct {
	line        int
	text, label string
}

func examplesIn(name string, r io.Reader, columns []string, questions []protocol.Question) ([][]protocol.Example, error) {
	table, err := Open(name, r, Options{Columns: []string{LabelColumn}})
	if err != nil {
		return nil, err
	}
	defer table.Close()
	if !hasColumns(table.Header, columns) {
		columns = nil
	}
	rows, err := table.labelled(columns)
	if err != nil {
		return nil, err
	}
	examples := make([][]protocol.Example, len(questions))
	for _, row := range rows {
		labels, err := MatchLabels(row.label, questions)
		if err != nil {
			return nil, table.at(row.line, err)
		}
		for i, label := range labels {
			if label != "" {
				examples[i] = append(examples[i], protocol.Example{Text: row.text, Label: label})
			}
		}
	}
	return examples, nil
}

// labelled returns the rows with a text and a label. A table that was answered twice has two label
// columns, maybe for different questions, so only the newest that holds anything counts.
func (t *Table) labelled(columns []string) ([]labelledText, error) {
	labelColumns := t.newestFirst(LabelColumn)
	if len(labelColumns) == 0 {
		return nil, fmt.Errorf("%s has no column %q; it has %s", t.Name, LabelColumn, listNames(t.Header))
	}
	selection, err := t.Select(columns)
	if err != nil {
		return nil, err
	}
	found := make([][]labelledText, len(labelColumns))
	for row, err := range t.Rows() {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.Name, err)
		}
		text, textErr := selection.Text(row)
		for i, column := range labelColumns {
			switch label := row.Cell(column); {
			case row.Err != nil, textErr != nil && label != "":
				return nil, t.at(row.Line, textErr)
			case text != "" && label != "":
				found[i] = append(found[i], labelledText{row.Line, text, label})
			}
		}
	}
	for _, rows := range found {
		if len(rows) > 0 {
			return rows, nil
		}
	}
	return nil, fmt.Errorf("%s has no row with both a text and a label; write the right answers in its %q column", t.Name, labelColumns[0])
}

// Correction is a label that a person wrote beside a decision's id.
type Correction struct {
	Line  int
	ID    string // empty if the decision was not recorded
	Label string // as written; see [MatchLabels]
}

// ReadCorrections returns the filled labels of a table that map wrote.
func ReadCorrections(path string) ([]Correction, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	table, err := Open(path, file, Options{Columns: []string{IDColumn}})
	if err != nil {
		return nil, err
	}
	defer table.Close()
	ids, labels := table.newestFirst(IDColumn), table.newestFirst(LabelColumn)
	if len(ids) == 0 || len(labels) == 0 {
		return nil, fmt.Errorf("%s lacks the columns %q and %q; give a table that sayso map wrote", path, IDColumn, LabelColumn)
	}
	var corrections []Correction
	for row, err := range table.Rows() {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for run := range min(len(ids), len(labels)) {
			if label := row.Cell(labels[run]); label != "" {
				corrections = append(corrections, Correction{row.Line, row.Cell(ids[run]), label})
			}
		}
	}
	return corrections, nil
}

// newestFirst returns the columns with that name, numbered or not.
func (t *Table) newestFirst(name string) []string {
	var columns []string
	for _, column := range t.Header {
		if base, _ := unnumbered(column); base == name {
			columns = append(columns, column)
		}
	}
	slices.SortStableFunc(columns, func(a, b string) int {
		_, m := unnumbered(a)
		_, n := unnumbered(b)
		return cmp.Compare(n, m)
	})
	return columns
}

func (t *Table) at(line int, err error) error { return fmt.Errorf("%s:%d: %w", t.Name, line, err) }

// MatchLabels returns the answer that a label cell gives to each question, or "" where it gives none.
// With several questions the cell lists answers in the questions' order, separated by semicolons;
// an answer that only one of the questions offers may stand alone.
func MatchLabels(cell string, questions []protocol.Question) ([]string, error) {
	labels := make([]string, len(questions))
	parts := []string{cell}
	if len(questions) > 1 {
		parts = strings.Split(cell, ";")
	}
	for position, part := range parts {
		if isBlank(part) {
			continue
		}
		var offered []string
		takers := 0
		for i, question := range questions {
			if len(parts) > 1 && i != position {
				continue
			}
			offered = append(offered, question.Labels()...)
			if label, ok := MatchLabel(part, question); ok {
				labels[i] = label
				takers++
			}
		}
		switch {
		case len(offered) == 0:
			return nil, fmt.Errorf("the label %.80q has more answers than the %d questions; give one for each", cell, len(questions))
		case takers == 0:
			return nil, fmt.Errorf("the label %.80q is not an answer to the question; use one of %s", strings.TrimSpace(part), listNames(offered))
		case takers > 1:
			return nil, fmt.Errorf(`the label %.80q fits several questions; list the answers in their order, as in "yes; no" or "; no"`, cell)
		}
	}
	return labels, nil
}

// MatchLabel returns the question's answer that a person meant by the text. Case and
// spaces do not count, and true, false, y, n, 1 and 0 stand for yes and no.
func MatchLabel(text string, question protocol.Question) (label string, ok bool) {
	labels := question.Labels()
	text = strings.TrimSpace(text)
	spellings := []string{text, strings.TrimPrefix(text, "'")} // the mark that keeps "+1" from being a formula
	switch fold(text) {
	case "true", "y", "1", "1.0":
		spellings = append(spellings, protocol.Yes)
	case "false", "n", "0", "0.0":
		spellings = append(spellings, protocol.No)
	}
	for _, spelling := range spellings {
		if i := indexOf(labels, spelling); i >= 0 {
			return labels[i], true
		}
	}
	return "", false
}
