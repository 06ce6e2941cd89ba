package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), FileMode); err != nil {
		t.Fatal(err)
	}
}

// load returns the configuration under exactly that user's file and environment.
func load(t *testing.T, userFile, environment string) Config {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.Contains(name, "JEV_") || strings.Contains(name, "SAYSO_") ||
			strings.Contains(name, "TYPESAFE_") || strings.HasSuffix(name, "_API_KEY") {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	for entry := range strings.FieldsSeq(environment) {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	home := Home{Config: t.TempDir()}
	write(t, home.UserFile(), userFile)
	config, err := Load(home, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestTheFirstProviderThatApplies(t *testing.T) {
	const saved = `{"provider":"openrouter","model":"saved"}`
	for _, c := range []struct {
		file, environment string
		given, want       Target
	}{
		{want: Target{Provider: Local}},
		{saved, "", Target{}, Target{OpenRouter, "saved", ""}},
		{saved, "TYPESAFE_API_KEY=", Target{}, Target{OpenRouter, "saved", ""}},
		{saved, "AI_GATEWAY_API_KEY=k", Target{}, Target{Provider: Vercel}},
		{saved, "AI_GATEWAY_API_KEY=k TYPESAFE_API_KEY=k TYPESAFE_DEFAULT_MODEL=m JEV_MODEL=x", Target{}, Target{TypeSafe, "m", ""}},
		{saved, "TYPESAFE_API_KEY=k JEV_BASE_URL=u JEV_MODEL=m", Target{}, Target{Custom, "m", "u"}},
		{saved, "JEV_BASE_URL=u SAYSO_PROVIDER=local TYPESAFE_API_KEY=", Target{}, Target{Provider: Local}},
		{saved, "SAYSO_PROVIDER=local", Target{Provider: Vercel, Model: "m"}, Target{Vercel, "m", ""}},
		{"", "TYPESAFE_API_KEY=k", Target{Model: "large"}, Target{Local, "large", ""}},
	} {
		if got, err := load(t, c.file, c.environment).Resolve(c.given); err != nil || got != c.want {
			t.Errorf("%s with %q: got %v, %v; want %v", c.file, c.environment, got, err, c.want)
		}
	}
}

func TestSettings(t *testing.T) {
	var warnings []string
	config := load(t, "\uFEFF{\r\n\"confidence\": 0.9, \"retries\": 5, \"escape\": true}", "JEV_RETRIES=1 JEV_TIMEOUT_MS=5")
	got, err := config.Settings(func(message string) { warnings = append(warnings, message) })
	if err != nil || got.Floor != 0.9 || got.Retries != 1 || !got.Escape || got.Timeout.Seconds() != 30 || len(warnings) != 1 {
		t.Errorf("got %+v, %v, %q", got, err, warnings)
	}
	for _, file := range []string{`{"max_usd": -1}`, `{"price": "NaN"}`, `{"version": 2}`, `{`} {
		if _, err := load(t, file, "").Settings(func(string) {}); err == nil || !strings.Contains(err.Error(), fileName) {
			t.Errorf("%s: got %v", file, err)
		}
	}
}

func TestTheNearestProjectFileApplies(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	write(t, ProjectFile(root), "{}")
	write(t, ProjectFile(filepath.Join(root, "a")), "{}")
	if config, err := Load(Home{}, filepath.Join(root, "a", "b")); err != nil || config.ProjectRoot() != filepath.Join(root, "a") {
		t.Errorf("got %q, %v", config.ProjectRoot(), err)
	}
}

func TestWithoutKeys(t *testing.T) {
	if got := WithoutKeys([]string{"TYPESAFE_API_KEY=k", "PATH=/bin", "JEV_API_KEY=k"}); !slices.Equal(got, []string{"PATH=/bin"}) {
		t.Errorf("got %q", got)
	}
}
