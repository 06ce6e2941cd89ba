// Package odds converts between probabilities and log-odds, in which pieces of evidence add up.
package odds

import "math"

// Log returns the log-odds of a probability. A model's 0 or 1 is rounded, so it counts as one in a thousand.
func Log(probability float64) float64 {
	p := min(max(probability, 0.001), 0.999)
	return math.Log(p / (1 - p))
}

// Probability is the inverse of [Log].
func Probability(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }
