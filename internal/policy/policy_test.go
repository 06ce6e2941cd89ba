package policy

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso/internal/config"
	"sayso/protocol"
)

const (
	endpoint = "https://models.example/v1/systemone"
	yes      = `{"remote": "authorized"}`
	no       = `{"remote": "unauthorized"}`
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

// setUp makes a home and a project with the given files.
func setUp(t *testing.T, user, project string) config.Config {
	t.Helper()
	home, err := config.FindHome(t.TempDir())
	must(t, err)
	root := filepath.Join(t.TempDir(), "work")
	write(t, home.UserFile(), user)
	write(t, config.ProjectFile(root), project)
	cfg, err := config.Load(home, root)
	must(t, err)
	return cfg
}

func load(t *testing.T, cfg config.Config, flag string) *Policy {
	t.Helper()
	p, err := Load(cfg, flag)
	must(t, err)
	return p
}

func TestWhoDecides(t *testing.T) {
	for _, c := range []struct{ user, project, flag, refusedBy string }{
		{"", "", "", ""},
		{yes, no, "", "project"},
		{no, "{}", "", "user"},
		{no, yes, "", "user"},
		{yes, yes, Unauthorized, "flag"},
		{"", `{"Remote": "unauthorized"}`, "", "project"},
		{yes, `{"remote": true}`, "", "project"},
		{yes, `{"remote": null}`, "", "project"},
		{yes, `{"remote": ""}`, "", "project"},
		{yes, `{"remote": "unauthorized", "remote": "authorized"}`, "", "project"},
		{yes, `{"remote": "authorized"`, "", "project"},
		{`{"remote": "Authorized"}`, yes, "", "user"},
		{`[`, yes, "", "user"},
		{`{"trusted": ["https://models.example"]}`, no, "", ""},
		{`{"trusted": ["https://models.example"]}`, "", Unauthorized, "flag"},
		{"", `{"remote": "unauthorized", "trusted": ["https://models.example"]}`, "", "project"},
	} {
		cfg := setUp(t, c.user, c.project)
		p := load(t, cfg, c.flag)
		must(t, p.Allow(""))
		err := p.Allow(endpoint)
		if c.refusedBy == "" {
			must(t, err)
			continue
		}
		name := map[string]string{"user": cfg.User.Path, "project": cfg.Project.Path, "flag": "--remote unauthorized"}[c.refusedBy]
		if !errors.Is(err, protocol.ErrRefused) || p.Decision.By != name || !strings.Contains(err.Error(), name) || !strings.Contains(err.Error(), "--provider local") {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestOnlyAConfirmedProjectLoosensTheUsersRefusal(t *testing.T) {
	cfg := setUp(t, no, yes)
	must(t, confirm(cfg.Home, filepath.Dir(cfg.ProjectRoot())))
	if load(t, cfg, "").Allow(endpoint) == nil {
		t.Error("another folder's confirmation counted")
	}
	must(t, confirm(cfg.Home, cfg.ProjectRoot()))
	must(t, load(t, cfg, "").Allow(endpoint))
	must(t, withdraw(cfg.Home, cfg.ProjectRoot()))
	if load(t, cfg, "").Allow(endpoint) == nil {
		t.Error("a withdrawn confirmation counted")
	}
}

func TestTrustedComparesURLs(t *testing.T) {
	p := load(t, setUp(t, `{"trusted": ["HTTPS://Own.example:443/team/", "http://localhost:8080"]}`, ""), "")
	for url, want := range map[string]bool{
		"https://own.example/team/v1/systemone": true, "http://localhost:8080/v1/systemone": true,
		"http://own.example/team/v1": false, "https://own.example/teams/v1": false, "https://own.example/team/../v1": false,
		"https://own.example.other.example/team/v1": false, "http://localhost:80801/": false, "http://localhost:8080@other.example/": false, "": false,
	} {
		if p.Trusted(url) != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}

func TestBadEntriesAreErrors(t *testing.T) {
	for _, user := range []string{`{"never_send": "a"}`, `{"never_send": [1]}`, `{"never_send": [null]}`, `{"never_send": ["(a"]}`, `{"trusted": ["localhost:8080"]}`} {
		cfg := setUp(t, user, "")
		if _, err := Load(cfg, ""); err == nil || !strings.Contains(err.Error(), cfg.User.Path) {
			t.Errorf("%s: %v", user, err)
		}
	}
	if _, err := Load(setUp(t, "", ""), "no"); err == nil {
		t.Error("a bad flag was accepted")
	}
}

func TestAllowFile(t *testing.T) {
	cfg := setUp(t, `{"never_send": ["clients/**", "*.sql"]}`, `{"never_send": ["findings/", "/notes.md", "docs/*.pdf", "work", "BUG-\\d+", "pages/[id].js"]}`)
	write(t, filepath.Join(cfg.Dir, "findings", "deep", "a.md"), "")
	write(t, filepath.Join(cfg.Dir, "findings", "b.md"), "")
	write(t, filepath.Join(cfg.Dir, "src", "main.go"), "")
	write(t, config.ProjectFile(filepath.Join(cfg.Dir, "..", "closed")), no)
	write(t, config.ProjectFile(filepath.Join(cfg.Dir, "..", "open")), `{"never_send": ["plan.md"]}`)
	t.Chdir(filepath.Join(cfg.Dir, "src"))
	if err := errors.Join(os.Symlink("../findings/deep", "link"), os.Symlink("main.go", "alias.sql")); err != nil {
		t.Skip(err)
	}
	p := load(t, cfg, "")
	for _, path := range []string{"../findings/gone.md", "link/a.md", "link/../b.md", "alias.sql", "../notes.md", "../docs/A.PDF", "x/clients/a/b", "pages/[id].js",
		filepath.Join(cfg.Dir, "findings", "b.md"), "../../dump.sql", "../../closed/a.md", "../../open/plan.md"} {
		if err := p.AllowFile(path); !errors.Is(err, protocol.ErrWithheld) {
			t.Errorf("%s: %v", path, err)
		}
	}
	for _, path := range []string{"main.go", "notes.md", "../findings.md", "../docs/a.md", "../../open/a.md"} {
		must(t, p.AllowFile(path))
	}
}

func TestStrictest(t *testing.T) {
	open, closed := setUp(t, "", `{"never_send": ["a"]}`), setUp(t, "", `{"remote": "unauthorized", "never_send": ["b"]}`)
	p := Strictest(load(t, open, ""), load(t, closed, ""))
	if p.Allow(endpoint) == nil || p.Decision.By != closed.Project.Path || !slices.Equal(p.Patterns(), []string{"a", "b"}) {
		t.Errorf("%v with the patterns %q", p.Decision, p.Patterns())
	}
}
