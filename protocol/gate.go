package protocol

import "slices"

// DefaultFloor is the confidence under which an answer is unsure, unless set otherwise.
const DefaultFloor = 0.7

// Action is what the gate lets a caller do with an answer.
type Action string

// The gate's three verdicts.
const (
	Act      Action = "act"      // sure, and the answer calls for action
	Hold     Action = "hold"     // sure, and it does not
	Escalate Action = "escalate" // a person should look
)

// Gate turns an answer into an action. The zero value acts on a sure answer,
// holds on a sure no, and escalates the rest.
type Gate struct {
	Floor    *float64 // nil means the client's floor
	Hold     []string // more answers that hold
	Escalate []string // answers that escalate however sure they are
}

// Apply returns the answer with Sure and Action set. It never acts on an invalid answer.
func (g Gate) Apply(answer Answer, floor float64) Answer {
	if g.Floor != nil {
		floor = *g.Floor
	}
	answer.Sure = answer.Err == nil && answer.Confidence() >= floor
	switch label := answer.Label(); {
	case !answer.Sure, answer.NothingFits(), slices.Contains(g.Escalate, label):
		answer.Action = Escalate
	case answer.Type == TypeNoul && label == No, slices.Contains(g.Hold, label):
		answer.Action = Hold
	default:
		answer.Action = Act
	}
	return answer
}
