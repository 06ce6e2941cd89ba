package claim

import (
	"slices"
	"strings"
)

// Frame is a "which" or "what" question as a claim with a gap for the answer.
type Frame struct {
	before, after []string
	quality       []string // what a degree such as "high" is a degree of
	noun          []string // what is asked for: "priority" in "what priority should this get"
}

// Fill returns the claim that an answer is the right one.
func (f Frame) Fill(answer string) string {
	if adverb := degreeAdverb(answer); adverb != "" && f.quality != nil {
		return sentence(f.before, phrase(adverb), f.quality)
	}
	if list(" low medium high ").has(answer) && len(f.noun) == 1 {
		return sentence(phrase("the"), f.noun, phrase("is "+answer))
	}
	return sentence(f.before, phrase(answer), f.after)
}

// Choice returns the frame of a question. One with no gap to fill is taken to ask for the topic.
func Choice(instructions string) Frame {
	words := asking(instructions)
	// The judge was trained on the wording below, and does best with it when the question adds nothing.
	if frame, ok := gapped(words); ok && !asksTopic(words) {
		return frame
	}
	return Frame{before: phrase("this text is about")}
}

// The vocabulary of questions that only ask where a text belongs. Each has one of the first list's words.
const (
	sorts   list = " about team department queue desk category topic subject area label folder handle handles deals route routed belong "
	sorting      = sorts + " own owns take get go goes belongs look send sent assign assigned fit fits best main mostly mainly " +
		"ticket message email request text item issue article one "
)

// asksTopic reports whether a question is like "which team?", "what is this about?" or "is this a bug or a feature?".
func asksTopic(words []string) bool {
	if len(words) > 3 && beForms.has(words[0]) && list(" this it ").has(words[1]) && list(" a an ").in(words[2:4]) {
		return conjunctions.in(words)
	}
	if len(words) <= 2 && !slices.ContainsFunc(words, func(word string) bool { return !list(" which one choose pick select triage classify sort ").has(word) }) {
		return true
	}
	other := func(word string) bool { return !(functionWords + sorting).has(word) }
	return sorts.in(words) && !slices.ContainsFunc(words, other)
}

func gapped(words []string) (Frame, bool) {
	if subject, quality := graded(words); quality != nil {
		return Frame{before: subject, quality: quality}, true
	}
	if len(words) > 1 && prepositions.has(words[0]) && whWords.has(words[1]) {
		words = slices.Concat(words[1:], phrase(bare(words[0])))
	}
	// "Is it a bug or a feature" and "what is it: a or b" only repeat the options.
	if at := slices.IndexFunc(words, func(word string) bool { return strings.ContainsAny(word[len(word)-1:], ",:") }); at >= 0 {
		words = words[:at+1]
	}
	switch {
	case len(words) == 0:
		return Frame{}, false
	case whWords.has(words[0]):
		return whFrame(bare(words[0]), words[1:])
	case auxiliaries.has(words[0]):
		c := inverted(words)
		frame := Frame{before: slices.Concat(c.subject, phrase(c.auxiliary))}
		if !conjunctions.in(c.predicate) {
			frame.quality = c.predicate // a yes/no question with more than two answers
		}
		return frame, beForms.has(c.auxiliary) || frame.quality != nil || conjunctions.index(c.predicate) == 1
	case commands.has(words[0]) && len(words) > 1:
		if whWords.has(words[1]) {
			return whFrame(bare(words[1]), words[2:])
		}
		if bare(words[1]) != "the" {
			return Frame{}, false
		}
		noun := words[2:]
		if at := list(" from on ").index(noun); at > 0 && hasNumber(noun[at:]) {
			noun = noun[:at] // "from 1 to 5"
		}
		return named(noun)
	case conjunctions.in(words):
		return Frame{before: phrase("this is")}, true
	}
	return named(lowered(words))
}

// named frames a bare noun phrase: "sentiment" gives "the sentiment is".
func named(noun []string) (Frame, bool) {
	if len(noun) > 0 && determiners.has(noun[0]) {
		noun = noun[1:]
	}
	return Frame{before: slices.Concat(phrase("the"), noun, phrase("is"))}, len(noun) > 0
}

func whFrame(wh string, words []string) (Frame, bool) {
	at := auxiliaries.index(words)
	if counted, ok := after(words, "many"); ok && wh == "how" {
		return named(slices.Concat(phrase("number of"), counted[:1]))
	}
	if verb := slices.IndexFunc(words, isFinite); verb >= 0 && (at < 0 || verb < at-1) {
		return Frame{after: words[verb:]}, true // "who fixed the bug"
	}
	switch {
	case at < 0 && len(words) == 1 && prepositions.has(words[0]):
		return Frame{before: slices.Concat(phrase("this is going"), words)}, true
	case at < 0:
		return named(words)
	case at+1 == len(words):
		return Frame{}, false
	}
	noun, auxiliary, rest := words[:at], bare(words[at]), words[at+1:]
	if asksForSubject(wh, auxiliary, rest) {
		return Frame{after: words[at:]}, true
	}
	last := rest[len(rest)-1]
	stated := inverted(words[at:]).words()
	if beForms.has(auxiliary) && !prepositions.has(last) && !hasVerbal(rest) && wh != "why" {
		stated = slices.Concat(rest, phrase(auxiliary))
	}
	return Frame{before: slices.Concat(stated, link(wh, auxiliary, last)), noun: noun}, true
}

func isFinite(word string) bool {
	base, do, ok := uninflect(word)
	return !auxiliaries.has(word) && (ok && (do == "did" || !nounVerbs.has(base)) || hasSuffix(word, "ed"))
}

func hasVerbal(words []string) bool {
	for i := 1; i < len(words); i++ {
		if isVerbal(words[i]) && canOpenPredicate(words, i) {
			return true
		}
	}
	return false
}

func isVerbal(word string) bool { return isGerund(word) || isParticiple(word) }

// asksForSubject tells "which team should handle this" from "which team should we call".
func asksForSubject(wh, auxiliary string, rest []string) bool {
	switch first := rest[0]; {
	case list(" where when why how ").has(wh), (pronouns + demonstratives + " the my your our their ").has(first):
		return false
	case beForms.has(auxiliary):
		return len(rest) == 1 && hasSuffix(first, "er", "est") || articles.has(first) || adverbs.has(first) || prepositions.has(first) || isVerbal(first) || isAdjective(first)
	case haveForms.has(auxiliary):
		return true
	default:
		return verbs.has(first) || adverbs.has(first)
	}
}

// link returns the words that join a clause to its answer.
func link(wh, auxiliary, last string) []string {
	switch {
	case prepositions.has(last) && bare(last) != "like":
		return nil
	case wh == "why":
		return phrase("because of")
	case wh == "where":
		return phrase("in")
	case wh == "how" && !beForms.has(auxiliary) && !list(" feel sound look seem go ").has(last):
		return phrase("by")
	}
	return nil
}
