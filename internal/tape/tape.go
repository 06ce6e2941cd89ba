// Package tape records a run's answers in a file and replays them offline.
//
// A tape is JSON Lines, one answered row a line. A line holds a salted digest
// of the request and the probabilities by position: no state, no question and
// no option name. Lines stand alone, so tapes can be joined with cat.
package tape

import (
	"sayso/internal/fingerprint"
	"sayso/protocol"
)

const version = 1

// signature starts every line of a tape.
const signature = `{"tape":`

type line struct {
	Version  int    `json:"tape"`
	Run      string `json:"run"` // names one recording, and salts its keys
	Key      string `json:"key"`
	Provider string `json:"provider"`
	Asked    string `json:"asked"` // the model as it was asked for
	Model    string `json:"model"` // the version that answered

	// Tools split their work to fit these, so a replay must report the same.
	MaxOptions int  `json:"max_options,omitzero"`
	MaxLevels  int  `json:"max_levels,omitzero"`
	Learns     bool `json:"learns,omitzero"`

	Answers      []*answer `json:"answers"` // nil for one that was invalid
	InputTokens  int       `json:"input_tokens"`
	OutputTokens int       `json:"output_tokens"`
}

type answer struct {
	Probabilities []float64 `json:"p"`
	Best          int       `json:"best"`
	Score         float64   `json:"score,omitzero"`
}

func key(hasher *fingerprint.Hasher, provider, model string, request protocol.Request) string {
	hasher.Strings(provider, model).Contents(request.State, request.About)
	for _, question := range request.Questions {
		hasher.Question(question)
	}
	return hasher.Sum()
}
