package claim

import (
	"slices"
	"strings"
)

// Pair is a yes/no question as two claims.
type Pair struct {
	Claim  string
	Denial string // empty when only what the text states counts
	// Counter, if found in a long text, tells against a claim that something went well.
	Counter string
	// Sign and NoSign are a plainer claim and its denial, which tend to hold when Claim and Denial do.
	// The judge sees trouble in a text more readily than what should be done about it.
	Sign, NoSign string
	Scope        Scope
	// Flipped means that the answer is yes when Claim is false. "Did all tests
	// pass?" is settled by looking for one that failed.
	Flipped bool
}

// Scope says how much of a long text it takes to make a claim true.
type Scope int

const (
	// Passage claims are settled by the parts of the text that bear on them.
	Passage Scope = iota
	// Anywhere claims are true if one line makes them so, and false otherwise.
	Anywhere
	// Gist claims are about the text as a whole.
	Gist
)

const (
	existentials list = " any anything anyone anybody some something someone somebody "
	universals   list = " all every each everything everyone everybody "
	mentioning   list = " mention contain include ask asking requested requesting anywhere ever "
	gistWords    list = " overall mostly mainly generally largely primarily whole tone sentiment mood topic subject gist " +
		"about positive negative favourable favorable happy unhappy satisfied dissatisfied pleased polite friendly formal written recommend "
)

// YesNo returns the claims of a question, a statement or a fragment such as "urgent?".
func YesNo(instructions string) Pair {
	words := asking(instructions)
	if len(words) == 0 {
		return Statement("this is true")
	}
	c, ok := parse(words)
	if !ok {
		return Pair{Claim: sentence(words), Denial: sentence(phrase("it is not true that"), words)}
	}
	if rest, ok := after(c.subject, "at least one", "one or more"); ok {
		c.subject = slices.Concat(phrase("any"), rest)
	}
	// A negated question is the plain one with its answer turned round, so the two always agree.
	c, negated := c.positive()
	pair := c.pair()
	pair.Flipped = pair.Flipped != negated
	if c.raisesAlarm() {
		pair.Sign, pair.NoSign, pair.Scope = "There is a serious problem.", "There is no serious problem.", Passage
	}
	if pair.Scope == Passage && gistWords.in(phrase(Question(instructions))) && !list(" mention ask asking ").in(c.predicate) {
		pair.Scope = Gist
	} else if pair.Scope == Passage && mentioning.in(c.predicate) {
		pair.Scope = Anywhere
	}
	return pair
}

// Statement returns a claim that is true only if the text states or implies it.
func Statement(text string) Pair { return Pair{Claim: sentence(phrase(text))} }

// IsQuestion reports whether text has the form of a yes/no question.
func IsQuestion(text string) bool {
	text = strings.TrimSpace(text)
	words := asking(text)
	return strings.HasSuffix(text, "?") || len(words) > 0 && auxiliaries.has(words[0]) && !strings.HasSuffix(text, ".")
}

// WithCriteria returns the claims of a question that may say what yes and what no mean.
func WithCriteria(instructions, yes, no string) Pair {
	pair := YesNo(instructions)
	switch yes, no = criterion(yes), criterion(no); {
	case yes != "" && no != "" && pair.Flipped:
		return Pair{Claim: no, Denial: yes, Scope: pair.Scope, Flipped: true}
	case yes != "" && no != "":
		return Pair{Claim: yes, Denial: no, Scope: pair.Scope}
	case yes != "":
		return YesNo(yes)
	case no != "" && strings.TrimSpace(instructions) == "":
		pair = YesNo(no)
		pair.Flipped = !pair.Flipped
	}
	return pair
}

// criterion returns the claim that describes one side of a yes/no question, or "" if it says nothing.
func criterion(text string) string {
	words, _ := after(phrase(text), "yes if", "no if", "true if", "false if", "yes", "if")
	if len(words) == 0 || MeansYes(text) || MeansNo(text) {
		return ""
	}
	if _, ok := declared(words); ok || len(words) > 4 && !articles.has(words[0]) && !isInflected(words[0]) {
		return sentence(words)
	}
	return fragment(lowered(words)).affirmed()
}

func parse(words []string) (clause, bool) {
	if at := list(" whether if ").index(words); at > 0 && at < 4 && (commands+" answer return true yes see ").has(words[0]) || at == 0 {
		if at+1 < len(words) {
			words = words[at+1:]
		}
	}
	words, embedded := after(words, "is it true that", "is it the case that", "do you think that", "do you think", "would you say that", "would you say",
		"does the text say that", "does it say that", "does this say that", "does this mean that")
	possesses := haveForms.has(words[0]) && !slices.ContainsFunc(words, isParticiple) && !pronouns.in(words) // "has a deadline"
	if !embedded && auxiliaries.has(words[0]) && !possesses {
		return inverted(words), true
	}
	words = lowered(words)
	if c, ok := declared(words); ok && !isInflected(words[0]) {
		return c, true
	}
	return fragment(words), len(words) <= 4 || isInflected(words[0]) || !(pronouns + demonstratives + " the ").has(words[0])
}

// isInflected reports whether a word is surely a verb that has lost its subject, as in "mentions a deadline".
func isInflected(word string) bool {
	base, do, ok := uninflect(word)
	return ok && do == "does" && !nounVerbs.has(base)
}

// lowered undoes the capital letter that opens a sentence, unless the word may be a name or an acronym.
func lowered(words []string) []string {
	if first := words[0]; first != "I" && (functionWords.has(first) || isAdjective(first) || isInflected(first) || verbs.has(first)) {
		return slices.Concat(phrase(strings.ToLower(first)), words[1:])
	}
	return words
}

// fragment reads words that have no subject.
func fragment(words []string) clause {
	this := phrase("this")
	base, do, _ := uninflect(words[0])
	switch {
	case existentials.has(words[0]) && len(words) > 1, bare(words[0]) == "no" && len(words) > 1:
		noun := words
		if at := prepositions.index(words); at > 0 {
			noun = words[:at]
		}
		if strings.HasSuffix(noun[len(noun)-1], "s") {
			return clause{phrase("there"), "are", words}
		}
		return clause{phrase("there"), "is", words}
	case universals.has(words[0]) && len(words) > 1:
		return clause{words[:len(words)-1], "are", words[len(words)-1:]}
	case len(words) == 1 && plural(words) && !isAdjective(words[0]):
		return clause{phrase("there"), "are", words}
	case len(words) == 2 && (isAdjective(words[1]) || isParticiple(words[1]) && bare(words[1]) != "related") && !isAdjective(words[0]) && !(functionWords + adverbs).has(words[0]) && do == "":
		return clause{[]string{"the", words[0]}, "is", words[1:]}
	case do == "does" && len(words) > 1:
		return clause{this, do, slices.Concat(phrase(base), words[1:])}
	}
	return clause{this, "is", words}
}

func (c clause) pair() Pair {
	first := c.subject[0]
	switch {
	case c.aboutSuccess(successes) && (universals.has(first) || plural(c.subject) || universals.in(c.predicate)):
		return failure(c.subject, true)
	case c.aboutSuccess(failures) && (existentials.has(first) || plural(c.subject)) && !universals.has(first):
		return failure(c.subject, false)
	case bare(first) == "there" && failures.index(c.predicate) == len(c.predicate)-2 && len(c.predicate) > 1:
		return failure(c.predicate[len(c.predicate)-1:], false)
	case universals.has(first):
		counter := clause{some(c.subject), c.auxiliary, c.predicate}
		return Pair{Claim: counter.denied(), Denial: c.affirmed(), Scope: Anywhere, Flipped: true}
	case existentials.has(first):
		return Pair{
			Claim:  clause{some(c.subject), c.auxiliary, c.predicate}.affirmed(),
			Denial: clause{none(c.subject), c.auxiliary, c.predicate}.affirmed(),
			Scope:  Anywhere,
		}
	}
	if len(c.predicate) == 1 && runs.in(c.subject) {
		switch bare(c.predicate[0]) {
		case "green":
			c.predicate = phrase("passing")
		case "red":
			c.predicate = phrase("failing")
		}
	}
	pair := Pair{Denial: c.denied()}
	if c.wentWell() {
		pair.Counter, pair.Sign, pair.NoSign = somethingFailed, "It succeeded.", somethingFailed
	}
	if at := existentials.index(c.predicate); at >= 0 || bare(first) == "there" {
		pair.Scope = Anywhere
		c.predicate = withoutAny(c.predicate)
	}
	pair.Claim = c.affirmed()
	return pair
}

// withoutAny makes a question's words fit a statement: "any errors" becomes "errors".
func withoutAny(words []string) []string {
	at := list(" any anything anyone anybody ").index(words)
	if at < 0 {
		return words
	}
	rest := some(words[at:])
	if rest[0] == "some" {
		rest = rest[1:]
	}
	return slices.Concat(words[:at], rest)
}
