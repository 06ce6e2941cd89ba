package physics

import (
	"slices"
	"strings"
	"testing"
)

// A misspelt name would match nothing, and say nothing.
func TestRulesUseKnownNames(t *testing.T) {
	asked := questions("a", "b")
	var effects []string
	for _, question := range asked[2:] {
		effects = append(effects, question.ID)
	}
	for _, r := range rulebook() {
		for names, known := range map[string][]string{r.first + " " + r.second: append(kindQuestion().Labels(), "*"), r.effects: effects} {
			for name := range strings.FieldsSeq(names) {
				if !slices.Contains(known, name) {
					t.Errorf("%v names %q", r, name)
				}
			}
		}
	}
}

func TestTheOrderOfTheThingsOnlySwapsWhichIsDestroyed(t *testing.T) {
	rules, kinds := rulebook(), kindQuestion().Labels()
	for i, a := range kinds {
		for _, b := range kinds[:i] {
			ab, ba := ruleFor(rules, a, b, blow), ruleFor(rules, b, a, blow)
			if ab.effects != ba.effects || (ab.outcome == firstDestroyed) != (ba.outcome == secondDestroyed) {
				t.Errorf("%s and %s: %v, but %v", a, b, ab, ba)
			}
		}
	}
}
