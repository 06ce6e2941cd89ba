package prepared_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"sayso/internal/prepared"
)

// open returns the payload under key, which is built as "payload" and counted in builds.
func open(t *testing.T, dir string, key prepared.Key, builds *atomic.Int32) string {
	t.Helper()
	file, err := prepared.Open(t.Context(), dir, key, func(w io.Writer) error {
		builds.Add(1)
		_, err := io.WriteString(w, "payload")
		return err
	})
	if err != nil {
		t.Error(err)
		return ""
	}
	defer file.Close()
	return string(file.Data)
}

func TestRacersBuildOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	var builds atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := open(t, dir, prepared.Key{}, &builds); got != "payload" {
				t.Errorf("payload = %q", got)
			}
		})
	}
	group.Wait()
	if builds.Load() != 1 {
		t.Errorf("built %d times", builds.Load())
	}
}

func TestEachKeyHasItsOwnFile(t *testing.T) {
	dir := t.TempDir()
	var builds atomic.Int32
	for _, key := range []prepared.Key{{}, {Kind: "k"}, {Version: 2}, {Digest: "d"}, {}} {
		open(t, dir, key, &builds)
	}
	if builds.Load() != 4 {
		t.Errorf("built %d times, want 4", builds.Load())
	}
}

func TestCutFileIsRebuilt(t *testing.T) {
	dir := t.TempDir()
	var builds atomic.Int32
	open(t, dir, prepared.Key{}, &builds)
	paths, _ := filepath.Glob(filepath.Join(dir, "*.bin"))
	for _, size := range []int64{0, 5, 20} {
		if err := os.Truncate(paths[0], size); err != nil {
			t.Fatal(err)
		}
		if got := open(t, dir, prepared.Key{}, &builds); got != "payload" {
			t.Errorf("cut to %d bytes: payload = %q", size, got)
		}
	}
}

func TestCancelledBuildLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := prepared.Open(ctx, dir, prepared.Key{}, func(w io.Writer) error {
		cancel()
		_, err := io.WriteString(w, "half")
		return err
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".lock" {
			t.Errorf("left %s", entry.Name())
		}
	}
}
