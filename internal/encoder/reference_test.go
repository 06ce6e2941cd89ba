package encoder

import (
	"encoding/json/v2"
	"math"
	"os"
	"slices"
	"testing"

	"sayso/internal/hub"
	"sayso/internal/hub/hubtest"
)

// A referenceCase is what transformers gives for some ids. testdata/reference.py writes them.
type referenceCase struct {
	IDs    []int32   `json:"ids"`
	Values []float32 `json:"values"`
}

func references(t *testing.T, model string) (sequences [][]int32, values [][]float32) {
	t.Helper()
	text, err := os.ReadFile("testdata/reference.json")
	must(t, err)
	var byModel map[string][]referenceCase
	must(t, json.Unmarshal(text, &byModel))
	for _, c := range byModel[model] {
		sequences, values = append(sequences, c.IDs), append(values, c.Values)
	}
	if len(sequences) == 0 {
		t.Fatalf("no reference values for %s", model)
	}
	return sequences, values
}

func pinned(t testing.TB, name string) Source {
	t.Helper()
	files := hubtest.Files(t, name)
	return Source{Dir: files.Dir, Digest: files.Digest, PreparedDir: files.PreparedDir}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func largestGap(a, b []float32) (gap float64) {
	for i := range a {
		gap = max(gap, math.Abs(float64(a[i]-b[i])))
	}
	return gap
}

func TestJudgeMatchesTransformers(t *testing.T) {
	for name, model := range map[string]string{"base": hub.Base, "large": hub.Large} {
		t.Run(name, func(t *testing.T) {
			pairs, want := references(t, name)
			for precision, tolerance := range []float64{Fast: 0.15, Float32: 0.001} {
				judge, err := OpenJudge(t.Context(), pinned(t, model), Precision(precision))
				must(t, err)
				got, err := judge.Logits(t.Context(), pairs)
				must(t, err)
				for i, logits := range got {
					t.Logf("precision %d, %d tokens: got %v, want %v", precision, len(pairs[i]), logits, want[i])
					if largestGap([]float32{logits.Follows, logits.NotFollows}, want[i]) > tolerance {
						t.Errorf("that is off by more than %v", tolerance)
					}
				}
				must(t, judge.Close())
			}
		})
	}
}

func TestEmbedderMatchesTransformers(t *testing.T) {
	texts, want := references(t, "embedder")
	for precision, tolerance := range []float64{Fast: 0.01, Float32: 0.00002} {
		embedder, err := OpenEmbedder(t.Context(), pinned(t, hub.Embedder), Precision(precision))
		must(t, err)
		got, err := embedder.Embed(t.Context(), texts)
		must(t, err)
		for i, vector := range got {
			var sampled []float32
			for part := range slices.Chunk(vector, len(vector)/len(want[i])) {
				sampled = append(sampled, part[0])
			}
			if gap := largestGap(sampled, want[i]); gap > tolerance {
				t.Errorf("precision %d, %d tokens: a component is off by %v", precision, len(texts[i]), gap)
			}
		}
		must(t, embedder.Close())
	}
}
