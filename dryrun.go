package sayso

import (
	"cmp"
	"context"
	"iter"

	"sayso/internal/flow"
	"sayso/protocol"
)

// Plan is what answering some rows would take.
type Plan struct {
	Rows    int   // rows that have questions
	Reused  int   // of those, rows that the cache or an identical row would answer
	Refused int   // rows that would fail before being sent
	Err     error // why the first of those would
	Usage   Usage // an estimate; zero for a model in this process
}

// DryRun takes rows down the road as far as the model, and asks it nothing. Unless
// show is nil, it gets the body of each request that Stream would send, redacted.
func (c *Client) DryRun(ctx context.Context, rows iter.Seq[Request], show func(body []byte)) (Plan, error) {
	r, err := c.road()
	if err != nil {
		return Plan{}, err
	}
	steps := r.steps(true)
	steps.Start = func(_ context.Context, batch []*flow.Row) (int, func() []protocol.Result) {
		results := make([]protocol.Result, len(batch))
		results[0].Response.Usage, results[0].Err = r.rehearse(sentRequests(batch), show)
		return len(batch), func() []protocol.Result { return results }
	}
	var plan Plan
	for group := range flow.Run(ctx, rows, steps) {
		for _, row := range cutAtFatal(group) {
			if Stopped(row.Result.Err) {
				return plan, row.Result.Err
			}
			plan.add(row)
		}
	}
	return plan, context.Cause(ctx)
}

// DryRunOne is [Client.DryRun] for the one request that [Client.Do] would send, cached or not.
func (c *Client) DryRunOne(request Request, show func(body []byte)) (Usage, error) {
	r, err := c.road()
	if err != nil {
		return Usage{}, err
	}
	if request, err = r.admit(request, 0); err != nil {
		return Usage{}, err
	}
	return r.rehearse([]Request{request}, show)
}

func (r *road) rehearse(requests []Request, show func([]byte)) (Usage, error) {
	model, ok := r.model.(metered)
	if !ok {
		return Usage{}, nil
	}
	if show != nil {
		bodies, err := model.Bodies(requests)
		if err != nil {
			return Usage{}, err
		}
		for _, body := range bodies {
			show(body)
		}
	}
	return model.Estimate(requests), nil
}

func (p *Plan) add(row *flow.Row) {
	if len(row.Request.Questions) == 0 {
		return
	}
	p.Rows++
	p.Usage = p.Usage.Add(row.Result.Response.Usage)
	if row.Result.Err != nil {
		p.Refused, p.Err = p.Refused+1, cmp.Or(p.Err, row.Result.Err)
	} else if row.Result.Response.Cached {
		p.Reused++
	}
}
