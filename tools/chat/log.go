package chat

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"sayso"
	"sayso/internal/config"
	"sayso/internal/redact"
)

const logVersion = 1

// dailyLog appends a line for each reply to the day's file. A nil log keeps nothing.
type dailyLog struct {
	dir      string
	redactor *redact.Redactor // nil unless text is kept
	warn     func(string)
	warned   sync.Once
}

type logEntry struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Model   string    `json:"model"`
	Goal    string    `json:"goal,omitempty"`
	Ended   Ending    `json:"ended"`
	Totals
	Message string       `json:"message,omitempty"`
	Reply   string       `json:"reply,omitempty"`
	Calls   []loggedCall `json:"calls"`
}

type loggedCall struct {
	ID          string  `json:"id,omitempty"` // in the ledger
	Phase       Phase   `json:"phase"`
	Options     int     `json:"options"`
	Picked      string  `json:"picked,omitempty"`
	Probability float64 `json:"probability"`
	InputTokens int     `json:"input_tokens"`
	Cached      bool    `json:"cached,omitzero"`
}

func logCall(phase Phase, response sayso.Response) loggedCall {
	answer := response.Answers[0]
	return loggedCall{
		ID: response.ID, Phase: phase, Options: len(answer.Outcomes), Picked: answer.Label(),
		Probability: answer.Probability(answer.Label()), InputTokens: response.Usage.InputTokens, Cached: response.Cached,
	}
}

func (r *reply) entry(message string) logEntry {
	return logEntry{
		Version: logVersion, Time: r.started, Model: r.result.JudgedBy, Goal: r.result.Goal, Ended: r.result.Ended,
		Totals: r.result.Totals, Message: message, Reply: r.result.Reply, Calls: r.calls,
	}
}

// screen redacts a text if text is being kept.
func (l *dailyLog) screen(text string) string {
	if l == nil || l.redactor == nil {
		return text
	}
	return l.redactor.Text(text)
}

// kept returns what the log may hold of a text.
func (l *dailyLog) kept(text string) string {
	if l.redactor == nil {
		return ""
	}
	return l.redactor.Text(text)
}

// append never fails a reply: a log that cannot be written gives one warning.
func (l *dailyLog) append(entry logEntry) {
	if l == nil {
		return
	}
	entry.Message, entry.Reply = l.kept(entry.Message), l.kept(entry.Reply)
	for i := range entry.Calls {
		entry.Calls[i].Picked = l.kept(entry.Calls[i].Picked)
	}
	if err := l.write(entry); err != nil {
		l.warned.Do(func() { l.warn(fmt.Sprintf("going on without the chat log: %v", err)) })
	}
}

func (l *dailyLog) write(entry logEntry) error {
	line, err := json.Marshal(entry, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(l.dir, config.DirMode); err != nil {
		return err
	}
	path := filepath.Join(l.dir, entry.Time.Format(time.DateOnly)+".jsonl")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, config.FileMode)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n')) // in one write, so that lines from several processes stay whole
	return errors.Join(err, file.Close())
}
