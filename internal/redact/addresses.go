package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// email handles the address around the @ at i.
func (s *scanner) email(i int) {
	start := i
	for i-start < lookBack {
		char, size := utf8.DecodeLastRuneInString(s.text[:start])
		if !inAddress(char) && !strings.ContainsRune("+%", char) && (char != '\'' || !is(s.at(start-2), letter) || start == i) {
			break
		}
		start -= size
	}
	start = skip(s.text[:i], start, dot|dash|base64Sign)
	end := i + 1
	for end < len(s.text) {
		char, size := utf8.DecodeRuneInString(s.text[end:])
		if !inAddress(char) {
			break
		}
		end += size
	}
	domain := strings.TrimRight(s.text[i+1:end], ".-_")
	if s.dsn(start, i, domain) {
		return
	}
	// What follows the top-level domain, as in a@b.com-2024.log, is not part of the address.
	for domain != "" {
		last := strings.LastIndexByte(domain, '.')
		if last <= 0 {
			return
		}
		top := domain[last+1:]
		if letters := skip(top, 0, letter); letters >= 2 || top != "" && top[0] >= utf8.RuneSelf {
			// Neither logo@2x.png, react@18.2.0-beta.tgz nor git@github.com is anyone's address.
			if start < i && !oneOf(top, "png", "jpg", "jpeg", "gif", "svg", "webp", "js", "tgz", "txt", "service") && s.text[start:i] != "git" && !startsWithVersion(domain) {
				s.add(start, i+1+len(domain), Email)
			}
			return
		}
		domain = domain[:last]
	}
}

func startsWithVersion(text string) bool {
	text = strings.TrimPrefix(text, "v")
	end := skip(text, 0, digit)
	return end > 0 && at(text, end) == '.' && is(at(text, end+1), digit)
}

// inAddress leaves out scripts written without spaces, where an address would swallow its sentence.
func inAddress(char rune) bool {
	if char < utf8.RuneSelf {
		return is(byte(char), nameChar)
	}
	return unicode.In(char, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}

// dsn handles user:password@tcp(host), which has no scheme.
func (s *scanner) dsn(start, atSign int, host string) bool {
	if host != "tcp" && host != "unix" || s.at(atSign+1+len(host)) != '(' {
		return false
	}
	for start > max(atSign-lookBack, 0) && !is(s.text[start-1], space|quote) {
		start--
	}
	if colon := strings.IndexByte(s.text[start:atSign], ':'); colon >= 0 {
		s.addValue(start+colon+1, atSign, password)
	}
	return true
}

// bareLogin handles name:password@host:port, which has no scheme, and reports whether it was one.
func (s *scanner) bareLogin(atSign int) bool {
	hostEnd := skip(s.text, atSign+1, nameChar)
	if port := skip(s.text, hostEnd+1, digit); s.at(hostEnd) != ':' || port == hostEnd+1 || port > hostEnd+6 || is(s.at(port), letter) {
		return false
	}
	start := atSign
	for start > max(atSign-lookBack, 0) && !is(s.text[start-1], space|quote) {
		start--
	}
	_, secret, _ := strings.Cut(s.text[start:atSign], ":")
	if isWord(strings.ReplaceAll(secret, ".", "")) || strings.HasPrefix(secret, "//") {
		return false
	}
	s.addValue(atSign-len(secret), atSign, password)
	return true
}

// url handles the credentials in a URL whose authority begins at start.
func (s *scanner) url(start int) {
	const longestAuthority = 1024
	rest := s.text[start:min(start+longestAuthority, len(s.text))]
	if next := strings.Index(rest, "://"); next >= 0 {
		rest = rest[:next]
	}
	rest = rest[:skipTo(rest, 0, space)]
	s.webhook(start, rest)

	atSign := strings.IndexByte(rest, '@')
	if atSign < 0 {
		return
	}
	user, secret, hasSecret := strings.Cut(rest[:atSign], ":")
	if port := skip(secret, 0, digit); strings.ContainsAny(user, "/?#\"") || port > 0 && port <= 5 && strings.IndexByte("/?\",", at(secret, port)) >= 0 && !looksRandom(secret) {
		return
	}
	last := lastOfUserinfo(rest, atSign)
	if !hasSecret { // the user may be an e-mail address
		user, secret, hasSecret = strings.Cut(rest[:last], ":")
	}
	if hasSecret && secret != "" || last > len(user)+1 {
		s.addValue(start+len(user)+1, start+last, password)
		s.hostSign = start + last
	}
	if isSecret(user, maybeSecret) {
		s.add(start, start+len(user), Secret)
		s.hostSign = start + last
	}
}

// lastOfUserinfo returns the @ before the host, given the first. People paste
// passwords with / and @ unescaped, so a slash ends the search only after a host's name.
func lastOfUserinfo(url string, atSign int) int {
	for {
		between, _, found := strings.Cut(url[atSign+1:], "@")
		tail := strings.IndexAny(between, `/?",`)
		if !found || tail >= 0 && strings.ContainsAny(between[:tail], ".:") {
			return atSign
		}
		atSign += 1 + len(between)
	}
}

// webhook handles the URLs whose path is the credential.
func (s *scanner) webhook(start int, url string) {
	for _, marker := range [...]string{"hooks.slack.com/", "/api/webhooks/", ".office.com/webhook", "hooks.zapier.com/", "infura.io/v3/", "alchemy.com/v2/"} {
		if i := strings.Index(url, marker); i >= 0 {
			path := start + i + len(marker)
			if end := skipTo(s.text[:start+len(url)], path, quote); end-path >= 20 {
				s.add(path, path+len(strings.TrimRight(s.text[path:end], ".,;)>")), Secret)
			}
		}
	}
}

// arn handles the Amazon resource name whose first colon is at i, and returns its end, or 0.
func (s *scanner) arn(i int) int {
	if !strings.HasSuffix(s.text[:i], "arn") || !strings.HasPrefix(s.text[i:], ":aws") {
		return 0
	}
	end := i
	for is(s.at(end), runChar) || s.at(end) != 0 && strings.IndexByte(":=@*$", s.text[end]) >= 0 {
		end++
	}
	end = i + len(strings.TrimRight(s.text[i:end], ".:"))
	s.add(i-len("arn"), end, ARN)
	return end
}
