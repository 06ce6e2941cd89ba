package protocol

import "math"

// Confidence says how decided the answer is, from 0 (a toss-up) to 1. It is
// computed from the probabilities, so one floor means the same on every model,
// whatever formula a server reports. With n outcomes and m the likeliest:
//
//	noul    |2p - 1|
//	choice  (n*p[m] - 1) / (n - 1)
//	score   1 - sum(p[i] * |i - m|) / (floor(n*n/4) / n), and at least 0
func (a Answer) Confidence() float64 {
	n := float64(len(a.Outcomes))
	if n < 2 {
		return n
	}
	top := likeliest(a.Outcomes)
	confidence := (n*a.Outcomes[top].Probability - 1) / (n - 1)
	if a.Type == TypeScore {
		var distance float64
		for i, outcome := range a.Outcomes {
			distance += outcome.Probability * math.Abs(float64(i-top))
		}
		confidence = 1 - distance/(math.Floor(n*n/4)/n)
	}
	// Rounding keeps float noise from putting 2*0.85-1 under a floor of 0.7.
	return math.Round(min(max(confidence, 0), 1)*1e9) / 1e9
}
