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
	yesNo       bool
	withDates   bool // it asks about time, of a text that gives several dates
	withTrend   bool // it asks which way figures moved
	withLimit   bool // it holds a figure against the text's
	withSums    bool // it asks whether the text is right
}

const (
	numberWords list = " zero two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred " +
		"thousand million half double twice dozen "
	dateWords list = " monday tuesday wednesday thursday friday saturday sunday january february march april june july " +
		"august september october november december today tomorrow yesterday noon midnight "
	comparing list = " than over under above below exceed exceeds exceeded least most within between before after since until " +
		"older newer earlier later longer shorter equal equals exactly past left remain remains remaining change cost costs owe owes "
	calculating list = " sum total average plus minus times divided divisible multiplied multiple prime odd percent percentage " +
		"difference squared root larger largest bigger biggest smaller smallest greater greatest higher highest lower lowest " +
		"cheaper cheapest earliest oldest newest earlier later older newer first sorted enough afford budget overdue expired " +
		"late weekend weekday leap future past adult many count exceed exceeds exceeded "
	trends list = " increase increased decrease decreased rise rose risen fall fell fallen grow grew grown shrink shrank " +
		"decline declined dropped profit profitable loss faster slower better worse improve improved "
	timing     list = " will before after still valid yet due current already ago since expire expires within during overlap overlaps "
	permitting list = " policy rule rules permitted allowed eligible entitled qualify qualifies comply complies compliant " +
		"violate violates authorized authorised approve approved granted accepted covered may can should must get gets receive "
	ruling list = " policy rule rules unless require requires required must exempt exempts eligible allowed permitted " +
		"prohibited forbidden within only except budget "
	ruleSubjects      = ruling + " orders refunds returns customers members users free limit maximum minimum can may get gets are "
	digits            = "0123456789"
	ruleBytes         = 600 // in a longer text a limit is rarely what the question turns on
	verifying    list = " correct correctly accurate right wrong true valid consistent match matches "
	checking     list = " satisfy satisfies fulfil fulfils fulfill fulfills palindrome anagram rhyme rhymes syllables letters vowels "
)

// NewReach reads a question's instructions and the names of its answers.
func NewReach(instructions string, answers []string) Reach {
	words, asked := phrase(instructions), asking(instructions)
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(strings.ToLower(instructions), p) })
	}
	figures := hasNumber(asked)
	conditional := list(" if unless except whenever ").in(words[min(len(words), 4):]) && len(sentences(instructions)) > 1
	return Reach{
		always: checking.in(asked) || hasSum(instructions) || figures && calculating.in(asked) ||
			list(" policy ").in(words) && len(words) > len(asked) || says("valid date", "real date") || conditional && (hasNumber(words) || ruling.in(words)),
		withNumbers: calculating.in(asked) && !ratings.in(asked) || list(" even ").in(answers) ||
			says("add up", "adds up", " than ", "even number", "number even", "this even", "it even", "on time", "in time", "day of the week") ||
			list(" days weeks months years hours long old much ").in(asked) && hasNumber(answers),
		withLimit: figures && comparing.in(asked),
		withTrend: trends.in(asked) || says("go up", "gone up", "went up", "going up"),
		withDates: timing.in(asked),
		yesNo:     slices.ContainsFunc(answers, MeansYes),
		withRules: permitting.in(asked),
		withSums:  verifying.in(asked),
	}
}

// Covers reports whether the question can be answered by reading this text.
func (r Reach) Covers(text string) bool {
	switch {
	case r.always, r.withSums && hasSum(text):
		return false
	case r.withNumbers && hasNumber(phrase(text)), r.withDates && len(datePattern().FindAllStringIndex(text, 2)) == 2:
		return false
	case r.withLimit && (strings.ContainsAny(text, digits) || hasNumber(phrase(text))), r.withTrend && leavesTrendToFigures(text):
		return false
	case r.withRules && ruling.in(phrase(text)), r.yesNo && setsThreshold(text):
		return false
	}
	return true
}

// leavesTrendToFigures reports whether a text gives several figures, and does not say how they differ.
func leavesTrendToFigures(text string) bool {
	words := phrase(text)
	if (trends + " up down ").in(words) {
		return false
	}
	figures := slices.DeleteFunc(words, func(word string) bool { return !strings.ContainsAny(word, digits) })
	return len(figures) > 1
}

// setsThreshold reports whether a text holds a limit, such as "within 30 days", and another figure to hold against it.
func setsThreshold(text string) bool {
	if len(text) > ruleBytes || !strings.ContainsAny(text, digits) {
		return false
	}
	for _, s := range sentences(text) {
		limit := strings.Join(s, " ")
		if thresholdPattern().MatchString(limit) && ruleSubjects.in(s) {
			return strings.ContainsAny(strings.Replace(strings.Join(phrase(text), " "), limit, "", 1), digits)
		}
	}
	return false
}

func hasNumber(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		word = bare(word)
		return word != "" && unicode.IsDigit(rune(word[0])) || (numberWords + dateWords).has(word)
	})
}

var (
	sumPattern       = pattern(`\d\s*[+*×÷=<>^]\s*\$?\d|\d\s+([-/x]|plus|minus|times|divided by)\s+\$?\d|\b(total|sum)\b.{0,12}\d`)
	datePattern      = pattern(`\b\d{4}-\d\d-\d\d\b[^T ]|\b\d{4}-\d\d-\d\d( [a-z]|$)|\b\d\d?/\d\d?/\d{2,4}\b|\b\d\d?(st|nd|rd|th)? ` + months + `|\b` + months + ` \d|\b(at|by|until) \d\d?(:\d\d| ?[ap]m)\b`)
	thresholdPattern = pattern(`\b(within|over|under|above|below|up to|at least|at most|(more|less|fewer|older) than|(limit|maximum|minimum) (of|is)) [$£€]?\d`)
)

const months = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expression) })
}

func hasSum(text string) bool {
	return strings.ContainsAny(text, digits) && sumPattern().MatchString(text)
}
