package sayso_test

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"sayso"
	"sayso/internal/config"
	"sayso/protocol"
	"sayso/saysotest"
)

func TestEachFailureHasItsOwnMessage(t *testing.T) {
	for _, c := range []struct {
		reply    saysotest.Reply
		kind     protocol.Kind
		want     string
		attempts int
	}{
		{saysotest.Reply{Status: 500}, protocol.ErrOutage, "HTTP 500", 4},
		{saysotest.Reply{Status: 529, Body: `{"error":"busy\n\u001b[2J"}`}, protocol.ErrOutage, "HTTP 529: busy [2J", 4},
		{saysotest.Reply{Status: 429}, protocol.ErrOutage, "rate limiting", 4},
		{saysotest.Reply{Status: 429, Header: http.Header{"Retry-After": {"61"}}}, protocol.ErrOutage, "61 s", 1},
		{saysotest.Reply{Status: 503, Header: http.Header{"Retry-After": {"Fri, 01 Jan 2100 00:00:00 GMT"}}}, protocol.ErrOutage, "over the 60 s", 1},
		{saysotest.Reply{Status: 500, Body: `{"error":{"message":"input is too large to process"}}`}, protocol.ErrTooLarge, "less text", 1},
		{saysotest.Reply{Status: 401, Body: `{"message":"the-key is wrong"}`}, protocol.ErrKey, "<key> is wrong", 1},
		{saysotest.Reply{Status: 402}, protocol.ErrCredit, "no credit", 1},
		{saysotest.Reply{Status: 403, Body: "<!DOCTYPE html>"}, protocol.ErrBlocked, "firewall", 1},
		{saysotest.Reply{Status: 413}, protocol.ErrTooLarge, "too large", 1},
		{saysotest.Reply{Status: 422, Body: `{"detail":[{"msg":"bad","input":"echo"}]}`}, protocol.ErrInvalid, "(HTTP 422: bad)", 1},
		{saysotest.Reply{Status: 307, Header: http.Header{"Location": {"/elsewhere"}}}, protocol.ErrSetup, "redirect", 1},
		{saysotest.Reply{Body: "<html>"}, protocol.ErrBadAnswer, "HTML", 1},
		{saysotest.Reply{Body: `{"answers":`}, protocol.ErrBadAnswer, "not valid JSON", 1},
		{saysotest.Reply{Body: `{}`}, protocol.ErrBadAnswer, `no "answers"`, 1},
		{saysotest.Reply{Body: strings.Repeat(" ", 17<<20)}, protocol.ErrBadAnswer, "over 16 MB", 1},
		{saysotest.Reply{Body: `{"answers":{"answer":{"type":"noul","noul":1}},"usage":{"truncated":true}}`}, protocol.ErrTooLarge, "truncated", 1},
	} {
		server := startServer(t, &saysotest.Options{Intercept: func(saysotest.Call) *saysotest.Reply { return &c.reply }})
		_, err := newClient(t, server, sayso.Options{NoCache: true}).Do(t.Context(), rowOf("x"))
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.want) || len(server.Calls()) != c.attempts {
			t.Errorf("HTTP %d %.40s: %d attempts and %v; want %d and %q", c.reply.Status, c.reply.Body, len(server.Calls()), err, c.attempts, c.want)
		}
	}
}

func TestNothingListeningAndTimeout(t *testing.T) {
	t.Setenv("JEV_TIMEOUT_MS", "1000")
	server := startServer(t, &saysotest.Options{Latency: time.Hour})
	client := newClient(t, server, sayso.Options{BaseURL: strings.Replace(server.URL, "//", "//user:hunter2@", 1)})
	if _, err := client.Do(t.Context(), rowOf("x")); !errors.Is(err, protocol.ErrTimeout) || len(server.Calls()) != 1 {
		t.Errorf("%d attempts and %v", len(server.Calls()), err)
	}
	server.Close()
	_, err := client.Do(t.Context(), rowOf("x"))
	if !errors.Is(err, sayso.ErrUnavailable) || !strings.Contains(err.Error(), "nothing is listening") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestEveryFormOfBaseURL(t *testing.T) {
	server := startServer(t, &saysotest.Options{Key: "the-key"})
	suffixes := []string{"", "/", "/v1", "/v1/", "/v1/systemone", "/v1/systemone/"}
	for _, suffix := range suffixes {
		if _, err := newClient(t, server, sayso.Options{BaseURL: server.URL + "/gw" + suffix}).Do(t.Context(), rowOf("x")); err != nil {
			t.Errorf("%q: %v", suffix, err)
		}
	}
	for i, call := range server.Calls() {
		if call.Method != http.MethodPost || call.Path != "/gw/v1/systemone" || call.Model != "jev-latest" ||
			call.Header.Get("Content-Length") != strconv.Itoa(len(call.Body)) {
			t.Errorf("%q: %+v", suffixes[i], call)
		}
	}
}

func TestCostIsReportedThenPricedThenUnknown(t *testing.T) {
	const answered = `{"answers":{"answer":{"type":"noul","noul":1}},"usage":{"input_tokens":1000000`
	for _, c := range []struct {
		provider, body string
		want           float64 // -1 is unknown
	}{
		{config.OpenRouter, answered + `,"cost":0.5}}`, 0.5},
		{config.Vercel, answered + `},"provider_metadata":{"gateway":{"cost":"0.25"}}}`, 0.25},
		{config.TypeSafe, answered + `}}`, 0.042},
		{config.Custom, answered + `}}`, -1},
	} {
		server := startServer(t, nil)
		server.Script(saysotest.Reply{Body: c.body})
		response, err := newClient(t, server, sayso.Options{Provider: c.provider}).Do(t.Context(), rowOf("x"))
		if usage := response.Usage; err != nil || usage.CostUnknown != (c.want < 0) || usage.USD != max(c.want, 0) {
			t.Errorf("%s: %+v, %v", c.provider, usage, err)
		}
	}
}

type recording struct {
	Route   string `json:"route"`
	Request struct {
		Body jsontext.Value `json:"body"`
	} `json:"request"`
	Response struct {
		Status int            `json:"status"`
		Body   jsontext.Value `json:"body"`
	} `json:"response"`
}

func TestRecordedExchanges(t *testing.T) {
	paths, _ := filepath.Glob("../shared/wire/*.json")
	if len(paths) == 0 {
		t.Skip("../shared/wire is absent")
	}
	refusals := map[string]string{
		"06": "did not accept the key", "07": "Must supply an API key", "08": "Unknown model",
		"09": "at least 1 item", "10": "Invalid request", "12": "at most 255 items after validation, not 256)",
	}
	for _, path := range paths {
		var exchange recording
		data, err := os.ReadFile(path)
		if err := errors.Join(err, json.Unmarshal(data, &exchange)); err != nil {
			t.Fatal(err)
		}
		server := startServer(t, nil)
		server.Script(saysotest.Reply{Status: exchange.Response.Status, Body: string(exchange.Response.Body)})
		client := newClient(t, server, sayso.Options{})
		if want, refused := refusals[filepath.Base(path)[:2]]; refused {
			if _, err := client.Do(t.Context(), rowOf("x")); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", path, err, want)
			}
		} else if !strings.Contains(path, "models") && !strings.Contains(path, "openai") { // not System One exchanges
			checkAnswers(t, client, exchange)
		}
	}
}

func checkAnswers(t *testing.T, client *sayso.Client, exchange recording) {
	var want struct {
		Model   string `json:"model"`
		Answers map[string]struct {
			Noul       float64 `json:"noul"`
			Choice     string  `json:"choice"`
			Score      float64 `json:"score"`
			Confidence float64 `json:"confidence"`
		} `json:"answers"`
	}
	request, _, err := protocol.UnmarshalRequest(exchange.Request.Body)
	response, askErr := client.Do(t.Context(), request)
	if err := errors.Join(err, askErr, response.Err(), json.Unmarshal(exchange.Response.Body, &want)); err != nil {
		t.Fatalf("%s: %v", exchange.Route, err)
	}
	for _, got := range response.Answers {
		recorded := want.Answers[got.ID]
		same := got.Score == recorded.Score && response.Model == want.Model
		switch got.Type {
		case protocol.TypeNoul:
			same = same && got.Probability(protocol.Yes) == recorded.Noul
		case protocol.TypeChoice:
			same = same && got.Label() == recorded.Choice
		}
		if got.Type != protocol.TypeNoul && exchange.Route != "ollama" { // Ollama has a formula of its own
			same = same && math.Abs(got.Confidence()-recorded.Confidence) < 0.0151
		}
		if !same {
			t.Errorf("%s: got %+v, recorded %+v", want.Model, got, recorded)
		}
	}
}
