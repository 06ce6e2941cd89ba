package claim

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Reach knows what in a question would take more than reading to answer. An
// entailment model answers sums, dates and rules by their look, and is as sure when wrong.
type Reach struct {
	always      bool // the question itself holds the sum, the rule or the check
	withNumbers bool // it compares or counts what the text gives in figures
	withRules   bool // it asks what the text's rules allow
	withSums    bool // it asks whether the text is right
}

const (
	numberWords list = " zero two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred " +
		"thousand million half double twice dozen "
	dateWords list = " monday tuesday wednesday thursday friday saturday sunday january february march april june july " +
		"august september october november december today tomorrow yesterday noon midnight "
	comparing list = " than over under above below exceed exceeds exceeded least most within between before after since until " +
		"older newer earlier later longer shorter equal equals exactly past "
	calculating list = " sum total average plus minus times divided divisible multiplied multiple prime odd percent percentage " +
		"difference squared root larger largest bigger biggest smaller smallest greater greatest higher highest lower lowest " +
		"cheaper cheapest earliest oldest newest earlier later older newer first sorted enough afford budget overdue expired " +
		"late weekend weekday leap future past adult many count exceed exceeds exceeded "
	permitting list = " policy rule rules permitted allowed eligible entitled qualify qualifies comply complies compliant " +
		"violate violates authorized authorised approve approved granted accepted covered may can should must "
	ruling list = " policy rule rules unless require requires required must exempt exempts eligible allowed permitted " +
		"prohibited forbidden within only except "
	verifying list = " correct correctly accurate right wrong true valid consistent match matches "
	checking  list = " satisfy satisfies fulfil fulfils fulfill fulfills palindrome anagram rhyme rhymes syllables letters vowels "
)

// NewReach reads a question's instructions and the names of its answers.
func NewReach(instructions string, answers []string) Reach {
	words, asked := phrase(instructions), asking(instructions)
	_, addsUp := after(asked[max(0, list(" add adds ").index(asked)):], "add up", "adds up")
	figures := hasNumber(asked)
	conditional := list(" if unless except whenever ").in(words[min(len(words), 4):]) && len(sentences(instructions)) > 1
	return Reach{
		always: checking.in(asked) || hasSum(instructions) || figures && calculating.in(asked) ||
			list(" policy ").in(words) && len(words) > len(asked) || conditional && (hasNumber(words) || ruling.in(words)),
		withNumbers: figures && comparing.in(asked) || calculating.in(asked) && !ratings.in(asked) || addsUp ||
			list(" than ").in(asked) || len(asked) > 0 && list(" even ").has(asked[len(asked)-1]) || list(" even ").in(answers) ||
			strings.Contains(strings.ToLower(instructions), "even number") || list(" day days weeks months years hours long old ").in(asked) && hasNumber(answers),
		withRules: permitting.in(asked),
		withSums:  verifying.in(asked),
	}
}

// Covers reports whether the question can be answered by reading this text.
func (r Reach) Covers(text string) bool {
	switch {
	case r.always, r.withSums && hasSum(text):
		return false
	case r.withNumbers && hasNumber(phrase(text)):
		return false
	}
	return !r.withRules || !ruling.in(phrase(text))
}

func hasNumber(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		word = bare(word)
		return word != "" && unicode.IsDigit(rune(word[0])) || (numberWords + dateWords).has(word)
	})
}

var sumPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d\s*[+*×÷=<>^]\s*\$?\d|\d\s+([-/x]|plus|minus|times|divided by)\s+\$?\d|(?i)\b(total|sum)\b.{0,12}\d`)
})

func hasSum(text string) bool {
	return strings.ContainsAny(text, "0123456789") && sumPattern().MatchString(text)
}
