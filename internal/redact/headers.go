package redact

import "strings"

// credential handles the value of an Authorization header.
func (s *scanner) credential(start int) {
	start = skip(s.text, start, quote)
	schemeEnd := skip(s.text, start, alnum|dash)
	scheme := s.text[start:schemeEnd]
	known := oneOf(scheme, "bearer", "basic", "token", "apikey", "api-key", "key", "bot", "negotiate", "ntlm", "ssws")
	switch {
	case s.at(schemeEnd) != ' ':
	case oneOf(scheme, "digest", "oauth", "signature", "hawk", "AWS4-HMAC-SHA256"): // a list of parameters
		s.addValue(schemeEnd+1, skipTo(s.text, schemeEnd, newline), password)
		return
	case known || isWord(scheme):
		start = skip(s.text, schemeEnd, blank)
	}
	end := skipTo(s.text, start, space|quote)
	end = start + len(strings.TrimRight(s.text[start:end], ",;"))
	value := s.text[start:end]
	if !isCode(value) && (known && s.at(schemeEnd) == ' ' || !isWord(strings.TrimRight(value, ".?!")) && len(value) >= 8 || len(value) >= 16) {
		s.addValue(start, end, password)
	} else {
		s.keepValue(start, end)
	}
}

// cookies handles the pairs of a Cookie or Set-Cookie header.
func (s *scanner) cookies(start int) {
	start = skip(s.text, start, quote)
	for {
		nameEnd := skip(s.text, start, nameChar)
		if s.at(nameEnd) != '=' {
			s.addValue(start, nameEnd, maybeSecret)
			return
		}
		end := nameEnd + 1
		for end < len(s.text) && s.text[end] != ';' && !is(s.text[end], space|quote) {
			end++
		}
		if name := s.text[start:nameEnd]; !oneOf(name, "path", "domain", "expires", "max-age", "samesite") {
			s.addValue(nameEnd+1, end, max(roleOf(name), likelySecret))
		}
		s.keepValue(start, end)
		if s.at(end) != ';' {
			return
		}
		start = skip(s.text, end+1, blank)
	}
}
