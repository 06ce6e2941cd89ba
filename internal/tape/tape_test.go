package tape

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"sayso/protocol"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func ticket() protocol.Request {
	return protocol.Request{State: protocol.Text("walrus"), Questions: []protocol.Question{
		protocol.Noul("narwhal?").WithID("manatee"),
		protocol.Choice("Which?", "beluga", "orca").WithID("pick"),
		protocol.Score("How much?", "seal", "whale").WithID("level"),
	}}
}

func respond(request protocol.Request, p float64) protocol.Response {
	response := protocol.Response{Model: "jev-1", Usage: protocol.Usage{InputTokens: 9, OutputTokens: 3}}
	for _, question := range request.Questions {
		response.Answers = append(response.Answers, protocol.NewAnswer(question, []float64{p, 1 - p}))
	}
	return response
}

func record(t *testing.T, path, model string, responses ...protocol.Response) {
	t.Helper()
	recorder, err := Create(path)
	check(t, err)
	for _, response := range responses {
		check(t, recorder.Record(protocol.Info{Provider: "typesafe", Name: model, MaxOptions: 255}, ticket(), response))
	}
	check(t, recorder.Close())
}

func replay(t *testing.T, path, model string, rows ...protocol.Request) []protocol.Result {
	t.Helper()
	player, err := Open(path, model)
	check(t, err)
	return player.Answer(t.Context(), rows)
}

// testdata/v1.jsonl was written by the first release. Never regenerate it.
func TestReplayGivesWhatWasRecorded(t *testing.T) {
	fresh, want := filepath.Join(t.TempDir(), "tape"), respond(ticket(), 0.25)
	record(t, fresh, "jev-latest", want)
	for _, path := range []string{fresh, "testdata/v1.jsonl"} {
		for _, model := range []string{"", "jev-latest", "jev-1"} {
			if got := replay(t, path, model, ticket())[0]; got.Err != nil || !reflect.DeepEqual(got.Response, want) {
				t.Errorf("%s as %q: got %+v", path, model, got)
			}
		}
	}
	data, err := os.ReadFile(fresh)
	check(t, err)
	for _, word := range []string{"walrus", "narwhal", "manatee", "beluga", "whale"} {
		if strings.Contains(string(data), word) {
			t.Errorf("the tape holds %q", word)
		}
	}
}

func TestAMissIsAnError(t *testing.T) {
	state, about, order := ticket(), ticket(), ticket()
	state.State, about.About = protocol.Text("other"), protocol.Text("other")
	order.Questions[1] = protocol.Choice("Which?", "orca", "beluga").WithID("pick")
	for i, result := range replay(t, "testdata/v1.jsonl", "", state, about, order) {
		if result.Err == nil {
			t.Errorf("row %d was answered", i)
		}
	}
	if _, err := Open("testdata/v1.jsonl", "other-model"); !errors.Is(err, protocol.ErrSetup) {
		t.Error(err)
	}
}

func TestSeveralRunsOnOneTape(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tape")
	record(t, path, "a", respond(ticket(), 0.125))
	whole, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, append(whole, whole[:50]...), 0o600)) // a killed run's last line
	record(t, path, "a", respond(ticket(), 0.25), respond(ticket(), 0.5))
	record(t, path, "b", respond(ticket(), 1))

	if _, err := Open(path, ""); err == nil {
		t.Error("chose between two models")
	}
	results := replay(t, path, "a", ticket(), ticket(), ticket())
	for i, want := range []float64{0.25, 0.5, 0.5} {
		if got := results[i].Response.Answers[0].Probability(protocol.Yes); got != want {
			t.Errorf("ask %d got %v, want %v", i, got, want)
		}
	}
}

func TestAnInvalidAnswerStaysInvalid(t *testing.T) {
	path, response := filepath.Join(t.TempDir(), "tape"), respond(ticket(), 0.5)
	response.Answers[1] = protocol.Answer{Err: errors.New("bad")}
	record(t, path, "a", response)
	if got := replay(t, path, "", ticket())[0].Response.Answers; got[0].Err != nil || !errors.Is(got[1].Err, protocol.ErrBadAnswer) {
		t.Errorf("got %+v", got)
	}
}

func TestAnotherFileIsNeitherWrittenNorRead(t *testing.T) {
	path, content := filepath.Join(t.TempDir(), "cases.jsonl"), `{"id":1}`
	check(t, os.WriteFile(path, []byte(content), 0o600))
	_, createErr := Create(path)
	_, openErr := Open(path, "")
	if data, _ := os.ReadFile(path); createErr == nil || openErr == nil || string(data) != content {
		t.Errorf("create: %v, open: %v, content: %s", createErr, openErr, data)
	}
}
