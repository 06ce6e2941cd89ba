package redact

// scanner finds what is sensitive in one plain text.
type scanner struct {
	text  string
	label string // the JSON key that names the text, if any
	spans []span

	// The scan goes on through a value or a number that was replaced, but starts no other there.
	valuesFrom, numbersFrom     int
	knowsKind, isSecretManifest bool
	reread                      int // bytes of values that were read and kept
	hostSign                    int // the @ between a URL's password and its host

	ordinaryNames [32]string // logs and tables repeat a few names
}

// scan appends the findings in text, in no order and perhaps overlapping.
func scan(spans []span, text, label string) []span {
	s := scanner{text: text, label: label, spans: spans}
	if label != "" {
		s.labelled()
	}
	s.tables()
	for i := 0; i < len(text); {
		start, seen := i, class(0)
		for ; i < len(text) && is(text[i], runChar); i++ {
			seen |= classes[text[i]]
		}
		// Most of any text is short plain words, with nothing of interest after them.
		length := i - start
		if i < len(text) && !is(text[i], sign|quote|bracket) && seen&^(letter|hex) == 0 && length < shortestToken && !mayBeKeyword(text[start], length) {
			i++
			continue
		}
		switch {
		case i > start:
			i = s.run(start, i, seen)
		case is(text[i], sign):
			i = s.sign(i)
		case text[i] == '(':
			s.credentialCall(i)
			i++
		default:
			i++
		}
	}
	return s.spans
}

func (s *scanner) add(start, end int, kind Kind) {
	if start < end {
		s.spans = append(s.spans, span{start, end, kind})
	}
}

func (s *scanner) at(i int) byte { return at(s.text, i) }

// run looks at an unbroken run of letters, digits and joining signs, given the
// classes seen in it, and returns where the scan goes on.
func (s *scanner) run(start, end int, seen class) int {
	text := s.text
	if end-start >= shortestToken {
		s.tokens(start, end)
		if seen&base64Sign != 0 {
			s.projectPath(start, end)
		}
	}
	if seen&digit != 0 && (end-start > 2 || !is(s.at(end), sign|newline)) { // not the minutes of a time
		s.numbers(start, end)
	}
	if text[end-1] == 'Q' && s.at(end) == '~' {
		s.azureSecret(end)
	}
	if end-start < 2 {
		return end
	}
	if is(s.at(end), quote) {
		s.quotedName(start, end)
	}
	switch {
	case seen&(dash|underscore|dot|digit) == 0:
		if mayBeKeyword(text[start], end-start) {
			s.keyword(start, end)
		}
	case seen&(dash|underscore|dot) != 0 && seen&letter != 0:
		s.spacedName(start, end)
	}
	if seen&dash != 0 {
		return max(s.keyBlock(start, end), end)
	}
	return end
}

// sign looks around the : = @ $ or > at i, and returns where the scan goes on.
func (s *scanner) sign(i int) int {
	switch s.text[i] {
	case '@':
		s.oracleLogin(i)
		if i != s.hostSign && !s.bareLogin(i) {
			s.email(i)
		}
	case '$':
		s.passwordHash(i)
	case '>':
		s.element(i)
	case '=':
		s.assignment(i)
	case ':':
		if s.at(i+1) == '/' && s.at(i+2) == '/' {
			s.url(i + 3)
			break
		}
		if end := max(s.arn(i), s.ipv6(i)); end > i {
			return end
		}
		if c := s.at(i + 1); (c == '5' || c == '6') && s.at(i+5) == ':' {
			s.pgpass(i)
		}
		if !is(s.at(i-1), digit) || !is(s.at(i+1), digit) { // not a time of day
			s.assignment(i)
		}
	}
	return i + 1
}
