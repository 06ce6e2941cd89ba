package redact

import "strings"

// credentialCall handles login("ann", "pear") and auth=("ann", "pear"), given the opening
// bracket: any quoted argument after the first may be the password.
func (s *scanner) credentialCall(open int) {
	nameEnd := skipBack(s.text, open, blank|sign)
	rest, word := lastWord(s.text[skipBack(s.text, nameEnd, wordChar):nameEnd])
	if open >= s.valuesFrom && oneOf(word, "password", "passwd") {
		s.unlikeName(open+1, password)
	}
	if open < s.valuesFrom || !takesCredentials(finalWord(rest), word) {
		return
	}
	call := s.text[:min(open+3*lookBack, len(s.text))]
	for i := open + 1; i < len(call) && strings.IndexByte("()[{", call[i]) < 0; i++ {
		switch c := call[i]; {
		case c == ',' && is(at(call, skip(call, i+1, space)), quote):
			s.quotedValue(skip(call, i+1, space), password)
		case is(c, quote):
			i += 1 + max(strings.IndexByte(call[i+1:], c), 0)
		}
	}
}

func takesCredentials(previous, word string) bool {
	var buffer folded
	switch string(buffer.of(word)) {
	case "auth", "login", "authenticate", "authentication", "credential", "credentials", "creds":
		return true
	case "connection":
		return previous == "get"
	}
	return false
}

// pgpass handles host:port:database:user:password, given the colon before the port.
func (s *scanner) pgpass(colon int) {
	end := skip(s.text, colon+1, digit)
	if port := s.text[colon+1 : end]; len(port) != 4 || !strings.HasPrefix(port, "543") && port != "6432" {
		return
	}
	for range 2 {
		if s.at(end) != ':' {
			return
		}
		if end = skip(s.text, end+1, nameChar); s.at(end) == '*' {
			end++
		}
	}
	if s.at(end) == ':' && end >= s.valuesFrom {
		s.addValue(end+1, skipTo(s.text, end+1, space), password)
	}
}

// roleOfVariable judges the "default" at i by the Terraform variable whose block it stands in.
func (s *scanner) roleOfVariable(i int) role {
	const opening = `variable "`
	block := s.text[max(i-3*lookBack, 0):i]
	start := strings.LastIndex(block, opening)
	if start < 0 || strings.Contains(block[start:], "}") {
		return ordinary
	}
	start += len(opening)
	return roleOf(block[start:skip(block, start, nameChar)])
}
