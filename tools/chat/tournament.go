package chat

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"sayso"
	"sayso/protocol"
)

const (
	groupSize      = 250
	groupsInFlight = 16
)

// tournament picks among any number of candidates: groups within the option limit, then their winners.
// Every request also offers the question's own option, "none of these" if it has one; errNoneFits means that it won.
func (r *reply) tournament(ctx context.Context, state sayso.Content, question sayso.Question, candidates []protocol.Option) (sayso.Answer, error) {
	ask := func(ctx context.Context, phase Phase, group []protocol.Option) (sayso.Answer, error) {
		asked := question
		asked.Options = slices.Concat(group, question.Options)
		return r.ask(ctx, phase, state, asked, nil)
	}
	for len(candidates) > 0 {
		size := max(min(r.optionLimit-1, groupSize), 2)
		if len(candidates) > size {
			winners, err := r.round(ctx, slices.Collect(slices.Chunk(candidates, size)), ask)
			if err == nil {
				candidates = winners
			} else if !r.narrow(err, size+1) {
				return sayso.Answer{}, err
			}
			continue
		}
		answer, err := ask(ctx, Final, candidates)
		if answer.NothingFits() {
			break
		}
		if !r.narrow(err, len(candidates)+1) {
			return answer, err
		}
	}
	return sayso.Answer{}, errNoneFits
}

// round returns the winner of each group that has one.
func (r *reply) round(ctx context.Context, groups [][]protocol.Option, ask func(context.Context, Phase, []protocol.Option) (sayso.Answer, error)) ([]protocol.Option, error) {
	winners := make([]protocol.Option, len(groups))
	play := func(i int) error {
		answer, err := ask(ctx, Heat, groups[i])
		if at := slices.IndexFunc(groups[i], func(o protocol.Option) bool { return o.Name == answer.Label() }); at >= 0 {
			winners[i] = groups[i][at]
		}
		return err
	}
	// Groups go one at a time until one has shown that the server takes its size, and what it costs.
	next := 0
	for r.billed = false; next < len(groups) && !r.billed; next++ {
		if err := play(next); err != nil {
			return nil, err
		}
	}
	// After a failure no group starts, but those in flight finish, so that what they cost is counted.
	running, failed := errgroup.WithContext(ctx)
	running.SetLimit(groupsInFlight)
	for i := next; i < len(groups); i++ {
		running.Go(func() error {
			if err := context.Cause(failed); err != nil {
				return err
			}
			return play(i)
		})
	}
	err := running.Wait()
	return slices.DeleteFunc(winners, func(o protocol.Option) bool { return o.Name == "" }), err
}

// narrow lowers the option limit after a server refused a request with so many options, and reports
// whether to ask again. Servers do not publish their limits, so these are the ones that are known.
func (r *reply) narrow(err error, offered int) bool {
	if kind := protocol.KindOf(err); !r.info.Remote() || kind != protocol.ErrInvalid && kind != protocol.ErrTooLarge {
		return false
	}
	for _, limit := range []int{100, 52, 24} {
		if limit < offered {
			r.optionLimit = limit
			return true
		}
	}
	return false
}
