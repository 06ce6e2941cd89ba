package claim

import (
	"slices"
	"strings"
)

// clause is a statement in three parts, which is enough to affirm and to deny it.
type clause struct {
	subject   []string
	auxiliary string
	predicate []string
}

// inverted reads a question that opens with its auxiliary: "is the disk full".
func inverted(words []string) clause {
	auxiliary, rest := bare(words[0]), words[1:]
	at := subjectLength(auxiliary, rest)
	if at == 0 {
		return clause{phrase("this"), auxiliary, rest}
	}
	return clause{rest[:at], auxiliary, rest[at:]}
}

// declared reads a statement: "the disk is full", "the tests passed".
func declared(words []string) (clause, bool) {
	if len(words) > maxWords {
		return clause{}, false
	}
	for i := 1; i < len(words); i++ {
		if !auxiliaries.has(words[i]) || relatives.has(words[i-1]) && i > 1 {
			continue
		}
		if rest := words[i+1:]; !haveForms.has(words[i]) || len(rest) > 0 && (isParticiple(rest[0]) || adverbs.has(rest[0])) {
			return clause{words[:i], bare(words[i]), rest}, true
		}
	}
	for i := 1; i < len(words); i++ {
		if !canOpenPredicate(words, i) {
			continue
		}
		base, do, ok := uninflect(words[i])
		if pluralNoun := do == "does" && nounVerbs.has(base) && i+1 < len(words) && isParticiple(words[i+1]); ok && !pluralNoun {
			return clause{words[:i], do, slices.Concat(phrase(base), words[i+1:])}, true
		}
		if verbs.has(words[i]) && (pronouns.has(words[i-1]) || strings.HasSuffix(words[i-1], "s") && !demonstratives.has(words[i-1])) {
			return clause{words[:i], "do", words[i:]}, true
		}
	}
	return clause{}, false
}

// subjectLength finds where the subject ends in the words after an auxiliary. It is 0 if there is none.
func subjectLength(auxiliary string, words []string) int {
	switch {
	case len(words) == 0:
		return 0
	case pronouns.has(words[0]):
		return 1
	case len(words) == 1:
		if demonstratives.has(words[0]) {
			return 1
		}
		return 0
	case beForms.has(auxiliary):
		return beforeComplement(words)
	case haveForms.has(auxiliary):
		return beforeVerb(words, isParticiple)
	}
	return beforeVerb(words, verbs.has)
}

// canOpenPredicate reports whether the word before i can end a subject.
func canOpenPredicate(words []string, i int) bool {
	before := words[i-1]
	// In "the person who wrote this", the verb and its object belong to the subject.
	if i > 2 && list(" who which ").has(words[i-2]) && i+1 < len(words) && (demonstratives + objects + " the ").has(words[i]) {
		return false
	}
	if i > 3 && list(" who which ").has(words[i-3]) && demonstratives.has(before) {
		return true
	}
	if list(" who which ").has(words[i]) {
		return false
	}
	if demonstratives.has(before) {
		return i == 1 || prepositions.has(words[i-2])
	}
	return !(determiners + prepositions + conjunctions + relatives).has(before) && !isPossessive(before)
}

func beforeVerb(words []string, isVerb func(string) bool) int {
	for i := 1; i < len(words); i++ {
		if !canOpenPredicate(words, i) || !isVerb(words[i]) {
			continue
		}
		// In "does this commit add a test", the first word that could be a verb is a noun.
		next := i + 1
		for next < len(words) && adverbs.has(words[next]) {
			next++
		}
		if nounVerbs.has(words[i]) && next < len(words) && isVerb(words[next]) && !objectOf(words, next) {
			continue
		}
		return beforeAdverbs(words, i)
	}
	// An unknown verb stands just before its object.
	for i := 2; i < len(words); i++ {
		if (determiners + objects).has(words[i]) && canOpenPredicate(words, i) && canOpenPredicate(words, i-1) {
			return beforeAdverbs(words, i-1)
		}
	}
	if determiners.has(words[0]) && len(words) > 2 {
		return 2
	}
	return 1
}

// objectOf reports whether a final noun is the object of the word before it, as in "does the user request help".
func objectOf(words []string, i int) bool {
	return i == len(words)-1 && i > 2 && nounVerbs.has(words[i]) && !list(" work crash run match start ").has(words[i])
}

func beforeAdverbs(words []string, i int) int {
	for i > 1 && adverbs.has(words[i-1]) {
		i--
	}
	return i
}

func beforeComplement(words []string) int {
	preposition := 0
	for i := 1; i < len(words); i++ {
		if !canOpenPredicate(words, i) {
			continue
		}
		if opensComplement(words, i) {
			return i
		}
		if preposition == 0 && prepositions.has(words[i]) && bare(words[i]) != "of" {
			preposition = i
		}
	}
	switch last := len(words) - 1; {
	case preposition > 0:
		return preposition
	case articles.has(words[0]) && last == 1:
		return 0
	case last == 2 && bare(words[0]) == "this" && !textNouns.has(words[1]) && !hasSuffix(words[last], "al", "y", "an"):
		return 1 // "is this hate speech", unlike "is this message spam"
	case last > 1 && isAdjective(words[last-1]) && canOpenPredicate(words, last-1):
		return last - 1
	default:
		return last
	}
}

func opensComplement(words []string, i int) bool {
	word := words[i]
	closed := i+1 == len(words) || (functionWords + adverbs + particles + " enough ").has(words[i+1])
	switch {
	case bare(word) == "that", i > 2 && bare(words[i-2]) == "to" && verbs.has(words[i-1]):
		return false
	case (determiners + adverbs + indefinites + " about worth ").has(word):
		return true
	case isGerund(word):
		return closed || i > 1 || !demonstratives.has(words[0])
	case prepositions.has(word):
		return i == 1 && demonstratives.has(words[0])
	case i+2 == len(words) && bare(words[i+1]) == "related":
		return i > 1 || demonstratives.has(words[0])
	}
	return closed && (isAdjective(word) || isParticiple(word))
}

func (c clause) affirmed() string { return sentence(c.words()) }

// words gives the clause as people would state it: "the build failed", not "the build did fail".
func (c clause) words() []string {
	at := slices.IndexFunc(c.predicate, func(word string) bool { return !adverbs.has(word) })
	if !doForms.has(c.auxiliary) || at < 0 || !verbs.has(c.predicate[at]) {
		return slices.Concat(c.subject, phrase(c.auxiliary), c.predicate)
	}
	predicate := slices.Clone(c.predicate)
	switch verb := bare(predicate[at]); c.auxiliary {
	case "does":
		predicate[at] = present(verb)
	case "did":
		predicate[at] = past(verb)
	}
	return slices.Concat(c.subject, predicate)
}

// positive returns the clause without its negation, and whether it had one.
func (c clause) positive() (clause, bool) {
	switch first := bare(c.subject[0]); first {
	case "no", "none":
		c.subject = slices.Concat(phrase("any"), c.subject[1:])
		return c, true
	case "nothing", "nobody":
		c.subject = slices.Concat(phrase("any"+first[2:]), c.subject[1:])
		return c, true
	}
	if rest, ok := after(c.predicate, "not", "never"); ok {
		c.predicate = rest
		return c, true
	}
	if rest, ok := after(c.predicate, "free of", "free from", "without"); ok {
		c.auxiliary, c.predicate = "does", slices.Concat(phrase("contain"), rest)
		return c, true
	}
	if at := list(" no ").index(c.predicate); at >= 0 && at < 2 && at+1 < len(c.predicate) && !prepositions.has(c.predicate[0]) {
		c.predicate = slices.Concat(c.predicate[:at], phrase("any"), c.predicate[at+1:])
		return c, true
	}
	return c, false
}

func (c clause) denied() string {
	if bare(c.subject[0]) == "there" && beForms.has(c.auxiliary) && len(c.predicate) > 0 && !adverbs.has(c.predicate[0]) && !isGerund(c.predicate[0]) {
		c.predicate = none(c.predicate)
		return c.affirmed()
	}
	if rest, ok := after(c.predicate, "unable"); ok {
		return sentence(c.subject, phrase(c.auxiliary+" able"), rest)
	}
	if c.auxiliary == "can" {
		return sentence(c.subject, phrase("cannot"), c.predicate)
	}
	return sentence(c.subject, phrase(c.auxiliary+" not"), c.predicate)
}

// none negates a noun phrase: "any test" becomes "no test".
func none(words []string) []string {
	switch first := bare(words[0]); {
	case len(words) > 1 && bare(words[1]) == "of" && determiners.has(first):
		return slices.Concat(phrase("none"), words[1:])
	case indefinites.has(first) && strings.HasSuffix(first, "thing"):
		return slices.Concat(phrase("nothing"), words[1:])
	case indefinites.has(first):
		return slices.Concat(phrase("nobody"), words[1:])
	case determiners.has(first):
		words = words[1:]
		if len(words) > 1 && articles.has(words[0]) {
			words = words[1:]
		}
	}
	return slices.Concat(phrase("no"), words)
}

// some makes a noun phrase existential: "any test" and "all tests" become "a test" and "some tests".
func some(words []string) []string {
	words = none(words)
	switch rest := words[1:]; {
	case words[0] == "nothing":
		words[0] = "something"
	case words[0] == "nobody":
		words[0] = "someone"
	case words[0] == "none":
		words[0] = "one"
	case len(rest) == 0, slices.ContainsFunc(rest, func(word string) bool { return strings.HasSuffix(word, "s") }):
		words[0] = "some"
	default:
		words[0] = article(rest[0])
	}
	return words
}

func article(noun string) string {
	if noun = bare(noun); noun != "" && strings.ContainsAny(noun[:1], "aeio") {
		return "an"
	}
	return "a"
}
