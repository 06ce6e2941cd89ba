package sayso_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"sayso"
	"sayso/internal/config"
	"sayso/protocol"
	"sayso/saysotest"
)

func mustFinish(t *testing.T, client *sayso.Client, rows int) {
	t.Helper()
	if errs := collect(t, client, rows); len(errs) != rows || errors.Join(errs...) != nil {
		t.Fatalf("%d of %d rows: %.300v", len(errs), rows, errors.Join(errs...))
	}
}

func TestRowsStayInOrderThroughFailuresAndRateLimits(t *testing.T) {
	server := startServer(t, &saysotest.Options{Answer: byNumber, Intercept: func(call saysotest.Call) *saysotest.Reply {
		switch call.Number % 10 {
		case 3:
			return &saysotest.Reply{Status: http.StatusServiceUnavailable}
		case 7:
			return &saysotest.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After-Ms": {"5"}}}
		}
		return nil
	}})
	t.Setenv("JEV_RETRIES", "10")
	mustFinish(t, newClient(t, server, sayso.Options{}), 3000)
	for _, call := range server.Calls() {
		if n := len(call.Request.Questions); n > 128 || !call.Request.State.IsZero() {
			t.Fatalf("a request had %d questions and the state %q", n, call.Request.State)
		}
	}
	if calls := len(server.Calls()); calls > 200 {
		t.Errorf("%d requests: rows were not packed", calls)
	}
}

func TestOnlyTheRowAtFaultFails(t *testing.T) {
	for kind, refusal := range map[protocol.Kind]saysotest.Reply{
		protocol.ErrTooLarge: {Status: 400, Body: `{"detail":{"error_type":"max_tokens_exceeded"}}`},
		protocol.ErrBlocked:  {Status: 403, Body: "<html>blocked</html>"},
		protocol.ErrOutage:   {Status: 500},
	} {
		server := startServer(t, &saysotest.Options{Answer: byNumber, Intercept: func(call saysotest.Call) *saysotest.Reply {
			if bytes.Contains(call.Body, []byte(`"text":"37"`)) {
				return &refusal
			}
			return nil
		}})
		errs := collect(t, newClient(t, server, sayso.Options{}), 100)
		if len(errs) != 100 || !errors.Is(errs[37], kind) || errors.Join(slices.Delete(errs, 37, 38)...) != nil {
			t.Errorf("%s: got %v", kind, errs)
		}
	}
}

func TestAFailureOfTheWholeRunIsOneError(t *testing.T) {
	for _, status := range []int{401, 402, 503} {
		for _, rows := range []int{3, 5000} {
			server := startServer(t, &saysotest.Options{Intercept: func(saysotest.Call) *saysotest.Reply { return &saysotest.Reply{Status: status} }})
			errs := collect(t, newClient(t, server, sayso.Options{Provider: config.Custom}), rows)
			if len(errs) != 1 || !sayso.Stopped(errs[0]) || !errors.Is(errs[0], sayso.ErrUnavailable) || len(server.Calls()) > 100 {
				t.Errorf("HTTP %d, %d rows: %d requests and %.300v", status, rows, len(server.Calls()), errs)
			}
		}
	}
}

func TestIdenticalRowsAreAskedOnceAndEmptyOnesKeepTheirPlace(t *testing.T) {
	server := startServer(t, nil)
	renamed := rowOf("same")
	renamed.Questions[0].ID = "renamed"
	var ids []string
	rows := slices.Values([]sayso.Request{rowOf("same"), {}, renamed})
	for response, err := range newClient(t, server, sayso.Options{NoCache: true, Pack: 1}).Stream(t.Context(), rows) {
		if err != nil {
			t.Fatal(err)
		}
		if ids = append(ids, "-"); response.Answers != nil {
			ids[len(ids)-1] = response.Answers[0].ID
		}
	}
	if got := strings.Join(ids, " "); got != "answer - renamed" || len(server.Calls()) != 1 {
		t.Errorf("got %q in %d requests", got, len(server.Calls()))
	}
}

func TestARowIsAnsweredWhileTheInputStaysOpen(t *testing.T) {
	answered := make(chan struct{})
	rows := func(yield func(sayso.Request) bool) {
		yield(rowOf("first"))
		<-answered
	}
	for _, err := range newClient(t, startServer(t, nil), sayso.Options{}).Stream(t.Context(), rows) {
		if err != nil {
			t.Error(err)
		}
		close(answered)
	}
}

func TestAFailedRowIsReportedWhileTheInputStaysOpen(t *testing.T) {
	server := startServer(t, &saysotest.Options{Intercept: func(saysotest.Call) *saysotest.Reply { return &saysotest.Reply{Status: 503} }})
	reported := make(chan struct{})
	rows := func(yield func(sayso.Request) bool) {
		yield(rowOf("first"))
		<-reported
	}
	for _, err := range newClient(t, server, sayso.Options{}).Stream(t.Context(), rows) {
		if !errors.Is(err, protocol.ErrOutage) || sayso.Stopped(err) {
			t.Error(err)
		}
		close(reported)
	}
}

func TestALongRetryAfterEndsAStreamAtOnce(t *testing.T) {
	server := startServer(t, &saysotest.Options{Intercept: func(saysotest.Call) *saysotest.Reply {
		return &saysotest.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"3600"}}}
	}})
	client := newClient(t, server, sayso.Options{})
	reported := make(chan struct{})
	defer close(reported)
	for _, err := range client.Stream(t.Context(), func(yield func(sayso.Request) bool) { yield(rowOf("first")); <-reported }) {
		if !sayso.Stopped(err) {
			t.Fatal(err)
		}
	}
}

func TestLeavingStopsTheSpending(t *testing.T) {
	server := startServer(t, nil)
	client := newClient(t, server, sayso.Options{})
	for _, err := range client.Stream(t.Context(), numbered(1e9)) {
		if err != nil {
			t.Error(err)
		}
		break
	}
	if err := client.Close(); err != nil || len(server.Calls()) > 20 {
		t.Errorf("%d requests, %v", len(server.Calls()), err)
	}
}

func TestCancellingEndsAWaitToRetry(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := startServer(t, &saysotest.Options{Intercept: func(saysotest.Call) *saysotest.Reply {
		cancel()
		return &saysotest.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"60"}}}
	}})
	if _, err := newClient(t, server, sayso.Options{}).Do(ctx, rowOf("x")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTheBudgetStopsBeforeTheCap(t *testing.T) {
	dear := func(saysotest.Call) *saysotest.Reply {
		return &saysotest.Reply{Body: `{"answers":{"answer":{"type":"noul","noul":1}},"usage":{"input_tokens":300,"cost":0.0003}}`}
	}
	for name, c := range map[string]struct {
		server saysotest.Options
		client sayso.Options
	}{
		"by the price table":      {},
		"by the reported cost":    {saysotest.Options{Intercept: dear}, sayso.Options{Provider: config.Custom}},
		"when the table is wrong": {saysotest.Options{Intercept: dear}, sayso.Options{Pack: 1}},
	} {
		c.client.MaxUSD = new(0.001)
		client := newClient(t, startServer(t, &c.server), c.client)
		var last error
		for _, last = range client.Stream(t.Context(), numbered(100_000)) {
			if last != nil && !sayso.Stopped(last) {
				t.Fatalf("%s: %v", name, last)
			}
		}
		if spent := client.Usage().USD; !errors.Is(last, sayso.ErrBudget) || spent > 0.001 || spent < 0.0008 {
			t.Errorf("%s: spent %v and ended with %v", name, spent, last)
		}
	}
}

func TestTheCacheResumesARunAndKeepsLayoutsApart(t *testing.T) {
	server, home := startServer(t, &saysotest.Options{Answer: byNumber}), t.TempDir()
	mustFinish(t, newClient(t, server, sayso.Options{Home: home}), 200)
	paid := len(server.Calls())

	again := newClient(t, server, sayso.Options{Home: home})
	if plan, err := again.DryRun(t.Context(), numbered(300), nil); err != nil || plan.Rows != 300 || plan.Reused != 200 || plan.Usage.USD == 0 {
		t.Errorf("dry run: %+v, %v", plan, err)
	}
	if mustFinish(t, again, 200); len(server.Calls()) != paid || again.Usage() != (sayso.Usage{}) {
		t.Errorf("the second run made %d requests", len(server.Calls())-paid)
	}
	if mustFinish(t, newClient(t, server, sayso.Options{Home: home, Pack: 1}), 5); len(server.Calls()) != paid+5 {
		t.Error("packed answers were reused for rows asked alone")
	}
}
