package collide

import (
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestASampleIsSeededDistinctAndCoversTheNotes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		notes, limit, seed := rapid.IntRange(2, 40).Draw(t, "notes"), rapid.IntRange(1, 800).Draw(t, "limit"), rapid.Uint64().Draw(t, "seed")
		pairs, distinct, covered := choosePairs(notes, limit, seed), map[pair]bool{}, map[int]bool{}
		for _, p := range pairs {
			distinct[p], covered[p[0]], covered[p[1]] = true, true, true
			if p[0] >= p[1] {
				t.Fatalf("the pair %v", p)
			}
		}
		if len(distinct) != len(pairs) || len(pairs) != min(limit, allPairs(notes)) || len(covered) != min(notes, 2*limit) {
			t.Fatalf("%d pairs, %d distinct, cover %d notes", len(pairs), len(distinct), len(covered))
		}
		if !slices.Equal(pairs, choosePairs(notes, limit, seed)) {
			t.Fatal("the same seed gave another sample")
		}
	})
}

func TestMemoryFollowsTheSample(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	pairs := choosePairs(5000, DefaultMaxPairs, 0)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; len(pairs) != DefaultMaxPairs || used > 2<<20 {
		t.Errorf("%d pairs took %d bytes", len(pairs), used)
	}
}
