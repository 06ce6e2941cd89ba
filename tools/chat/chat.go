// Package chat is a chatbot made of a model that can only choose. It plans a
// reply, picks its key word by tournament, and types it one key a request.
package chat

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"sayso"
	"sayso/internal/budget"
	"sayso/protocol"
)

// MaxMessageChars is the length of the longest message.
const MaxMessageChars = 2000

// Input is a message to reply to.
type Input struct {
	Message string   `json:"message"`
	History []Turn   `json:"history,omitempty"` // oldest first; the last few are read
	Replies []Canned `json:"replies,omitempty"` // if there are any, one of them is picked and nothing is typed

	// WholeWords gives a hosted model the built-in model's keyboard, which has words in place of letters.
	WholeWords bool `json:"whole_words,omitzero"`

	// Settings come from [LoadSettings]. Nil means the default caps and no log.
	Settings *Settings `json:"-"`
}

// Turn is an earlier message and its reply.
type Turn struct {
	Message string `json:"message"`
	Reply   string `json:"reply"`
}

// Canned is a ready-made reply.
type Canned struct {
	Text string `json:"text"`
	When string `json:"when,omitempty"` // what it answers; optional
}

// Ending says why a reply ended.
type Ending string

// The endings. After any but the first two, the reply is what had been typed so far.
const (
	Sent     Ending = "sent"
	Declined Ending = "declined" // no canned reply fits
	KeyCap   Ending = "key_cap"
	CostCap  Ending = "cost_cap"
	Stopped  Ending = "stopped" // the context ended; Run returns an error too
	Failed   Ending = "failed"  // Run returns the error
)

// Result is a reply.
type Result struct {
	Reply    string `json:"reply"`
	Ended    Ending `json:"ended"`
	Note     string `json:"note,omitempty"` // for a person: why the reply was not sent, and the way out
	Goal     string `json:"goal,omitempty"`
	Word     string `json:"word,omitempty"` // the tournament's winner
	JudgedBy string `json:"judged_by"`
	Totals
}

// Totals are what a reply has taken so far.
type Totals struct {
	Seconds     float64 `json:"seconds"`
	Keys        int     `json:"keys"`
	Requests    int     `json:"requests"`
	InputTokens int     `json:"input_tokens"`
	USD         float64 `json:"usd"`
	CostUnknown bool    `json:"cost_unknown,omitzero"` // the server reports no cost and has no price
}

// Event reports one answered request.
type Event struct {
	Call Call   `json:"call"`
	Key  string `json:"key,omitempty"` // the key pressed, in the typing phase: one character, a named key, or [WordKey] and words
	Text string `json:"text"`          // the reply so far
	Totals
}

// The keys that are not one character.
const (
	Space     = "SPACE"
	Return    = "RETURN"
	Backspace = "BACKSPACE"
	Send      = "SEND"
	WordKey   = "word:" // a prefix, as in "word:hello"
)

// Phase is the part of a reply that a request belongs to.
type Phase string

// The phases.
const (
	Planning Phase = "plan"
	Heat     Phase = "group" // one group of a tournament
	Final    Phase = "final"
	Typing   Phase = "key"
)

// Call is one request with its answer.
type Call struct {
	Number   int            `json:"number"` // from 1, within the reply
	Phase    Phase          `json:"phase"`
	Picked   string         `json:"picked"`
	Top      []Option       `json:"top"`      // the likeliest options, best first
	Options  int            `json:"options"`  // how many were offered
	Request  jsontext.Value `json:"request"`  // the body as sent, after redaction
	Response jsontext.Value `json:"response"` // in the protocol's form
	Seconds  float64        `json:"seconds"`
	Cached   bool           `json:"cached,omitzero"`
}

// Option is an option with its probability.
type Option struct {
	Name        string  `json:"name"`
	Probability float64 `json:"probability"`
}

// Run makes one reply. emit, which may be nil, gets an event for each request, never
// two at once. Reaching a cap is an ending, not an error. With an error, the Result
// holds what was typed and spent before it.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Event)) (Result, error) {
	if err := input.validate(); err != nil {
		return Result{Ended: Failed}, err
	}
	info, err := client.Info()
	if err != nil {
		return Result{Ended: Failed}, err
	}
	settings := cmp.Or(input.Settings, &Settings{MaxKeys: defaultMaxKeys, MaxUSD: defaultMaxUSD})
	r := &reply{client: client, info: info, settings: settings, emit: emit, started: time.Now(), budget: budget.New(settings.MaxUSD)}
	r.result.JudgedBy, r.optionLimit = info.Name, min(cmp.Or(info.MaxOptions, maxOptions), maxOptions)
	err = r.end(ctx, r.compose(ctx, input))
	settings.log.append(r.entry(input.Message))
	return r.result, err
}

func (input Input) validate() error {
	if strings.TrimSpace(input.Message) == "" {
		return errors.New("the message is empty; say something")
	}
	if size := utf8.RuneCountInString(input.Message); size > MaxMessageChars {
		return protocol.Errorf(protocol.ErrTooLarge, "the message has %d characters and chat takes %d; shorten it", size, MaxMessageChars)
	}
	return checkReplies(input.Replies)
}

func (r *reply) compose(ctx context.Context, input Input) error {
	r.talk = r.screen(input)
	r.wholeWords = input.WholeWords || r.info.Learns // only the built-in model does
	if len(input.Replies) > 0 {
		return r.pickCanned(ctx, input.Replies)
	}
	goal, err := r.plan(ctx)
	if err != nil {
		return err
	}
	word, err := r.pickKeyWord(ctx, goal)
	if err != nil {
		return err
	}
	if r.result.Word = word.text; r.wholeWords {
		return r.typeOut(ctx, r.newWordboard(goal, word))
	}
	return r.typeOut(ctx, newKeyboard(r.talk, goal, word.text))
}

// end records why the reply ended, and returns the error that is left.
func (r *reply) end(ctx context.Context, err error) error {
	result := &r.result
	result.Reply, result.Seconds = strings.TrimSpace(result.Reply), time.Since(r.started).Seconds()
	switch {
	case err == nil:
		result.Ended = Sent
	case errors.Is(err, errNoneFits):
		result.Ended, result.Note = Declined, "none of the replies fits"
	case errors.Is(err, errKeyCap):
		result.Ended, result.Note = KeyCap, fmt.Sprintf("stopped at the cap on keys a reply, %d; raise JEV_CHAT_MAX_KEYSTROKES", r.settings.MaxKeys)
	case errors.Is(err, errCostCap):
		result.Ended, result.Note = CostCap, fmt.Sprintf("stopped before passing the cap of $%g a reply; raise JEV_CHAT_MAX_USD_PER_REPLY", r.settings.MaxUSD)
	case ctx.Err() != nil:
		result.Ended = Stopped
		return err
	default:
		result.Ended = Failed
		return err
	}
	return nil
}
