package redact

import "strings"

// keyword handles a word that announces a secret with no sign between them, as in "my password is …".
func (s *scanner) keyword(start, end int) {
	if start < s.valuesFrom {
		return
	}
	var buffer folded
	switch string(buffer.of(s.text[start:end])) {
	case "password", "passwd", "passphrase", "passcode", "pwd", "pw", "passwort", "requirepass", "identified", "pgpassword", "rootpw", "bindpw":
		s.announced(end, password)
	case "key", "apikey", "token", "secret", "credential":
		s.announced(end, maybeSecret)
	case "credentials", "login", "creds":
		s.announced(end, maybeSecret)
		s.nameAndPassword(end)
	case "pass": // mostly a verb
		if before := s.text[max(start-lookBack/2, 0):start]; strings.HasSuffix(before, "my ") || s.commandIs(start, "user", "username") && !isWord(s.wordAfter(end)) {
			s.announced(end, password)
		} else {
			s.announced(end, maybeSecret)
		}
	case "values":
		s.insert(start, end)
	case "bearer":
		// "bearer tokens" and "bearer certificates" go on with a word.
		if next := skip(s.text, end, blank); skip(s.text, next, lower)-next >= 16 || is(s.at(skip(s.text, next, lower)), wordChar|dash|quote) {
			s.nextWord(end, likelySecret)
		}
	case "basic":
		s.basic(end)
	case "project":
		s.projectArgument(start, end)
	case "chpasswd", "sudo":
		s.pipedPassword(start, end)
	case "htpasswd", "net":
		s.positionalPassword(start, end)
	}
}

// keywordLengths has, for each first letter, a bit for the length of each word
// in keyword. It spares most words of a text any other work.
var keywordLengths = [32]uint16{
	'a' & 31: 1 << 6, 'b' & 31: 1<<5 | 1<<6, 'c' & 31: 1<<5 | 1<<8 | 1<<10 | 1<<11, 'h' & 31: 1 << 8, 'i' & 31: 1 << 10, 'k' & 31: 1 << 3,
	'l' & 31: 1 << 5, 'n' & 31: 1 << 3, 'p' & 31: 1<<2 | 1<<3 | 1<<4 | 1<<6 | 1<<7 | 1<<8 | 1<<10, 'r' & 31: 1<<6 | 1<<11, 's' & 31: 1<<4 | 1<<6, 't' & 31: 1 << 5, 'v' & 31: 1 << 6,
}

func mayBeKeyword(first byte, length int) bool { return keywordLengths[first&31]>>length&1 != 0 }

// announced looks for a secret in the next few words of the sentence.
func (s *scanner) announced(i int, r role) {
	linked := true // the word before allows a value here
	if strings.HasPrefix(s.text[i:], "'s ") {
		i += 2
	}
	for range 7 {
		start := skip(s.text, i, blank)
		if start == i || start-i > lookBack {
			return
		}
		if linked && is(s.at(start), quote) {
			s.quotedValue(start, r)
			return
		}
		if i = skipTo(s.text[:min(start+4*lookBack, len(s.text))], start, space); i == start || i-start == 4*lookBack {
			return
		}
		word := strings.TrimRight(s.text[start:i], ".,;:?)\"'")
		endsClause := i == len(s.text) || is(s.text[i], newline) || len(word) < i-start && s.text[i-1] != ':'
		if linked && s.isAnnouncedValue(start, word, r, endsClause) {
			s.addValue(start, start+len(word), r)
			return
		}
		if endsClause {
			return
		}
		linked = s.text[i-1] == ':' || oneOf(word, "is", "was", "to", "by", "be", "now", "ist", "es", "est", "=", "-", "->", "<-", "|")
	}
}

// wordAfter returns the word that follows i, without the punctuation that ends it.
func (s *scanner) wordAfter(i int) string {
	text := s.text[:min(i+lookBack, len(s.text))]
	start := skip(text, i, blank)
	return strings.TrimRight(text[start:skipTo(text, start, space)], ".,;:?)")
}

// nameAndPassword handles "login with ann/pear-42" and "the credentials are ann / pear-42", given the first word's end.
func (s *scanner) nameAndPassword(i int) {
	text := s.text[:min(i+lookBack, len(s.text))]
	if at(text, i) == ':' {
		i++
	} else if link := s.wordAfter(i); oneOf(link, "with", "as", "is", "are") {
		i = skip(text, i, blank) + len(link)
	} else {
		return
	}
	slash := skip(text, skipTo(text, skip(text, i, blank), blank|base64Sign), blank)
	if at(text, slash) != '/' {
		return
	}
	if value := s.wordAfter(slash + 1); len(value) >= 6 && has(value, letter) && has(value, digit) && !strings.Contains(value, "/") {
		start := skip(s.text, slash+1, blank)
		s.addValue(start, start+len(value), password)
	}
}

func (s *scanner) isAnnouncedValue(start int, word string, r role, endsClause bool) bool {
	switch {
	case len(word) < 4 || isCode(word) || isPath(word):
		return false
	case r != password:
		return isSecret(word, r) && (!isWord(word) || len(word) >= 16 && (all(word, lower) || wordShare(word) < 0.7))
	case isWord(strings.TrimRight(word, "!")):
		// "The password is swordfish." but not "The password is wrong."
		word = strings.TrimRight(word, "!")
		before := s.text[:skipBack(s.text, start, blank)]
		rest, verb := lastWord(before[max(len(before)-lookBack, 0):])
		return len(word) >= 6 && word != "correct" && !isStatus(word) && !isFunctionWord(word) &&
			(endsClause && oneOf(verb, "is") || oneOf(verb, "password") && oneOf(finalWord(rest), "login") && endsClause || strings.HasSuffix(before, "is:"))
	}
	return all(word, digit) || !isQuantity(word) && !all(word, letter|base64Sign|dot|dash|underscore) && word[0] != '(' && word[0] != '-' || looksRandom(word)
}

// isStatus reports whether a word says how a password is, and not what it is.
func isStatus(word string) bool {
	for _, ending := range [...]string{"ed", "ing", "ly", "able", "ible", "less"} {
		if hasSuffixFold(word, ending) && all(word[1:], lower) {
			return true
		}
	}
	return oneOf(word, "wrong", "incorrect", "invalid", "valid", "empty", "blank", "weak", "strong", "secure", "insecure", "unknown",
		"unset", "set", "broken", "stolen", "forgotten", "hidden", "shown", "mandatory", "different", "ok", "okay", "fine", "error", "reset",
		"private", "public", "present", "absent", "simple", "complex", "temporary", "necessary", "enough", "important", "unique", "random")
}

// isFunctionWord reports whether a word carries a sentence on.
func isFunctionWord(word string) bool {
	return oneOf(word, "the", "a", "an", "i", "it", "is", "he", "she", "we", "you", "they", "this", "that", "my", "your", "our", "not", "must",
		"should", "can", "cannot", "can't", "please", "how", "what", "why", "when", "if", "to", "for", "in", "at", "of", "and", "or", "too",
		"see", "use", "add", "fix", "new", "await", "there", "its", "it's", "don't", "do", "does", "no")
}

// spacedName handles a flag or a variable with no sign before its value: --password x, ENV API_TOKEN x, setPassword("x").
func (s *scanner) spacedName(start, end int) {
	if start < s.valuesFrom || end-start > lookBack || s.text[end-1] == '.' {
		return
	}
	name, next := s.text[start:end], s.at(end)
	switch {
	case name == "-u" || name == "-U" || name == "--user" || name == "--proxy-user" || name == "--auth":
		s.userFlag(end)
	case name == "--project":
		s.projectArgument(start, end)
	case name == "--password-stdin" || name == "--stdin" && s.commandIs(start, "passwd"):
		s.echoed(start)
	case oneOf(name, "ConvertTo-SecureString"):
		s.nextWord(end+len(s.text[end:])-len(strings.TrimPrefix(s.text[end:], " -String")), password)
	case len(name) == 2 && name[0] == '-' || strings.HasPrefix(name, "-p") && !strings.HasPrefix(name, "-pass"):
		s.passwordFlag(start)
	case next == '(' && is(s.at(end+1), quote):
		if roleOf(name) == password && hasPrefixFold(name[strings.LastIndexByte(name, '.')+1:], "set") {
			s.quotedValue(end+1, password)
		}
	case !is(next, blank):
	case name[0] == '-':
		if r := roleOf(name); r != ordinary && !strings.HasPrefix(name, "--no-") && !strings.HasPrefix(name, "--ask-") {
			s.nextWord(end, r)
		}
	default:
		if r := roleOf(name); (r == password || r == likelySecret) && !strings.Contains(name, "/") {
			s.announced(end, r)
		}
	}
}

// quotedName handles a name in quotes whose value follows with no sign between them.
func (s *scanner) quotedName(start, end int) {
	switch next := s.at(end + 1); {
	case start < s.valuesFrom || end-start > lookBack:
	case next == ',' && s.at(start-2) == '(':
		s.argumentPair(start, end)
	case next == ',': // ["--password", "…"], which a list of field names also looks like
		if r := roleOf(s.text[start:end]); r != ordinary {
			s.unlikeName(skip(s.text, end+2, blank), r)
		}
	case strings.HasSuffix(s.text[:start], `name="`) && roleOf(s.text[start:end]) == password:
		if next == '>' {
			s.content(end+1, password)
		} else if is(next, newline) { // a multipart form
			s.valueBelow(end + 1)
		}
	}
}

// unlikeName handles a quoted value at i that is neither a name nor a phrase.
func (s *scanner) unlikeName(i int, r role) {
	if !is(s.at(i), quote) {
		return
	}
	value := s.text[i+1 : skipTo(s.text[:min(i+4*lookBack, len(s.text))], i+1, quote)]
	if len(value) >= 6 && !has(value, space) && !isWord(strings.TrimRight(value, ":")) && roleOf(value) == ordinary {
		s.quotedValue(i, r)
	}
}

// argumentPair handles setenv("NAME", "value"), given the name.
func (s *scanner) argumentPair(start, end int) {
	switch r, value := roleOf(s.text[start:end]), skip(s.text, end+2, blank); {
	case r == authorization && is(s.at(value), quote):
		s.credential(value)
	case r != ordinary:
		s.quotedValue(value, r)
	}
}

// nextWord takes the word after i as the value of a name of that role.
func (s *scanner) nextWord(i int, r role) {
	start := skip(s.text, i, blank)
	if start == i || s.quotedValue(start, r) || strings.IndexByte("-|<>&;=", s.at(start)) >= 0 && !looksRandom(s.text[start:min(start+16, len(s.text))]) {
		return
	}
	end := s.bareEnd(start, start)
	if value := s.text[start:end]; !isPath(value) && !isFunctionWord(value) && !oneOf(value, "flag", "option", "options", "authentication", "authorization") {
		s.addValue(start, end, r)
	} else {
		s.keepValue(start, end)
	}
}
