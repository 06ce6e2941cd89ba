package sayso_test

import (
	"iter"
	"os"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"sayso"
	"sayso/internal/config"
	"sayso/protocol"
	"sayso/saysotest"
)

// TestMain keeps the developer's own keys, settings and ledger out of the tests, and fails on a leaked goroutine.
func TestMain(m *testing.M) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if name != "SAYSO_MODELS" && (strings.HasPrefix(name, "SAYSO_") || strings.HasPrefix(name, "JEV_") ||
			strings.HasPrefix(name, "TYPESAFE_") || strings.HasSuffix(name, "_API_KEY")) {
			_ = os.Unsetenv(name)
		}
	}
	home, err := os.MkdirTemp("", "sayso")
	if err != nil {
		panic(err)
	}
	_, _ = os.Setenv("SAYSO_HOME", home), os.Setenv("JEV_RETRY_BASE_MS", "1")
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		_ = os.RemoveAll(home)
		os.Exit(code)
	}))
}

func startServer(t *testing.T, options *saysotest.Options) *saysotest.Server {
	server := saysotest.NewServer(options)
	t.Cleanup(server.Close)
	return server
}

// newClient returns a client of the stand-in, as TypeSafe unless the options say otherwise, in a home of its own.
func newClient(t *testing.T, server *saysotest.Server, options sayso.Options) *sayso.Client {
	if server != nil && options.BaseURL == "" {
		options.BaseURL = server.URL
	}
	if options.Provider == "" {
		options.Provider = config.TypeSafe
	}
	if options.Home == "" {
		options.Home = t.TempDir()
	}
	options.APIKey = "the-key"
	client := sayso.New(&options)
	t.Cleanup(func() {
		if err := client.Close(); err != nil {
			t.Error(err)
		}
	})
	return client
}

func rowOf(state string) sayso.Request {
	return sayso.Request{State: sayso.Text(state), Questions: []sayso.Question{sayso.Noul("is it?")}}
}

// numbered yields rows whose states are "0", "1" and so on.
func numbered(rows int) iter.Seq[sayso.Request] {
	return func(yield func(sayso.Request) bool) {
		for i := range rows {
			if !yield(rowOf(strconv.Itoa(i))) {
				return
			}
		}
	}
}

// ownProbability gives each numbered row an answer that no other has.
func ownProbability(row int) float64 { return float64(row) / 1e5 }

func byNumber(state protocol.Content, _ protocol.Question) []float64 {
	row, _ := strconv.Atoi(state.String())
	return []float64{ownProbability(row), 1 - ownProbability(row)}
}

// collect streams numbered rows, checks that each answer is its row's own, and returns every row's error.
func collect(t *testing.T, client *sayso.Client, rows int) []error {
	t.Helper()
	var errs []error
	for response, err := range client.Stream(t.Context(), numbered(rows)) {
		if err == nil && response.Answers[0].Probability(protocol.Yes) != ownProbability(len(errs)) {
			t.Fatalf("row %d got another row's answer: %+v", len(errs), response.Answers[0])
		}
		errs = append(errs, err)
	}
	return errs
}
