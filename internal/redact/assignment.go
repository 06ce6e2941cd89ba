package redact

import (
	"strings"
	"unicode/utf8"
)

// labelled handles a JSON value whose key names a secret.
func (s *scanner) labelled() {
	switch r := roleOf(s.label[max(len(s.label)-lookBack, 0):]); r {
	case ordinary:
	case authorization:
		s.credential(0)
	case cookies:
		s.cookies(0)
	default:
		s.addValue(0, len(s.text), r)
	}
}

// assignment handles NAME=value, name: value, "name" => "value" and their like, given the sign.
func (s *scanner) assignment(signAt int) {
	if signAt < s.valuesFrom || s.at(signAt+1) == ':' || s.at(signAt-1) == ':' {
		return
	}
	name, nameStart := s.nameBefore(signAt)
	r := s.roleOf(name)
	if len(name) == len("value") && strings.EqualFold(name, "value") {
		r = s.roleOfPair(nameStart)
	}
	if s.at(nameStart-1) >= utf8.RuneSelf && endsInForeignPassword(s.text[:nameStart+len(name)]) {
		r = password
	}
	if name == "default" && s.text[signAt] == '=' {
		r = s.roleOfVariable(nameStart)
	}
	if name == "code" && (s.at(nameStart-1) == '?' || s.at(nameStart-1) == '&') { // OAuth's, or a reset link's
		r = maybeSecret
	}
	if r == ordinary && s.text[signAt] == '=' && isCapitals(name) && !describesValue(name) {
		r = maybeSecret // MAILGUN=0f3a…
	}
	if name == "data" || name == "stringData" {
		s.secretData(nameStart, signAt+1)
	}
	if r == ordinary {
		return
	}
	afterSign := signAt + 1
	for _, rest := range [...]string{"== ", "= ", `="`, "='", "> ", `>"`, ">'", "** "} { // ===, :=, ==, => and **Password:**
		if strings.HasPrefix(s.text[afterSign:], rest) {
			afterSign += len(rest) - 1
			break
		}
	}
	start := skip(s.text, afterSign, blank)
	switch {
	case r == authorization:
		s.credential(start)
	case r == cookies:
		s.cookies(start)
	case s.text[signAt] == '=' && start == signAt+1 && !is(s.at(signAt-1), blank):
		s.tightValue(start, nameStart, r)
	default:
		s.looseValue(start, nameStart, r)
	}
}

// roleOf remembers the names that it last found ordinary.
func (s *scanner) roleOf(name string) role {
	known := &s.ordinaryNames[(len(name)+int(at(name, 0))*5)%len(s.ordinaryNames)]
	if *known == name {
		return ordinary
	}
	r := roleOf(name)
	if r == ordinary {
		*known = name
	}
	return r
}

// nameBefore returns the name on the left of a sign, seen through quotes, brackets and a type.
func (s *scanner) nameBefore(signAt int) (name string, start int) {
	end := skipBack(s.text, signAt, blank)
	for range 2 {
		if c := s.at(end - 1); is(c, quote) || c == ']' || c == '*' || c == '?' {
			end--
		}
	}
	if s.at(end) == '?' { // make's ?=
		end = skipBack(s.text, end, blank)
	}
	start = skipBack(s.text, end, nameChar)
	// In prose and tables, "API key" is one name.
	if name = s.text[start:end]; s.at(start-1) == ' ' && oneOf(name, "key", "token", "phrase", "id", "string", "str") {
		if earlier := skipBack(s.text, start-1, wordChar); earlier < start-1 {
			start = earlier
		}
	}
	return s.text[start:end], start
}

// roleOfPair judges the "value" at i by the name just before it, as in Kubernetes' env lists and XML settings.
func (s *scanner) roleOfPair(i int) role {
	end := i
	for limit := max(i-lookBack, 0); end > limit && !is(s.text[end-1], alnum); {
		end--
	}
	return roleOf(s.text[skipBack(s.text, end, nameChar):end])
}

// tightValue reads what follows NAME= in a shell, an env file, a query or a connection string.
func (s *scanner) tightValue(start, nameStart int, r role) {
	if s.quotedValue(start, r) {
		return
	}
	end := s.bareEnd(start, nameStart)
	value := s.text[start:end]
	name := s.text[nameStart : start-1]
	if isCode(value) || value == name && has(name, lower) && s.at(end) != '\n' && end < len(s.text) || oneOf(name, "PWD") && isPath(value) {
		s.keepValue(start, end)
		return
	}
	s.addValue(start, end, r)
}

// looseValue reads what follows "name:" or "name = ", where a sentence or a program may go on instead.
func (s *scanner) looseValue(start, nameStart int, r role) {
	if c, end := s.at(start), skip(s.text, start+1, lower|underscore); (c == '&' || c == '!') && s.at(end) == ' ' && !is(s.at(end+1), space) && s.at(end+1) != '#' {
		s.addValue(start, s.bareEnd(end+1, nameStart), r) // after YAML's anchor or tag
		return
	}
	if s.quotedValue(start, r) || r == password && s.blockValue(start, nameStart) {
		return
	}
	end := s.bareEnd(start, nameStart)
	value := s.text[start:end]
	after := skip(s.text, end, blank)
	if s.at(after) == '=' && isWord(value) { // password: str = "…"
		s.quotedValue(skip(s.text, after+1, blank), r)
		return
	}
	s.keepValue(start, end)
	if word := strings.TrimRight(value, ".?!:"); isWord(word) && !strings.HasSuffix(value, "!") && (len(word) < 16 || !all(word, lower)) {
		before := s.at(skipBack(s.text, nameStart, blank|dash) - 1)
		startsLine := before == 0 || is(before, newline)
		switch {
		case r != password && r.kind() != Account, isStatus(word), s.at(end) == ',' && roleOf(word) != ordinary:
			return
		case is(s.at(after), letter) && startsLine && !isFunctionWord(word): // a phrase of several words
			end = start + len(strings.TrimRight(s.text[start:skipTo(s.text, start, newline)], " \t"))
		case is(s.at(after), letter) && isFunctionWord(word):
			return
		}
	}
	// Spaces around = and a bracket after a name make it a program's call.
	isCall := s.at(skipBack(s.text, start, blank)-1) == '=' && at(value, skip(value, 0, nameChar)) == '(' && strings.ContainsAny(s.text[end-1:min(end+1, len(s.text))], ",()")
	if !isCall && !isCode(value) {
		s.addValue(start, end, r)
	}
}

// quotedValue handles a value in quotes at start, and reports whether there was one.
func (s *scanner) quotedValue(start int, r role) bool {
	if c := s.at(start); (c == 'b' || c == 'r' || c == '[' || c == '@') && is(s.at(start+1), quote) {
		start++
	}
	mark := s.at(start)
	if !is(mark, quote) {
		return false
	}
	start++
	if s.at(start) == mark && s.at(start+1) == mark {
		start += 2
	}
	// A quote inside the value was escaped or is part of it, so only one before a delimiter closes.
	end := start
	for end < len(s.text) && !is(s.text[end], newline) && (s.text[end] != mark || !closesValue(s.at(end+1))) {
		end++
	}
	s.keepValue(start, end)
	if s.at(end) != mark { // the quote closed something else, as in input("Password:") or "token=" + token
		if end = skipTo(s.text, start, space); end == start || closesValue(s.at(start)) {
			return true
		}
	}
	if is(s.at(start), blank) && strings.ContainsAny(s.text[start:end], "+,") {
		return true
	}
	s.addValue(start, end, r)
	return true
}

func closesValue(next byte) bool {
	return next == 0 || is(next, space|quote) || strings.IndexByte(",;)]}>/.&<", next) >= 0
}

// bareEnd returns the end of an unquoted value. Passwords hold any sign, so one
// ends the value only where another pair follows, or where it closes the line's syntax.
func (s *scanner) bareEnd(start, nameStart int) int {
	opener := s.at(nameStart - 1)
	inList := opener != 0 && !is(opener, newline)
	end := start
	for ; end < len(s.text) && !is(s.text[end], space); end++ {
		c := s.text[end]
		if inList && (c == '&' || c == ';' || c == ',') && s.startsPair(end+1) || inList && end > start && c == '"' && closesValue(s.at(end+1)) {
			break
		}
	}
	for end > start+1 && strings.IndexByte(",;", s.text[end-1]) >= 0 {
		end--
	}
	for range 3 {
		if inList && end > start+1 && closesOuter(s.text[start:end]) {
			end--
		}
	}
	return end
}

// closesOuter reports whether a value's last byte is a quote or bracket that was opened before it.
func closesOuter(value string) bool {
	last := len(value) - 1
	i := strings.IndexByte(")]}'\"`", value[last])
	return i >= 0 && strings.IndexByte(value[:last], "([{'\"`"[i]) < 0
}

func (s *scanner) startsPair(i int) bool {
	end := skip(s.text, i, letter|underscore|dash|dot)
	if s.at(end) == ' ' { // User Id=
		end = skip(s.text, end+1, letter)
	}
	return end > i+1 && s.at(end) == '=' && !looksRandom(s.text[i:end])
}

// element handles <password>value</password>, given the first >.
func (s *scanner) element(i int) {
	start := skipBack(s.text, i, nameChar)
	if c := s.at(start - 1); i < s.valuesFrom || c != '<' && c != ':' {
		return
	}
	r := roleOf(s.text[start:i])
	if key := skipBack(s.text, start-1, space); s.text[start:i] == "string" && strings.HasSuffix(s.text[:key], "</key>") { // a property list
		r = s.roleOfPair(key - len("</key>"))
	}
	if r != ordinary {
		s.content(i, r)
	}
}

// content handles an element's text, given the > before it.
func (s *scanner) content(i int, r role) {
	first := skip(s.text, i+1, space)
	if strings.HasPrefix(s.text[first:], "<![CDATA[") {
		first += len("<![CDATA[")
	}
	end := first
	for end < len(s.text) && !is(s.text[end], newline) && !strings.HasPrefix(s.text[end:], "</") {
		end++
	}
	if value := strings.TrimSuffix(s.text[first:end], "]]>"); s.at(first) != '<' && strings.HasPrefix(s.text[skip(s.text, end, space):], "</") {
		s.addValue(first, first+len(value), r)
	} else {
		s.keepValue(first, end)
	}
}

// addValue replaces a value that was given to a name of that role, if it must go.
func (s *scanner) addValue(start, end int, r role) {
	if isSecret(s.text[start:end], r) {
		s.replaceValue(start, end, r)
	} else {
		s.keepValue(start, end)
	}
}

// keepValue notes that a value was read and stays. The scan goes on inside it,
// where another pair may stand. Text that nests pairs without end would make
// that quadratic, so past an allowance it is replaced instead.
func (s *scanner) keepValue(start, end int) {
	if s.reread += end - start; s.reread > 4*len(s.text)+1<<16 {
		s.replaceValue(start, end, password)
	}
}

func (s *scanner) replaceValue(start, end int, r role) {
	s.add(start, end, r.kind())
	s.valuesFrom = max(s.valuesFrom, end)
}
