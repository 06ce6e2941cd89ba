package sayso_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"sayso"
	"sayso/protocol"
	"sayso/saysotest"
)

// With no key set, the built-in model answers. Its files are downloaded on first use.
func Example() {
	client := sayso.New(nil)
	defer client.Close()

	team := sayso.Choice("Which team should take this?").
		WithOption("billing", "payments and invoices").
		WithOption("technical", "bugs and crashes")
	answer, err := client.Ask(context.Background(), sayso.Text("I was charged twice this month."), team)
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(answer.Label(), answer.Action)
	// Output: billing act
}

func ExampleClient_Stream() {
	client := sayso.New(nil)
	defer client.Close()

	rows := func(yield func(sayso.Request) bool) {
		for _, review := range []string{"Best kettle I have owned.", "It broke on the second day."} {
			if !yield(sayso.Request{State: sayso.Text(review), Questions: []sayso.Question{sayso.Noul("Is this review positive?")}}) {
				return
			}
		}
	}
	for response, err := range client.Stream(context.Background(), rows) {
		if err != nil {
			log.Print(err) // this row failed or, if sayso.Stopped(err), the stream did
			continue
		}
		fmt.Println(response.Answers[0].Label())
	}
	// Output:
	// yes
	// no
}

// A stand-in makes a test independent of any model, and can play a provider that is down.
func Example_standIn() {
	server := saysotest.NewServer(&saysotest.Options{
		Answer: func(_ sayso.Content, question sayso.Question) []float64 {
			return saysotest.Pick(question, protocol.No, 0.6)
		},
	})
	defer server.Close()
	client := sayso.New(&sayso.Options{BaseURL: server.URL, NoCache: true, NoRecord: true})
	defer client.Close()
	ctx, question := context.Background(), sayso.Noul("Is it urgent?")

	answer, _ := client.Ask(ctx, sayso.Text("any text"), question)
	fmt.Printf("%s %.2f %s\n", answer.Label(), answer.Confidence(), answer.Action)

	server.Script(saysotest.Reply{Status: 402})
	_, err := client.Ask(ctx, sayso.Text("any text"), question)
	fmt.Println(errors.Is(err, sayso.ErrUnavailable))
	// Output:
	// no 0.20 escalate
	// true
}
