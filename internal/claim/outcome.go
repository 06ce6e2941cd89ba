package claim

import (
	"slices"
	"strings"
)

// The words in which people ask whether something went well.
const (
	runs      list = " build ci suite pipeline run job "
	successes list = " pass passed passing succeed succeeded successful green ok okay fine "
	failures  list = " fail failed failing "
	working        = successes + " work worked working healthy compile compiled build built "
	alarms    list = " escalate escalated escalation page paged alert alerted alerting wake worry worried concerned attention " +
		"investigate investigated investigating "
)

const somethingFailed = "Something failed."

// Outcome reads a choice between "pass" and "fail" for a whole run, which one failure settles.
// It returns the claims of "did it pass?" and the places of the two answers.
func Outcome(instructions string, answers []string) (pair Pair, passed, failed int, ok bool) {
	const passing, failing list = " pass passed passing success successful succeed succeeded ", " fail failed failing failure "
	const general = functionWords + runs + passing + failing + " test tests outcome result status verdict go overall "
	words := asking(instructions)
	passed, failed = passing.index(answers), failing.index(answers)
	if len(answers) != 2 || passed < 0 || failed < 0 || slices.ContainsFunc(words, func(word string) bool { return !general.has(word) }) {
		return Pair{}, 0, 0, false
	}
	if list(" test tests ").in(words) {
		return failure(phrase("tests"), true), passed, failed, true
	}
	return failure(nil, true), passed, failed, true
}

// IsTrouble reports whether a claim says only that something went wrong, and not what: "A test failed."
func IsTrouble(claim string) bool {
	const trouble = failures + " failure failures error errors wrong problem problems broke broken "
	const general = functionWords + indefinites + runs + trouble + " test tests check checks spec specs step log output went serious contains shows "
	words := phrase(claim)
	return trouble.in(words) && !slices.ContainsFunc(words, func(word string) bool { return !general.has(word) || bare(word) == "no" })
}

func (c clause) aboutSuccess(outcomes list) bool {
	words := slices.DeleteFunc(slices.Clone(c.predicate), (adverbs + universals + " successfully ").has)
	return len(words) == 1 && outcomes.has(words[0])
}

// wentWell reports whether a clause says no more than that its subject succeeded.
func (c clause) wentWell() bool {
	if len(c.predicate) == 2 && list(" go run ran finish complete exit ").has(c.predicate[0]) {
		return list(" well through ok okay fine cleanly successfully ").has(c.predicate[1])
	}
	return c.aboutSuccess(working)
}

// raisesAlarm reports whether a clause says that the text calls for action: "this should be escalated".
func (c clause) raisesAlarm() bool {
	if beForms.has(c.auxiliary) && (demonstratives + " it ").has(c.subject[0]) {
		if rest := slices.DeleteFunc(slices.Clone(c.predicate), articles.has); len(rest) == 1 && list(" urgent critical serious emergency ").has(rest[0]) {
			return true
		}
	}
	advises := list(" should must ").has(c.auxiliary) || list(" need needs worth require warrant deserve ").in(c.predicate)
	at := alarms.index(c.predicate)
	if !advises || at < 0 {
		return false
	}
	// "Escalated to legal" and "worried about the disk" ask more than whether there is trouble.
	rest := c.predicate[at+1:]
	return len(rest) < 2 || !prepositions.has(rest[0]) || list(" this it ").has(rest[len(rest)-1])
}

func plural(subject []string) bool {
	return hasSuffix(subject[len(subject)-1], "s") && !hasSuffix(subject[len(subject)-1], "ss", "us", "is")
}

// failure gives "did any test fail" and "did all tests pass" the same claims, so that their answers agree.
func failure(subject []string, flipped bool) Pair {
	subject = slices.DeleteFunc(slices.Clone(subject), (determiners + " of ").has)
	if len(subject) == 0 || indefinites.has(subject[0]) {
		return Pair{Claim: somethingFailed, Denial: "Nothing failed.", Scope: Anywhere, Flipped: flipped}
	}
	if last := len(subject) - 1; plural(subject) {
		subject[last] = strings.TrimSuffix(subject[last], "s")
	}
	failed := phrase("failed")
	return Pair{Claim: sentence(some(subject), failed), Denial: sentence(none(subject), failed), Scope: Anywhere, Flipped: flipped}
}
