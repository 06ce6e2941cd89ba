package plain

import (
	"slices"
	"strconv"
	"strings"
)

// maxNumbered is the most levels that every model takes.
const maxNumbered = 10

func genericScale() []string {
	return []string{"not at all", "slightly", "moderately", "very", "extremely"}
}

// scaleIn returns the levels of "from 1 to 5", "1-10", "out of 10" or "from calm to furious", or nil.
func scaleIn(p phrase) []string {
	for i, w := range p {
		low, high, isRange := strings.Cut(w.key, "-")
		before, after := p.at(i-1), i+1
		switch {
		case isRange:
		case set(" to - and through ").has(p.at(i + 1)):
			low, high, after = w.key, p.at(i+2).key, i+3
		case w.key == "out" && p.at(i+1).key == "of":
			low, high, after = "1", p.at(i+2).key, i+3
		default:
			continue
		}
		announced := (punctuation + opening + " scale from between ").has(before) || before.key == "of" && p.at(i-2).key == "scale"
		if levels := numbered(low, high); levels != nil && (announced || !isPlainWord(p.at(after)) || set(" stars scale ").has(p.at(after))) {
			return levels
		}
		if named := before.key == "from" && p.at(i+1).key == "to" && isPlainWord(w) && isPlainWord(p.at(i+2)); named &&
			!w.numeric() && (p.at(i-2).key == "scale" || punctuation.has(p.at(i-2)) || ratingVerbs.has(p[0]) && after >= len(p)) {
			return []string{w.raw, "in between", p[i+2].raw}
		}
	}
	return nil
}

// numbered returns the numbers from low to high, thinned evenly if there are too many.
func numbered(lowText, highText string) []string {
	low, lowErr := strconv.Atoi(lowText)
	high, highErr := strconv.Atoi(highText)
	if lowErr != nil || highErr != nil || low < 0 || low > 1 || high < 2 || high > 100 {
		return nil
	}
	steps := high - low
	if steps >= maxNumbered {
		steps = 5
	}
	levels := make([]string, steps+1)
	for i := range levels {
		levels[i] = strconv.Itoa(low + (i*(high-low)+steps-1)/steps)
	}
	return levels
}

// areLevels reports whether a list is worded like a scale.
func areLevels(items []phrase) bool {
	return !slices.ContainsFunc(items, func(item phrase) bool { return !levelWords.has(item.at(0)) && !item.at(0).numeric() })
}
