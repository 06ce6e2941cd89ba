package chat_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"sayso"
	"sayso/protocol"
	"sayso/saysotest"
	"sayso/tools/chat"
)

// speaker is a stand-in that has a reply in mind, and spells it one character a key.
type speaker struct{ goal, word, reply string }

func (s speaker) answer(state protocol.Content, question protocol.Question) []float64 {
	switch chat.Phase(question.ID) {
	case chat.Planning:
		return saysotest.Pick(question, s.goal, 0.9)
	case chat.Typing:
		_, line, _ := strings.Cut(state.String(), "Typed so far: ")
		quoted, _ := strconv.QuotedPrefix(line)
		typed, _ := strconv.Unquote(quoted)
		rest := strings.TrimPrefix(s.reply, typed)
		return saysotest.Pick(question, cmp.Or(strings.ReplaceAll(rest[:min(len(rest), 1)], " ", chat.Space), chat.Send), 0.9)
	}
	if slices.Contains(question.Labels(), s.word) {
		return saysotest.Pick(question, s.word, 0.9)
	}
	return saysotest.Pick(question, protocol.NoneOfThese, 0.9)
}

type fixture struct {
	server   *saysotest.Server
	client   *sayso.Client
	settings *chat.Settings
	home     string
	events   []chat.Event
}

func newFixture(t *testing.T, script saysotest.Options, options sayso.Options) *fixture {
	t.Helper()
	f := &fixture{server: saysotest.NewServer(&script), home: cmp.Or(options.Home, t.TempDir())}
	t.Cleanup(f.server.Close)
	options.BaseURL, options.Home, options.Dir = f.server.URL, f.home, f.home
	f.client = sayso.New(&options)
	t.Cleanup(func() { _ = f.client.Close() })
	var err error
	if f.settings, err = chat.LoadSettings(&options); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f *fixture) say(t *testing.T, input chat.Input) chat.Result {
	t.Helper()
	input.Settings = f.settings
	result, err := chat.Run(t.Context(), f.client, input, func(e chat.Event) { f.events = append(f.events, e) })
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// stored returns all that the home's files hold, and checks that only the owner can read them.
func (f *fixture) stored(t *testing.T) string {
	t.Helper()
	var all strings.Builder
	err := filepath.WalkDir(f.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == f.home || entry.Name() == "config.json" {
			return err
		}
		if info, err := entry.Info(); err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		data, _ := os.ReadFile(path) // a folder has none
		all.Write(data)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.ToLower(all.String())
}

func TestHelloSkipsTheTournamentAndCostsLittle(t *testing.T) {
	for _, greeting := range []string{"Hi", "Hello"} {
		f := newFixture(t, saysotest.Options{Answer: speaker{goal: "greet", reply: greeting}.answer}, sayso.Options{})
		result := f.say(t, chat.Input{Message: "hello"})
		t.Logf("%s: %d tokens", greeting, result.InputTokens)
		if result.Reply != greeting || result.Ended != chat.Sent || result.Requests != len(greeting)+2 || result.InputTokens >= 10_639/2 {
			t.Errorf("got %+v", result)
		}
		for i, call := range f.server.Calls() {
			if event := f.events[i]; string(event.Call.Request) != string(call.Body) || event.Keys != i || event.Text != greeting[:min(i, len(greeting))] {
				t.Errorf("event %d is %+v for the request %s", i, event, call.Body)
			}
		}
		if goals := len(f.server.Calls()[0].Request.Questions[0].Options); goals != 10 {
			t.Errorf("%d goals", goals)
		}
	}
}

func TestTournamentFitsTheServersLimit(t *testing.T) {
	for _, limit := range []int{255, 52} {
		var mu sync.Mutex
		offered, second := map[string]bool{}, make(chan struct{})
		together := false
		f := newFixture(t, saysotest.Options{
			Answer: speaker{"answer", "2000", "It is 2000."}.answer,
			Intercept: func(call saysotest.Call) *saysotest.Reply {
				question := call.Request.Questions[0]
				if len(question.Options) > limit {
					return &saysotest.Reply{Status: http.StatusUnprocessableEntity}
				}
				if phase := chat.Phase(question.ID); phase == chat.Heat || phase == chat.Final {
					if !slices.Contains(question.Labels(), protocol.NoneOfThese) {
						t.Errorf("request %d has no way out", call.Number)
					}
					mu.Lock()
					for _, label := range question.Labels() {
						offered[label] = true
					}
					mu.Unlock()
				}
				switch call.Number { // one group waits for a later one
				case 10:
					select {
					case <-second:
						together = true
					case <-time.After(20 * time.Second):
					}
				case 11:
					close(second)
				}
				return nil
			},
		}, sayso.Options{NoRecord: true, NoCache: true})
		result := f.say(t, chat.Input{Message: "What follows 1999, Zorblat?"})
		if result.Word != "2000" || result.Ended != chat.Sent || limit == 255 && result.Reply != "It is 2000." || !together {
			t.Errorf("limit %d: got %+v; in parallel: %v", limit, result, together)
		}
		checkCandidates(t, offered)
	}
}

func checkCandidates(t *testing.T, offered map[string]bool) {
	t.Helper()
	if len(offered) < 9_500 || len(offered) > 10_500 {
		t.Errorf("%d candidates", len(offered))
	}
	for _, word := range []string{"Zorblat", "255", "2100", "blue"} {
		if !offered[word] {
			t.Errorf("%s was no candidate", word)
		}
	}
}

func TestCaps(t *testing.T) {
	script := saysotest.Options{Answer: speaker{goal: "greet", reply: "Hello there"}.answer}
	t.Setenv("JEV_CHAT_MAX_KEYSTROKES", "3")
	if got := newFixture(t, script, sayso.Options{}).say(t, chat.Input{Message: "hi"}); got.Ended != chat.KeyCap || got.Reply != "Hel" {
		t.Errorf("got %+v", got)
	}

	t.Setenv("SAYSO_PRICE", "1")
	t.Setenv("JEV_CHAT_MAX_USD_PER_REPLY", "0.01")
	script.Answer = speaker{goal: "answer"}.answer
	f := newFixture(t, script, sayso.Options{})
	if got := f.say(t, chat.Input{Message: "why?"}); got.Ended != chat.CostCap || got.USD > 0.01 || got.USD < 0.005 || got.Requests != len(f.server.Calls()) {
		t.Errorf("got %+v after %d requests", got, len(f.server.Calls()))
	}
}

func TestStopKeepsWhatWasTyped(t *testing.T) {
	f := newFixture(t, saysotest.Options{Answer: speaker{goal: "greet", reply: "Hello"}.answer}, sayso.Options{})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	result, err := chat.Run(ctx, f.client, chat.Input{Message: "hi", Settings: f.settings}, func(e chat.Event) {
		if e.Text == "He" {
			stop()
		}
	})
	if !errors.Is(err, context.Canceled) || result.Ended != chat.Stopped || result.Reply != "He" || !strings.Contains(f.stored(t), `"ended":"stopped"`) {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestTextIsKeptOnlyWhenAsked(t *testing.T) {
	const message = "say zebrafish to 4111 1111 1111 1111 at project moonbeam, bob@example.com"
	for _, keep := range []bool{false, true} {
		home := t.TempDir()
		if err := os.WriteFile(filepath.Join(home, "config.json"), []byte(`{"never_send": ["project moonbeam"]}`), 0o600); err != nil {
			t.Fatal(err)
		}
		f := newFixture(t, saysotest.Options{Answer: speaker{goal: "repeat", reply: "Zebrafish"}.answer}, sayso.Options{Home: home, KeepText: keep, APIKey: "key-of-the-test"})
		f.say(t, chat.Input{Message: message})
		stored := f.stored(t)
		if strings.Contains(stored, "zebra") != keep || strings.Contains(stored, `"picked"`) != keep || !strings.Contains(stored, `"goal":"repeat"`) {
			t.Errorf("keep %v: the home holds the wrong things", keep)
		}
		for _, secret := range []string{"word:4111", "4111 1111", "moonbeam", "bob@", "word:bob", "key-of-the-test"} {
			if strings.Contains(stored, secret) || f.server.Received(secret) {
				t.Errorf("keep %v: %q was sent or kept", keep, secret)
			}
		}
	}
}

func TestManyCannedReplies(t *testing.T) {
	var replies []chat.Canned
	for i := range 600 {
		replies = append(replies, chat.Canned{Text: fmt.Sprintf("Reply %d", i%590)})
	}
	for word, ending := range map[string]chat.Ending{"Reply 577": chat.Sent, "": chat.Declined} {
		f := newFixture(t, saysotest.Options{Answer: speaker{word: word}.answer}, sayso.Options{})
		if got := f.say(t, chat.Input{Message: "which?", Replies: replies}); got.Reply != word || got.Ended != ending {
			t.Errorf("got %+v", got)
		}
	}
}

func TestEvalTotalCapHoldsAcrossRuns(t *testing.T) {
	t.Setenv("SAYSO_PRICE", "1")
	t.Setenv("JEV_EVAL_TOTAL_USD", "0.07")
	options := sayso.Options{Home: t.TempDir(), NoCache: true, NoRecord: true}
	run := func() (chat.Evaluation, float64, error) {
		f := newFixture(t, saysotest.Options{Answer: speaker{goal: "greet", reply: "Hi"}.answer}, options)
		evaluation, err := chat.Eval(t.Context(), f.client, chat.Input{Settings: f.settings}, nil)
		return evaluation, f.client.Usage().USD, err
	}
	first, spent, err := run()
	if err != nil || len(first.Turns) != 18 || fmt.Sprintf("%.3f", first.Score) != "2.056" { // only the greeting is right
		t.Fatalf("score %v in %d turns, %v", first.Score, len(first.Turns), err)
	}
	_, more, err := run()
	if !errors.Is(err, sayso.ErrBudget) || spent+more > 0.07 || more == 0 {
		t.Errorf("spent %v and %v, then %v", spent, more, err)
	}
}
