// Package singly asks rows as one request each, for tools that show every answer the moment that it exists.
// The client's Stream does more in a second, but a batch's answers all arrive together.
package singly

import (
	"cmp"
	"context"
	"iter"

	"sayso"
)

// remoteAtOnce hides a network's latency. A model in this process already uses every core on one row.
const remoteAtOnce = 32

// Answered is an item with the response to its request, in which every answer is valid.
type Answered[T any] struct {
	Item     T
	Response sayso.Response
}

type outcome[T any] struct {
	Answered[T]
	err error
}

// Ask yields each item with its response, in order, and ends after the first error.
// It reads items from another goroutine, which ends when items next yields or returns.
func Ask[T any](ctx context.Context, client *sayso.Client, items iter.Seq2[T, error], request func(T) sayso.Request) iter.Seq2[Answered[T], error] {
	return func(yield func(Answered[T], error) bool) {
		info, err := client.Info()
		if err != nil {
			yield(Answered[T]{}, err)
			return
		}
		ahead := 0
		if info.Remote() {
			ahead = remoteAtOnce - 1
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		queue := make(chan chan outcome[T], ahead)
		go start(ctx, client, items, request, queue)
		for {
			select {
			case <-ctx.Done():
				yield(Answered[T]{}, context.Cause(ctx))
				return
			case pending, more := <-queue:
				if !more && ctx.Err() == nil {
					return
				}
				if !more {
					queue = nil // the reader was cancelled, which is not the end of the items
					continue
				}
				if o := <-pending; !yield(o.Answered, o.err) || o.err != nil {
					return
				}
			}
		}
	}
}

// start begins each item's request once the queue has room for it.
func start[T any](ctx context.Context, client *sayso.Client, items iter.Seq2[T, error], request func(T) sayso.Request, queue chan<- chan outcome[T]) {
	defer close(queue)
	for item, err := range items {
		pending := make(chan outcome[T], 1)
		select {
		case queue <- pending:
		case <-ctx.Done():
			return
		}
		if err != nil {
			pending <- outcome[T]{err: err}
			return
		}
		ask := func() {
			response, err := client.Do(ctx, request(item))
			pending <- outcome[T]{Answered[T]{item, response}, cmp.Or(err, response.Err())}
		}
		// A client sends its first request alone. That must be the item shown first, which also tells of a dead server.
		if client.Usage().Calls == 0 {
			ask()
		} else {
			go ask()
		}
	}
}
