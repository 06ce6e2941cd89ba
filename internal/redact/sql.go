package redact

import "strings"

// insert handles the rows of INSERT INTO users (name, password) VALUES (…), given the word VALUES.
func (s *scanner) insert(start, end int) {
	closing := skipBack(s.text, start, space) - 1
	if s.at(closing) != ')' {
		return
	}
	from := max(closing-longestHeader, 0)
	opening := strings.LastIndexAny(s.text[from:closing], "()")
	if opening < 0 {
		return
	}
	var columns []column
	for name := range strings.SplitSeq(s.text[from+opening+1:closing], ",") {
		columns = append(columns, column{roleOf(name), cueIn(name)})
	}
	for i := skip(s.text, end, space); s.at(i) == '('; i = skip(s.text, min(i+2, len(s.text)), space) {
		for _, c := range columns {
			first := skip(s.text, i+1, space)
			if i = s.literalEnd(first); i < 0 {
				return
			}
			if is(s.at(first), quote|digit) { // not a parameter or a function
				s.cellValue(first, i, c)
			}
		}
		if s.at(i+1) != ',' {
			return
		}
	}
}

// literalEnd returns the comma or bracket that ends a SQL value, or -1.
func (s *scanner) literalEnd(start int) int {
	quoted, depth := false, 0
	for i := start; i < min(start+longestHeader, len(s.text)); i++ {
		switch c := s.text[i]; {
		case c == '\'':
			quoted = !quoted
		case quoted:
		case c == '(':
			depth++
		case depth == 0 && (c == ',' || c == ')'):
			s.keepValue(start, i)
			return i
		case c == ')':
			depth--
		}
	}
	return -1
}
