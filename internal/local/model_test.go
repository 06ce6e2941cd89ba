package local_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"sayso/internal/hub"
	"sayso/internal/hub/hubtest"
	"sayso/internal/local"
	"sayso/protocol"
)

func TestMain(m *testing.M) {
	// A first run downloads the model, and the connection idles on.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"),
		goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"), goleak.IgnoreAnyFunction("internal/poll.runtime_pollWait"))
}

func newModel(t testing.TB) *local.Model {
	t.Helper()
	model := local.New(local.Options{Store: &hub.Store{Dir: hubtest.Dir(t), Offline: true}})
	t.Cleanup(func() {
		if err := model.Close(); err != nil {
			t.Error(err)
		}
	})
	return model
}

func row(state string, questions ...protocol.Question) protocol.Request {
	for i := range questions {
		questions[i].ID = fmt.Sprint("q", i)
	}
	return protocol.Request{State: protocol.Text(state), Questions: questions}
}

// answers returns the first answer of each row.
func answers(t testing.TB, model *local.Model, rows ...protocol.Request) []protocol.Answer {
	t.Helper()
	var first []protocol.Answer
	for i, result := range model.Answer(t.Context(), rows) {
		if result.Err != nil {
			t.Fatalf("row %d: %v", i, result.Err)
		}
		if err := result.Response.Conform(rows[i].Questions).Err(); err != nil {
			t.Fatalf("row %d: %v", i, err)
		}
		first = append(first, result.Response.Answers[0])
	}
	return first
}

func TestAnswersAllThreeTypes(t *testing.T) {
	result := newModel(t).Answer(t.Context(), []protocol.Request{row("You charged me twice! This is outrageous, I am livid.",
		protocol.Noul("is this about a payment?"),
		protocol.Choice("which team?").WithOption("billing", "payments").WithOption("technical", "bugs"),
		protocol.Score("how angry is this person?", "calm", "annoyed", "furious"),
	)})[0]
	if result.Err != nil {
		t.Fatal(result.Err)
	}
	for i, want := range []string{"yes", "billing", "furious"} {
		if got := result.Response.Answers[i].Label(); got != want {
			t.Errorf("answer %d is %q, want %q", i, got, want)
		}
	}
	if usage := result.Response.Usage; usage.InputTokens < 50 || usage.USD != 0 || usage.CostUnknown {
		t.Errorf("usage is %+v, want tokens at a known cost of zero", usage)
	}
}

func TestAnswerIgnoresNeighboursIDsAndOptionOrder(t *testing.T) {
	names := strings.Fields("billing shipping sales legal security hiring press travel hardware database refunds other")
	const ticket = "My parcel never came."
	alone := answers(t, newModel(t), row(ticket, protocol.Choice("which team?", names...)))[0]

	slices.Reverse(names)
	crowded := row(ticket, protocol.Choice("which team?", names...), protocol.Noul("is it urgent?"))
	crowded.Questions[0].ID = "another id"
	among := answers(t, newModel(t), row("Hello", protocol.Noul("is it rude?")), crowded, row("Bye", protocol.Choice("which team?", names...)))[1]

	slices.Reverse(among.Outcomes)
	if !reflect.DeepEqual(alone.Outcomes, among.Outcomes) {
		t.Errorf("alone:\n%v\nreversed, among other rows:\n%v", alone.Outcomes, among.Outcomes)
	}
	if slices.Min(alone.Probabilities()) <= 0 {
		t.Errorf("an option left off the shortlist has no probability: %v", alone.Outcomes)
	}
}

func TestRefusesTooMuchBeforeStarting(t *testing.T) {
	long := strings.Repeat("The service answered every request in good time. ", 450)
	results := newModel(t).Answer(t.Context(), []protocol.Request{
		row("Hello", protocol.Noul("is this "+strings.Repeat("very ", 300)+"good?")),
		row(long, slices.Repeat([]protocol.Question{protocol.Noul("is it polite?")}, 100)...),
		row("Hello", protocol.Noul(strings.Repeat("Be strict. ", 30_000)+"Is it good?")),
		row("Hi", slices.Repeat([]protocol.Question{protocol.Noul("ok?")}, 5000)...),
		row("Hello", protocol.Noul("is this a greeting?")),
	})
	for i, want := range []string{"takes 256", "500,000", "kB of instructions", "5000 questions"} {
		if err := results[i].Err; !errors.Is(err, protocol.ErrTooLarge) || !strings.Contains(err.Error(), want) {
			t.Errorf("row %d: got %v, want a refusal that says %q", i, err, want)
		}
	}
	if results[4].Err != nil {
		t.Errorf("a refusal spread to its neighbour: %v", results[4].Err)
	}
}

func TestOpensNothingUntilAsked(t *testing.T) {
	dir := t.TempDir()
	model := local.New(local.Options{Store: &hub.Store{Dir: dir, Offline: true}})
	defer model.Close()
	if absent, present := model.Info().Revision, newModel(t).Info().Revision; absent != present {
		t.Errorf("the revision is %q before the download and %q after", absent, present)
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("the store holds %v before any question", entries)
	}
	for _, result := range model.Answer(t.Context(), []protocol.Request{row("a", protocol.Noul("b?")), row("c", protocol.Noul("d?"))}) {
		if _, missing := errors.AsType[*hub.MissingError](result.Err); !missing || !errors.Is(result.Err, protocol.ErrSetup) {
			t.Errorf("got %v, want a set-up error for the missing model", result.Err)
		}
	}
}

func TestRevisionNamesWeightsAndPrecision(t *testing.T) {
	store := &hub.Store{Dir: hubtest.Dir(t), Offline: true}
	seen := map[string]bool{}
	for _, options := range []local.Options{{}, {Model: hub.Large}, {Precision: 1}, {Model: hubtest.Files(t, hub.Base).Dir}} {
		options.Store = store
		revision := local.New(options).Info().Revision
		if seen[revision] || revision != local.New(options).Info().Revision {
			t.Errorf("%+v has the revision %q, which is shared or unstable", options, revision)
		}
		seen[revision] = true
	}
}

func TestCancelledCallLeavesTheModelUsable(t *testing.T) {
	model := newModel(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	rows := []protocol.Request{row("My parcel never came.", protocol.Choice("which team?", "billing", "shipping"))}
	if err := model.Answer(ctx, rows)[0].Err; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	if got := answers(t, model, rows...)[0].Label(); got != "shipping" {
		t.Errorf("got %q after a cancelled call", got)
	}
}

func TestCloseEndsRunningCalls(t *testing.T) {
	model := newModel(t)
	if err := model.Warm(t.Context()); err != nil {
		t.Fatal(err)
	}
	rows := slices.Repeat([]protocol.Request{row(strings.Repeat("All is well. ", 80), protocol.Noul("is the tone polite?"))}, 2000)
	done := make(chan []protocol.Result)
	go func() { done <- model.Answer(t.Context(), rows) }()
	answers(t, model, row("Hello", protocol.Noul("is this a greeting?"))) // is served between the long call's batches
	if err := model.Close(); err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(<-done, func(r protocol.Result) bool { return r.Err != nil }) {
		t.Error("the long call ran to its end")
	}
	if err := model.Warm(t.Context()); !errors.Is(err, protocol.ErrSetup) {
		t.Errorf("a closed model gave %v", err)
	}
}
