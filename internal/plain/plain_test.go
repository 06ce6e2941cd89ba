package plain

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sayso"
	"sayso/protocol"
	"sayso/saysotest"
)

// standIn returns a client whose model picks the last option with probability p.
func standIn(t *testing.T, p float64) (*sayso.Client, *saysotest.Server) {
	server := saysotest.NewServer(&saysotest.Options{Answer: func(_ protocol.Content, question protocol.Question) []float64 {
		return saysotest.Pick(question, question.Labels()[len(question.Options)-1], p)
	}})
	client := sayso.New(&sayso.Options{BaseURL: server.URL, Home: t.TempDir(), NoCache: true, NoRecord: true})
	t.Cleanup(func() { client.Close(); server.Close() })
	return client, server
}

func TestTheModelSettlesOnlyDoubt(t *testing.T) {
	const doubtful = "is this rude or offensive?"
	for _, c := range []struct {
		line  string
		p     float64
		want  string
		calls int
	}{
		{"is this a bug or a feature?; email vs chat; how bad is it?", 0.99, "choice: a bug | a feature && choice: email | chat && score", 0},
		{doubtful, 0.99, "choice: rude | offensive", 1},
		{doubtful, 0.8, "noul", 1},
		{doubtful + "; is it late?; does it take cash or cards?", 0.99, "choice: rude | offensive && noul && noul", 1},
	} {
		client, server := standIn(t, c.p)
		if got := label(Read(t.Context(), client, c.line)); got != c.want || len(server.Calls()) != c.calls {
			t.Errorf("%s at %v: got %s in %d calls", c.line, c.p, got, len(server.Calls()))
		}
	}

	client, server := standIn(t, 0.99)
	server.Script(saysotest.Reply{Status: 401})
	if _, err := Read(t.Context(), client, doubtful); !errors.Is(err, protocol.ErrKey) {
		t.Errorf("a model that fails should be an error, got %v", err)
	}
}

func TestWhatIsAsked(t *testing.T) {
	readings, err := Read(t.Context(), nil, "choice which team? billing=payments or refunds, infra; is it late? yes or no; is it late? yes or no")
	if err != nil {
		t.Fatal(err)
	}
	team := readings[0].Question
	if team.Instructions.String() != "which team?" || team.Options[0].Description.String() != "payments or refunds" || readings[1].Question.Instructions.String() != "is it late?" {
		t.Errorf("got %+v", readings)
	}
	if err := (protocol.Request{Questions: Questions(readings)}).Validate(); err != nil {
		t.Error(err)
	}
}

func TestOnlyABareComparisonNeedsACriterion(t *testing.T) {
	for line, bare := range map[string]bool{"email or chat": true, "a vs b vs c?": true, "email or chat for outages": false, "which is faster? email or chat": false} {
		readings, _ := Read(t.Context(), nil, line)
		question := readings[0].Question
		tie := protocol.NewAnswer(question, saysotest.Pick(question, "", 0.51))
		if got := strings.Contains(readings[0].Hint(tie), "criterion"); got != bare {
			t.Errorf("%s: hinted is %v", line, got)
		}
	}
}

// checkLine holds for any line: it is refused for a stated reason, or gives valid questions in the user's own words.
func checkLine(t interface{ Fatalf(string, ...any) }, line string, readings []Reading, err error) {
	if kind := protocol.KindOf(err); kind == protocol.ErrInvalid || kind == protocol.ErrTooLarge {
		return
	}
	if err = errors.Join(err, protocol.Request{Questions: Questions(readings)}.Validate()); err != nil {
		t.Fatalf("%q: %v", line, err)
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), "") }
	for _, question := range Questions(readings) {
		invented := slices.ContainsFunc(question.Options, func(o protocol.Option) bool { return !strings.Contains(squeeze(line), squeeze(o.Name)) })
		if invented || len(question.Labels()) < 2 {
			t.Fatalf("%q gives %q", line, question.Labels())
		}
	}
}

func TestAnyRunOfWordsIsRead(t *testing.T) {
	words := strings.Fields(`is does should we this it the a of to in be how which rate score choice pick between and or vs not yes no tea big use
		A. B. 1) 2) - 1-5 , ; : ? . | / ( ) " ' = it's http://x/y?z 漢`)
	rapid.Check(t, func(rt *rapid.T) {
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 14).Draw(rt, "words"), " ")
		readings, err := Read(t.Context(), nil, line)
		checkLine(rt, line, readings, err)
	})
}

func FuzzRead(f *testing.F) {
	f.Add(`is it "a; b" or (c)? A. x B. y; how bad: low|high`)
	f.Add("so, should we use tea, milk or a cup of it; which of 1 and 2 - rate it 1-5")
	f.Fuzz(func(t *testing.T, line string) {
		readings, err := Read(t.Context(), nil, line)
		checkLine(t, line, readings, err)
	})
}
