package plain

import (
	"slices"

	"sayso/protocol"
)

// sentence reads a question whose options, if it has any, are part of its wording.
func (r reader) sentence() []form {
	c := clauseOf(r.text)
	before, body := r.text[:c.start].trim(punctuation), sentenceAt(r.text, c.start)
	if levels := scaleIn(r.text); levels != nil && r.given != protocol.TypeChoice &&
		(c.mood == rating || r.given != "" || r.text.says("a scale") || c.mood == fragment && r.text.has(ratingNouns)) {
		return scale(r.text, levels)
	}
	var ways [][]phrase
	switch c.mood {
	case polar, embedded:
		return r.polar(before, body)
	case open, rating, command:
		ways = wanted(before, body, c.mood)
	case statement:
		ways = afterStatement(body, r.given != "" || r.text[len(r.text)-1].key == "?")
	case fragment:
		if r.given != "" || !anyWords.has(body.at(0)) {
			ways = inFragment(body)
		}
	}
	switch {
	case len(ways) > 0 && (!isYesNo(ways[0]) || r.given != ""):
		return r.among(ways, c.mood == fragment)
	case r.given == protocol.TypeScore, c.mood == rating && r.given == "":
		return scale(r.text, genericScale())
	case r.given == protocol.TypeChoice, len(ways) == 0 && c.mood == open:
		return nil
	}
	return yesNo(r.text)
}

// sentenceAt returns the sentence from start on. "is it a bug? or a feature?" is one.
func sentenceAt(p phrase, start int) phrase {
	p = p[start:]
	for i, w := range p {
		if stops.has(w) && w.depth == 0 && !(stops + alternators).has(p.at(i+1)) && !stops.has(p.at(i-1)) {
			return p[:i].trim(punctuation)
		}
	}
	return p.trim(punctuation)
}

// among returns a form for each way to find the options in the text.
func (r reader) among(ways [][]phrase, mayBeBare bool) []form {
	var forms []form
	for _, items := range ways {
		f := r.listed(r.text, items)[0]
		f.bare = mayBeBare && len(r.text.split(alternators+punctuation)) == len(items) &&
			len(slices.Concat(r.text.split(alternators+punctuation)...)) == len(slices.Concat(items...))
		forms = append(forms, f)
	}
	return forms
}

// polar reads a question that starts with its verb, and offers alternatives or asks for yes or no.
func (r reader) polar(before, body phrase) []form {
	if n := len(body); n > 4 && r.given == "" && pauses.has(body[n-4]) && isYesNo(body[n-3:].split(" or ")) {
		return yesNo(r.text[:clauseOf(r.text).start+n-4])
	}
	ways := alternatives(body, true)
	between := len(ways) == 0 && body.has(" between ") && body.has(choosing+" prefer ")
	if between {
		ways = introduced(body)
	}
	if len(ways) == 0 || r.given == "" && isYesNo(ways[0]) {
		switch r.given {
		case protocol.TypeScore:
			return scale(r.text, genericScale())
		case protocol.TypeChoice:
			return nil
		}
		return yesNo(r.text)
	}
	forms := r.among(ways, false)
	if r.given != "" || between {
		return forms
	}
	switch sense(before, body, ways[0]) {
	case inclusive:
		return yesNo(r.text)
	case likelyInclusive:
		return append(yesNo(r.text), forms[0])
	case likelyExclusive:
		return append(forms, yesNo(r.text)...)
	default:
		return forms
	}
}

// What "or" means in a question that starts with its verb.
const (
	exclusive = iota
	likelyExclusive
	likelyInclusive
	inclusive
)

func sense(before, body phrase, items []phrase) int {
	at := body.index(alternators)
	lead, rest := body[:at], body[body.lastIndex(alternators)+1:]
	if end := rest.index(punctuation); end >= 0 {
		rest = rest[:end]
	}
	switch {
	case isOpenEnd(lead, rest), before.says("yes or no", "true or false"), body.says("whether or not", "sooner or later"),
		body.says("more or less") && !body.has(" than "),
		lead.says("true that", "the case that", "possible that", "free of", "free from", "safe from", "vulnerable to", "risk of", "sign of", "signs of", "evidence of"):
		return inclusive
	case isRoughPeriod(lead, rest), versus.has(body[at]) && lead.has(" about "):
		return likelyInclusive
	case auxiliaries.has(rest.at(0)), punctuation.has(lead.at(at-1)) && len(items) == 2, rest.has(" neither both ") && len(rest) == 1:
		return exclusive
	case lead.has(anyWords), rest.at(0).key == "any", containing.has(lead[at-1]) && containing.has(rest.at(0)), lead.at(1).key == "there", contains(lead) && !lead.has(" should more better "), isSubordinate(lead):
		return inclusive
	case !slices.ContainsFunc(items, func(item phrase) bool { return !item.has(harms) }):
		return likelyInclusive
	case set(" can could may has have ").has(lead[0]) && !lead.has(" be been tell "):
		return likelyInclusive
	}
	// "does it accept cash or cards" can be meant either way, and "does she want tea or coffee" cannot.
	if verb := mainVerb(lead); set(" does did ").has(lead[0]) && verb > 0 && verb+1 < len(lead) && !deciding.has(lead[verb]) {
		return likelyExclusive
	}
	return exclusive
}

// isOpenEnd reports whether what follows "or" is no alternative: "or not", "18 or older", "or something else".
func isOpenEnd(lead, rest phrase) bool {
	first, last := rest.at(0), lead.at(len(lead)-1)
	switch {
	case auxiliaries.has(first):
		return len(rest) <= 3 && (rest.has(" not ") || hasSuffix(first.key, "n't", "nt"))
	case first.key == "not":
		repeats := len(rest) > 1 && rest[len(rest)-1].key == last.key // "spam or not spam"
		return !repeats && (len(rest) < 3 || !startsWithVerb(rest)) && (!lead.has(" , ") || punctuation.has(last))
	case set(" no what something so whatever otherwise similar nah ").has(first):
		return !lead.has(" , ") && (len(rest) == 1 || rest.at(1).key == "like" || rest.at(1).key == "similar")
	case first.key == "equal":
		return true
	default:
		return openEnds.has(first) && (isAmount(last) || isAmount(lead.at(len(lead)-2)))
	}
}

// isRoughPeriod reports whether "or" only blurs a length of time: "in a day or two", "after three or four weeks".
func isRoughPeriod(lead, rest phrase) bool {
	n := len(lead)
	if periods.has(lead[n-1]) {
		return indefinites.has(lead.at(n-2)) && rest.at(0).key == "two" && !periods.has(rest.at(1))
	}
	neighbours := phrase{lead[n-1], rest.at(0)}.says("one two", "two three", "three four", "four five", "1 2", "2 3", "3 4", "4 5")
	return neighbours && periods.has(rest.at(1)) && !lead.has(" should shall better ") && set(" in within after for wait about last past next ").has(lead.at(n-2))
}

// contains reports whether the question's own verb asks if something is present.
func contains(lead phrase) bool {
	verb := mainVerb(lead)
	if verb < 0 {
		return slices.ContainsFunc(lead[1:], func(w word) bool { return containing.has(w) && hasSuffix(w.key, "ing", "ed", "s") && !nounVerbs.has(w) }) &&
			!determiners.has(lead.at(lead.lastIndex(containing)-1))
	}
	// In "does she support or oppose it" the verb is itself an option.
	return verb+1 < len(lead) && (containing.has(lead[verb]) || lead[verb].key == "ask" && prepositions.has(lead[verb+1]))
}

// isSubordinate reports whether the "or" stands in a condition: "will it fail if the disk or the network is slow".
func isSubordinate(lead phrase) bool {
	at := lead.lastIndex(" if when unless because while ")
	return at > 1 && !lead[at:].has(pauses) && !set(" know tell me sure say ").has(lead[at-1])
}

// wanted finds the options of a question that needs some.
func wanted(before, body phrase, mood mood) [][]phrase {
	if ways := introduced(body); len(ways) > 0 && mood != rating {
		return ways
	}
	if comma := body.index(pauses); comma > 0 && (mood != command || !body[:comma].has(" as into to ") && objects.has(body[comma-1]) || body[comma-1].key == "one") {
		rest := body[comma+1:]
		if c := clauseOf(rest); c.mood == polar && c.start == 0 && len(rest.split(alternators + " , ")[0]) > 2 {
			return alternatives(rest, true)
		}
		if ways := inFragment(rest); len(ways) > 0 && (mood != rating || !isStatement(rest)) {
			return ways
		}
	}
	if ways := introduced(before); len(ways) > 0 {
		return ways
	}
	if last := sentenceAt(before, before.lastIndex(stops)+1); mood != rating && len(last) > 0 {
		if ways := alternatives(last, isStatement(last)); len(ways) > 0 {
			return ways
		}
		if ways := separated(last[last.lastIndex(" : ")+1:]); !isStatement(last[last.lastIndex(" : ")+1:]) && len(ways[0]) > 1 && !body.has(alternators) {
			return ways
		}
	}
	if mood == rating && (!body.has(" as ") || !ratingVerbs.has(body[0])) {
		return nil
	}
	return alternatives(body, true)
}

// introduced finds a list after "between", "out of", "which of" or "classify as", where "and" separates too.
func introduced(p phrase) [][]phrase {
	for i, w := range p {
		switch before := p.at(i - 1); {
		case set(" between among amongst ").has(w):
		case w.key == "of" && (i == 0 || set(" out which one ").has(before)):
		case set(" as into from ").has(w) && (choosing + ratingVerbs).has(p[0]):
		default:
			continue
		}
		rest := p[i+1:].trimLeft(" either ")
		if len(rest) == 0 || pointers.has(rest[0]) || rest.says("the following") {
			continue
		}
		if !rest.has(alternators) {
			rest = slices.Clone(rest)
			if and := rest.index(" and "); and > 0 {
				rest[and].key = "or"
			}
		}
		if ways := inFragment(rest); len(ways) > 0 {
			return ways
		}
	}
	return nil
}

// afterStatement finds the options of "we need it fast, email or chat?". Any other statement is to be judged as it stands.
func afterStatement(body phrase, asked bool) [][]phrase {
	for i, w := range body {
		if rest := body[i+1:]; pauses.has(w) && w.depth == 0 && (asked || w.key != ",") && !isStatement(rest) && !alternators.has(rest.at(0)) && rest.has(alternators) {
			return inFragment(rest)
		}
	}
	undecided := body.has(" torn deciding debating undecided ") || body.says("can't decide", "can't agree", "can't choose", "can't pick", "to decide", "to choose")
	if (asked || undecided) && !body.has(containing+anyWords) && !body.says("or not") {
		return alternatives(body, true)
	}
	return nil
}

// inFragment finds the options in words that have no verb of their own.
func inFragment(p phrase) [][]phrase {
	p = p[p.lastIndex(" : ")+1:]
	if comma := p.index(pauses); comma > 0 && p[comma+1:].has(alternators) && !p[:comma].has(alternators) &&
		((prepositions+subordinates).has(p[0]) && !prepositions.has(p.at(comma+1)) && p.at(comma+1).key != "or" || comparatives.has(p[0]) && comma > 1 || p[comma].key != "," || fillers.has(p[0]) && comma == 1) {
		p = p[comma+1:] // "for a small team, postgres or mysql"
	}
	if at := p.lastIndex(alternators); at > 0 {
		if isOpenEnd(p[:at], p[at+1:]) && len(p[at+1:]) == 1 && !isYesNo(p.split(alternators)) {
			return nil
		}
		return alternatives(p, false)
	}
	if items := p.split(" , "); len(items) > 2 && !slices.ContainsFunc(items, func(item phrase) bool { return len(item) > 3 }) {
		return separated(p)
	}
	return nil
}
