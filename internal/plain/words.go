package plain

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// word is a word, a punctuation mark, or a whole quotation or URL, inside which nothing divides.
type word struct {
	raw     string
	key     string // lower case; empty for a quotation, so that it matches no list
	spaced  bool   // blank space comes before it
	newline bool   // it starts a line
	depth   int    // of the brackets around it
}

// phrase is a run of words.
type phrase []word

// set is a list of keys, with a space before and after each.
type set string

func (s set) has(w word) bool { return w.key != "" && strings.Contains(string(s), " "+w.key+" ") }

func (w word) quoted() bool { return w.key == "" && w.raw != "" }

func (w word) capital() bool {
	first, _ := utf8.DecodeRuneInString(w.raw)
	return unicode.IsUpper(first) && w.key != "i"
}

func (w word) numeric() bool {
	digits := strings.TrimLeft(w.key, "$€£#")
	return digits != "" && digits[0] >= '0' && digits[0] <= '9'
}

// at returns the i-th word, or a blank one beyond either end.
func (p phrase) at(i int) word {
	if i < 0 || i >= len(p) {
		return word{}
	}
	return p[i]
}

// index returns the position of the first word in s outside brackets, or -1.
func (p phrase) index(s set) int {
	return slices.IndexFunc(p, func(w word) bool { return w.depth <= p[0].depth && s.has(w) })
}

func (p phrase) lastIndex(s set) int {
	for i, w := range slices.Backward(p) {
		if w.depth <= p[0].depth && s.has(w) {
			return i
		}
	}
	return -1
}

func (p phrase) has(s set) bool { return p.index(s) >= 0 }

// says reports whether the phrase has the words in a row.
func (p phrase) says(words ...string) bool {
	text := " " + p.keys() + " "
	return slices.ContainsFunc(words, func(run string) bool { return strings.Contains(text, " "+run+" ") })
}

func (p phrase) keys() string {
	keys := make([]string, len(p))
	for i, w := range p {
		keys[i] = w.key
	}
	return strings.Join(keys, " ")
}

// split returns the non-empty stretches between the words in s.
func (p phrase) split(s set) []phrase {
	var parts []phrase
	start := 0
	for i := 0; i <= len(p); i++ {
		if i == len(p) || p[i].depth <= p[0].depth && s.has(p[i]) {
			if i > start {
				parts = append(parts, p[start:i])
			}
			start = i + 1
		}
	}
	return parts
}

// trim drops the words in s from both ends.
func (p phrase) trim(s set) phrase {
	for p = p.trimLeft(s); s.has(p.at(len(p) - 1)); {
		p = p[:len(p)-1]
	}
	return p
}

func (p phrase) trimLeft(s set) phrase {
	for s.has(p.at(0)) {
		p = p[1:]
	}
	return p
}

// String returns the words as they were typed, on one line.
func (p phrase) String() string {
	var text strings.Builder
	for i, w := range p {
		if i > 0 && w.spaced {
			text.WriteByte(' ')
		}
		text.WriteString(w.raw)
	}
	return text.String()
}

func scan(line string) phrase {
	var words phrase
	for depth := 0; ; {
		rest := strings.TrimLeftFunc(line, unicode.IsSpace)
		if rest == "" {
			return words
		}
		gap := line[:len(line)-len(rest)]
		w := word{spaced: gap != "", newline: strings.Contains(gap, "\n"), depth: depth}
		if n := quotation(rest); n > 0 && !strings.HasPrefix(rest, "'s ") {
			w.raw = rest[:n]
		} else {
			w.raw = rest[:wordLength(rest)]
			w.key = wideMarks(strings.ToLower(w.raw))
		}
		line = rest[len(w.raw):]
		switch {
		case opening.has(w) && strings.ContainsAny(line, ")]"):
			depth++
		case closing.has(w) && depth > 0:
			depth--
			w.depth = depth
		}
		words = append(words, uncontract(w)...)
	}
}

// wideMarks gives typographic and full-width punctuation its ASCII key.
func wideMarks(key string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf {
			return r
		}
		if i := slices.Index([]rune("’？，、；｜：—–"), r); i >= 0 {
			return rune("'?,,;|:--"[i])
		}
		return r
	}, key)
}

// uncontract splits "what's" and "it's", whose second half is the verb.
func uncontract(w word) []word {
	host, verb, found := strings.Cut(w.key, "'")
	if !found || !(pronouns + whWords + " that there ").has(word{key: host}) {
		return []word{w}
	}
	cut := strings.IndexAny(w.raw, "'’")
	return []word{
		{raw: w.raw[:cut], key: host, spaced: w.spaced, newline: w.newline, depth: w.depth},
		{raw: w.raw[cut:], key: "'" + verb, depth: w.depth},
	}
}

// quotation returns the length of the quotation that text starts with, or 0.
func quotation(text string) int {
	open, size := utf8.DecodeRuneInString(text)
	kind := slices.Index([]rune("\"'`“‘«「"), open)
	if kind < 0 {
		return 0
	}
	closer := []rune("\"'`”’»」")[kind]
	for i, r := range text[size:] {
		if r != closer {
			continue
		}
		end := size + i + utf8.RuneLen(r)
		next, _ := utf8.DecodeRuneInString(text[end:])
		if apostrophe := (r == '\'' || r == '’') && unicode.IsLetter(next); !apostrophe && text[size+i-1] != '\\' {
			return end
		}
	}
	return 0
}

func wordLength(text string) int {
	field := text
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		field = text[:end]
	}
	if scheme, _, isURL := strings.Cut(field, "://"); isURL && scheme != "" && !strings.ContainsAny(scheme, "(,;?|") {
		return len(strings.TrimRight(field, ".,;:?!)]"))
	}
	if strings.HasPrefix(text, "||") {
		return 2
	}
	for i := 0; i < len(field); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if n := attached(text[i:]); i > 0 && n > 0 {
			size = n
		} else if breaksAt(field, i, r) {
			if i == 0 {
				return size
			}
			return i
		}
		if i += size; i > len(field) {
			return i
		}
	}
	return len(field)
}

// attached returns the length of the brackets or quotation that belong to the word before them, as in f(a, b) or key="a;b".
func attached(text string) int {
	switch text[0] {
	case '(':
		return strings.IndexByte(text, ')') + 1
	case '[':
		return strings.IndexByte(text, ']') + 1
	case '"':
		return quotation(text)
	default:
		return 0
	}
}

// breaksAt reports whether r, at i in a run without spaces, is punctuation rather than part of a word.
func breaksAt(field string, i int, r rune) bool {
	before, after := field[:i], field[i+utf8.RuneLen(r):]
	switch r {
	case ',':
		thousands := len(after)-len(strings.TrimLeft(after, "0123456789")) == 3 && strings.TrimRight(before, "0123456789") != before
		return !thousands
	case '.':
		return strings.Trim(after, ".?!)") == "" && !abbreviations.has(word{key: strings.ToLower(before)}) || strings.HasPrefix(after, "..") || i == 0 && strings.HasPrefix(after, ".")
	case ':', '!':
		return strings.Trim(after, "?!") == ""
	default:
		return strings.ContainsRune(";?|()[]—？，、；｜：", r)
	}
}
