package redact

import "strings"

const longestHeader = 1024

// column is what a table's header says about the cells under it.
type column struct {
	role role
	cue  Kind
}

// tables finds CSV, TSV and Markdown tables, where only the header tells a password or a number from any other cell.
func (s *scanner) tables() {
	for start := 0; ; {
		length := strings.IndexByte(s.text[start:], '\n')
		if length < 0 {
			return
		}
		header := strings.TrimPrefix(s.text[start:start+length], "\uFEFF")
		start += length + 1
		// Most lines are ruled out by what follows their first few words.
		i := skip(header[:min(len(header), 32)], 0, nameChar|quote)
		for at(header, i) == ' ' && i < 16 {
			i = skip(header[:min(len(header), 32)], i+1, nameChar|quote)
		}
		if c := at(header, i); len(header) <= longestHeader && (c == '|' || (c == ',' || c == ';' || c == '\t') && is(at(header, i+1), wordChar|quote)) {
			start = s.table(header, header[i:i+1], start)
		}
	}
}

// table handles the rows from start on, if header is one, and returns where they end.
func (s *scanner) table(header, delimiter string, start int) int {
	var columns [64]column
	count, sensitive := 0, false
	for cell := range strings.SplitSeq(header, delimiter) {
		name := strings.Trim(cell, " \r\"")
		// A sentence or a list of arguments has a space after its commas, and indented code an empty first cell.
		if count == len(columns) || len(name) > 40 || !all(name, nameChar|blank) || delimiter != "|" && (name == "" || cell[0] == ' ') {
			return start
		}
		columns[count] = column{roleOf(name), cueIn(name)}
		sensitive = sensitive || columns[count] != column{}
		count++
	}
	for sensitive && start < len(s.text) {
		end := skipTo(s.text, start, newline)
		if strings.Count(s.text[start:end], delimiter) < count-1 {
			break
		}
		for _, c := range columns[:count] {
			start = s.cell(start, end, delimiter[0], c) + 1
		}
		start = skip(s.text, end, newline)
	}
	return start
}

// cell handles the cell at start, and returns its end.
func (s *scanner) cell(start, lineEnd int, delimiter byte, c column) int {
	if start >= lineEnd {
		return lineEnd
	}
	end := start
	for quoted := false; end < lineEnd && (quoted || s.text[end] != delimiter); end++ {
		quoted = quoted != (s.text[end] == '"' && s.text[start] == '"')
	}
	s.cellValue(start, end, c)
	return end
}

func (s *scanner) cellValue(start, end int, c column) {
	value := strings.Trim(s.text[start:end], ` "'`)
	first := start + strings.Index(s.text[start:end], value)
	switch {
	case c.role != ordinary && isSecret(value, c.role):
		s.add(first, first+len(value), c.role.kind())
	case c.cue != "" && is(at(value, 0), digit):
		s.number(first, c.cue)
	}
}
