package bulk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sayso"
	"sayso/internal/lines"
	"sayso/internal/table"
	"sayso/protocol"
	"sayso/saysotest"
)

// newClient's server takes a text's first word as the probability of yes, and fails a request that says "down".
func newClient(t *testing.T, options sayso.Options) *sayso.Client {
	t.Helper()
	t.Setenv("JEV_RETRIES", "0")
	server := saysotest.NewServer(&saysotest.Options{
		Answer: func(state protocol.Content, _ protocol.Question) []float64 {
			word, _, _ := strings.Cut(state.String(), " ")
			p, _ := strconv.ParseFloat(word, 64)
			return []float64{p, 1 - p}
		},
		Intercept: func(call saysotest.Call) *saysotest.Reply {
			if bytes.Contains(call.Body, []byte("down")) {
				return &saysotest.Reply{Status: http.StatusServiceUnavailable}
			}
			return nil
		},
	})
	options.Provider, options.BaseURL, options.APIKey, options.Home = "typesafe", server.URL, "key", t.TempDir()
	client := sayso.New(&options)
	t.Cleanup(func() { client.Close(); server.Close() })
	return client
}

func jobOf(source *Source) Job {
	return Job{Source: source, Questions: []protocol.Question{protocol.Noul("q")}}
}

func collect(names *[]string) func(Result) error {
	return func(result Result) error {
		*names = append(*names, result.Name)
		return nil
	}
}

func TestMapCountsEveryKindOfRow(t *testing.T) {
	texts := []string{"1", " ", "0.6", strings.Repeat("x", protocol.MaxStateChars+1), "0", "1"}
	var names []string
	s, err := Map(t.Context(), newClient(t, sayso.Options{}), jobOf(Texts("list", texts)), collect(&names))
	got := []int{s.Rows, s.Empty, s.Failed, s.Unsure, s.Cached, s.Tallies[0].Counts[0], s.Tallies[0].Counts[1]}
	if err != nil || !slices.Equal(names, texts) || !slices.Equal(got, []int{6, 1, 1, 1, 1, 3, 1}) {
		t.Errorf("got %v, error %v", got, err)
	}
}

func TestARowComesOutBeforeTheNextGoesIn(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	go fmt.Fprintln(w, "1")
	enough := errors.New("enough")
	_, err := Map(t.Context(), newClient(t, sayso.Options{}), jobOf(Lines("pipe", r, '\n')), func(Result) error { return enough })
	if !errors.Is(err, enough) {
		t.Errorf("got %v", err)
	}
}

func TestALongLineAfterAFailureStallsNothing(t *testing.T) {
	input := "1\ndown\n" + strings.Repeat("x", 2*lines.MaxBytes) + "\n0\n"
	var sizes []int64
	summary, err := Map(t.Context(), newClient(t, sayso.Options{Pack: 1}), jobOf(Lines("list", strings.NewReader(input), '\n')), func(result Result) (err error) {
		var rest int64
		if result.Rest != nil {
			rest, err = io.Copy(io.Discard, result.Rest)
		}
		sizes = append(sizes, int64(len(result.Name))+rest)
		return err
	})
	if err != nil || summary.Failed != 2 || !slices.Equal(sizes, []int64{1, 4, 2 * lines.MaxBytes, 1}) {
		t.Errorf("got sizes %v, %d failed, error %v", sizes, summary.Failed, err)
	}
}

func TestWideRowsKeepTheirOwnAnswers(t *testing.T) {
	input, want := []string{"text,notes"}, []string{"text,notes,answer,confidence,needs_review,label"}
	for i := range 60 {
		row := fmt.Sprintf("%d row %d,%s", i%2, i, strings.Repeat("x", lines.MaxBytes/2))
		input, want = append(input, row), append(want, row+[]string{",no", ",yes"}[i%2]+",1.00,no,")
	}
	source, err := Table("t.csv", strings.NewReader(strings.Join(input, "\n")), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	writer, err := NewTableWriter(&out, jobOf(source), table.Layout{})
	if err != nil {
		t.Fatal(err)
	}
	_, err = Map(t.Context(), newClient(t, sayso.Options{}), jobOf(source), writer.Write)
	if got := strings.Split(strings.TrimSpace(out.String()), "\n"); err != nil || !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got %d lines that differ, error %v", len(got), err)
	}
}

func TestFilterSplitsTheRowsThatDidNotFail(t *testing.T) {
	client := newClient(t, sayso.Options{Pack: 1})
	for match, want := range map[Match][]string{{0.5, false}: {"0.9", "0.5"}, {0.5, true}: {"", "0.1"}, {0.8, false}: {"0.9"}} {
		var names []string
		summary, err := Filter(t.Context(), client, jobOf(Texts("list", []string{"0.9", "", "down", "0.5", "0.1"})), match, collect(&names))
		if err != nil || !slices.Equal(names, want) || summary.Matched != len(want) || summary.Failed != 1 {
			t.Errorf("%v gave %q, error %v", match, names, err)
		}
	}
}

func TestRankIsStableWithOrWithoutTop(t *testing.T) {
	var texts []string
	for i := range 300 {
		texts = append(texts, fmt.Sprintf("0.%d item %d", i*7%10, 300-i))
	}
	want := slices.Clone(texts)
	slices.SortStableFunc(want, func(a, b string) int { return strings.Compare(b[:3], a[:3]) })
	client := newClient(t, sayso.Options{})
	for top, count := range map[int]int{0: 300, 1: 1, 45: 45, 1000: 300} {
		var names []string
		if _, err := Rank(t.Context(), client, jobOf(Texts("list", texts)), top, collect(&names)); err != nil || !slices.Equal(names, want[:count]) {
			t.Errorf("top %d gave %q, error %v", top, names, err)
		}
	}
}

func TestCancellingIsNeverTakenForTheEnd(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	go fmt.Fprintln(w, "1")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Map(ctx, newClient(t, sayso.Options{}), jobOf(Lines("pipe", r, '\n')), func(Result) error { cancel(); return nil })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
