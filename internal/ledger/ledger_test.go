package ledger

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sayso/internal/redact"
	"sayso/protocol"
)

func testOptions(dir string) Options {
	return Options{Dir: dir, Secret: func() ([]byte, error) { return []byte("test secret"), nil }, Redactor: &redact.Redactor{}}
}

func decide(state string, question protocol.Question, probabilities ...float64) Decision {
	answer := question.Gate.Apply(protocol.NewAnswer(question, probabilities), protocol.DefaultFloor)
	return Decision{
		Request: protocol.Request{
			State: protocol.Text(state), Questions: []protocol.Question{question},
			Origin: protocol.Origin{Tool: "map", Source: "stdin:1"},
		},
		Info: protocol.Info{Provider: "custom", Name: "latest", Endpoint: "http://127.0.0.1/v1/systemone"},
		Response: protocol.Response{
			Model: "model-1", Answers: protocol.Answers{answer}, Duration: 12 * time.Millisecond,
			Usage: protocol.Usage{InputTokens: 20, OutputTokens: 1, USD: 0.00001},
		},
	}
}

func some(count int) []Decision {
	decisions := make([]Decision, count)
	for i := range decisions {
		decisions[i] = decide(fmt.Sprint("ticket ", i), protocol.Noul("Is it urgent?"), 0.75, 0.25)
	}
	return decisions
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIntact(t testing.TB, l *Ledger, records int64) {
	t.Helper()
	if v := must(l.Verify()); !v.Intact || v.Records != records {
		t.Fatalf("want %d intact records, got %+v", records, v)
	}
}

func everythingIn(dir string) string {
	var all []byte
	for _, entry := range must(os.ReadDir(dir)) {
		all = append(all, must(os.ReadFile(filepath.Join(dir, entry.Name())))...)
	}
	return string(all)
}

func TestARecordReadsBack(t *testing.T) {
	l := Open(testOptions(filepath.Join(t.TempDir(), "new")))
	question := protocol.Choice("Which team?", "billing", "technical")
	d := decide("card declined", question, 0.95, 0.05)
	d.Raw = protocol.Answers{protocol.NewAnswer(question, []float64{0.6, 0.4})}
	id := must(l.Append([]Decision{d}))[0]

	r := must(l.Find(strings.ToUpper(id[:5])))
	if r.ID != id || r.Tool != "map" || r.Source != "stdin:1" || r.Model != "model-1" || r.Action != protocol.Act ||
		r.Usage != d.Response.Usage || r.DurationMS != 12 || time.Since(r.Time) > time.Hour {
		t.Errorf("got %+v", r.Entry)
	}
	if r.Raw[0].Probability("billing") != 0.6 || r.Answers[0].Probability("billing") != 0.95 || !r.Answers[0].Sure {
		t.Errorf("raw %+v, calibrated %+v", r.Raw, r.Answers)
	}
	if info := must(os.Stat(l.decisions.activePath())); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestAnswersAreInTheProtocolsForm(t *testing.T) {
	l := Open(testOptions(t.TempDir()))
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(rapid.StringOfN(rapid.RuneFrom([]rune("ab\"\\\n\x01é😀")), 1, 4, -1), 2, 5, rapid.ID).Draw(t, "names")
		question := rapid.SampledFrom([]protocol.Question{
			protocol.Noul("?"), protocol.Choice("?", names...), protocol.Score("?", names...),
		}).Draw(t, "question").WithID(names[0])
		probabilities := make([]float64, len(question.Labels()))
		probabilities[0] = rapid.Float64Range(0, 1).Draw(t, "p")
		probabilities[len(probabilities)-1] = 1 - probabilities[0]
		d := decide("text", question, probabilities...)

		var stored struct {
			Answers jsontext.Value `json:"answers"`
		}
		want := jsontext.Value(must(json.Marshal(d.Response.Answers)))
		err := json.Unmarshal(must(l.Find(must(l.Append([]Decision{d}))[0])).line, &stored)
		if errors.Join(err, stored.Answers.Format(jsontext.CanonicalizeRawFloats(true)), want.Format()) != nil || !bytes.Equal(stored.Answers, want) {
			t.Fatalf("stored %s, want %s", stored.Answers, want)
		}
	})
}

func TestEachRowOfAGroupKeepsItsOwnQuestion(t *testing.T) {
	l := Open(testOptions(t.TempDir()))
	questions := []protocol.Question{protocol.Choice("?", "a", "b"), protocol.Choice("?", "b", "a"), protocol.Choice("!", "b", "a")}
	var decisions []Decision
	for _, question := range questions {
		decisions = append(decisions, decide("text", question, 1, 0))
	}
	keys := map[string]bool{}
	for i, id := range must(l.Append(decisions)) {
		r := must(l.Find(id))
		if keys[r.Gates[0].FitKey] = true; !sameQuestion(r.Questions[0], questions[i]) || len(keys) != i+1 {
			t.Errorf("row %d has %+v and %+v", i, r.Questions, r.Gates)
		}
	}
}

func TestNoTextIsKeptUnlessAsked(t *testing.T) {
	private := decide("walrus", protocol.Choice("About the narwhal?", "beluga", "orca").WithID("Is the manatee here"), 1, 0)
	private.Request.Origin.Private = true
	private.Request.About = protocol.Text("dugong")
	scored := decide("walrus", protocol.Score("narwhal", "beluga", "orca"), 1, 0)
	scored.Request.Origin.Private = true
	invalid := decide("walrus", protocol.Noul("Is it?"), 1, 0)
	invalid.Response.Answers[0] = protocol.Answer{Type: protocol.TypeNoul, Err: errors.New("picks walrus")}
	echoed := Decision{Request: private.Request, Err: protocol.Errorf(protocol.ErrOutage, "the server said: walrus")}
	words := []string{"walrus", "narwhal", "beluga", "orca", "manatee", "dugong"}

	options := testOptions(t.TempDir())
	must(Open(options).Append([]Decision{private, scored, invalid, echoed}))
	for _, word := range words {
		if strings.Contains(everythingIn(options.Dir), word) {
			t.Errorf("%q is on disk", word)
		}
	}

	options.KeepText = true
	l := Open(options)
	id := must(l.Append([]Decision{private}))[0]
	if r := must(l.Find(id)); r.Text.State.String() != "walrus" || r.Question(0).Options[1].Name != "orca" {
		t.Errorf("kept %+v", r.Text)
	}
	check(t, os.Remove(filepath.Join(options.Dir, textFile)))
	if all := everythingIn(options.Dir); must(l.Find(id)).Text != nil || slices.ContainsFunc(words, func(w string) bool { return strings.Contains(all, w) }) {
		t.Error("text outlived the side store")
	}
	wantIntact(t, l, 5)
}

func TestKeptTextIsRedacted(t *testing.T) {
	options := testOptions(t.TempDir())
	options.KeepText = true
	l := Open(options)
	d := decide("from ann@corp.io", protocol.Choice("Is it for bob@corp.io?", "cat@corp.io", "dan@corp.io"), 0.5, 0.5)
	d.Request.Origin.Source = "mail/eve@corp.io/1.txt"
	r := must(l.Find(must(l.Append([]Decision{d}))[0]))
	revealed := must(l.Reveal(r, "Dan@corp.io"))[0].Labels()
	must(l.Label([]Correction{must(r.Correct(0, 1))}))
	if all := everythingIn(options.Dir); strings.Contains(all, "corp.io") || revealed[1] != "Dan@corp.io" {
		t.Errorf("revealed %v, stored %s", revealed, all)
	}
}

func TestFingerprintsAreKeyed(t *testing.T) {
	fingerprint := func(secret, state string) string {
		options := testOptions(t.TempDir())
		options.Secret = func() ([]byte, error) { return []byte(secret), nil }
		l := Open(options)
		return must(l.Find(must(l.Append([]Decision{decide(state, protocol.Noul("?"), 1, 0)}))[0])).Fingerprint
	}
	if base := fingerprint("k", "x"); base != fingerprint("k", "x") || base == fingerprint("k", "y") || base == fingerprint("j", "x") {
		t.Error("a fingerprint must depend on the secret and the state, and on nothing else")
	}
}

func TestFailuresAndUnknownCost(t *testing.T) {
	l := Open(testOptions(t.TempDir()))
	decisions := some(3)
	decisions[0].Response.Usage = protocol.Usage{CostUnknown: true}
	decisions[1].Response, decisions[1].Err = protocol.Response{}, protocol.Errorf(protocol.ErrTimeout, "no reply")
	decisions[2].Response, decisions[2].Err = protocol.Response{}, protocol.Errorf(protocol.ErrRefused, "config.json refuses")
	ids := must(l.Append(decisions))
	unpriced, timeout, refused := must(l.Find(ids[0])), must(l.Find(ids[1])), must(l.Find(ids[2]))
	if !unpriced.Usage.CostUnknown || !timeout.Usage.CostUnknown || refused.Usage.CostUnknown {
		t.Errorf("costs: %+v, %+v, %+v", unpriced.Usage, timeout.Usage, refused.Usage)
	}
	if *refused.Error != (Failure{string(protocol.ErrRefused), true, "config.json refuses"}) || refused.Action != protocol.Escalate {
		t.Errorf("got %+v", refused)
	}
	if _, err := refused.Correct(0, 0); err == nil {
		t.Error("a failed decision took a label")
	}
}

func TestLabels(t *testing.T) {
	l := Open(testOptions(t.TempDir()))
	d := some(1)[0]
	level := protocol.Score("How bad?", "low", "high").WithID("level")
	d.Request.Questions = append(d.Request.Questions, level)
	d.Response.Answers = append(d.Response.Answers, level.Gate.Apply(protocol.NewAnswer(level, []float64{0.5, 0.5}), 0.7))
	id := must(l.Append([]Decision{d}))[0]
	label := func(question, outcome int) int {
		return must(l.Label([]Correction{must(must(l.Find(id)).Correct(question, outcome))}))
	}
	changes := []int{label(0, 0), label(0, 1), label(0, 1)}
	if unsure := must(l.Unsure(9)); !slices.Equal(changes, []int{1, 1, 0}) || !slices.Equal(unsure[0].Unsure(), []int{1}) {
		t.Errorf("changes %v, unsure %v", changes, unsure[0].Unsure())
	}
	label(1, 1)
	want := []Label{{"level", "high", 1}, {"answer", "no", 1}}
	if got := must(l.Labelled()); len(got) != 1 || !slices.Equal(got[0].Labels, want) || len(must(l.Unsure(9))) != 0 {
		t.Errorf("got %+v", got)
	}

	path := l.labels.activePath()
	check(t, os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte(`"outcome":1`), []byte(`"outcome":0`), 1), 0o600))
	if _, err := l.Labelled(); err == nil || must(l.Verify()).Intact {
		t.Error("an edited label went unnoticed")
	}
}

func TestAnAmbiguousPrefixIsRefused(t *testing.T) {
	l := Open(testOptions(t.TempDir()))
	ids := must(l.Append(some(17))) // ids start with one of 16 letters
	slices.Sort(ids)
	for i := range len(ids) - 1 {
		if _, err := l.Find(ids[i][:1]); ids[i][0] == ids[i+1][0] && err == nil {
			t.Errorf("%q names both %s and %s", ids[i][:1], ids[i], ids[i+1])
		}
	}
}

func BenchmarkAppend(b *testing.B) {
	for _, group := range []int{1, 128} {
		b.Run(fmt.Sprint(group), func(b *testing.B) {
			l := Open(testOptions(b.TempDir()))
			question := protocol.Choice("Which team should take this ticket?", "billing", "technical", "sales")
			decisions := slices.Repeat([]Decision{decide("I was charged twice for my subscription", question, 0.91, 0.06, 0.03)}, group)
			for b.Loop() {
				must(l.Append(decisions))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*group), "ns/record")
		})
	}
}
