package sayso

import (
	"context"
	"errors"
	"iter"

	"sayso/internal/flow"
	"sayso/protocol"
)

// Stream answers many rows, and yields one response or error for each, in
// order, as soon as it is ready. Rows are batched, identical ones are asked
// once, and reading runs only a bounded way ahead. A row without questions
// keeps its place with an empty response.
//
// An error stands for its row, unless [Stopped] says that it ended the stream:
// a wrong key, a lasting outage, the spending cap, or the end of ctx.
//
// Stream reads rows from another goroutine. Leaving the loop returns at once
// and cancels the work in flight; that goroutine ends when rows next yields or returns.
func (c *Client) Stream(ctx context.Context, rows iter.Seq[Request]) iter.Seq2[Response, error] {
	return c.stream(ctx, rows, true)
}

func (c *Client) stream(ctx context.Context, rows iter.Seq[Request], listed bool) iter.Seq2[Response, error] {
	return func(yield func(Response, error) bool) {
		r, err := c.road()
		if err == nil {
			_, err = r.tape() // before anything is paid for
		}
		if err != nil {
			yield(Response{}, stopError{err})
			return
		}
		ctx, cancel := c.whileOpen(ctx)
		defer cancel()
		var outage outage
		for group := range flow.Run(ctx, rows, r.steps(listed)) {
			if len(group) == 0 && !outage.release(yield) { // no later row is coming to explain them
				return
			}
			group = cutAtFatal(group)
			r.finish(group)
			for _, row := range group {
				if !outage.pass(row.Result, yield) {
					return
				}
			}
		}
		if ctx.Err() != nil {
			yield(Response{}, stopError{context.Cause(ctx)})
			return
		}
		outage.end(yield)
	}
}

// cutAtFatal ends a group at the first row whose error every later row would get too, and marks that error.
func cutAtFatal(group []*flow.Row) []*flow.Row {
	for i, row := range group {
		if isFatal(row.Result.Err) {
			row.Result.Err = stopError{row.Result.Err}
			return group[:i+1]
		}
	}
	return group
}

func isFatal(err error) bool {
	typed, ok := errors.AsType[*protocol.Error](err)
	if !ok {
		return false
	}
	switch typed.Kind {
	case protocol.ErrKey, protocol.ErrCredit, protocol.ErrRefused, protocol.ErrSetup, protocol.ErrBudget:
		return true
	default:
		return typed.Lasting
	}
}
