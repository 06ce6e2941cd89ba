package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The columns that map adds. With several questions, the first two come once
// for each, after its name and an underscore.
const (
	AnswerColumn     = "answer"
	ConfidenceColumn = "confidence"
	ReviewColumn     = "needs_review"
	LabelColumn      = "label"    // left empty, for a person's corrections
	IDColumn         = "sayso_id" // the decision's id in the ledger
)

// TextColumn is the column that is judged when none is named.
const TextColumn = "text"

// fold returns the form in which two spellings of one name are equal.
func fold(name string) string {
	return strings.ToLower(norm.NFC.String(strings.Join(strings.Fields(name), " ")))
}

func indexOf(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	name = fold(name)
	return slices.IndexFunc(names, func(other string) bool { return fold(other) == name })
}

// hasColumns reports whether the names include all the wanted ones, or else [TextColumn].
func hasColumns(names, wanted []string) bool {
	if len(wanted) == 0 {
		return indexOf(names, TextColumn) >= 0
	}
	return !slices.ContainsFunc(wanted, func(name string) bool { return indexOf(names, name) < 0 })
}

// freeNames returns the names, each with a number after it if it is taken.
func freeNames(names, taken []string) []string {
	taken = slices.Clone(taken)
	for _, name := range names {
		free := name
		for n := 2; slices.ContainsFunc(taken, func(t string) bool { return strings.EqualFold(strings.TrimSpace(t), free) }); n++ {
			free = name + "_" + strconv.Itoa(n)
		}
		taken = append(taken, free)
	}
	return taken[len(taken)-len(names):]
}

// unnumbered undoes freeNames: it returns the folded name, and its number or else 1.
func unnumbered(name string) (string, int) {
	name = fold(name)
	if stem, number, ok := strings.CutLast(name, "_"); ok && stem != "" {
		if n, err := strconv.Atoi(number); err == nil && n > 1 {
			return stem, n
		}
	}
	return name, 1
}

// Selection is the columns whose cells make a row's text.
type Selection struct {
	Names   []string
	Guessed bool // none was named, and the table is more than a column called "text"

	indexes []int // in the header; nil in JSON Lines, where each row has its own order
}

// String names the columns, for a message.
func (s Selection) String() string {
	if len(s.Names) == 1 {
		return "the column " + listNames(s.Names)
	}
	return "the columns " + listNames(s.Names)
}

// Select returns the named columns. With no names it returns the column called
// "text", or else all but those that hold answers and labels.
func (t *Table) Select(names []string) (Selection, error) {
	var selection Selection
	if len(names) == 0 && hasColumns(t.Header, nil) {
		names, selection.Guessed = []string{TextColumn}, filled(t.Header) > 1
	}
	for _, name := range names {
		i, err := t.column(name)
		if err != nil {
			return Selection{}, err
		}
		if !slices.Contains(selection.indexes, i) {
			selection.indexes = append(selection.indexes, i)
		}
	}
	if len(names) == 0 {
		if i := t.dataInHeader(); i >= 0 {
			return Selection{}, fmt.Errorf("%s seems to have no header, since its first row holds %.60q; add a row of column names, or name a column with --column",
				t.Name, t.Header[i])
		}
		selection.indexes, selection.Guessed = t.ownColumns(), true
	}
	if len(selection.indexes) == 0 {
		return Selection{}, fmt.Errorf("%s has no column of text; name one with --column", t.Name)
	}
	for _, i := range selection.indexes {
		selection.Names = append(selection.Names, t.Header[i])
	}
	if t.Format == JSONL {
		selection.indexes = nil
	}
	return selection, nil
}

func (t *Table) column(name string) (int, error) {
	i := indexOf(t.Header, name)
	switch {
	case i < 0:
		return 0, fmt.Errorf("%s has no column %q; it has %s", t.Name, name, listNames(t.Header))
	case slices.Contains(t.Header[i+1:], t.Header[i]):
		return 0, fmt.Errorf("%s has two columns called %q; rename one", t.Name, t.Header[i])
	default:
		return i, nil
	}
}

// ownColumns returns the named columns, less the labels and whatever an earlier run added.
func (t *Table) ownColumns() []int {
	answered := indexOf(t.Header, IDColumn) >= 0
	var own []int
	for i, name := range t.Header {
		switch name, _ := unnumbered(name); {
		case name == "", name == LabelColumn, name == IDColumn, name == ReviewColumn:
		case answered && strings.HasSuffix(name, ConfidenceColumn) && len(own) > 0 && isAnswer(t.Header[own[len(own)-1]]):
			own = own[:len(own)-1] // an answer that map added stands just before its confidence
		default:
			own = append(own, i)
		}
	}
	return own
}

func isAnswer(name string) bool {
	name, _ = unnumbered(name)
	return strings.HasSuffix(name, AnswerColumn)
}

func listNames(names []string) string {
	const most = 30
	var quoted []string
	for _, name := range names {
		if len(quoted) == most {
			return strings.Join(quoted, ", ") + " and more"
		}
		if !isBlank(name) {
			quoted = append(quoted, fmt.Sprintf("%.60q", strings.TrimSpace(name)))
		}
	}
	return strings.Join(quoted, ", ")
}

// Text returns what is judged of a row: its one selected cell, or a "name: cell"
// line for each of several. It is empty if they all are.
func (s Selection) Text(row Row) (string, error) {
	var parts []string
	err := row.Err
	for n, name := range s.Names {
		var i int
		if s.indexes != nil {
			i = s.indexes[n]
		} else {
			i = indexOf(row.Names, name)
		}
		if len(s.Names) == 1 && slices.ContainsFunc(row.stored, func(c storedCell) bool { return c.column == i+1 && c.unsolved() }) {
			err = errors.New("the cell is a formula with no saved value; open the workbook in a spreadsheet and save it")
		}
		switch cell := row.cell(i); {
		case cell == "":
		case len(s.Names) == 1:
			parts = append(parts, cell)
		default:
			parts = append(parts, strings.TrimSpace(name)+": "+cell)
		}
	}
	text := strings.Join(parts, "\n")
	if err == nil && !utf8.ValidString(text) {
		err = errNotText
	}
	return text, err
}

// Cell returns the row's cell in the named column, without surrounding spaces, or "" if it has none.
func (r Row) Cell(name string) string { return r.cell(indexOf(r.Names, name)) }

func (r Row) cell(i int) string {
	if i < 0 || i >= len(r.Cells) {
		return ""
	}
	return strings.TrimSpace(r.Cells[i])
}

func isText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }
