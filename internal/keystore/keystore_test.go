package keystore

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/zalando/go-keyring"

	"sayso/internal/config"
	"sayso/protocol"
)

func newHome(t *testing.T) config.Home { return config.Home{Config: t.TempDir()} }

func set(t *testing.T, home config.Home, key string) string {
	t.Helper()
	place, err := Set(home, config.Target{Provider: config.TypeSafe}, key)
	if err != nil {
		t.Fatal(err)
	}
	return place
}

func wantKey(t *testing.T, home config.Home, provider, want string) {
	t.Helper()
	if saved, err := For(home, config.Target{Provider: provider}); err != nil || saved.Key != want {
		t.Errorf("got %+v, %v; want %q", saved, err, want)
	}
}

func TestKeychainKeepsHomesAndProvidersApart(t *testing.T) {
	keyring.MockInit()
	t.Setenv("SAYSO_KEYCHAIN", "")
	first, second := newHome(t), newHome(t)
	set(t, second, "other-key")
	if place := set(t, first, "first-key"); place != Keychain {
		t.Errorf("saved in %s", place)
	}
	wantKey(t, first, config.TypeSafe, "first-key")
	wantKey(t, first, config.Vercel, "")
	path := recordFile(first, config.TypeSafe)
	if data, _ := os.ReadFile(path); strings.Contains(string(data), "first-key") {
		t.Error("the key is on disk too")
	}

	r, _ := readRecord(path)
	if found, err := Delete(first, config.TypeSafe); !found || err != nil {
		t.Fatal(found, err)
	}
	if _, err := keyring.Get(service, r.Entry); !errors.Is(err, keyring.ErrNotFound) {
		t.Error("the key is still in the keychain")
	}
	wantKey(t, first, config.TypeSafe, "")
	wantKey(t, second, config.TypeSafe, "other-key")

	keyring.MockInitWithError(errors.New("locked"))
	if _, err := For(second, config.Target{Provider: config.TypeSafe}); !errors.Is(err, protocol.ErrKey) {
		t.Errorf("a locked keychain gave %v", err)
	}
}

func TestWithoutAKeychainOnlyTheOwnerCanReadTheFile(t *testing.T) {
	keyring.MockInitWithError(errors.New("none here"))
	home := newHome(t)
	if err := os.Chmod(set(t, home, "old"), 0o644); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(set(t, home, "new"))
	if err != nil || info.Mode() != config.FileMode && runtime.GOOS != "windows" {
		t.Error(info.Mode(), err)
	}
	wantKey(t, home, config.TypeSafe, "new")
}

func TestASilentKeychainTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		never := make(chan string)
		defer close(never)
		if _, err := inTime(func() (string, error) { return <-never, nil }); err == nil {
			t.Error("no error")
		}
	})
}

func TestACustomKeyIsForOneServer(t *testing.T) {
	keyring.MockInit()
	home := newHome(t)
	if _, err := Set(home, config.Target{Provider: config.Custom, BaseURL: "https://own.example"}, "own-key"); err != nil {
		t.Fatal(err)
	}
	for url, want := range map[string]string{"https://OWN.example/v1": "own-key", "http://own.example": "", "https://other.example": ""} {
		if saved, err := For(home, config.Target{Provider: config.Custom, BaseURL: url}); err != nil || saved.Key != want {
			t.Errorf("%s got %+v, %v", url, saved, err)
		}
	}
}
