package sayso_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso"
	"sayso/protocol"
)

func writeSettings(t *testing.T, dir, settings string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "config.json"), []byte(settings), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestARunningClientFollowsSettingsThatTighten(t *testing.T) {
	server, home := startServer(t, nil), t.TempDir()
	client := newClient(t, server, sayso.Options{Home: home, NoCache: true})
	for _, step := range []struct{ settings, sent string }{
		{`{}`, "project walrus"},
		{`{"never_send": ["walrus"]}`, "project <"},
		{`{}`, "project <"}, // an editor may have emptied the file for a moment
		{`{"remote": "unauthorized"}`, ""},
	} {
		writeSettings(t, home, step.settings)
		before := len(server.Calls())
		_, err := client.Do(t.Context(), rowOf("project walrus"))
		if sent := server.Calls()[before:]; step.sent == "" && (len(sent) > 0 || !errors.Is(err, protocol.ErrRefused)) ||
			step.sent != "" && (err != nil || !strings.HasPrefix(sent[0].Request.State.String(), step.sent)) {
			t.Fatalf("under %s: %d requests, %v", step.settings, len(sent), err)
		}
	}
}

func TestRestrictAddsAnotherProjectsPolicy(t *testing.T) {
	client, project := newClient(t, startServer(t, nil), sayso.Options{}), t.TempDir()
	writeSettings(t, filepath.Join(project, ".sayso"), `{"never_send": ["walrus"]}`)
	if err := client.Restrict(project); err != nil {
		t.Fatal(err)
	}
	if got := client.Redact("a walrus\nann@example.com"); strings.Contains(got, "walrus") || !strings.HasSuffix(got, "\n<email-1>") {
		t.Errorf("got %q", got)
	}
}

func TestAMeterCountsOnlyItsOwnCalls(t *testing.T) {
	client := newClient(t, startServer(t, nil), sayso.Options{})
	outerContext, outer := sayso.Meter(t.Context())
	innerContext, inner := sayso.Meter(outerContext)
	_, first := client.Do(t.Context(), rowOf("1"))
	_, second := client.Do(outerContext, rowOf("2"))
	_, third := client.Do(innerContext, rowOf("3"))
	if err := errors.Join(first, second, third); err != nil || client.Usage().Calls != 3 || outer().Calls != 2 || inner().Calls != 1 {
		t.Errorf("%+v, %+v, %+v, %v", client.Usage(), outer(), inner(), err)
	}
}
