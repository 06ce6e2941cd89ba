package protocol

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"unicode/utf8"
)

// Questions is a list of questions whose JSON form is an object keyed by id, in order.
type Questions []Question

type wireRequest struct {
	Model     string         `json:"model,omitempty"`
	State     jsontext.Value `json:"state"`
	Questions Questions      `json:"questions"`
}

type wireQuestion struct {
	Type         Type           `json:"type"`
	Instructions Content        `json:"instructions,omitzero"`
	Criteria     jsontext.Value `json:"criteria,omitzero"`
	Floor        *float64       `json:"floor,omitzero"` // ours; read from files and never written
}

type wireNoulCriteria struct {
	True  Content `json:"true,omitzero"`
	False Content `json:"false,omitzero"`
}

// MarshalRequest returns the body of a POST to /v1/systemone.
func MarshalRequest(request Request, model string) ([]byte, error) {
	state := request.State
	switch {
	case !request.About.IsZero():
		state = Object(Field{"context", request.About}, Field{"item", state})
	case state.IsZero():
		state = Text(NoState)
	}
	return json.Marshal(wireRequest{Model: model, State: state.appendJSON(nil), Questions: request.Questions})
}

// UnmarshalRequest reads the body of a POST to /v1/systemone, and returns the
// request with the model that it names, if any. Unknown keys are ignored.
// The caller still has to validate the request.
func UnmarshalRequest(body []byte) (request Request, model string, err error) {
	// JavaScript cuts text by UTF-16 units, which can leave half an emoji. This turns it into U+FFFD.
	if mended, err := jsontext.AppendFormat(nil, body, jsontext.AllowInvalidUTF8(true)); err == nil && utf8.Valid(body) {
		body = mended
	}
	var wire wireRequest
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, "", Errorf(ErrInvalid, "not a System One request: %w", plainJSONError(err))
	}
	if kind := wire.State.Kind(); kind != '"' && kind != '{' && kind != '[' {
		return Request{}, "", Errorf(ErrInvalid, `not a System One request: "state" must be a string, an object or an array; use "" for none`)
	}
	request.Questions = wire.Questions
	if request.State, err = JSON(wire.State); request.State == Text(NoState) {
		request.State = Content{}
	}
	return request, wire.Model, err
}

// MarshalJSON writes the "questions" object of a request.
func (qs Questions) MarshalJSON() ([]byte, error) {
	wire := make(members[wireQuestion], len(qs))
	for i, q := range qs {
		criteria, err := q.marshalCriteria()
		if err != nil {
			return nil, err
		}
		wire[i] = member[wireQuestion]{q.ID, wireQuestion{Type: q.Type, Instructions: q.Instructions, Criteria: criteria}}
	}
	return json.Marshal(wire)
}

// UnmarshalJSON reads the "questions" object of a request. A question may also have a "floor".
func (qs *Questions) UnmarshalJSON(data []byte) error {
	var wire members[wireQuestion]
	if err := json.Unmarshal(data, &wire); err != nil {
		return Errorf(ErrInvalid, "in the questions, %w", plainJSONError(err))
	}
	*qs = make(Questions, len(wire))
	for i, w := range wire {
		q := Question{ID: w.name, Type: w.value.Type, Instructions: w.value.Instructions, Gate: Gate{Floor: w.value.Floor}}
		if err := q.unmarshalCriteria(w.value.Criteria); err != nil {
			return Errorf(ErrInvalid, "in the criteria of %.80q, %w", q.ID, plainJSONError(err))
		}
		(*qs)[i] = q
	}
	return nil
}

func (q Question) marshalCriteria() (jsontext.Value, error) {
	switch {
	case q.Type == TypeChoice:
		options := make(members[*Content], len(q.Options))
		for i := range q.Options {
			options[i].name = q.Options[i].Name
			if !q.Options[i].Description.IsZero() {
				options[i].value = &q.Options[i].Description
			}
		}
		return json.Marshal(options)
	case q.Type == TypeScore:
		return json.Marshal(q.Levels)
	case q.True.IsZero() && q.False.IsZero():
		return nil, nil
	default:
		return json.Marshal(wireNoulCriteria{q.True, q.False})
	}
}

func (q *Question) unmarshalCriteria(criteria jsontext.Value) error {
	if len(criteria) == 0 {
		return nil
	}
	switch q.Type {
	case TypeNoul:
		var sides wireNoulCriteria
		err := json.Unmarshal(criteria, &sides)
		q.True, q.False = sides.True, sides.False
		return err
	case TypeChoice:
		var options members[Content]
		err := json.Unmarshal(criteria, &options)
		for _, option := range options {
			q.Options = append(q.Options, Option{Name: option.name, Description: option.value})
		}
		return err
	case TypeScore:
		var levels []*Content
		if err := json.Unmarshal(criteria, &levels); err != nil {
			return err
		}
		for _, level := range levels {
			if level == nil {
				return errors.New("a level is null")
			}
			q.Levels = append(q.Levels, *level)
		}
	}
	return nil
}
