package protocol

import "encoding/json/v2"

type wireResponse struct {
	Model   string  `json:"model"`
	Answers Answers `json:"answers"`
	Usage   Usage   `json:"usage"`
}

type wireUsage struct {
	InputTokens  int      `json:"input_tokens"`
	OutputTokens int      `json:"output_tokens"`
	Cost         *float64 `json:"cost,omitzero"`
}

// MarshalJSON writes the body of a reply from /v1/systemone.
func (r Response) MarshalJSON() ([]byte, error) {
	return json.Marshal(wireResponse{r.Model, r.Answers, r.Usage})
}

// UnmarshalJSON reads the body of a reply. Answers stays nil if the body has none.
func (r *Response) UnmarshalJSON(data []byte) error {
	wire := wireResponse{Usage: Usage{CostUnknown: true}}
	if err := json.Unmarshal(data, &wire); err != nil {
		return Errorf(ErrBadAnswer, "%w", plainJSONError(err))
	}
	*r = Response{Model: wire.Model, Answers: wire.Answers, Usage: wire.Usage}
	return nil
}

// MarshalJSON writes the token counts, and "cost" in dollars if it is known.
func (u Usage) MarshalJSON() ([]byte, error) {
	wire := wireUsage{InputTokens: u.InputTokens, OutputTokens: u.OutputTokens}
	if !u.CostUnknown {
		wire.Cost = &u.USD
	}
	return json.Marshal(wire)
}

// UnmarshalJSON reads the form that MarshalJSON writes.
func (u *Usage) UnmarshalJSON(data []byte) error {
	var wire wireUsage
	if err := json.Unmarshal(data, &wire); err != nil {
		return err
	}
	// A negative figure must not give a spending cap room back.
	*u = Usage{InputTokens: max(wire.InputTokens, 0), OutputTokens: max(wire.OutputTokens, 0), CostUnknown: true}
	if wire.Cost != nil && *wire.Cost >= 0 {
		u.USD, u.CostUnknown = *wire.Cost, false
	}
	return nil
}
