package chat

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"hash/crc32"
	"slices"
	"sync"
	"time"

	"sayso"
	"sayso/internal/budget"
	"sayso/protocol"
)

// Endings that travel as errors.
var (
	errKeyCap   = errors.New("key cap")
	errCostCap  = errors.New("cost cap")
	errNoneFits = errors.New("none fits")
)

const (
	topOptions = 5
	maxOptions = 255 // the protocol's
)

// reply is one reply in the making.
type reply struct {
	client      *sayso.Client
	info        protocol.Info
	settings    *Settings
	budget      *budget.Budget
	started     time.Time
	talk        conversation
	wholeWords  bool
	optionLimit int

	mu     sync.Mutex // the groups of a tournament end in any order
	emit   func(Event)
	result Result
	calls  []loggedCall
	billed bool // a request was not answered from the cache
}

func newRequest(state sayso.Content, question sayso.Question) sayso.Request {
	return sayso.Request{State: state, Questions: []sayso.Question{question}, Origin: protocol.Origin{Tool: "chat", Private: true}}
}

// ask makes one request within the reply's cap, and reports it. apply, which may be nil, acts on the answer before that.
func (r *reply) ask(ctx context.Context, phase Phase, state sayso.Content, question sayso.Question, apply func(picked string)) (sayso.Answer, error) {
	if question.ID = string(phase); phase != Planning {
		question.Options = rotated(question.Options, state.String()+question.Instructions.String())
	}
	request := newRequest(state, question)
	body, estimate, err := r.rehearse(request)
	if err != nil {
		return sayso.Answer{}, err
	}
	_, settle, err := r.budget.Reserve(ctx, 1, func(int) sayso.Usage { return estimate })
	if errors.Is(err, sayso.ErrBudget) {
		err = errCostCap
	}
	if err != nil {
		return sayso.Answer{}, err
	}
	response, err := r.client.Do(ctx, request)
	settle(response.Usage)

	r.mu.Lock()
	defer r.mu.Unlock()
	r.result.add(response.Usage)
	if err := cmp.Or(err, response.Err()); err != nil {
		return sayso.Answer{}, err
	}
	if apply != nil {
		apply(response.Answers[0].Label())
	}
	return response.Answers[0], r.report(phase, body, response)
}

// rehearse returns a request's body as the model will get it, and its likely cost.
func (r *reply) rehearse(request sayso.Request) (body []byte, estimate sayso.Usage, err error) {
	estimate, err = r.client.DryRunOne(request, func(sent []byte) { body = sent })
	if err == nil && body == nil { // a model in this process is sent no body
		body, err = protocol.MarshalRequest(request, r.info.Name)
	}
	return body, estimate, err
}

// rotated starts the options at a place that depends on the conversation. The ledger
// keeps the position of each answer, and in a fixed order those would spell the reply.
func rotated(options []protocol.Option, seed string) []protocol.Option {
	at := crc32.ChecksumIEEE([]byte(seed)) % uint32(len(options))
	return slices.Concat(options[at:], options[:at])
}

func (t *Totals) add(usage sayso.Usage) {
	t.InputTokens, t.USD, t.CostUnknown = t.InputTokens+usage.InputTokens, t.USD+usage.USD, t.CostUnknown || usage.CostUnknown
}

func (r *reply) report(phase Phase, body []byte, response sayso.Response) error {
	answer := response.Answers[0]
	r.billed = r.billed || !response.Cached
	r.result.Requests++
	r.result.JudgedBy, r.result.Seconds = cmp.Or(response.Model, r.result.JudgedBy), time.Since(r.started).Seconds()
	r.calls = append(r.calls, logCall(phase, response))
	if r.emit == nil {
		return nil
	}
	raw, err := json.Marshal(response)
	if err != nil {
		return err
	}
	event := Event{Text: r.result.Reply, Totals: r.result.Totals, Call: Call{
		Number: r.result.Requests, Phase: phase, Picked: answer.Label(), Top: likeliest(answer), Options: len(answer.Outcomes),
		Request: body, Response: raw, Seconds: response.Duration.Seconds(), Cached: response.Cached,
	}}
	if phase == Typing {
		event.Key = answer.Label()
	}
	r.emit(event)
	return nil
}

func likeliest(answer sayso.Answer) []Option {
	options := make([]Option, len(answer.Outcomes))
	for i, outcome := range answer.Outcomes {
		options[i] = Option{outcome.Label, outcome.Probability}
	}
	slices.SortStableFunc(options, func(a, b Option) int { return cmp.Compare(b.Probability, a.Probability) })
	return options[:min(len(options), topOptions)]
}

// typist offers the keys that may come next, and presses the one that the model picks.
type typist interface {
	// next returns the request for a key. Its options come in order of need, and are never empty.
	next() (sayso.Content, sayso.Question)
	// press returns the reply as it reads after the key.
	press(key string) string
}

// typeOut asks for one key after another, until SEND or a cap.
func (r *reply) typeOut(ctx context.Context, keys typist) error {
	for r.result.Keys < r.settings.MaxKeys {
		state, question := keys.next()
		question.Options = question.Options[:min(len(question.Options), r.optionLimit)]
		answer, err := r.ask(ctx, Typing, state, question, func(key string) {
			r.result.Reply = keys.press(key)
			r.result.Keys++
		})
		if r.narrow(err, len(question.Options)) {
			continue
		}
		if err != nil || answer.Label() == Send {
			return err
		}
	}
	return errKeyCap
}
