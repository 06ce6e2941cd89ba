package protocol

import "slices"

// Answer is a model's answer to one question. Check Err first: an invalid
// answer has no outcomes, an empty label and no confidence.
type Answer struct {
	ID       string
	Type     Type
	Outcomes []Outcome // in the order of [Question.Labels]
	Best     int       // index of the likeliest outcome
	Score    float64   // score: the position on the scale, from 0 to len(Outcomes)-1
	Legend   []Content // score: the levels as they were asked
	Err      error

	// The client's gate sets these.
	Sure   bool // the confidence clears the floor
	Action Action
}

// Outcome is one possible answer with its probability.
type Outcome struct {
	Label       string
	Probability float64
}

// NewAnswer returns the answer that gives each of q.Labels() its probability.
func NewAnswer(q Question, probabilities []float64) Answer {
	labels := q.Labels()
	if len(labels) != len(probabilities) {
		return Answer{ID: q.ID, Type: q.Type, Err: invalidAnswer(q.ID, "has %d probabilities for %d outcomes", len(probabilities), len(labels))}
	}
	answer := Answer{ID: q.ID, Type: q.Type, Outcomes: make([]Outcome, len(labels))}
	for i, label := range labels {
		answer.Outcomes[i] = Outcome{Label: label, Probability: probabilities[i]}
	}
	answer.Best = likeliest(answer.Outcomes)
	if q.Type == TypeScore {
		answer.Legend = q.Levels
		answer.Score = expectedLevel(answer.Outcomes)
	}
	return answer
}

// Label returns yes, no, the chosen option's name or the likeliest level's text.
func (a Answer) Label() string {
	if len(a.Outcomes) == 0 {
		return ""
	}
	return a.Outcomes[a.Best].Label
}

// Probability returns the probability of the outcome with that label, or 0 if there is none.
func (a Answer) Probability(label string) float64 {
	if i := a.index(label); i >= 0 {
		return a.Outcomes[i].Probability
	}
	return 0
}

// Probabilities returns every outcome's probability, in order.
func (a Answer) Probabilities() []float64 {
	probabilities := make([]float64, len(a.Outcomes))
	for i, outcome := range a.Outcomes {
		probabilities[i] = outcome.Probability
	}
	return probabilities
}

// NothingFits reports whether a choice picked [NoneOfThese].
func (a Answer) NothingFits() bool { return a.Type == TypeChoice && a.Label() == NoneOfThese }

func (a Answer) index(label string) int {
	return slices.IndexFunc(a.Outcomes, func(o Outcome) bool { return o.Label == label })
}

// likeliest returns the index of the highest probability; on a tie, the first.
func likeliest(outcomes []Outcome) int {
	best := 0
	for i, outcome := range outcomes {
		if outcome.Probability > outcomes[best].Probability {
			best = i
		}
	}
	return best
}

func expectedLevel(outcomes []Outcome) float64 {
	var level float64
	for i, outcome := range outcomes {
		level += float64(i) * outcome.Probability
	}
	return level
}
