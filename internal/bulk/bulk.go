// Package bulk asks the same questions about every item of a list or row of a
// table, and maps, filters or ranks them by the answers.
package bulk

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"sayso"
	"sayso/protocol"
)

// Job is a source and what to ask about each of its items.
type Job struct {
	Source    *Source
	Questions []protocol.Question
	About     string // context that all the items share
	Tool      string // who asks, for the ledger

	// Watch, unless nil, sees every item as it finishes, emitted or not, with the
	// totals so far. The totals are good only until it returns.
	Watch func(Result, *Summary)
}

// Result is an item with its answers. An empty item has neither answers nor an error.
type Result struct {
	Item
	Answers protocol.Answers // one for each question; any of them can be invalid
	ID      string           // the decision's id in the ledger
	Err     error            // why there are no answers
}

// Failure returns why the item lacks any of its answers, or nil.
func (r Result) Failure() error {
	failure := r.Err
	for _, answer := range r.Answers {
		failure = cmp.Or(failure, answer.Err)
	}
	return failure
}

// needsReview reports whether the item failed, or has an answer that is unsure or that nothing fits.
func (r Result) needsReview() bool {
	for _, answer := range r.Answers {
		if answer.Action == protocol.Escalate {
			return true
		}
	}
	return r.Err != nil
}

// Map emits every item with its answers, in order, as soon as it has them. An item that fails
// is emitted too. An error ends the run early; the summary then covers what was finished.
func Map(ctx context.Context, client *sayso.Client, job Job, emit func(Result) error) (Summary, error) {
	summary := newSummary(job.Questions)
	if err := job.validate(); err != nil {
		return summary, err
	}
	feed := startFeed(ctx, job)
	defer feed.stop()
	for !feed.ended {
		for response, err := range client.Stream(feed.ctx, feed.requests) {
			if sayso.Stopped(err) {
				return summary, err
			}
			item := feed.take()
			result := Result{Item: item, Answers: response.Answers, ID: response.ID, Err: cmp.Or(item.err, err)}
			summary.add(result, response)
			if err := emit(result); err != nil {
				return summary, err
			}
			if job.Watch != nil {
				job.Watch(result, &summary)
			}
			feed.release(item)
		}
	}
	return summary, feed.err
}

// DryRun returns what Map would consume, and shows each request's body unless show is nil.
func DryRun(ctx context.Context, client *sayso.Client, job Job, show func(body []byte)) (sayso.Plan, error) {
	if err := job.validate(); err != nil {
		return sayso.Plan{}, err
	}
	var unread sayso.Plan
	var readErr error
	plan, err := client.DryRun(ctx, func(yield func(protocol.Request) bool) {
		for item, err := range job.Source.items {
			if err != nil {
				readErr = job.Source.failure(err)
				return
			}
			if item.err != nil {
				unread.Refused, unread.Err = unread.Refused+1, cmp.Or(unread.Err, item.err)
			}
			if !yield(job.request(item)) {
				return
			}
		}
	}, show)
	if err != nil {
		return plan, err
	}
	plan.Rows, plan.Refused, plan.Err = plan.Rows+unread.Refused, plan.Refused+unread.Refused, cmp.Or(plan.Err, unread.Err)
	return plan, readErr
}

// validate finds, once, what would otherwise fail every row.
func (j Job) validate() error {
	return protocol.Request{About: protocol.Text(j.About), Questions: j.Questions}.Validate()
}

// request returns the item's request. One without questions keeps its place at no cost.
func (j Job) request(item Item) protocol.Request {
	if item.err != nil || strings.TrimSpace(item.text) == "" {
		return protocol.Request{}
	}
	origin := protocol.Origin{Tool: j.Tool, Source: j.Source.Name + ":" + strconv.Itoa(item.Line)}
	if item.file {
		origin.Source, origin.Files = item.Name, []string{item.Name}
	} else if j.Source.Path != "" {
		origin.Files = []string{j.Source.Path}
	}
	if columns := j.Source.Judged.Names; len(columns) == 1 {
		origin.Column = columns[0]
	}
	return protocol.Request{State: protocol.Text(item.text), About: protocol.Text(j.About), Questions: j.Questions, Origin: origin}
}

func (s *Source) failure(err error) error { return fmt.Errorf("%s: %w", s.Name, err) }
