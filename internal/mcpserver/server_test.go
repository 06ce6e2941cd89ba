package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso"
	"sayso/internal/mcpserver"
	"sayso/protocol"
	"sayso/saysotest"
)

const (
	classic = "2025-11-25"
	newest  = "2026-07-28"

	spam = `"questions": {"spam": {"type": "noul", "instructions": "Is it spam?"}}`
)

type setup struct {
	options mcpserver.Options
	model   saysotest.Options
	maxUSD  *float64
	roots   []string
	version string
	stop    context.Context
}

type rig struct {
	*testing.T
	model    *saysotest.Server
	session  *mcp.ClientSession
	progress chan *mcp.ProgressNotificationParams
}

// connect starts a server on a stand-in model, and a client of it over the in-memory transport.
func connect(t *testing.T, s setup) rig {
	t.Helper()
	r := rig{T: t, model: saysotest.NewServer(&s.model), progress: make(chan *mcp.ProgressNotificationParams, 1000)}
	t.Cleanup(r.model.Close)
	if s.options.WorkDir == "" {
		s.options.WorkDir = t.TempDir()
	}
	if s.stop == nil {
		s.stop = t.Context()
	}
	client := sayso.New(&sayso.Options{BaseURL: r.model.URL, APIKey: "unused", Home: t.TempDir(), Dir: s.options.WorkDir, MaxUSD: s.maxUSD, Pack: 1})
	t.Cleanup(func() { client.Close() })
	s.options.Escape = func(questions ...protocol.Question) ([]protocol.Question, error) { return questions, nil }
	server, err := mcpserver.New(s.stop, client, s.options)
	must(t, err)
	near, far := mcp.NewInMemoryTransports()
	_, err = server.SDK().Connect(t.Context(), far, nil)
	must(t, err)
	agent := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, n *mcp.ProgressNotificationClientRequest) { r.progress <- n.Params },
	})
	for _, root := range s.roots {
		agent.AddRoots(&mcp.Root{URI: (&url.URL{Scheme: "file", Path: root}).String()}) //nolint:staticcheck // clients still offer roots
	}
	r.session, err = agent.Connect(t.Context(), near, &mcp.ClientSessionOptions{ProtocolVersion: s.version})
	must(t, err)
	t.Cleanup(func() { r.session.Close() })
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r rig) try(ctx context.Context, tool, arguments string) (text string, failed bool) {
	params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	params.SetProgressToken(tool)
	result, err := r.session.CallTool(ctx, params)
	if err != nil {
		return "protocol error: " + err.Error(), false
	}
	for _, content := range result.Content {
		text += content.(*mcp.TextContent).Text
	}
	return text, result.IsError
}

func (r rig) expect(wantFailure bool, tool, arguments string, wants []string) string {
	r.Helper()
	text, failed := r.try(r.Context(), tool, arguments)
	if failed != wantFailure || slices.ContainsFunc(wants, func(want string) bool { return !strings.Contains(text, want) }) {
		r.Errorf("%s %.200s:\ngot %.600s (failed: %v)\nwant %q", tool, arguments, text, failed, wants)
	}
	return text
}

func (r rig) succeeds(tool, arguments string, wants ...string) string {
	r.Helper()
	return r.expect(false, tool, arguments, append(wants, `{"usage":`))
}

func (r rig) fails(tool, arguments string, wants ...string) {
	r.Helper()
	r.expect(true, tool, arguments, wants)
}

// tree makes a folder from pairs of a path and its text.
func tree(t *testing.T, pairs ...string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(dir, pair[0])
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(pair[1]), 0o600))
	}
	return dir
}

func commit(t *testing.T, dir, message string) {
	must(t, os.WriteFile(filepath.Join(dir, "message"), []byte(message), 0o600))
	for _, args := range []string{"init", "add .", "-c user.name=Test -c user.email=test@example.com commit -m change"} {
		must(t, exec.Command("git", append([]string{"-C", dir}, strings.Fields(args)...)...).Run())
	}
}

func schemaOf(t *testing.T, listed any) (*jsonschema.Resolved, string) {
	encoded, err := json.Marshal(listed)
	must(t, err)
	var schema jsonschema.Schema
	must(t, json.Unmarshal(encoded, &schema))
	resolved, err := schema.Resolve(nil)
	must(t, err)
	return resolved, string(encoded)
}

func TestEveryToolAnswersWithinItsSchema(t *testing.T) {
	dir := tree(t, "notes/index.md", "Backups are kept for a month. See [[garden]].", "notes/garden.md", "Tomatoes need water.",
		"speech.txt", "Good evening.\nTo the couple!", "tickets.csv", "id,text\n1,Win a prize\n\n2,See you at noon\n")
	commit(t, dir, "Sorry, that failed.")
	commit(t, dir, "That failed, fool.")
	const diff = `"--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@\n-x := 1\n+x := 2\n"`
	calls := map[string][2]string{
		"jev_ask":  {`{"state": {"subject": "hi"}, "questions": {"a": {"type": "score", "instructions": "How long?", "criteria": ["short", "long"]}}}`, `"answer":"short"`},
		"map":      {`{"file": "tickets.csv", ` + spam + `}`, `{"line":4,"item":"See you at noon"`},
		"guard":    {`{"command": "git push --force"}`, `"verdict":"ask"`},
		"review":   {`{"diff": ` + diff + `}`, `"path":"a.go"`},
		"route":    {`{"task": "fix a typo", "map": {"fast": "m", "standard": "m", "frontier": "m"}}`, `"model":"m"`},
		"canny":    {`{"claim": "the tests pass", "tests": "--- FAIL: TestA (0.00s)\nFAIL\n", "diff": ` + diff + `}`, `"verdict":"reject"`},
		"curate":   {`{"records": "not json\n{\"text\": \"Tomatoes need water every other day.\"}"}`, `{"line":1,"verdict":"drop"`},
		"compact":  {`{"task": "find the toast", "file": "speech.txt"}`, `"lines":2`},
		"navigate": {`{"issue": "tomatoes need water", "top": 1.0}`, `"path":"notes/garden.md"`},
		"walk":     {`{"question": "how long are backups kept?", "vault": "notes"}`, `"page":"index.md"`},
		"laugh":    {`{"file": "speech.txt", "occasion": "a wedding", "audience": [{"name": "aunt", "weight": null}]}`, `{"name":"aunt","seats":200}`},
		"steer":    {`{"text": "Tally files receipts.", "goal": null}`, `"text":"Tally files receipts."`},
		"physics":  {`{"things": ["a duck", "a laser"], "how": "is hit by"}`, `"second":"a laser"`},
		"collide":  {`{"folder": "notes", "lens": "chores"}`, `"pairs":1`},
		"bisect":   {`{"good": "HEAD~1", "cmd": "cat message", "symptom": "the message is rude"}`, `"first_bad":`},
	}
	r := connect(t, setup{options: mcpserver.Options{WorkDir: dir, Trusted: true}, model: saysotest.Options{
		Answer: func(state protocol.Content, q protocol.Question) []float64 {
			if q.Type == protocol.TypeNoul && strings.Contains(state.String(), "Sorry") {
				return saysotest.Pick(q, protocol.No, 0.95)
			}
			return saysotest.Pick(q, q.Labels()[0], 0.95)
		},
	}})
	list, err := r.session.ListTools(t.Context(), nil)
	if must(t, err); len(list.Tools) != len(calls) {
		t.Errorf("%d tools are listed, want %d", len(list.Tools), len(calls))
	}
	for _, tool := range list.Tools {
		_, input := schemaOf(t, tool.InputSchema)
		schema, output := schemaOf(t, tool.OutputSchema)
		if both := input + output; strings.Contains(both, `"null"`) || strings.Contains(both, ":true") || !strings.Contains(tool.Description, "Use it") {
			t.Errorf("%s has an untyped value, or does not say when to use it: %s", tool.Name, both)
		}
		var result map[string]any
		_ = json.Unmarshal([]byte(r.succeeds(tool.Name, calls[tool.Name][0], calls[tool.Name][1])), &result) // succeeds reports it
		if err := schema.Validate(result); err != nil {
			t.Errorf("%s: %v", tool.Name, err)
		}
	}
}

func TestOptionsKeepTheirOrder(t *testing.T) {
	r := connect(t, setup{})
	r.succeeds("jev_ask", `{"state": "x", "questions": {"q": {"type": "choice", "instructions": "Which?", "criteria": {"z": null, "a": "first", "m": ""}}}}`, `"choice":"z"`, `"calls":1`)
	if got := r.model.Calls()[0].Request.Questions[0].Labels(); !slices.Equal(got, []string{"z", "a", "m"}) {
		t.Errorf("the model got %v", got)
	}
}

func TestHalfAnEmojiIsStillText(t *testing.T) {
	connect(t, setup{}).succeeds("jev_ask", `{"state": "cut here \ud83d", `+spam+`}`)
}

func TestBadArgumentsSayWhatToDo(t *testing.T) {
	var notes []string
	for i := range 40 {
		notes = append(notes, fmt.Sprintf("%d.md", i), fmt.Sprintf("Note number %d.", i))
	}
	r := connect(t, setup{options: mcpserver.Options{WorkDir: tree(t, append(notes, "empty.log", "", "long.log", strings.Repeat("line\n", 5001))...)}})
	r.fails("collide", `{"folder": ".", "top": "3"}`, "top", "integer")
	r.fails("collide", `{"folder": ".", "lense": "x"}`, "lense", "this tool takes folder, lens")
	r.fails("collide", `{"folder": "."}`, "780 pairs", `"yes"`, `"max_pairs"`)
	r.fails("collide", `{"folder": "1.md"}`, "not a folder")
	r.fails("route", `{}`, "task")
	r.fails("route", `null`, "task")
	r.fails("jev_ask", `{"questions": {"a": {"type": "bool"}}}`, "noul")
	r.fails("jev_ask", `{"questions": {"a": {"type": "choice", "instructions": "Which?", "criteria": ["a", "b"]}}}`, `criteria of "a"`, "object")
	r.fails("jev_ask", `{"state": "`+strings.Repeat("x", 24_001)+`", `+spam+`}`, "24,000")
	r.fails("jev_ask", `{"state": "x", "file": "1.md", `+spam+`}`, "use one")
	r.fails("jev_ask", `{"file": "empty.log", `+spam+`}`, "is empty")
	r.fails("map", `{"file": "long.log", `+spam+`}`, "over the limit of 5000")
	r.fails("map", `{`+spam+`}`, `"items" or "file"`)
	r.fails("compact", `{"task": "x"}`, `"text" or "file"`)
	if calls := r.model.Calls(); len(calls) > 0 {
		t.Errorf("the model was asked %d times", len(calls))
	}
}

func TestOneCapCoversAllCallsAndKeepsWhatWasPaidFor(t *testing.T) {
	reply := &saysotest.Reply{Body: `{"model": "m", "answers": {"spam": {"type": "noul", "noul": 0.9}}, "usage": {"input_tokens": 10, "output_tokens": 1, "cost": 0.1}}`}
	r := connect(t, setup{maxUSD: new(0.35), model: saysotest.Options{Intercept: func(saysotest.Call) *saysotest.Reply { return reply }}})
	r.succeeds("jev_ask", `{"state": "first", `+spam+`}`, `"cost":0.1`)
	r.fails("map", `{"items": ["a", "b", "c", "d", "e"], `+spam+`}`, "only the first 2 of 5", "spending cap", "only the user", `"item":"b"`)
	r.fails("jev_ask", `{"state": "last", `+spam+`}`, "spending cap")
	if calls := r.model.Calls(); len(calls) != 3 {
		t.Errorf("%d requests were paid for", len(calls))
	}
}

func TestProgressRisesToTheTotal(t *testing.T) {
	r := connect(t, setup{})
	r.succeeds("laugh", `{"script": "Good evening.\nTo the couple!"}`, `"groups":[]`)
	for i, line := range []string{"Good evening.", "To the couple!"} {
		if got := <-r.progress; got.Progress != float64(i+1) || got.Total != 2 || !strings.HasSuffix(got.Message, line) {
			t.Errorf("got %+v", got)
		}
	}
}

// stalling is a model that holds a request about "slow" until the test ends.
func stalling(t *testing.T, arrived chan<- struct{}) saysotest.Options {
	return saysotest.Options{Intercept: func(call saysotest.Call) *saysotest.Reply {
		if call.Request.State.String() == "slow" {
			arrived <- struct{}{}
			<-t.Context().Done()
		}
		return nil
	}}
}

func TestCallsOverlapAndEndWithTheServer(t *testing.T) {
	arrived := make(chan struct{}, 1)
	life, stop := context.WithCancel(t.Context())
	r := connect(t, setup{model: stalling(t, arrived), stop: life})
	r.succeeds("jev_ask", `{"state": "first", `+spam+`}`)
	var slow, quick sync.WaitGroup
	slow.Go(func() { r.fails("jev_ask", `{"state": "slow", `+spam+`}`, "stopping") })
	<-arrived
	for i := range 8 {
		quick.Go(func() {
			r.succeeds("map", fmt.Sprintf(`{"items": ["text %d"], %s}`, i, spam), fmt.Sprintf(`"item":"text %d"`, i), `"calls":1,`)
		})
	}
	quick.Wait()
	stop()
	slow.Wait()
}

func TestACancelledCallEnds(t *testing.T) {
	arrived := make(chan struct{}, 1)
	r := connect(t, setup{model: stalling(t, arrived)})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-arrived; cancel() }()
	r.try(ctx, "jev_ask", `{"state": "slow", `+spam+`}`)
	// A first request goes alone, so this one is answered only once the other has let go.
	r.succeeds("jev_ask", `{"state": "next", `+spam+`}`)
}
