package protocol

import (
	"fmt"
	"math"
	"slices"
)

const (
	// Servers round each probability to two decimals.
	roundingError = 0.005
	floatNoise    = 1e-6
	// A server picks its choice before rounding, so it can show just under another option.
	nearTie = 0.02 + floatNoise
)

// Conform checks an answer against its question and puts its outcomes in the
// question's order. An answer that fails the check comes back with only Err.
func (a Answer) Conform(q Question) Answer {
	conformed, err := a.conform(q)
	if err != nil {
		return Answer{ID: q.ID, Type: q.Type, Err: err}
	}
	return conformed
}

func (a Answer) conform(q Question) (Answer, error) {
	if a.Err != nil {
		return a, a.Err
	}
	if a.Type != q.Type {
		return a, invalidAnswer(q.ID, "is a %.40q, not a %s", a.Type, q.Type)
	}
	probabilities, err := a.inOrderOf(q)
	if err != nil {
		return a, err
	}
	conformed := NewAnswer(q, probabilities)
	if conformed.Err != nil {
		return a, conformed.Err
	}
	if err := checkDistribution(q.ID, probabilities); err != nil {
		return a, err
	}
	switch q.Type {
	case TypeChoice:
		if a.Best < 0 || a.Best >= len(a.Outcomes) {
			return a, invalidAnswer(q.ID, "picks no option")
		}
		chosen := conformed.index(a.Label())
		if probabilities[conformed.Best]-probabilities[chosen] > nearTie {
			return a, invalidAnswer(q.ID, "picks %q although %q is likelier", a.Label(), conformed.Label())
		}
		conformed.Best = chosen
	case TypeScore:
		if top := float64(len(probabilities) - 1); !(a.Score >= 0 && a.Score <= top+floatNoise) {
			return a, invalidAnswer(q.ID, "has the score %v, outside 0 to %v", a.Score, top)
		}
		conformed.Score = a.Score
	}
	return conformed, nil
}

// inOrderOf returns the probabilities in the order of q's labels. Only a choice's can arrive shuffled.
func (a Answer) inOrderOf(q Question) ([]float64, error) {
	inOrder := slices.EqualFunc(a.Outcomes, q.Options, func(got Outcome, want Option) bool { return got.Label == want.Name })
	if q.Type != TypeChoice || inOrder {
		return a.Probabilities(), nil
	}
	labels := q.Labels()
	for _, outcome := range a.Outcomes {
		if !slices.Contains(labels, outcome.Label) {
			return nil, invalidAnswer(q.ID, "names the option %.80q, which was never offered", outcome.Label)
		}
	}
	probabilities := make([]float64, len(labels))
	for i, label := range labels {
		at := a.index(label)
		if at < 0 {
			return nil, invalidAnswer(q.ID, "has no probability for %q", label)
		}
		probabilities[i] = a.Outcomes[at].Probability
	}
	return probabilities, nil
}

func checkDistribution(id string, probabilities []float64) error {
	var sum float64
	for _, p := range probabilities {
		if !isProbability(p) {
			return invalidAnswer(id, "has the probability %v, outside 0 to 1", p)
		}
		sum += p
	}
	// The cap keeps a long option list from excusing a distribution with next to nothing in it.
	tolerance := min(max(roundingError*float64(len(probabilities)), 0.02), 0.75) + floatNoise
	if math.Abs(sum-1) > tolerance {
		return invalidAnswer(id, "has probabilities that add up to %.2f, not 1", sum)
	}
	return nil
}

func isProbability(p float64) bool { return p >= -floatNoise && p <= 1+floatNoise }

func invalidAnswer(id, format string, args ...any) error {
	return Errorf(ErrBadAnswer, "invalid answer: the one for %q %s; ask again, or try another model", id, fmt.Sprintf(format, args...))
}
