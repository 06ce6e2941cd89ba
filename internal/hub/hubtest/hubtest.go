// Package hubtest gives tests the real built-in models.
package hubtest

import (
	"testing"

	"sayso/internal/hub"
)

// Files returns a model from the default store, downloading it if it is absent.
// A model that cannot be had fails the test.
func Files(t testing.TB, name string) hub.Files {
	t.Helper()
	files, err := new(hub.Store).Resolve(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// Dir returns the default store, with the base judge and the embedder in it. A
// test that moves HOME passes it on as SAYSO_MODELS.
func Dir(t testing.TB) string {
	t.Helper()
	dir, err := hub.DefaultDir()
	if err == nil {
		_, _, err = new(hub.Store).ResolvePair(t.Context(), hub.Base)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
