package bulk

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"unicode/utf8"

	"sayso/internal/lines"
	"sayso/internal/statetext"
	"sayso/internal/table"
)

// Item is one thing to judge.
type Item struct {
	Line int    // where it stands in the input, from 1
	Name string // how it is shown: the line, the file's path, or the judged cells
	End  string // a line's own ending

	// Rest is set for a line too long to hold. It reads what follows Name, until the item has been emitted.
	Rest io.Reader

	text string // what is judged; empty if there is nothing to ask
	file bool
	row  *table.Row
	err  error
}

// Source is a list or a table. Its items can be read once.
type Source struct {
	Name   string
	Path   string          // the file that it is read from, if any, for the never_send list
	Table  *table.Table    // nil for a list
	Judged table.Selection // a table's columns

	items iter.Seq2[Item, error]
}

// Texts returns a list that is already in memory.
func Texts(name string, texts []string) *Source {
	return &Source{Name: name, items: func(yield func(Item, error) bool) {
		for i, text := range texts {
			if !yield(Item{Line: i + 1, Name: text, text: text}, nil) {
				return
			}
		}
	}}
}

// Lines returns the lines of r as a list. The separator is '\n' or NUL.
func Lines(name string, r io.Reader, separator byte) *Source {
	return &Source{Name: name, items: func(yield func(Item, error) bool) {
		text, _ := lines.Decode(r)
		empty := true
		for line, err := range lines.Split(text, separator) {
			item := Item{Line: line.Number, Name: line.Text, End: line.End, Rest: line.Rest, text: strings.TrimSpace(line.Text)}
			switch {
			case line.Rest != nil:
				item.err = fmt.Errorf("the line is %w", lines.ErrTooLong)
			case line.Number == 1 && line.End == "" && strings.HasSuffix(line.Text, "\x00") && mostlyText(line.Text):
				item.err = errors.New("the items are separated by NUL; add -0")
			case !mostlyText(line.Text):
				item.err = errNotText
			}
			if empty = false; !yield(item, err) {
				return
			}
		}
		if empty {
			yield(Item{}, errors.New("it is empty; give one item a line, and check the command that was to supply them"))
		}
	}}
}

var errNotText = errors.New("it is not UTF-8 text; convert it, as with iconv -t UTF-8")

// mostlyText lets through the stray bytes that logs have, but not binary data or another encoding's script.
func mostlyText(text string) bool {
	stray := strings.Count(text, "\x00")
	if !utf8.ValidString(text) {
		stray += len(text) - len(strings.ToValidUTF8(text, ""))
	}
	return 4*stray <= len(text)
}

// Files returns the list with each item read as the path of a file, whose contents are judged.
func (s *Source) Files() *Source {
	return &Source{Name: s.Name, items: func(yield func(Item, error) bool) {
		for item, err := range s.items {
			if item.err == nil && !item.blank() {
				item.file = true
				item.text, item.err = fileText(item.Name)
			}
			if !yield(item, err) {
				return
			}
		}
	}}
}

func fileText(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file; name the files themselves", path)
	}
	text, err := statetext.ReadFile(path)
	if errors.Is(err, statetext.ErrEmpty) {
		return "", nil
	}
	return text, err
}

// Table opens a table and picks the columns to judge; see [table.Table.Select]. The caller closes the source.
func Table(name string, r io.Reader, options table.Options) (*Source, error) {
	opened, err := table.Open(name, r, options)
	if err != nil {
		return nil, err
	}
	judged, err := opened.Select(options.Columns)
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	return &Source{Name: name, Table: opened, Judged: judged, items: func(yield func(Item, error) bool) {
		for row, err := range opened.Rows() {
			item := Item{Line: row.Line, row: &row}
			item.text, item.err = judged.Text(row)
			if item.Name = item.text; !yield(item, err) {
				return
			}
		}
	}}, nil
}

// Close frees what the source holds. It does not close the input.
func (s *Source) Close() error {
	if s.Table == nil {
		return nil
	}
	return s.Table.Close()
}

// long reports whether some of the item is still in the input.
func (i Item) long() bool { return i.Rest != nil || i.row != nil && i.row.Rest != nil }

// blank reports whether the item has nothing to show, let alone to judge.
func (i Item) blank() bool {
	return strings.TrimSpace(i.Name) == "" && (i.row == nil || i.row.Empty())
}

// size is about how many bytes the item holds.
func (i Item) size() int {
	size := 200 + len(i.Name)
	if i.row != nil {
		size += 150 + i.row.Size()
	}
	return size
}
