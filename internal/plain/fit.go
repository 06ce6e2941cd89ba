package plain

import (
	"math"
	"strings"
)

// shape is what kind of phrase an option is, going by how it starts.
type shape int

const (
	noun shape = iota
	determined
	prepositional
	gerund
	adjective
	temporal
	numeral
)

func shapeOf(option phrase) shape {
	if rest := option.trimLeft(degrees); len(rest) > 0 {
		option = rest
	}
	switch first := option[0]; {
	case times.has(first):
		return temporal
	case (determiners + pointers).has(first) && len(option) > 1:
		return determined
	case prepositions.has(first) && len(option) > 1:
		return prepositional
	case first.numeric():
		return numeral
	case isGerund(first):
		return gerund
	case isAdjective(first) || comparatives.has(first):
		return adjective
	default:
		return noun
	}
}

// startsWithVerb reports whether words after "or" go on from "should we".
func startsWithVerb(p phrase) bool {
	p = p.trimLeft(" just simply only not ")
	first, next := p.at(0), p.at(1)
	if !isPlainWord(first) || first.capital() || times.has(first) || isGerund(first) {
		return false
	}
	return verbs.has(first) || (determiners+objects+particles).has(next) && !set(" this that ").has(next) ||
		nounVerbs.has(first) && (pointers+times+" with to ").has(next)
}

// score says how well a first option from start and a last one up to end would read.
func (c coordination) score(start, end int) float64 {
	first, last := c.left[start:], c.right[:end]
	second, beforeLast := last, first
	if len(c.middle) > 0 {
		second, beforeLast = c.middle[0], c.middle[len(c.middle)-1]
	}
	verbPhrases := c.verb >= 0 && (startsWithVerb(second) || c.verb == len(c.left)-1 || c.restarts)
	score := c.startFit(start, end) + c.endFit(end, beforeLast, verbPhrases)
	if verbPhrases {
		if start == c.verb {
			score += 6
		}
		return score
	}
	if start == c.verb {
		score -= 3
	}
	score += likeness(first, second)
	if len(c.middle) > 0 {
		score += likeness(beforeLast, last)
	}
	return score
}

// startFit says how natural a place start is for an option to begin.
func (c coordination) startFit(start, end int) float64 {
	before, first := c.left.at(start-1), c.left[start]
	switch {
	case !c.framed && start == 0:
		return 4
	case c.framed && start == c.subject && start < c.predicate && !(pronouns + " there ").has(first):
		// "is tea or coffee better": the options are the subject if the predicate comes after them.
		if after := c.right.at(end); c.inSubject() || (comparatives+verbs).has(after) && c.verb < 0 {
			return 5
		}
		if auxiliaries.has(c.right.at(0)) || determiners.has(first) && c.right[0].key == first.key && !c.left[start+1:].has(determiners) && len(c.right) > 2 {
			return 1
		}
		return -6
	case c.framed && start < c.predicate, c.left[start:].has(auxiliaries) && !c.right.has(auxiliaries) && start != c.verb, (punctuation + " and of ").has(first):
		return -8
	case determiners.has(before), pointers.has(before) && start > c.predicate && start != c.verb+2 && isPlainWord(first):
		if c.sharesHead(end) {
			return 3
		}
		return -3
	case degrees.has(before) && !determiners.has(first) && !prepositions.has(first), before.capital() && first.capital() && start > c.predicate, before.key == "and", before.numeric() && isPlainWord(first):
		return -2
	case first.key == "be":
		return -2
	case determiners.has(first), pointers.has(first) && start == len(c.left)-2, start-1 == c.verb && !particles.has(first), (prepositions + auxiliaries + comparatives + particles + objects + " worth be been being ").has(before) && start > c.predicate:
		return 2
	case start == c.predicate, c.framed && (verbs.has(before) || isFinite(before) || isGerund(before)):
		return 1.5
	case prepositions.has(first):
		return 1
	default:
		return 0
	}
}

// inSubject reports whether the first option can only be the question's subject.
func (c coordination) inSubject() bool { return c.framed && c.predicate >= len(c.left) }

// sharesHead reports whether the options modify one noun after them: "a frontend or backend issue".
func (c coordination) sharesHead(end int) bool {
	n := len(c.left)
	if end > 1 && end == len(c.right)-1 && n > 1 && c.left[n-1].key == c.right[end-1].key && isPlainWord(c.right[end]) {
		return true // "fixed rate or variable rate loan"
	}
	return end == 1 && isPlainWord(c.right[0]) && isPlainWord(c.right.at(1)) && !isPlainWord(c.right.at(2)) && determiners.has(c.left.at(n-2)) && !times.has(c.right[1]) &&
		(heads.has(c.right[1]) && !heads.has(c.left[n-1]) || isAdjective(c.left[n-1]) && isAdjective(c.right[0]))
}

// endFit says how natural a place end is for the last option to stop.
func (c coordination) endFit(end int, previous phrase, verbPhrases bool) float64 {
	last, after := c.right[end-1], c.right.at(end)
	switch {
	case end == len(c.right):
		if c.right.has(subordinates+whWords) || c.right[1:].has(auxiliaries) && !previous.has(auxiliaries) {
			return -3
		}
		return 1
	case end == 1 && len(previous) == 1 && prepositions.has(previous[0]) && prepositions.has(last):
		return 3 // "before or after lunch"
	case end == 1 && isAmount(last) && isAmount(previous[len(previous)-1]) && isPlainWord(after) && isPlainWord(last):
		return 3 // "two or three engineers"
	case !isPlainWord(last) && !objects.has(last), degrees.has(last), len(c.right[end:].trimLeft(prepositions)) == 0, c.right[:end].has(subordinates + whWords):
		return -8
	case (subordinates + whWords + auxiliaries).has(after):
		return 1.5
	case c.restarts:
		return -5
	case verbPhrases:
		// "add or remove a feature" shares its object.
		if end == 1 && len(previous) == 1 && !intransitives.has(previous[0]) && !(prepositions + particles).has(after) {
			return 2
		}
		return -1
	case c.sharesHead(end):
		return 2
	case after.key == "of", last.key == "next", last.key == "last":
		return -3
	case comparatives.has(after), c.inSubject() && modals.has(c.left[0]) && (verbs + nounVerbs).has(after), c.inSubject() && isFinite(after) && !strings.Contains(after.key, "-"):
		return 2
	case prepositions.has(after) && after.key != "for" && c.framed && !c.inSubject() && indefinites.has(c.right[0]) && !c.right[end:].has(pointers):
		return -1.7 // "a typo in the config" more often describes the last option than the question
	case prepositions.has(after):
		return 0.5
	case times.has(after) && !times.has(previous[len(previous)-1]), determiners.has(after) && c.inSubject(), pronouns.has(after) && !c.framed, pointers.has(after) && isPlainWord(c.right.at(end+1)), after.key == "right" && c.right.at(end+1).key == "now":
		return 1.8
	case end == 1 && len(previous) == 1 && isAdjective(previous[0]) && isAdjective(last) && c.framed:
		return 1.5
	default:
		return -2
	}
}

// likeness says how parallel two options are. People give alternatives the same shape.
func likeness(a, b phrase) float64 {
	score := -0.3*math.Abs(float64(len(a)-len(b))) - 1.5*math.Abs(float64(links(a)-links(b)))
	switch shapeA, shapeB := shapeOf(a), shapeOf(b); {
	case shapeA == noun && shapeB == noun:
		score++
	case shapeA == shapeB:
		score += 3
	case shapeA == prepositional || shapeB == prepositional:
		score -= 2
	}
	if a[0].key == b[0].key && !a[0].quoted() || indefinites.has(a[0]) && indefinites.has(b[0]) {
		score++
	}
	if a[0].capital() && b[0].capital() || a[0].quoted() && b[0].quoted() {
		score++
	}
	return score
}

// links counts the words that start a further phrase inside an option.
func links(option phrase) int {
	n := 0
	for i := 1; i < len(option); i++ {
		if w := option[i]; prepositions.has(w) || (determiners+pointers+pronouns).has(w) && !(prepositions+degrees).has(option[i-1]) {
			n++
		}
	}
	return n
}
