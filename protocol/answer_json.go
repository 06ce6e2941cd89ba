package protocol

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Answers is a list of answers whose JSON form is an object keyed by id, in order.
// An invalid answer is written as its type and an "error".
type Answers []Answer

// Numbers are pointers so that an absent one is never read as zero.
type wireAnswer struct {
	Type          Type              `json:"type,omitzero"`
	Noul          *float64          `json:"noul,omitzero"`
	Choice        *string           `json:"choice,omitzero"`
	Score         *float64          `json:"score,omitzero"`
	Confidence    *float64          `json:"confidence,omitzero"`
	Legend        members[Content]  `json:"legend,omitzero"`
	Probabilities members[*float64] `json:"probabilities,omitzero"`
	Error         string            `json:"error,omitzero"`
}

// MarshalJSON writes the "answers" object of a response.
func (as Answers) MarshalJSON() ([]byte, error) {
	wire := make(members[wireAnswer], len(as))
	for i, answer := range as {
		wire[i] = member[wireAnswer]{answer.ID, answer.wire()}
	}
	return json.Marshal(wire)
}

// UnmarshalJSON reads the "answers" object of a response. An answer that cannot
// be read gets an Err and the others stand. Check each with [Answer.Conform].
func (as *Answers) UnmarshalJSON(data []byte) error {
	var raw members[jsontext.Value]
	if err := json.Unmarshal(data, &raw); err != nil || raw == nil {
		return err
	}
	*as = make(Answers, len(raw))
	for i, value := range raw {
		(*as)[i] = readAnswer(value.name, value.value)
	}
	return nil
}

// MarshalJSON writes the answer in the protocol's form, which has no id.
func (a Answer) MarshalJSON() ([]byte, error) { return json.Marshal(a.wire()) }

// UnmarshalJSON reads the protocol's form. An answer that cannot be read gets an Err.
func (a *Answer) UnmarshalJSON(data []byte) error {
	*a = readAnswer(a.ID, data)
	return nil
}

func (a Answer) wire() wireAnswer {
	wire := wireAnswer{Type: a.Type}
	if a.Err != nil {
		wire.Error = a.Err.Error()
		return wire
	}
	if a.Type == TypeNoul {
		wire.Noul = new(a.Probability(Yes))
		return wire
	}
	wire.Confidence = new(a.Confidence())
	wire.Probabilities = make(members[*float64], len(a.Outcomes))
	for i := range a.Outcomes {
		wire.Probabilities[i] = member[*float64]{a.Outcomes[i].Label, &a.Outcomes[i].Probability}
	}
	if a.Type == TypeChoice {
		wire.Choice = new(a.Label())
		return wire
	}
	wire.Score = &a.Score
	for i, level := range a.Legend {
		wire.Probabilities[i].name = strconv.Itoa(i)
		wire.Legend = append(wire.Legend, member[Content]{strconv.Itoa(i), level})
	}
	return wire
}

func readAnswer(id string, data []byte) Answer {
	var wire wireAnswer
	if err := json.Unmarshal(data, &wire); err != nil {
		return Answer{ID: id, Err: invalidAnswer(id, "cannot be read: %v", plainJSONError(err))}
	}
	if wire.Error != "" {
		return Answer{ID: id, Type: wire.Type, Err: Errorf(ErrBadAnswer, "%.300s", wire.Error)}
	}
	answer, err := wire.answer()
	if err != nil {
		return Answer{ID: id, Type: wire.Type, Err: invalidAnswer(id, "%v", err)}
	}
	answer.ID = id
	return answer
}

func (w wireAnswer) answer() (Answer, error) {
	switch w.Type {
	case TypeNoul:
		if w.Noul == nil {
			return Answer{}, lacks("noul")
		}
		return NewAnswer(Question{Type: TypeNoul}, []float64{*w.Noul, 1 - *w.Noul}), nil
	case TypeChoice, TypeScore:
		switch {
		case w.Confidence == nil:
			return Answer{}, lacks("confidence")
		case !isProbability(*w.Confidence):
			return Answer{}, fmt.Errorf("has the confidence %v, outside 0 to 1", *w.Confidence)
		case len(w.Probabilities) == 0 || slices.ContainsFunc(w.Probabilities, func(p member[*float64]) bool { return p.value == nil }):
			return Answer{}, lacks("probabilities")
		case w.Type == TypeChoice:
			return w.choice()
		}
		return w.score()
	case "":
		return Answer{}, lacks("type")
	default:
		return Answer{}, fmt.Errorf("has the type %.40q", w.Type)
	}
}

func (w wireAnswer) choice() (Answer, error) {
	if w.Choice == nil {
		return Answer{}, lacks("choice")
	}
	answer := Answer{Type: TypeChoice, Outcomes: make([]Outcome, len(w.Probabilities))}
	for i, p := range w.Probabilities {
		answer.Outcomes[i] = Outcome{Label: p.name, Probability: *p.value}
	}
	if answer.Best = answer.index(*w.Choice); answer.Best < 0 {
		return Answer{}, fmt.Errorf("picks %.80q, which is not among the options", *w.Choice)
	}
	return answer, nil
}

func (w wireAnswer) score() (Answer, error) {
	if w.Score == nil {
		return Answer{}, lacks("score")
	}
	if len(w.Legend) == 0 {
		return Answer{}, lacks("legend")
	}
	levels, legendOK := byLevel(w.Legend)
	given, probabilitiesOK := byLevel(w.Probabilities)
	if !legendOK || !probabilitiesOK || len(levels) != len(given) {
		return Answer{}, errors.New("does not have one probability for each level, numbered from 0")
	}
	probabilities := make([]float64, len(given))
	for i, p := range given {
		probabilities[i] = *p
	}
	answer := NewAnswer(Question{Type: TypeScore, Levels: levels}, probabilities)
	answer.Score = *w.Score
	return answer, nil
}

// byLevel orders values keyed "0" to "n-1". The decoder has already refused repeated keys.
func byLevel[T any](keyed members[T]) ([]T, bool) {
	values := make([]T, len(keyed))
	for _, m := range keyed {
		level, err := strconv.Atoi(m.name)
		if err != nil || level < 0 || level >= len(values) || strconv.Itoa(level) != m.name {
			return nil, false
		}
		values[level] = m.value
	}
	return values, true
}

func lacks(field string) error { return fmt.Errorf("lacks %q", field) }
