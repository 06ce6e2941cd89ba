package server_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"sayso"
	"sayso/internal/listen"
	"sayso/internal/server"
	"sayso/protocol"
)

// gatedModel loads and answers when a test lets it.
type gatedModel struct {
	endpoint  string
	load      chan error    // nil loads at once
	started   chan struct{} // gets one value for each row that is held
	release   chan struct{} // rows whose state starts with "hold" wait for this to close
	cancelled chan struct{}
}

func newModel() *gatedModel {
	return &gatedModel{started: make(chan struct{}, 10), release: make(chan struct{}), cancelled: make(chan struct{}, 10)}
}

func (m *gatedModel) Info() protocol.Info {
	return protocol.Info{Provider: "local", Name: "base", Endpoint: m.endpoint, MaxOptions: 2, MaxLevels: 2}
}

func (m *gatedModel) Warm(ctx context.Context) error {
	if m.load == nil {
		return nil
	}
	select {
	case err := <-m.load:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Answer says yes when there is a state and no when there is none.
func (m *gatedModel) Answer(ctx context.Context, rows []protocol.Request) []protocol.Result {
	row := rows[0]
	if strings.HasPrefix(row.State.String(), "hold") {
		m.started <- struct{}{}
		select {
		case <-m.release:
		case <-ctx.Done():
			m.cancelled <- struct{}{}
			return []protocol.Result{{Err: ctx.Err()}}
		}
	}
	probabilities := []float64{0.75, 0.25}
	if row.State.IsZero() {
		probabilities = []float64{0.25, 0.75}
	}
	response := protocol.Response{Model: "base", Usage: protocol.Usage{InputTokens: 7}}
	for _, question := range row.Questions {
		if len(question.Labels()) == 1 {
			response.Answers = append(response.Answers, protocol.NewAnswer(question, []float64{1}))
		} else {
			response.Answers = append(response.Answers, protocol.NewAnswer(question, probabilities))
		}
	}
	return []protocol.Result{{Response: response}}
}

type running struct {
	url  string
	stop context.CancelFunc
	wait func() error
}

func start(t *testing.T, model *gatedModel, options server.Options) running {
	t.Helper()
	listener, err := listen.Open("", 0, false)
	if err != nil {
		t.Fatal(err)
	}
	client := sayso.New(&sayso.Options{Backend: model, Home: t.TempDir(), NoCache: true, NoRecord: true})
	ctx, stop := context.WithCancel(t.Context())
	result := make(chan error, 1)
	go func() { result <- server.Serve(ctx, listener, client, options) }()
	wait := sync.OnceValue(func() error { return <-result })
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		_ = wait()
		client.Close()
	})
	return running{listener.URL(), stop, wait}
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send takes headers as a name, a value, a name and so on.
func (s running) send(ctx context.Context, method, path, body string, headers ...string) reply {
	request, _ := http.NewRequestWithContext(ctx, method, s.url+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(data)}
}

func (s running) get(path string) reply {
	return s.send(context.Background(), http.MethodGet, path, "")
}

func (s running) post(body string, headers ...string) reply {
	return s.send(context.Background(), http.MethodPost, "/v1/systemone", body, headers...)
}

func (s running) postLater(body string) <-chan reply {
	result := make(chan reply, 1)
	go func() { result <- s.post(body) }()
	return result
}

func (s running) awaitMetric(t *testing.T, line string) {
	t.Helper()
	for {
		got := s.get("/metrics")
		if got.want(t, 200, ""); t.Failed() || strings.Contains(got.body, "\n"+line+"\n") {
			return
		}
	}
}

func (r reply) want(t *testing.T, status int, phrase string) {
	t.Helper()
	if r.status != status || !strings.Contains(r.body, phrase) {
		t.Errorf("got %d %.300s\nwant %d with %s", r.status, r.body, status, phrase)
	}
}

// noul is a request whose state is the given JSON.
func noul(state string) string {
	return `{"model":"jev-latest","state":` + state + `,"questions":{"q":{"type":"noul","instructions":"Is it?"}}}`
}

func TestAnswers(t *testing.T) {
	s := start(t, newModel(), server.Options{})
	got := s.post(noul(`"private words"`), "Authorization", "Bearer anything")
	got.want(t, 200, `{"model":"base","answers":{"q":{"type":"noul","noul":0.75}},"usage":{"input_tokens":7,"output_tokens":0}}`)
	if id := got.header.Get("X-Typesafe-Request-Id"); len(id) != len("req_")+32 {
		t.Errorf("request id = %q", id)
	}
	s.post(noul(`"(none)"`)).want(t, 200, `"noul":0.25`)
	s.post(strings.Replace(noul(`"x"`), "jev-latest", "large", 1)).want(t, 400, "--model large")
	s.get("/v1/models").want(t, 200, `"name":"jev-latest"`)
	s.get("/v1/systemone").want(t, 405, "use POST")
	s.get("/elsewhere").want(t, 404, "/v1/systemone")
	s.post(noul(`"x"`), "Origin", "https://site.example").want(t, 403, "permission_error")
	for _, line := range []string{`sayso_requests_total{status="200"} 2`, "sayso_input_tokens_total 14", "sayso_request_duration_seconds_count 2",
		`sayso_request_duration_seconds_bucket{le="+Inf"} 2`, "# TYPE sayso_queue_limit gauge"} {
		s.get("/metrics").want(t, 200, line)
	}
}

func TestKey(t *testing.T) {
	s := start(t, newModel(), server.Options{Key: "sesame"})
	for _, header := range []string{"", "Bearer", "Bearer sesam", "Basic sesame", "sesame"} {
		s.post(noul(`"x"`), "Authorization", header).want(t, 401, "authentication_error")
	}
	s.get("/v1/models").want(t, 401, "SAYSO_SERVE_KEY")
	s.get("/metrics").want(t, 401, "SAYSO_SERVE_KEY")
	s.post(noul(`"x"`), "Authorization", "bearer sesame").want(t, 200, "answers")
	s.get("/healthz").want(t, 200, "ok")
}

func TestARequestWaitsForTheModelEvenThroughADrain(t *testing.T) {
	model := newModel()
	model.load = make(chan error)
	s := start(t, model, server.Options{})
	early := s.postLater(noul(`"x"`))
	s.awaitMetric(t, "sayso_queue_length 1")
	s.get("/healthz").want(t, 503, "loading")
	s.stop()
	model.load <- nil
	(<-early).want(t, 200, "answers")
	if err := s.wait(); err != nil {
		t.Error(err)
	}
}

func TestAModelThatCannotLoadStopsTheServer(t *testing.T) {
	model, broken := newModel(), errors.New("no weights")
	model.load = make(chan error)
	s := start(t, model, server.Options{})
	early := s.postLater(noul(`"x"`))
	s.awaitMetric(t, "sayso_queue_length 1")
	model.load <- broken
	(<-early).want(t, 503, "failed to load")
	if err := s.wait(); !errors.Is(err, broken) {
		t.Errorf("err = %v", err)
	}
}

func TestNeverForwards(t *testing.T) {
	model := newModel()
	model.endpoint = "http://127.0.0.1/v1/systemone"
	s := start(t, model, server.Options{})
	s.stop()
	if err := s.wait(); err == nil || !strings.Contains(err.Error(), "never forwards") {
		t.Errorf("err = %v", err)
	}
}

func TestQueueIsBoundedAndKeepsRoomForShortRequests(t *testing.T) {
	model := newModel()
	s := start(t, model, server.Options{Queue: 4})
	long, short := noul(`"hold`+strings.Repeat(" on", 2000)+`"`), noul(`"hold"`)
	held := []<-chan reply{s.postLater(long)}
	<-model.started
	s.post(long).want(t, 429, "rate_limit_error")
	s.post(noul(`"x"`)).want(t, 200, "answers")

	held = append(held, s.postLater(short), s.postLater(short), s.postLater(short))
	s.awaitMetric(t, "sayso_queue_length 4")
	refused := s.post(short)
	if refused.want(t, 429, "queue is full"); refused.header.Get("Retry-After") != "1" {
		t.Errorf("Retry-After = %q", refused.header.Get("Retry-After"))
	}
	s.get("/healthz").want(t, 200, "ok")

	close(model.release)
	for _, result := range held {
		(<-result).want(t, 200, "answers")
	}
	s.post(long).want(t, 200, "answers")
}

func TestHangingUpStopsTheWork(t *testing.T) {
	model := newModel()
	s := start(t, model, server.Options{})
	ctx, hangUp := context.WithCancel(t.Context())
	go s.send(ctx, http.MethodPost, "/v1/systemone", noul(`"hold"`))
	<-model.started
	hangUp()
	<-model.cancelled
	s.awaitMetric(t, `sayso_requests_total{status="499"} 1`)
	s.get("/metrics").want(t, 200, "sayso_queue_length 0")
}
