package hub_test

import (
	"path/filepath"
	"testing"

	"sayso/internal/hub"
	"sayso/internal/hub/hubtest"
)

func TestAJudgesFolderIsEnoughWithoutANetwork(t *testing.T) {
	folder := filepath.Join(hubtest.Dir(t), hub.Base)
	empty := &hub.Store{Dir: t.TempDir(), Offline: true}
	judge, embedder, err := empty.ResolvePair(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	if judge.Digest != hubtest.Files(t, hub.Base).Digest || embedder.Digest != hubtest.Files(t, hub.Embedder).Digest {
		t.Errorf("got %+v and %+v, which are not the built-in models", judge, embedder)
	}
	if filepath.Dir(embedder.Dir) != folder {
		t.Errorf("the embedder is in %s, outside the judge's folder", embedder.Dir)
	}
}

func BenchmarkResolvePair(b *testing.B) {
	store := &hub.Store{Dir: hubtest.Dir(b)}
	for b.Loop() {
		if _, _, err := store.ResolvePair(b.Context(), hub.Base); err != nil {
			b.Fatal(err)
		}
	}
}
