package encoder

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func edit(t *testing.T, path string, change func([]byte) []byte) {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, change(content), 0o600))
}

func replace(from, to string) func([]byte) []byte {
	return func(content []byte) []byte { return bytes.Replace(content, []byte(from), []byte(to), 1) }
}

func preparedWeights(t *testing.T, src Source) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(src.PreparedDir, "weights*.bin"))
	must(t, err)
	return paths
}

func TestEveryStoredTypeReadsAlike(t *testing.T) {
	pairs := randomSequences(toyVocabulary, 12, 40)
	want := judged(t, openJudge(t, toyJudge(t, "F32"), Float32), pairs)
	for _, dtype := range []string{"F16", "BF16"} {
		wantSame(t, dtype, judged(t, openJudge(t, toyJudge(t, dtype), Float32), pairs), want, 0)
	}
}

func TestFromHalf(t *testing.T) {
	for half, want := range map[uint16]float64{0: 0, 1: 0x1p-24, 0x83ff: -1023 * 0x1p-24, 0x0400: 0x1p-14, 0xc100: -2.5, 0x7bff: 65504, 0xfc00: math.Inf(-1)} {
		if got := float64(fromHalf(half)); got != want {
			t.Errorf("%#x is %v, want %v", half, got, want)
		}
	}
}

func TestBadModelsAreExplained(t *testing.T) {
	const config, weights = "config.json", "model.safetensors"
	cases := []struct {
		file   string
		change func([]byte) []byte
		want   string
	}{
		{config, replace("deberta-v2", "roberta"), `model_type "roberta" is not supported; use a DeBERTa-v3`},
		{config, replace("ENTAILMENT", "POSITIVE"), "no entailment label"},
		{config, replace(`heads": 2`, `heads": 0`), "num_attention_heads"},
		{config, replace(`"p2c|c2p"`, `["c2p"]`), "pos_att_type"},
		{config, replace("{", `{"conv_kernel_size": 3,`), "conv_kernel_size"},
		{config, replace(`layers": 2`, `layers": 3`), "has no encoder.layer.2."},
		{config, replace("256", "384"), "has shape [256 128] where config.json gives [384 128]"},
		{config, replace("{", "<html>"), "config.json is damaged"},
		{weights, replace(`"F32"`, `"I64"`), `as "I64"; save the model as`},
		{weights, func([]byte) []byte { return nil }, "reading its header"},
		{weights, func([]byte) []byte { return []byte("version https://git-lfs") }, "no safetensors header"},
		{weights, func(b []byte) []byte { return b[:100] }, "reading its header"},
		{weights, func(b []byte) []byte { return b[:len(b)-1] }, "is missing"},
		{weights, func(b []byte) []byte { return append(b[:len(b)-4], 255, 255, 255, 255) }, "not numbers"},
	}
	for _, c := range cases {
		src := toyJudge(t, "F32")
		edit(t, filepath.Join(src.Dir, c.file), c.change)
		for _, precision := range []Precision{Fast, Float32} {
			if _, err := OpenJudge(t.Context(), src, precision); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		}
		if left := preparedWeights(t, src); len(left) > 0 {
			t.Errorf("%q left %v", c.want, left)
		}
	}
	if _, err := OpenEmbedder(t.Context(), toyJudge(t, "F32"), Fast); err == nil || !strings.Contains(err.Error(), "use a BERT") {
		t.Errorf("a judge opened as an embedder gave %v", err)
	}
}

func TestChangedNumbersNeverPanic(t *testing.T) {
	src := toyJudge(t, "F32")
	paths := []string{filepath.Join(src.Dir, "config.json"), filepath.Join(src.Dir, "model.safetensors")}
	random := rand.New(rand.NewPCG(5, 6))
	for trial := range 120 {
		path := paths[trial%len(paths)]
		original, err := os.ReadFile(path)
		must(t, err)
		edit(t, path, func(content []byte) []byte {
			at := random.IntN(min(len(content), 4000))
			at += max(bytes.IndexAny(content[at:], "0123456789"), 0)
			content[at] = "01369- "[random.IntN(7)]
			return content
		})
		judge, err := OpenJudge(t.Context(), src, Float32)
		if err == nil {
			_, err = judge.Logits(t.Context(), [][]int32{{1, 31, 2}})
			must(t, judge.Close())
		}
		if err != nil && !strings.Contains(err.Error(), "; ") {
			t.Errorf("%q names no way out", err)
		}
		must(t, os.WriteFile(path, original, 0o600))
	}
}

func TestPreparedFile(t *testing.T) {
	src, pairs := toyJudge(t, "F16"), randomSequences(toyVocabulary, 20)
	results := make([][]Logits, 3)
	var racers sync.WaitGroup
	for i := range results {
		racers.Go(func() {
			if judge, err := OpenJudge(t.Context(), src, Fast); err == nil {
				results[i], _ = judge.Logits(t.Context(), pairs)
				_ = judge.Close()
			}
		})
	}
	racers.Wait()
	path := preparedWeights(t, src)[0]
	edit(t, path, func(content []byte) []byte { return content[:len(content)/2] })
	rebuilt := openJudge(t, src, Fast)
	for _, got := range results {
		wantSame(t, "racing against rebuilt", got, judged(t, rebuilt, pairs), 0)
	}
	must(t, rebuilt.Close())

	edit(t, path, func(content []byte) []byte {
		copy(content, bytes.Repeat([]byte{0x7f}, len(content)/2))
		return content
	})
	if _, err := OpenJudge(t.Context(), src, Fast); !errors.Is(err, errMisfit) {
		t.Errorf("an overwritten file gave %v", err)
	}
}

func TestCancelledPreparationLeavesNothing(t *testing.T) {
	src := toyJudge(t, "F32")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := OpenJudge(ctx, src, Fast); !errors.Is(err, context.Canceled) || len(preparedWeights(t, src)) > 0 {
		t.Errorf("got %v and %v", err, preparedWeights(t, src))
	}
}

func TestWeightsCutShortWhileOpen(t *testing.T) {
	src := toyJudge(t, "F32")
	judge := openJudge(t, src, Fast)
	must(t, os.Truncate(filepath.Join(src.Dir, "model.safetensors"), 10))
	if _, err := judge.Logits(t.Context(), [][]int32{{1, 2}}); err == nil || !strings.Contains(err.Error(), "is damaged") {
		t.Errorf("got %v", err)
	}
}
