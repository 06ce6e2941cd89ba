package sayso

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"sayso/internal/budget"
	"sayso/internal/cache"
	"sayso/internal/flow"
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

	cache       func() *cache.Cache // nil if it is off or unusable
	cacheFailed atomic.Bool
}

// metered is a model whose use can cost money.
type metered interface {
	Estimate(rows []Request) Usage
	Bodies(rows []Request) ([][]byte, error)
}

func (r *road) steps(listed bool) flow.Steps {
	return flow.Steps{
		Admit: func(request Request) (Request, error) {
			request.Listed = listed
			return r.admit(request)
		},
		Recall: r.recall, Start: r.start,
		BatchRows: r.info.BatchRows, Parallel: r.info.Parallel,
	}
}

// admit checks a request, and returns it as the model may see it.
func (r *road) admit(request Request) (Request, error) {
	if err := request.Validate(); err != nil {
		return Request{}, err
	}
	return request, r.info.Admit(request)
}

func (r *road) recall(row *flow.Row) (response Response, found bool) {
	r.useCache(func(store *cache.Cache) (err error) {
		response, found, err = store.Get(cache.Entry{Key: row.Key, Request: row.Sent})
		return err
	})
	return response, found
}

// useCache turns a failure into one warning: keeping records never changes a result.
func (r *road) useCache(work func(*cache.Cache) error) {
	r.use(func() {
		if store := r.cache(); store != nil && !r.cacheFailed.Load() {
			if err := work(store); err != nil {
				r.giveUpCache(err)
			}
		}
	})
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
			continue
		}
		response := results[i].Response.Conform(row.Sent.Questions)
		response.Duration, used = took, used.Add(response.Usage)
		if results[i].Response = response; response.Err() == nil {
			valid = append(valid, cache.Entry{Key: row.Key, Request: row.Sent, Response: response})
		}
	}
	r.count(used)
	settle(used)
	r.useCache(func(store *cache.Cache) error { return store.Put(valid) })
	return results
}

func (r *road) count(used Usage) {
	if used.CostUnknown && r.capped {
		r.warn("price", r.info.Name+" reports no cost, so the spending cap cannot hold; set SAYSO_PRICE to its dollars a million tokens")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.usage = r.usage.Add(used)
}

// finish turns raw answers into decisions.
func (r *road) finish(group []*flow.Row) {
	for _, row := range group {
		response := &row.Result.Response
		if row.Result.Err != nil || response.Answers == nil {
			continue
		}
		response.Answers = slices.Clone(response.Answers) // identical rows share them
		for i, question := range row.Request.Questions {
			response.Answers[i] = question.Gate.Apply(underOwnNames(response.Answers[i], question), r.floor)
		}
	}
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
