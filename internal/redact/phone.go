package redact

import "strings"

// isPhone knows international numbers by their +, national ones by their
// leading 0 or North American grouping, and any other by the words before it.
func (s *scanner) isPhone(n *number, start, end int, announced bool) bool {
	if n.count < 7 || n.count > 15 {
		return false
	}
	if s.at(start-1) == '+' && !is(s.at(start-2), digit) {
		isWhois := n.groups == 2 && n.sizes[0] <= 3 && n.sizes[1] >= 9 && n.sizes[1] <= 10
		return n.count >= 8 && n.digits[0] != '0' && (!n.isDate() || isWhois || n.groups > 3 && n.sizes[0] <= 3) && (n.groups > 1 || n.count >= 10)
	}
	if announced {
		return !n.isUnixTime()
	}
	if s.inLongerCode(start, end) || s.at(start-1) == '/' || s.at(start-1) == '_' || s.at(start-1) == '#' {
		return false
	}
	switch {
	case n.shaped(3, 3, 4):
		return n.joins[2] != '/' && (n.digits[0] >= '2' || n.joins[1] != ' ')
	case n.shaped(1, 3, 3, 4):
		return n.digits[0] == '1'
	case n.digits[0] == '0':
		return n.isNational()
	}
	// (11) 91234-5678, 138-1234-5678
	return n.joins[1] == ')' && s.at(start-1) == '(' && n.count >= 10 && n.count <= 11 && n.sizes[0] <= 3 || n.shaped(3, 4, 4) && n.digits[0] == '1'
}

func (n *number) isUnixTime() bool {
	return (n.shaped(10) || n.shaped(13)) && n.digits[0] == '1'
}

// isNational judges a number that starts with a trunk prefix (0) or an international one (00).
func (n *number) isNational() bool {
	if n.digits[1] == '0' {
		return n.count >= 12 && n.digits[2] != '0' && n.groups > 1
	}
	if n.groups == 1 {
		return n.count == 11 || n.count == 10 && string(n.digits[:10]) != "0123456789"
	}
	for i := 1; i < n.groups; i++ {
		if n.sizes[i] < 2 {
			return false
		}
	}
	inPairs := n.sizes[0] == 2 && n.sizes[1] == 2
	return n.count >= 10 && n.count <= 12 && (!inPairs || n.shaped(2, 2, 2, 2, 2))
}

// phoneStart moves a number's start back over its + and an opening bracket.
func (s *scanner) phoneStart(start, end int) int {
	if s.at(start-1) == '+' {
		start--
	}
	if i := strings.IndexAny(s.text[start:end], "()"); s.at(start-1) == '(' && i >= 0 && s.text[start+i] == ')' {
		start--
	}
	return start
}
