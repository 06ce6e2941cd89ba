package redact

// scanner finds what is sensitive in one plain text.
type scanner struct {
	text  string
	label string // the JSON key that names the text, if any
	spans []span

	// A value or a number is read once, although the scan goes on through it.
	valuesFrom, numbersFrom int
	hostSign                int // the @ between a URL's password and its host
}

// scan appends the findings in text, in no order and perhaps overlapping.
func scan(spans []span, text, label string) []span {
	s := scanner{text: text, label: label, spans: spans}
	if label != "" {
		s.labelled()
	}
	for i := 0; i < len(text); {
		switch c := classes[text[i]]; {
		case c&runChar != 0:
			i = s.run(i)
		case c&sign != 0:
			i = s.sign(i)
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

// run looks at the unbroken run of letters, digits and joining signs at start,
// and returns where the scan goes on.
func (s *scanner) run(start int) int {
	text := s.text
	end, seen := start, class(0)
	for end < len(text) && is(text[end], runChar) {
		seen |= classes[text[end]]
		end++
	}
	if end-start >= shortestToken && seen&(digit|upper|underscore|dash) != 0 {
		s.tokens(start, end)
	}
	if seen&digit != 0 {
		s.numbers(start, end)
	}
	if end-start < 2 {
		return end
	}
	if seen&(dash|underscore|dot) != 0 {
		if next := s.keyBlock(start, end); next > end {
			return next
		}
		s.spacedName(start, end)
	} else if seen&digit == 0 {
		s.keyword(start, end)
	}
	return end
}

// sign looks around the : = @ or > at i, and returns where the scan goes on.
func (s *scanner) sign(i int) int {
	switch s.text[i] {
	case '@':
		if i != s.hostSign {
			s.email(i)
		}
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
		s.assignment(i)
	}
	return i + 1
}
