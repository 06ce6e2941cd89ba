package steer

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sayso"
	"sayso/internal/hub/hubtest"
	"sayso/protocol"
	"sayso/saysotest"
)

func flags(t *testing.T, client *sayso.Client, input Input) (all [][]Flag) {
	t.Helper()
	if _, err := Run(t.Context(), client, input, func(p Progress) { all = append(all, p.Sentence.Flags) }); err != nil {
		t.Fatal(err)
	}
	return all
}

func newClient(t *testing.T, options sayso.Options) *sayso.Client {
	options.Home, options.NoRecord = t.TempDir(), true
	client := sayso.New(&options)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func TestFlags(t *testing.T) {
	// The stand-in passes everything, but has some doubt of "Acme".
	server := saysotest.NewServer(&saysotest.Options{Answer: func(state protocol.Content, q protocol.Question) []float64 {
		switch asked := q.Instructions.String(); {
		case strings.Contains(asked, "statistic") && strings.Contains(state.String(), "Acme"):
			return []float64{0.7, 0.3}
		case strings.Contains(asked, "statistic"), strings.Contains(asked, "repeat"):
			return []float64{0.05, 0.95}
		}
		return []float64{0.95, 0.05}
	}})
	defer server.Close()
	client := newClient(t, sayso.Options{BaseURL: server.URL})
	for _, c := range []struct{ text, sources, want string }{
		{"Acme uses it.", "", "[[]]"},
		{"Acme uses it.", "It is a tool.", "[[invented]]"},
		{"It has 12,000 users. Forty per cent pay. 41% stay.", "12k users, of whom 40% pay", "[[] [] [invented]]"},
		{`She said "it saved my whole week". See [this](https://example.com/42) and ` + "`-n 7`.", "She liked it.", "[[invented] []]"},
		{"Backups run every night. Every night, backups run. Backups run every 2 nights.", "", "[[] [repeats] []]"},
	} {
		if got := fmt.Sprint(flags(t, client, Input{Text: c.text, Sources: c.sources})); got != c.want {
			t.Errorf("%q with the sources %q: got %s, want %s", c.text, c.sources, got, c.want)
		}
	}
}

func TestTheBuiltInModelSteersAPitch(t *testing.T) {
	t.Setenv("SAYSO_MODELS", hubtest.Dir(t))
	read := func(name string) string {
		text, err := os.ReadFile("../../examples/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	client := newClient(t, sayso.Options{Provider: "local"})
	for _, sources := range []string{"", read("pitch-sources.txt")} {
		got := flags(t, client, Input{Text: read("pitch.txt"), Goal: "Get a freelancer to try Tally", Sources: sources})
		for i, want := range []Flag{"", "", Invented, "", OffGoal, Filler, ""} {
			if want == "" && len(got[i]) > 0 || want != "" && !slices.Contains(got[i], want) {
				t.Errorf("with %d bytes of sources, sentence %d has %v, want %q", len(sources), i+1, got[i], want)
			}
		}
	}
}
