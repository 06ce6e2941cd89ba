package redact

import "strings"

// blockValue handles a value on the indented lines under its name, and reports whether there was one.
func (s *scanner) blockValue(start, nameStart int) bool {
	lineEnd := start
	if c := s.at(start); c == '|' || c == '>' {
		lineEnd = skip(s.text, start+1, dash|base64Sign|blank)
	}
	if !is(s.at(lineEnd), newline) {
		return false
	}
	first, end := s.indented(lineEnd, nameStart)
	if first == end && lineEnd == start {
		s.valueBelow(lineEnd)
		return true
	}
	// With no | or >, the lines are a value only if there is one and it is no mapping.
	if value := s.text[first:end]; lineEnd > start {
		s.replaceValue(first, end, password)
	} else if s.keepValue(first, end); !has(value, space) && !strings.HasSuffix(value, ":") && !isCode(value) && !s.quotedValue(first, password) {
		s.addValue(first, end, password)
	}
	return true
}

// valueBelow handles a form's field, whose value stands alone on the next line. A plain word there may be the next field's name.
func (s *scanner) valueBelow(lineEnd int) {
	start := skip(s.text, lineEnd, space)
	end := skipTo(s.text, start, space)
	s.keepValue(start, end)
	value := s.text[start:end]
	if next := skip(s.text, end, blank); (next == len(s.text) || is(s.text[next], newline)) && len(value) >= 6 && has(value, alnum) &&
		!isWord(strings.TrimRight(value, ".:")) && !strings.HasSuffix(value, ":") && !isCode(value) && !isPath(value) {
		s.addValue(start, end, password)
	}
}

// indented returns the span of the lines after lineEnd that are indented further than the name.
func (s *scanner) indented(lineEnd, nameStart int) (first, end int) {
	nameStart = skipBack(s.text, nameStart, quote)
	indent := nameStart - skipBack(s.text, nameStart, blank|dash)
	for end = lineEnd; ; {
		line := skip(s.text, end, newline)
		content := skip(s.text, line, blank)
		if content-line <= indent {
			return min(skip(s.text[:end], lineEnd, space), end), end
		}
		end = skipTo(s.text, content, newline)
	}
}

// secretData handles the "data:" of a Kubernetes Secret, all of whose values are secret whatever their names.
func (s *scanner) secretData(nameStart, afterSign int) {
	if !s.knowsKind {
		s.knowsKind, s.isSecretManifest = true, strings.Contains(s.text, "kind: Secret")
	}
	end := skip(s.text, afterSign, blank)
	if !s.isSecretManifest || !is(s.at(end), newline) {
		return
	}
	first, end := s.indented(end, nameStart)
	for line := range strings.Lines(s.text[first:end]) {
		value := strings.TrimRight(line, " \r\n")
		valueEnd := first + len(value)
		if _, after, found := strings.Cut(value, ": "); found {
			value = after
		}
		s.add(valueEnd-len(strings.TrimLeft(value, " ")), valueEnd, Secret)
		first += len(line)
	}
	s.valuesFrom = max(s.valuesFrom, end)
}
