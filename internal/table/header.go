package table

import (
	"bufio"
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// sampleRows is how many rows are looked at to find the header.
const sampleRows = 100

// findHeader returns the index of the row that names the columns, or -1 if all are empty. That is
// the first row that is not a title, unless a row under nothing but titles has the wanted names.
func findHeader(rows [][]string, wanted []string) int {
	typical := typicalWidth(rows)
	first, named := -1, -1
	widestAbove := 0
	for i, row := range rows {
		width := filled(row)
		if width == 0 {
			continue
		}
		title := isTitle(rows[i:], typical)
		if width > widestAbove && hasColumns(row, wanted) {
			if !title {
				return i
			}
			named = i
		}
		if first < 0 && !title {
			first = i
		}
		if !isComment(row) && !standsApart(rows[i:]) {
			widestAbove = max(widestAbove, width)
		}
	}
	switch {
	case named >= 0:
		return named
	case first >= 0:
		return first
	default:
		return slices.IndexFunc(rows, func(row []string) bool { return filled(row) > 0 })
	}
}

// isTitle reports whether the first of the rows is a title or a note above the table.
func isTitle(rows [][]string, typical int) bool {
	row, width := rows[0], filled(rows[0])
	if isComment(row) {
		return true
	}
	if standsApart(rows) {
		below := slices.IndexFunc(rows[1:], func(row []string) bool { return filled(row) > 0 })
		return below >= 0 && width < max(typical, filled(rows[1+below]))
	}
	if isBlank(row[0]) && width == len(row)-1 && width+1 == typical {
		return false // data frames leave their index unnamed
	}
	return 2*width <= typical
}

func standsApart(rows [][]string) bool { return len(rows) > 1 && filled(rows[1]) == 0 }

// isComment tells "# Exported today" from a column called "#" or "# of calls".
func isComment(row []string) bool {
	return len(row) > 0 && strings.HasPrefix(row[0], "#") && (strings.Contains(row[0], ":") || filled(row) == 1)
}

// dataInHeader returns the index of a cell of the header that no one would name a column, or -1.
func (t *Table) dataInHeader() int {
	for i, cell := range t.Header {
		cell = strings.TrimSpace(cell)
		number, err := strconv.ParseFloat(cell, 64)
		isYear := number >= 1900 && number <= 2100
		isIndex := number == float64(i) || number == float64(i-1) // as data frames name them
		isNumber := err == nil && strings.ContainsAny(cell, "0123456789") && !isYear && !isIndex
		// A survey's columns are sentences too, so only a lone column is judged by its words.
		isStatement := len(t.Header) == 1 && strings.Count(cell, " ") >= 3 && !strings.ContainsAny(cell, "?:(")
		if t.Format != JSONL && (isNumber || isStatement) {
			return i
		}
	}
	return -1
}

// typicalWidth is the median number of filled cells in the rows that have any.
func typicalWidth(rows [][]string) int {
	var widths []int
	for _, row := range rows {
		if width := filled(row); width > 0 && !isComment(row) {
			widths = append(widths, width)
		}
	}
	if len(widths) == 0 {
		return 0
	}
	slices.Sort(widths)
	return widths[len(widths)/2]
}

func filled(cells []string) int {
	count := 0
	for _, cell := range cells {
		if !isBlank(cell) {
			count++
		}
	}
	return count
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// findSeparator returns the separator under which the sample's rows best agree with
// their header, and the index of that header. The earlier candidate wins a tie.
func findSeparator(sample []byte, candidates string, wanted []string) (separator byte, header int) {
	if hint, found := bytes.CutPrefix(sample, []byte("sep=")); found && len(hint) > 1 && endsCell(hint[1], noSeparator) {
		if header = findHeader(sampleRecords(sample, hint[0])[1:], wanted); header >= 0 {
			return hint[0], header + 1
		}
	}
	rows := sampleRecords(sample, noSeparator)
	separator, header = noSeparator, findHeader(rows, wanted)
	if header < 0 {
		return separator, header
	}
	best := 0.0
	if hasColumns(rows[header], wanted) {
		best = 1
	}
	for _, candidate := range []byte(candidates) {
		rows := sampleRecords(sample, candidate)
		at := findHeader(rows, wanted)
		if at < 0 || len(rows[at]) < 2 {
			continue
		}
		score := agreement(rows[at:])
		if hasColumns(rows[at], wanted) {
			score++
		} else if at > header && !standsApart(rows[header:]) && !isComment(rows[header]) && (score < 0.6 || strings.HasPrefix(rows[at][1], " ")) {
			continue // not a title above a table, but one column of sentences with commas
		}
		if score > best {
			separator, header, best = candidate, at, score
		}
	}
	return separator, header
}

// agreement is the share of the rows that have as many cells as the first.
func agreement(rows [][]string) float64 {
	var agreeing, all float64
	for _, row := range rows {
		if filled(row) == 0 {
			continue
		}
		all++
		if len(row) == len(rows[0]) {
			agreeing++
		}
	}
	return agreeing / all
}

func sampleRecords(sample []byte, separator byte) [][]string {
	var rows [][]string
	for row, err := range records(bufio.NewReaderSize(bytes.NewReader(sample), len(sample)+1), separator) {
		if rows = append(rows, row.Cells); err != nil || len(rows) == sampleRows {
			break
		}
	}
	return rows
}
