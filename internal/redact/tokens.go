package redact

import "strings"

const (
	shortestToken = 16
	// Object ids are shorter than this, and keys with no known prefix seldom are.
	shortestUnmarked = 32
)

// tokens finds generated credentials that no name announces, in a run of letters, digits and joining signs.
func (s *scanner) tokens(start, end int) {
	for i := start; i <= end-shortestToken; {
		wordEnd := skip(s.text[:end], i, alnum)
		if tokenEnd := s.vendorToken(i, wordEnd, end); tokenEnd > i {
			s.add(i, tokenEnd, Secret)
			wordEnd = tokenEnd
		}
		i = skipTo(s.text[:end], wordEnd, alnum)
	}
	if end-start >= shortestUnmarked {
		s.unmarked(start, end)
		s.identifiers(start, end)
	}
}

// vendorToken returns the end of the token that starts at i with a known prefix or shape, or 0.
func (s *scanner) vendorToken(i, wordEnd, runEnd int) int {
	rest := s.text[i:runEnd]
	if s.at(i-1) == ':' && rest[0] == 'A' && len(rest) >= 33 && i-1-skipBack(s.text, i-1, digit) >= 5 { // a Telegram bot's
		return skip(s.text, i, wordChar|dash)
	}
	if word := s.text[i:wordEnd]; len(word) == 24 && hasSuffixFold(s.text[:i], "s.") && !is(s.at(i-3), nameChar) && isRandomThroughout(word) { // Vault's old form
		return wordEnd
	}
	if s.at(i-1) == '|' && len(rest) >= 27 && i-1-skipBack(s.text, i-1, digit) >= 15 && isGenerated(rest[:27]) { // a Facebook app's, after its id
		return skip(s.text, i, urlSafe)
	}
	for _, vendor := range vendorsStartingWith(rest[:2]) {
		if !strings.HasPrefix(rest, vendor.prefix) {
			continue
		}
		body := i + len(vendor.prefix)
		// Only the start is judged, so that a long run of near misses is not read over and over.
		sample := s.text[body:skip(s.text[:min(body+lookBack, runEnd)], body, vendor.body)]
		if len(sample) >= vendor.shortest && (vendor.body&lower == 0 || isGenerated(sample)) {
			end := skip(s.text, body, vendor.body)
			return s.padded(body + len(strings.TrimRight(s.text[body:end], ".")))
		}
	}
	if word := s.text[i:wordEnd]; len(word) == 32 && strings.HasPrefix(s.text[wordEnd:], "-us") && all(word, hex) && is(s.at(wordEnd+3), digit) { // Mailchimp's
		return skip(s.text, wordEnd+3, digit)
	}
	if len(rest) >= 82 && wordEnd-i == 17 && strings.HasPrefix(rest, "pat") && all(rest[18:82], hex) { // Airtable's
		return i + 82
	}
	return 0
}

// azureSecret handles Azure's client secrets, which have a digit and Q~ after their first three characters.
func (s *scanner) azureSecret(tilde int) {
	end := tilde
	for end < tilde+40 && (is(s.at(end), nameChar) || s.at(end) == '~') {
		end++
	}
	if tilde >= 5 && is(s.text[tilde-2], digit) && end-tilde > 31 {
		s.add(tilde-5, end, Secret)
	}
}

// passwordHash handles the $id$salt$hash of a password file, which can be attacked offline.
func (s *scanner) passwordHash(start int) {
	idEnd := skip(s.text, start+1, alnum|dash)
	if start < s.valuesFrom || s.at(idEnd) != '$' || !oneOf(s.text[start+1:idEnd], "1", "2a", "2b", "2y", "5", "6", "y", "apr1", "argon2i", "argon2id", "scrypt") {
		return
	}
	end := idEnd
	for is(s.at(end), runChar) || s.at(end) != 0 && strings.IndexByte("$=,", s.text[end]) >= 0 {
		end++
	}
	if end-idEnd >= 28 {
		s.replaceValue(start, end, password)
	}
}

// isGenerated tells the body of a token from words that happen to follow its prefix, as in sk-learn-compatible-api.
func isGenerated(body string) bool {
	if has(body, upper) && has(body, lower|digit) && wordShare(body) < 0.85 || len(body) >= 36 && isUUID(body[:36]) {
		return true
	}
	for start := 0; start < len(body); {
		end := skip(body, start, alnum)
		if part := body[start:end]; len(part) >= 20 || len(part) >= 8 && has(part, digit) {
			return true
		}
		start = end + 1
	}
	return false
}

// unmarked finds long random mixed-case text. Hashes in hexadecimal have one case and stay.
func (s *scanner) unmarked(start, end int) {
	if s.isDigest(start) {
		return
	}
	run := strings.TrimRight(s.text[start:end], ".")
	if !strings.Contains(run, ".") && isRandomThroughout(run) {
		s.add(start, s.padded(start+len(run)), Secret)
		return
	}
	// In a URL or a path, each segment stands alone. Dots join the parts of one token.
	for i := start; i < end; {
		segmentEnd := skip(s.text[:end], i, nameChar)
		if segment := strings.TrimRight(s.text[i:segmentEnd], "."); len(segment) >= shortestUnmarked && isRandomThroughout(segment) {
			s.add(i, s.padded(i+len(segment)), Secret)
		}
		i = segmentEnd + 1
	}
}

func isRandomThroughout(text string) bool {
	signs := 0
	for i := range len(text) {
		if !is(text[i], alnum) {
			signs++
		}
	}
	return signs*6 <= len(text) && strings.Count(text, "_")*9 <= len(text) && looksRandom(text) && wordShare(text) < 0.55
}

// wordShare returns how much of the text is in stretches of three or more small letters with a vowel.
func wordShare(text string) float64 {
	inWords := 0
	for start := skipTo(text, 0, lower); start < len(text); {
		end := skip(text, start, lower)
		if end-start >= 3 && strings.ContainsAny(text[start:end], "aeiou") {
			inWords += end - start + 1
		}
		start = skipTo(text, end, lower)
	}
	return float64(inWords) / float64(len(text))
}

// isDigest reports whether the run at start is marked as a checksum, a public key or an inline file.
func (s *scanner) isDigest(start int) bool {
	for _, prefix := range [...]string{"sha1-", "sha256-", "sha384-", "sha512-", "AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj"} {
		if strings.HasPrefix(s.text[start:], prefix) {
			return true
		}
	}
	for _, marker := range [...]string{"h1:", "sha256:", "sha256=", ";base64,"} {
		if hasSuffixFold(s.text[:start], marker) {
			return true
		}
	}
	return false
}

// identifiers finds Azure's subscription and tenant ids, which only the word before tells from other UUIDs.
func (s *scanner) identifiers(start, end int) {
	for i := start; i+36 <= end; i = skipTo(s.text, skip(s.text, i, alnum), alnum) {
		if !isUUID(s.text[i : i+36]) {
			continue
		}
		rest, word := lastWord(s.before(i))
		if oneOf(word, "id", "is") {
			_, word = lastWord(rest)
		}
		if oneOf(word, "subscription", "subscriptions", "tenant", "tenants") {
			s.add(i, i+36, Account)
		}
	}
}

// before returns the text that leads up to i: the JSON key, for a value's start.
func (s *scanner) before(i int) string {
	if i <= 1 {
		return s.label[max(len(s.label)-lookBack, 0):]
	}
	return s.text[max(i-lookBack, 0):i]
}

// padded returns end, moved past base64's padding.
func (s *scanner) padded(end int) int {
	for n := 0; n < 2 && s.at(end) == '='; n++ {
		end++
	}
	return end
}
