package plain

import (
	"cmp"
	"slices"
)

const (
	maxSpanWords = 16
	maxRivals    = 4
	doubt        = 0.5 // a reading that scores within this of the best is a rival
)

// coordination is "LEFT, MIDDLE or RIGHT", where it is still open how much of
// LEFT is the first option and how much of RIGHT is the last.
type coordination struct {
	left, right phrase
	middle      []phrase

	framed    bool // left starts with words of the question, not with an option
	subject   int  // where the question's subject starts in left
	predicate int  // the first place after it
	verb      int  // the question's main verb in left, or -1
	restarts  bool // right is a question of its own: "or should we wait"
}

// alternatives over-finds the spans that "or" or "vs" might join, and returns
// the best set of them with any that are nearly as good.
func alternatives(p phrase, framed bool) [][]phrase {
	c, found := coordinate(p, framed)
	if !found {
		return nil
	}
	type candidate struct {
		items []phrase
		score float64
	}
	var candidates []candidate
	for start := max(len(c.left)-maxSpanWords, 0); start < len(c.left); start++ {
		for end := len(c.right); end > 0; end = min(end-1, maxSpanWords) {
			candidates = append(candidates, candidate{c.items(start, end), c.score(start, end)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	var ways [][]phrase
	for _, rival := range candidates[:min(len(candidates), maxRivals)] {
		if rival.score > candidates[0].score-doubt {
			ways = append(ways, rival.items)
		}
	}
	return ways
}

func (c coordination) items(start, end int) []phrase {
	return slices.Concat([]phrase{c.left[start:]}, c.middle, []phrase{c.right[:end]})
}

func coordinate(p phrase, framed bool) (coordination, bool) {
	separators := alternators
	if p.has(versus) {
		separators = versus
	}
	first := p.index(separators)
	if first < 1 {
		return coordination{}, false
	}
	// The list ends at the first pause that no further "or" follows closely.
	last := p.lastIndex(separators)
	if end := p[last:].index(punctuation + opening); end > 1 {
		p = p[:last+end]
	}
	p = p[p[:first].trim(punctuation).lastIndex(" : ; - -- ")+1:]
	parts := p.split(separators + " , ? ")
	for len(parts) > 2 && framed && isFrameOnly(parts[0], parts[1]) {
		parts, framed = parts[1:], clauseOf(parts[1]).mood != fragment
	}
	if len(parts) < 2 {
		return coordination{}, false
	}
	restarts := framed && modals.has(parts[len(parts)-1][0])
	for i := 1; i < len(parts); i++ {
		parts[i] = withoutFrame(parts[i], framed)
	}
	c := coordination{left: parts[0], middle: parts[1 : len(parts)-1], right: parts[len(parts)-1], framed: framed, verb: -1, restarts: restarts}
	if framed {
		c.verb = mainVerb(c.left)
		c.subject, c.predicate = subjectOf(c.left)
	}
	return c, true
}

// isFrameOnly reports whether the words before a comma hold no option: "is it better, tea or coffee".
func isFrameOnly(first, next phrase) bool {
	last := first[len(first)-1]
	_, predicate := subjectOf(first)
	return predicate >= len(first) && len(first) < 4 && !isAdjective(last) && auxiliaries.has(first[0]) && (pronouns+pointers).has(last) ||
		(comparatives+" prefer think say rather use ").has(last) && !comparatives.has(next[0])
}

// withoutFrame drops the repeated verb and subject from "or should we wait", and "or maybe".
func withoutFrame(part phrase, framed bool) phrase {
	rest := part.trimLeft(" maybe perhaps rather else ")
	if framed && auxiliaries.has(rest.at(0)) && (pronouns + pointers).has(rest.at(1)) {
		rest = rest[2:]
	} else if framed && auxiliaries.has(rest.at(0)) && determiners.has(rest.at(1)) && len(rest) > 3 {
		rest = rest[1:]
	}
	if len(rest) == 0 {
		return part
	}
	return rest
}

// subjectOf returns where the subject of a question starts, and the first place where it can have ended.
func subjectOf(p phrase) (start, end int) {
	if whWords.has(p[0]) {
		start = p.index(auxiliaries)
		if start < 0 || !(pronouns + pointers).has(p.at(start+1)) {
			return max(start, 0) + 1, max(start, 0) + 1
		}
	}
	switch start++; {
	case !(auxiliaries + whWords + " whether if ").has(p[0]), p.at(start).key == "to":
		return 1, 1
	case determiners.has(p.at(start)):
		if hasSuffix(p.at(start+1).key, "'s") && start+3 < len(p) {
			return start, start + 3
		}
		// "the capital of Peru"
		if end = len(p) - len(p[min(start+3, len(p)):].trimLeft(determiners+pointers)) + 1; p.at(start+2).key == "of" && end < len(p) {
			return start, end
		}
		return start, start + 2
	case pointers.has(p.at(start)) && subjects.has(p.at(start+1)) && start+2 < len(p):
		return start, start + 2
	default:
		return start, start + 1
	}
}

// mainVerb returns the place of the verb that follows "should we" or "is it better to", or -1.
func mainVerb(p phrase) int {
	if at := afterModal(p); at >= 0 && p[at].key != "be" && !p[at:].says("sense to") && (!reporting.has(p[at]) || !p[at:].has(auxiliaries)) {
		if p.at(at+1).key == "to" && set(" want need have like prefer plan ").has(p[at]) && at+2 < len(p) {
			return at + 2
		}
		return at
	}
	for i := 1; i < len(p)-1; i++ {
		if p[i].key == "to" && ((verbs+nounVerbs).has(p[i+1]) || (comparatives+" whether ").has(p[i-1])) || modals.has(p[i]) && i > 1 && !pronouns.has(p[i+1]) && p[i+1].key != "be" {
			return i + 1
		}
	}
	return -1
}

func afterModal(p phrase) int {
	subject, predicate := subjectOf(p)
	at := len(p) - len(p[min(predicate, len(p)):].trimLeft(degrees+" also ever "))
	if !modals.has(p.at(subject-1)) || at == len(p) {
		return -1
	}
	if pronouns.has(p.at(subject)) {
		return at
	}
	// A longer subject ends at the first word that is known as a verb.
	for _, known := range []set{verbs + containing, nounVerbs} {
		if i := p[at:].index(known); i >= 0 && !determiners.has(p[at+i-1]) && !p[at:at+i].has(prepositions+determiners) {
			return at + i
		}
	}
	return at
}
