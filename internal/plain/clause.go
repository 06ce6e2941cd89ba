package plain

import "slices"

// mood is what a clause does.
type mood int

const (
	polar     mood = iota // is it…, should we…
	embedded              // tell me whether…
	open                  // which…, who…
	rating                // how urgent…, rate…
	command               // classify this as…
	statement             // it rains
	fragment              // no verb: email or chat
)

// clause is the part of a text that asks.
type clause struct {
	mood  mood
	start int
}

// clauseOf finds the question among whatever context comes before it.
func clauseOf(p phrase) clause {
	p = p[:len(p)-trailing(p)]
	for end := len(p); end > 0; {
		start := p[:end].lastIndex(stops) + 1
		if c, found := asking(p[start:end]); found {
			c.start += start
			return c
		}
		end = start - 1
	}
	start := p.lastIndex(stops) + 1
	if isStatement(p[start:]) {
		return clause{statement, start}
	}
	return clause{fragment, start}
}

func trailing(p phrase) int {
	n := 0
	for punctuation.has(p.at(len(p) - 1 - n)) {
		n++
	}
	return n
}

// asking looks for a question at the start of a sentence or after a pause, and then anywhere in it.
func asking(p phrase) (clause, bool) {
	for i := range p {
		if i == 0 || pauses.has(p[i-1]) && p[i].depth == 0 {
			start := len(p) - len(skipCourtesy(p[i:]))
			if mood, found := moodAt(p[start:], start > i && !fillers.has(p[start-1])); found {
				return clause{mood, start}, true
			}
		}
	}
	listed := p.index(alternators + " between ")
	if listed < 0 || isStatement(p[:listed]) {
		listed = len(p)
	}
	for i, w := range p {
		next := p.at(i + 1)
		switch {
		case w.depth > 0:
		case w.key == "whether", w.key == "if" && set(" sure know decide wondering wonder tell unsure idea ").has(p.at(i-1)):
			return clause{embedded, i}, true
		case w.key == "between" && (choosing + " torn deciding choosing choice ").has(p.at(i-1)):
			return clause{command, i - 1}, true
		case set(" so but then ").has(p.at(i-1)) && auxiliaries.has(w) && (pronouns + pointers + " the ").has(next) && i+3 < len(p),
			modals.has(w) && pronouns.has(next) && next.key != "it", w.key == "should" && (pointers + " it ").has(next),
			w.key == "is" && set(" it this ").has(next) && i+2 < len(p) && !p[i+2:].has(auxiliaries):
			return clause{polar, i}, true
		case w.key == "how" && isDegreeQuestion(p[i:]) && (auxiliaries.has(p.at(i+2)) || p[:i].has(" scale ") || p.at(i-1).numeric()):
			return clause{rating, i}, true
		case w.key == "which" && (i > listed || prepositions.has(p[0]) && i == 1):
			return clause{open, i}, true
		}
	}
	return clause{}, false
}

// skipCourtesy drops "so", "can you tell me" and the like.
func skipCourtesy(p phrase) phrase {
	const telling set = " tell know say check wonder wondering "
	if len(p) > 1 && !alternators.has(p[1]) {
		p = p.trimLeft(fillers)
	}
	rest := p
	if modals.has(p.at(0)) && p.at(1).key == "you" {
		if rest = p[2:].trimLeft(" please "); (ratingVerbs + choosing).has(rest.at(0)) {
			return rest
		}
	}
	if rest = rest.trimLeft(" i 'm am help me "); telling.has(rest.at(0)) {
		if rest = rest[1:].trimLeft(" me us "); (whWords + " if whether ").has(rest.at(0)) {
			return rest
		}
	} else if p.at(0).key == "help" && choosing.has(rest.at(0)) {
		return rest
	}
	return p
}

func moodAt(p phrase, reported bool) (mood, bool) {
	first, second := p.at(0), p.at(1)
	switch {
	case alternators.has(second) || second.key == "," || len(p) == 0:
		return open, whWords.has(first)
	case auxiliaries.has(first):
		// "must be signed" and "can't open it" have dropped their subject.
		return polar, len(p) > 1 && (!modals.has(first) || !(verbs + " not ").has(second))
	case first.key == "whether", first.key == "if" && reported:
		return embedded, true
	case isRating(p):
		return rating, true
	case whWords.has(first):
		// "when it rains, …" and "what he said is rude" ask nothing.
		return open, reported || !(pronouns + determiners + pointers).has(second)
	case choosing.has(first) && !auxiliaries.has(second) && second.key != "of":
		return command, true
	}
	return 0, false
}

func isRating(p phrase) bool {
	first, second := p.at(0), p.at(1)
	switch {
	case ratingVerbs.has(first):
		return !(auxiliaries + " limit limits limiting of ").has(second)
	case weighing.has(first):
		return p.has(" how ") || slices.ContainsFunc(p[:min(len(p), 4)], isQuality)
	case first.key == "give" || first.key == "i" && set(" need want 'd would ").has(second):
		at := p.index(marks)
		return at > 1 && indefinites.has(p[at-1]) && !isPlainWord(p.at(at+1))
	case isQuality(first) && second.key == "of":
		return !isStatement(p) && !p.has(alternators)
	case first.key == "how", first.key == "what" && p.at(2).key == "you":
		return first.key == "how" && isDegreeQuestion(p) || p[:min(len(p), 4)].has(ratingVerbs)
	case first.key == "what" || first.key == "whats":
		subject := p[1:].trimLeft(beVerbs + determiners + " overall ")
		return ratingNouns.has(subject.at(0)) && isLastOfName(subject, 0) || ratingNouns.has(subject.at(1)) && isPlainWord(subject[0]) && isLastOfName(subject, 1)
	default:
		return p[:min(len(p), 3)].says("to what extent", "to what degree")
	}
}

func isLastOfName(p phrase, i int) bool { return !isPlainWord(p.at(i+1)) || ratingNouns.has(p.at(i+1)) }

func isDegreeQuestion(p phrase) bool { return isPlainWord(p.at(1)) && p[1].key != "come" }

// isStatement reports whether words without a question in them have a subject and its verb.
func isStatement(p phrase) bool {
	p = p.trimLeft(fillers)
	if comma := p.index(" , "); comma > 0 && subordinates.has(p[0]) {
		p = p[comma+1:]
	}
	if (modals + " i we you he she they there ").has(p.at(0)) && !alternators.has(p.at(1)) {
		return true
	}
	// The verb of "tea or coffee when it is cold" is not the main one.
	if end := p.index(subordinates + " which who "); end > 0 {
		p = p[:end]
	}
	for i := 1; i < len(p); i++ {
		before, after := p[i-1], p.at(i+1)
		switch {
		case p[i].depth > p[0].depth || (alternators + prepositions + determiners + pauses).has(before):
		case auxiliaries.has(p[i]) && !alternators.has(after):
			return true
		case isFinite(p[i]) && after.raw != "" && !(alternators + pauses).has(after) && !p[:i].has(versus):
			if !p[:i].has(alternators) || (determiners + pointers).has(after) {
				return true
			}
		case isFinite(p[i]) && !slices.ContainsFunc(p, alternators.has) && (determiners + pointers + pronouns).has(p[0]):
			return true
		}
	}
	return false
}
