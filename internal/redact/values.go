package redact

import "strings"

// isSecret reports whether a value given to a name of that role must go.
func isSecret(value string, r role) bool {
	if value == "" || isStandIn(value) {
		return false
	}
	switch r {
	case password, authorization, cloudAccount:
		return true
	case likelySecret, cookies:
		return len(value) >= 6 && !has(value, space) && !isQuantity(value) && !isPath(value) && (len(value) >= 8 || has(value, digit))
	case maybeProject:
		return isProjectID(value)
	case maybeSecret:
		return len(value) >= 16 && all(strings.TrimRight(value, "="), runChar) && !isPath(value) && hasRandomPart(value)
	}
	return false
}

// isStandIn reports whether a value only says where the secret is, or that there is none.
func isStandIn(value string) bool {
	var buffer folded
	switch string(buffer.of(value)) {
	case "true", "false", "null", "nil", "none", "undefined", "yes", "no", "n/a", "string", "str", "int", "bool", "boolean", "text", "bytes",
		"required", "optional", "redacted", "[redacted]", "[filtered]", "[hidden]", "{", "[", "(", "{}", "[]", "0", "1":
		return true
	}
	switch first, last := value[0], value[len(value)-1]; {
	case strings.Trim(value, "*xX.•…-") == "":
		return true
	case first == '$':
		name := value[1:]
		return strings.HasPrefix(name, "{") && !strings.Contains(name, ":-") && (last == '}' || all(name, wordChar) || name == "{{") ||
			strings.HasPrefix(name, "(") && (last == ')' || all(name[1:], lower)) ||
			all(name, upper|underscore) || all(name, lower|underscore) || len(name) == 1 ||
			strings.Contains(name, "_") && all(name, upper|digit|underscore)
	case first == '<' && last == '>', first == '%' && last == '%', first == '{' && last == '}':
		return all(value[1:max(len(value)-1, 1)], letter|underscore|dash|dot|blank) || placeholderLength(value) == len(value) || strings.HasPrefix(value, "{{")
	}
	return value == "{{" || value == "%s" || value == "%v" || value == "%q"
}

// isCode reports whether an unquoted value is an expression, such as os.Getenv("KEY") or req.body.password.
func isCode(value string) bool {
	value = strings.TrimLeft(value, "&*!")
	end := skip(value, 0, letter|underscore|dot)
	name := value[:end]
	if name == "" || looksRandom(name) {
		return false
	}
	if end == len(value) {
		return strings.Contains(strings.Trim(name, "."), ".") && roleOf(name) != ordinary || hasPrefixFold(name, "process.env.")
	}
	if value[end] != '(' && value[end] != '[' {
		return false
	}
	arguments := value[end+1:]
	if arguments == "" {
		return strings.ContainsAny(name, "._")
	}
	return is(arguments[0], quote) || len(name) >= 12 || all(strings.TrimRight(arguments, ")]"), nameChar) && (strings.Contains(name, ".") || strings.ContainsAny(arguments, ")]"))
}

// isQuantity reports whether a value is a count, a version, a date or a duration.
func isQuantity(value string) bool {
	if all(value, digit) {
		return len(value) < 8
	}
	value = strings.TrimRight(strings.TrimLeft(value, "v^~("), "smh)")
	return all(value, digit|dot|dash) || len(value) > 10 && value[4] == '-' && value[7] == '-' && value[10] == 'T'
}

func isPath(value string) bool {
	return (strings.HasPrefix(value, "/") || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/") || strings.Contains(value, "://")) &&
		!looksRandom(value)
}

// isWord reports whether a value could be a word of a sentence or a name in a program.
func isWord(value string) bool {
	for i := range len(value) {
		if c := value[i]; c < 0x80 && !is(c, letter|underscore|dash) && c != '\'' {
			return false
		}
	}
	return !looksRandom(value)
}

// hasRandomPart reports whether a value holds generated text, hexadecimal included.
func hasRandomPart(value string) bool {
	if isUUID(value) || looksRandom(value) && strings.Count(value, "/") < 4 { // not -L/usr/local/BerkeleyDB.4/lib
		return true
	}
	for start := skipTo(value, 0, alnum); start < len(value); {
		end := skip(value, start, alnum)
		if part := value[start:end]; len(part) >= 16 && has(part, letter) && (has(part, digit) || len(part) >= 20 && wordShare(part) < 0.7) {
			return true
		}
		start = skipTo(value, end, alnum)
	}
	return false
}

// looksRandom tells generated mixed-case text from identifiers. Cut at every
// change of case or to digits, a random string falls into pieces of about two
// characters, and a name into words.
func looksRandom(text string) bool {
	var pieces, chars, capitals, smalls int
	previous := class(0)
	for i := range len(text) {
		current := classes[text[i]] & alnum
		if current != 0 {
			chars++
			if current != previous && (previous != upper || current != lower) {
				pieces++
			}
		}
		switch current {
		case upper:
			capitals++
		case lower:
			smalls++
		}
		previous = current
	}
	return chars >= 8 && capitals*6 >= chars && smalls*8 >= chars && pieces*7 >= chars*2
}

func isUUID(text string) bool {
	return len(text) == 36 && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' && all(text, hex|dash)
}
