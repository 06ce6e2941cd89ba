package claim

import (
	"slices"
	"strings"
	"unicode"
)

const (
	degrees list = " low lowest medium mid moderate high highest none not at all a little bit slightly somewhat moderately " +
		"fairly quite very extremely some lot lots much no maybe yes star stars point points level out of likely unlikely possible certain "
	ratings list = " star stars rating "
)

// Levels returns one claim for each level of a scale, lowest first. Levels that
// are mere degrees ("low", "3") take their meaning from the question.
func Levels(instructions string, levels []string) []string {
	words := asking(instructions)
	frame, framed := gapped(words)
	if !framed {
		frame = Frame{before: phrase("this is")}
	}
	answers := make([]string, len(levels))
	for i, level := range levels {
		answers[i] = Phrase(level)
	}
	numbered := !slices.ContainsFunc(levels, func(level string) bool { return !strings.ContainsFunc(level, unicode.IsDigit) })
	starred := ratings.in(words) || ratings.in(phrase(levels[0]))
	switch bareDegrees := !slices.ContainsFunc(answers, func(answer string) bool { return !isDegree(answer) }); {
	case bareDegrees && frame.quality != nil:
		frame = Frame{before: frame.before, after: frame.quality}
		answers = spread(len(levels), "not", "slightly", "moderately", "very", "extremely")
	case !bareDegrees || !numbered:
	case starred:
		frame = Frame{before: phrase("this is")}
		answers = spread(len(levels), "terrible", "bad", "okay", "good", "excellent")
	case slices.ContainsFunc(frame.before, isAmount):
		answers = spread(len(levels), "very low", "low", "medium", "high", "very high")
	case !list(" many ").in(words):
		answers = spread(len(levels), "terrible", "bad", "okay", "good", "excellent")
	}
	claims := make([]string, len(levels))
	for i, answer := range answers {
		if claims[i] = frame.Fill(answer); isSentence(phrase(answer)) {
			claims[i] = sentence(phrase(answer))
		}
	}
	return claims
}

// Quality returns the claims that the text has, and lacks, what a "how" question measures. It
// returns none for another question, or if the lowest level is the one that has it.
func Quality(instructions, lowest string) (has, lacks string) {
	subject, quality := graded(asking(instructions))
	if quality == nil || !beForms.has(subject[len(subject)-1]) {
		return "", ""
	}
	if level := phrase(lowest); list(" "+bare(quality[0])+" ").in(level) && !list(" not ").in(level) {
		return "", ""
	}
	return sentence(subject, quality), sentence(subject, phrase("not"), quality)
}

// graded splits "how angry is this person" into "this person is" and "angry".
func graded(words []string) (subject, quality []string) {
	subject = phrase("this is")
	at := list(" how ").index(words)
	if at < 0 || at+1 == len(words) || (auxiliaries + " many ").has(words[at+1]) {
		return subject, nil
	}
	words = words[at+1:]
	verb := (auxiliaries + determiners + pronouns).index(words)
	if verb < 0 {
		verb = len(words)
	}
	quality, rest := words[:verb], words[verb:]
	if len(quality) == 0 {
		return subject, nil
	}
	if bare(quality[0]) == "much" {
		// "How much effort" asks whether "the effort is very high".
		if len(quality) > 1 {
			return slices.Concat(phrase("the"), quality[1:], phrase("is")), phrase("high")
		}
		quality = phrase("much")
	}
	if at := beForms.index(rest); at > 1 && list(" a an ").has(rest[0]) && at+1 < len(rest) {
		// "How big a problem is this" asks whether "the problem is very big".
		return slices.Concat(phrase("the"), rest[1:at+1]), quality
	}
	c, ok := declared(rest)
	if len(rest) > 1 && auxiliaries.has(rest[0]) {
		c, ok = inverted(rest), true
		if beForms.has(c.auxiliary) && (len(c.predicate) == 0 || !prepositions.has(c.predicate[0])) {
			c.subject, c.predicate = rest[1:], nil
		}
	}
	switch {
	case !ok:
		return subject, quality
	case beForms.has(c.auxiliary):
		return slices.Concat(c.subject, phrase(c.auxiliary)), slices.Concat(quality, c.predicate)
	}
	return c.words(), quality
}

// degreeAdverb returns the word that says an answer's degree before an adjective, if it is one.
func degreeAdverb(answer string) string {
	switch bare(answer) {
	case "none", "not at all", "low", "no":
		return "not"
	case "a little", "slightly", "mild":
		return "slightly"
	case "medium", "moderate", "somewhat":
		return "moderately"
	case "high", "very":
		return "very"
	case "maybe", "unsure":
		return "possibly"
	case "yes":
		return "definitely"
	case "extremely":
		return "extremely"
	}
	return ""
}

// isAmount reports whether a noun is something that is high or low, not good or bad.
func isAmount(noun string) bool {
	return list(" risk effort anger impact level size cost ").has(noun) ||
		hasSuffix(noun, "ity", "cy", "ness", "tion", "ance", "ence", "ulty", "hood") && bare(noun) != "quality"
}

func isDegree(level string) bool {
	return !slices.ContainsFunc(phrase(level), func(word string) bool {
		rank := len(word) < 4 && strings.ContainsAny(word[len(word)-1:], digits) && !strings.Contains(word, "-") // "3", "P1"
		return !degrees.has(word) && !rank && word != "-"
	})
}

// spread picks n of the grades, evenly from the first to the last.
func spread(n int, grades ...string) []string {
	picked := make([]string, n)
	for i := range picked {
		picked[i] = grades[(2*i*(len(grades)-1)+n-1)/max(2*(n-1), 1)]
	}
	return picked
}
