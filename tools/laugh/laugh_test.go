package laugh

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sayso"
	"sayso/internal/hub/hubtest"
	"sayso/protocol"
	"sayso/saysotest"
)

func newClient(t *testing.T, options sayso.Options) *sayso.Client {
	options.Home, options.NoRecord, options.NoCache = t.TempDir(), true, true
	client := sayso.New(&options)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func TestSeatsAlwaysAddUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sum := 0
		for _, seats := range apportion(RoomSize, rapid.SliceOfN(rapid.Float64Range(1e-9, maxWeight), 1, maxGroups).Draw(t, "weights")) {
			sum += seats
		}
		if sum != RoomSize {
			t.Fatalf("%d seats", sum)
		}
	})
}

func TestScoresWeighTheGroups(t *testing.T) {
	server := saysotest.NewServer(&saysotest.Options{Answer: func(_ protocol.Content, q protocol.Question) []float64 {
		switch {
		case q.Type == protocol.TypeNoul:
			return []float64{0.8, 0.2}
		case strings.Contains(q.Instructions.String(), "nurse"):
			return []float64{0.4, 0.2, 0, 0, 0, 0.4, 0}
		}
		return saysotest.Pick(q, string(Moved), 1)
	}})
	defer server.Close()
	input := Input{Script: "One.\nTwo.\nThree.\nFour.\nFive.", Audience: []Group{{"nurse", 3}, {Name: "surgeon"}}}
	result, err := Run(t.Context(), newClient(t, sayso.Options{BaseURL: server.URL}), input, nil)
	if err != nil {
		t.Fatal(err)
	}
	// Laugh is (60 + 90/2)/2, warmth is (50 + 60/2 + 30/4)/2, and a fifth of landed is warmth.
	if l := result.Lines[4]; l.Seats != (Seats{Laugh: 60, Chuckle: 30, Moved: 50, Applause: 60}) || l.Laugh != 53 || l.Warmth != 44 || l.Landed != 51 || l.Kind != Joke {
		t.Errorf("got %+v", l)
	}
	if !server.Received(`"earlier_lines":"Two.\nThree.\nFour.","line":"Five."`) {
		t.Error("the last line did not go with the three before it")
	}
}

func TestARecordingIsSplitAtEndsPausesAndCommas(t *testing.T) {
	var words []sayso.Word
	at := 0.0
	for text := range strings.FieldsSeq("Ask Dr. Lee. So _ _ _ _ here we go _ _ _ _ " + strings.Repeat("and, ", 22)) {
		if text != "_" {
			words = append(words, sayso.Word{Text: text, Start: at, End: at + 0.25})
		}
		at += 0.25
	}
	words[6].End = words[7].Start // "go" is stretched over its pause
	var got []string
	for _, cue := range spokenCues(words) {
		got = append(got, fmt.Sprint(len(cue.Delivery.Words), cue.Delivery.WordsPerMinute, cue.Delivery.Pause))
	}
	if want := []string{"3 240 0", "4 111 0", "20 240 0.83", "2 240 0"}; !slices.Equal(got, want) {
		t.Errorf("words, pace and pause are %q, want %q", got, want)
	}
}

func TestTheBuiltInModelHearsASpeech(t *testing.T) {
	const kinds = "jjjdjjdjsssjs" // joke, dull or sincere
	t.Setenv("SAYSO_MODELS", hubtest.Dir(t))
	script, err := os.ReadFile("../../examples/speech.txt")
	if err != nil {
		t.Fatal(err)
	}
	client, right := newClient(t, sayso.Options{Provider: "local"}), 0
	result, err := Run(t.Context(), client, Input{Script: string(script)}, func(p Progress) {
		if (p.Line.Kind == Joke) == (kinds[p.Done-1] == 'j') {
			right++
		}
		if asked := client.Usage().Calls; asked > p.Done+1 {
			t.Errorf("line %d was shown only after %d had been judged", p.Done, asked)
		}
	})
	if err != nil || right < 11 || kinds[result.Rework[0].Number-1] != 'd' {
		t.Errorf("%d of 13 right; rework %v; %v", right, result.Rework, err)
	}
}
