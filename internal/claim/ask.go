// Package claim turns questions into statements that an entailment model can judge.
//
// Such a model reads a text and a claim, and says whether the claim follows. It
// does poorly on a question as it stands, so "did the build succeed?" becomes
// "The build succeeded." and "The build did not succeed." The grammar here is a
// few rules and word lists for English: it always gives a claim, at worst a clumsy one.
package claim

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	abbreviations list = " e.g i.e vs etc mr mrs ms dr st approx "
	commands      list = " tell check determine decide say judge select choose pick classify categorize categorise label rate " +
		"score identify extract route assign estimate assess evaluate detect give name grade sort triage "
)

// maxWords bounds the parser's work. No judge takes a claim as long, so nothing past it is missed.
const maxWords = 600

// asking returns the words of the one sentence of the instructions that asks,
// with contractions opened and courtesies dropped.
func asking(instructions string) []string {
	all := sentences(instructions)
	if len(all) == 0 {
		return nil
	}
	words := all[askingSentence(all)]
	words = words[:min(len(words), maxWords)]
	last := len(words) - 1
	if words[last] = strings.TrimRight(words[last], ".?!:"); words[last] == "" {
		words = words[:last]
	}
	if joined := strings.Join(words, " "); len(words) > 1 && joined == strings.ToUpper(joined) {
		words = quotedFields(strings.ToLower(joined))
	}
	return withoutLead(withoutTag(opened(words)))
}

func askingSentence(all [][]string) int {
	if first := all[0]; auxiliaries.has(first[0]) && strings.HasSuffix(first[len(first)-1], ":") {
		return 0
	}
	if at := slices.IndexFunc(all, func(s []string) bool { return strings.HasSuffix(s[len(s)-1], "?") }); at >= 0 {
		return at
	}
	return max(0, slices.IndexFunc(all, func(s []string) bool { return (auxiliaries + whWords + commands).has(s[0]) }))
}

func sentences(text string) [][]string {
	var all [][]string
	for line := range strings.Lines(strings.ReplaceAll(text, "’", "'")) {
		words := quotedFields(line)
		start := 0
		for i, word := range words {
			ends := strings.ContainsAny(word[len(word)-1:], ".?!") && !abbreviations.has(word) && len(word) > 2
			// In `is this spam: win a prize`, what follows the colon is the text.
			introduces := strings.HasSuffix(word, ":") && auxiliaries.has(words[start]) && i > start+1 && demonstratives.has(words[start+1])
			if ends || introduces || i == len(words)-1 {
				all = append(all, words[start:i+1])
				start = i + 1
			}
		}
	}
	return all
}

// quotedFields splits at spaces, but keeps a quotation together as one word.
func quotedFields(text string) []string {
	text = strings.NewReplacer("`", `"`, "“", `"`, "”", `"`).Replace(text)
	left := strings.Count(text, `"`) &^ 1
	var words []string
	start := 0
	for i, r := range text + " " {
		if r == '"' && left > 0 {
			left--
		}
		if unicode.IsSpace(r) && left%2 == 0 {
			if i > start {
				words = append(words, text[start:i])
			}
			start = i + utf8.RuneLen(r)
		}
	}
	return words
}

// opened spells out contractions. A question that opens with "isn't" expects a
// yes to the plain question, so that negation is dropped.
func opened(words []string) []string {
	var open []string
	for i, word := range words {
		lower := strings.ToLower(word)
		if aux, ok := negatedAuxiliary(lower); ok {
			if open = append(open, aux); i > 0 {
				open = append(open, "not")
			}
		} else if stem, ok := strings.CutSuffix(lower, "'s"); ok && (whWords + pronouns + demonstratives).has(stem) {
			open = append(open, stem, "is")
		} else if lower == "whats" {
			open = append(open, "what", "is")
		} else {
			open = append(open, word)
		}
	}
	return open
}

func negatedAuxiliary(word string) (string, bool) {
	switch stem := strings.TrimSuffix(strings.TrimSuffix(word, "n't"), "nt"); {
	case word == "cannot", stem == "ca":
		return "can", true
	case word == "won't":
		return "will", true
	default:
		return stem, stem != word && auxiliaries.has(stem)
	}
}

// withoutLead drops what stands before the question proper: "please", "according to the log,", "question:".
func withoutLead(words []string) []string {
	for more := true; more; {
		words, more = after(words, "please", "so", "hey", "overall", "can you tell me", "could you tell me", "can you tell",
			"do you know", "tell me", "i want to know", "i wonder", "true or false", "yes or no")
	}
	if len(words) == 0 || (auxiliaries + whWords).has(words[0]) {
		return words
	}
	for i, word := range words[:len(words)-1] {
		if strings.ContainsAny(word[len(word)-1:], ",:") && (auxiliaries + whWords).has(words[i+1]) && len(words) > i+3 {
			return words[i+1:]
		}
	}
	return words
}

// withoutTag drops an ending that only asks for an answer: "or not", ", right", "(yes/no)".
func withoutTag(words []string) []string {
	for _, tag := range []string{"or not", "yes or no", "true or false", "yes/no", "y/n", "please"} {
		if at := len(words) - len(phrase(tag)); at > 0 && bare(strings.Join(words[at:], " ")) == tag {
			return words[:at]
		}
	}
	for i := max(len(words)-4, 0); i < len(words)-1; i++ {
		tag := words[i+1:]
		if strings.HasSuffix(words[i], ",") && (len(tag) == 1 && bare(tag[0]) == "right" || auxiliaries.has(tag[0]) && pronouns.in(tag)) {
			return words[:i+1]
		}
	}
	return words
}

// Context returns the sentences of the instructions that do not ask. A question with no state may carry its text there.
func Context(instructions string) string {
	all := sentences(instructions)
	if len(all) == 0 {
		return ""
	}
	at := askingSentence(all)
	return strings.Join(slices.Concat(slices.Delete(all, at, at+1)...), " ")
}

// Question returns the sentence of the instructions that asks, as it was written.
func Question(instructions string) string {
	all := sentences(instructions)
	if len(all) == 0 {
		return ""
	}
	return strings.Join(all[askingSentence(all)], " ")
}

// Checked returns which of the named fields a yes/no question asks to have checked against the
// rest, as in "is the claim supported by the source?". It returns -1 for any other question.
func Checked(instructions string, fields []string) int {
	const (
		claims   list = " claim statement hypothesis assertion conclusion proposition question query fact summary "
		verdicts list = " true yes correct accurate right imply implies implied entail entails entailed follow follows " +
			"support supports supported confirm confirms confirmed hold holds inferred backed "
		filler list = " answer text according based given above following logically necessarily be say state "
	)
	words := asking(instructions)
	if !verdicts.in(words) {
		return -1
	}
	checked := -1
	for _, word := range words {
		at := slices.IndexFunc(fields, func(field string) bool { return strings.EqualFold(field, bare(word)) })
		switch {
		case at >= 0 && claims.has(word):
			checked = at
		case at >= 0 && bare(word) == "answer", at < 0 && !(functionWords + verdicts + filler + " passage document evidence source context ").has(word):
			return -1
		}
	}
	return checked
}
