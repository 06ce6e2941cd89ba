package sayso

import (
	"context"
	"errors"
	"slices"
	"time"

	"sayso/internal/budget"
	"sayso/internal/cache"
	"sayso/internal/calibrate"
	"sayso/internal/flow"
	"sayso/internal/ledger"
	"sayso/internal/tape"
	"sayso/protocol"
)

// road holds the steps that every row goes through.
type road struct {
	*Client
	model  Model
	info   protocol.Info
	floor  float64
	capped bool // the user set the spending cap
	budget *budget.Budget
	cache  func() (*cache.Cache, error)
	fits   func() calibrate.Fits
	tape   func() (*tape.Recorder, error)
}

// metered is a model whose use can cost money.
type metered interface {
	Estimate(rows []Request) Usage
	Bodies(rows []Request) ([][]byte, error)
}

func (r *road) steps(listed bool) flow.Steps {
	var maxAge time.Duration // the first row always reads the settings again
	return flow.Steps{
		Admit: func(request Request) (Request, error) {
			request.Listed = listed
			request, err := r.admit(request, maxAge)
			if err == nil {
				maxAge = rereadAfter
			}
			return request, err
		},
		Recall: r.recall, Start: r.start,
		BatchRows: r.info.BatchRows, Parallel: r.info.Parallel, BatchTime: r.info.BatchTime,
	}
}

// admit checks a request, and returns it as the model may see it.
func (r *road) admit(request Request, maxAge time.Duration) (Request, error) {
	if err := request.Validate(); err != nil {
		return Request{}, err
	}
	request, err := r.screen(request, maxAge)
	if err != nil {
		return Request{}, err
	}
	return request, nil
}

func (r *road) recall(row *flow.Row) (response Response, found bool) {
	r.useCache(func(store *cache.Cache) (err error) {
		response, found, err = store.Get(cache.Entry{Key: row.Key, Request: row.Sent})
		return err
	})
	return response, found
}

// start takes as much of a batch as the budget allows.
func (r *road) start(ctx context.Context, batch []*flow.Row) (int, func() []protocol.Result) {
	model, ok := r.model.(metered)
	if !ok {
		return len(batch), func() []protocol.Result { return r.answer(ctx, batch, func(Usage) {}) }
	}
	requests := sentRequests(batch)
	n, settle, err := r.budget.Reserve(ctx, len(batch), func(n int) Usage { return model.Estimate(requests[:n]) })
	if err != nil {
		return len(batch), func() []protocol.Result { return failed(len(batch), err) }
	}
	return n, func() []protocol.Result { return r.answer(ctx, batch[:n], settle) }
}

// answer asks the model, validates what it says, and stores it.
func (r *road) answer(ctx context.Context, batch []*flow.Row, settle func(Usage)) []protocol.Result {
	results, started := failed(len(batch), errClosed), time.Now()
	r.use(func() { results = r.model.Answer(ctx, sentRequests(batch)) })
	took := time.Since(started)
	if len(results) != len(batch) {
		results = failed(len(batch), protocol.Errorf(ErrBadAnswer, "%s gave %d results for %d rows", r.info.Name, len(results), len(batch)))
	}
	var used Usage
	var valid []cache.Entry
	for i, row := range batch {
		if results[i].Err != nil {
			results[i].Response = Response{}
			continue
		}
		response := results[i].Response.Conform(row.Sent.Questions)
		response.Duration, used = took, used.Add(response.Usage)
		if results[i].Response = response; response.Err() == nil {
			valid = append(valid, cache.Entry{Key: row.Key, Request: row.Sent, Response: response})
		}
	}
	r.count(ctx, used)
	settle(used)
	r.useCache(func(store *cache.Cache) error { return store.Put(valid) })
	return results
}

func (r *road) count(ctx context.Context, used Usage) {
	if used.CostUnknown && r.capped {
		r.warn("price", r.info.Name+" reports no cost, so the spending cap cannot hold; set SAYSO_PRICE to its dollars a million tokens")
	}
	r.add(ctx, used)
}

// finish turns raw answers into decisions, and records them.
func (r *road) finish(group []*flow.Row) {
	var decisions []ledger.Decision
	var decided []*Response
	for _, row := range group {
		decision := ledger.Decision{Request: row.Request, Info: r.info, Err: row.Result.Err}
		switch response := &row.Result.Response; {
		case response.Answers != nil:
			decision.Raw, response.Answers = r.decide(row.Request.Questions, *response)
			decision.Response = *response
			row.Result.Err = r.recordOnTape(row.Request, *response)
		case row.Sent.Questions == nil && !errors.Is(decision.Err, protocol.ErrRefused):
			continue // empty or malformed, so nothing was asked
		}
		decisions, decided = append(decisions, decision), append(decided, &row.Result.Response)
	}
	for i, id := range r.record(decisions) {
		decided[i].ID = id
	}
}

// decide returns a response's answers as the model gave them, and calibrated and gated.
func (r *road) decide(questions []Question, response Response) (raw, final protocol.Answers) {
	raw, final = make(protocol.Answers, len(questions)), make(protocol.Answers, len(questions))
	for i, question := range questions {
		raw[i] = underOwnNames(response.Answers[i], question)
		final[i] = question.Gate.Apply(r.fits().Apply(r.info, response.Model, question, raw[i]), r.floor)
	}
	return raw, final
}

// underOwnNames gives an answer the id and labels of the question as the caller
// wrote it, which redaction or an identical earlier row may have had differently.
func underOwnNames(raw Answer, question Question) Answer {
	if raw.Err != nil {
		return Answer{ID: question.ID, Type: question.Type, Err: raw.Err}
	}
	answer := protocol.NewAnswer(question, raw.Probabilities())
	answer.Best, answer.Score = raw.Best, raw.Score
	return answer
}

func sentRequests(batch []*flow.Row) []Request {
	requests := make([]Request, len(batch))
	for i, row := range batch {
		requests[i] = row.Sent
	}
	return requests
}

func failed(rows int, err error) []protocol.Result {
	return slices.Repeat([]protocol.Result{{Err: err}}, rows)
}
