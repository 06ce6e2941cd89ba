package ledger

import (
	"bytes"
	"encoding/json/v2"
	"time"

	"sayso/protocol"
)

// The kinds of line.
const (
	kindDecision = "decision"
	kindDropped  = "dropped" // the oldest segments were deleted
	kindHeadLost = "head lost"
	kindLabel    = "label"
)

// Entry is a decision without its questions and answers, which are slow to read.
type Entry struct {
	Version     int             `json:"v"`
	ID          string          `json:"id"`
	Time        time.Time       `json:"time"`
	Tool        string          `json:"tool"`
	Source      string          `json:"source,omitzero"`
	Fingerprint string          `json:"fingerprint"`
	Private     bool            `json:"private,omitzero"` // the questions are stand-ins with the shape of the real ones
	TextKept    bool            `json:"text_kept,omitzero"`
	Error       *Failure        `json:"error,omitzero"`
	Action      protocol.Action `json:"action"`
	Provider    string          `json:"provider"`
	Model       string          `json:"model"`
	Cached      bool            `json:"cached,omitzero"`
	Usage       protocol.Usage  `json:"usage"`
	DurationMS  float64         `json:"duration_ms"`
	Seq         int64           `json:"seq"`
	Hash        string          `json:"hash"`
}

// Failure says why a decision has no answers.
type Failure struct {
	Kind        string `json:"kind"`
	Unavailable bool   `json:"unavailable,omitzero"`
	Message     string `json:"message,omitzero"`
}

// Record is a whole decision. Unless it failed, Raw, Answers and Gates have one element for each question.
type Record struct {
	Entry
	Questions protocol.Questions `json:"questions"`
	Raw       protocol.Answers   `json:"raw,omitzero"`
	Answers   protocol.Answers   `json:"answers,omitzero"`
	Gates     []Gated            `json:"gates,omitzero"`

	Edited bool    `json:"edited,omitzero"` // the line no longer matches its hash
	Text   *Text   `json:"text,omitzero"`   // set by attachTexts
	Labels []Label `json:"labels,omitzero"` // those in force

	line []byte
}

// Gated is the gate's verdict on one answer, and the keys that stand for its question.
type Gated struct {
	Action   protocol.Action `json:"action"`
	Sure     bool            `json:"sure,omitzero"`
	FitKey   string          `json:"fit_key"`            // see calibrate.Key
	NameKeys []string        `json:"name_keys,omitzero"` // fingerprints of the answers' names, where those were not kept
}

// readRecord reports false for a line that is not a well-formed decision; [Ledger.Verify] points at those.
func readRecord(line []byte) (Record, bool) {
	var r Record
	if kindOf(line) != kindDecision || json.Unmarshal(line, &r) != nil {
		return Record{}, false
	}
	r.line, r.Text, r.Labels = bytes.Clone(bytes.TrimSpace(line)), nil, nil
	s, sealed := unseal(r.line)
	r.Edited = !sealed || !s.intact()
	if n := len(r.Answers); len(r.Raw) != n || len(r.Gates) != n || n > len(r.Questions) {
		return Record{}, false
	}
	for i := range r.Answers {
		r.Raw[i], r.Answers[i] = r.Raw[i].Conform(r.Questions[i]), r.Answers[i].Conform(r.Questions[i])
		r.Answers[i].Action, r.Answers[i].Sure = r.Gates[i].Action, r.Gates[i].Sure
	}
	return r, true
}

// Question returns a question in the best wording at hand: a private one's own, if its text is attached.
func (r Record) Question(i int) protocol.Question {
	if r.Text != nil && i < len(r.Text.Questions) && len(r.Text.Questions[i].Labels()) == len(r.Questions[i].Labels()) {
		return r.Text.Questions[i]
	}
	return r.Questions[i]
}

// Answer returns an answer under the names of [Record.Question].
func (r Record) Answer(i int) protocol.Answer {
	answer := r.Answers[i]
	if answer.Err == nil {
		answer.Outcomes = protocol.NewAnswer(r.Question(i), answer.Probabilities()).Outcomes
	}
	return answer
}

// Label returns the label in force on a question, if it has one.
func (r Record) Label(i int) (Label, bool) {
	for _, label := range r.Labels {
		if label.Question == r.Questions[i].ID {
			return label, true
		}
	}
	return Label{}, false
}

func kindOf(line []byte) string { return string(leading(line, `"kind":"`)) }
func idOf(line []byte) []byte   { return leading(line, `"id":"`) }

// leading returns a member from the start of a line, so that a search need not decode every line.
func leading(line []byte, opening string) []byte {
	_, rest, _ := bytes.Cut(line[:min(len(line), 64)], []byte(opening))
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return value
}
