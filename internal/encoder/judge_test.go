package encoder

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"sayso/internal/hub"
	"sayso/internal/kernel"
)

func TestResultIgnoresBatchAndCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	src := toyJudge(t, "F32")
	pairs := randomSequences(toyVocabulary, 1, 2, 15, 16, 17, 5, 31, 32, 33, MaxTokens, 3, 130, 129, 47, 1)
	for _, precision := range []Precision{Fast, Float32} {
		runtime.GOMAXPROCS(1)
		var alone []Logits
		for _, pair := range pairs {
			alone = append(alone, judged(t, openJudge(t, src, precision), [][]int32{pair})...)
		}
		for _, cores := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(cores)
			judge := openJudge(t, src, precision)
			var callers sync.WaitGroup
			for from := range 4 {
				callers.Go(func() {
					got, err := judge.Logits(t.Context(), pairs[3*from:])
					if err != nil || !slices.Equal(got, alone[3*from:]) {
						t.Errorf("precision %d on %d cores: got %v, %v, want %v", precision, cores, got, err, alone[3*from:])
					}
				})
			}
			callers.Wait()
		}
	}
}

func TestEveryKernelGivesTheSameLogits(t *testing.T) {
	src, pairs := toyJudge(t, "F32"), randomSequences(toyVocabulary, 1, 9, 30, 70)
	t.Setenv("SAYSO_KERNEL", "portable")
	exact, fast := judged(t, openJudge(t, src, Float32), pairs), judged(t, openJudge(t, src, Fast), pairs)
	wantSame(t, "8 bits against 32", fast, exact, 0.05)
	for _, set := range kernel.Available() {
		t.Setenv("SAYSO_KERNEL", set.Name())
		wantSame(t, set.Name(), judged(t, openJudge(t, src, Fast), pairs), fast, 0)
		wantSame(t, set.Name()+" in 32 bits", judged(t, openJudge(t, src, Float32), pairs), exact, 1e-6)
	}
}

func TestOtherLabelsAreFolded(t *testing.T) {
	got := verdict([]float32{float32(math.Log(2)), 7, float32(math.Log(3))}, 1)
	wantSame(t, "three labels", []Logits{got}, []Logits{{7, float32(math.Log(5))}}, 1e-6)
	wantSame(t, "two labels", []Logits{verdict([]float32{-900, 800}, 1)}, []Logits{{800, -900}}, 0)
	if label := openJudge(t, toyJudge(t, "F32"), Float32).model.entailment; label != 2 {
		t.Errorf("entailment is label %d, want 2", label)
	}
}

func TestBadSequencesAreRefused(t *testing.T) {
	judge := openJudge(t, toyJudge(t, "F32"), Fast)
	for _, ids := range [][]int32{nil, make([]int32, MaxTokens+1), {1, -1}, {1, toyVocabulary}} {
		if _, err := judge.Logits(t.Context(), [][]int32{{1, 2}, ids}); err == nil {
			t.Errorf("%d ids that end %v were accepted", len(ids), ids[max(len(ids)-1, 0):])
		}
	}
	if got := judged(t, judge, nil); len(got) != 0 {
		t.Errorf("no pairs gave %v", got)
	}
	must(t, judge.Close())
	if _, err := judge.Logits(t.Context(), [][]int32{{1, 2}}); !errors.Is(err, errClosed) {
		t.Errorf("after Close got %v", err)
	}
}

// A cancellingKernel ends a context at its first softmax, and counts the others.
type cancellingKernel struct {
	kernel.Set
	cancel context.CancelFunc
	calls  atomic.Int64
}

func (k *cancellingKernel) Softmax(x []float32, stride, rows int) {
	k.calls.Add(1)
	k.cancel()
	k.Set.Softmax(x, stride, rows)
}

func TestCancellingStopsWithinALayer(t *testing.T) {
	judge := openJudge(t, toyJudge(t, "F32"), Fast)
	pairs := randomSequences(toyVocabulary, slices.Repeat([]int{batchTokens}, 200)...)
	want := judged(t, judge, pairs[:1])

	ctx, cancel := context.WithCancel(t.Context())
	counter := &cancellingKernel{Set: judge.model.kernels, cancel: cancel}
	judge.model.kernels = counter
	if _, err := judge.Logits(ctx, pairs); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if calls, most := counter.calls.Load(), runtime.GOMAXPROCS(0)*judge.model.heads*batchTokens/panel; calls > int64(most) {
		t.Errorf("%d calls, where one layer on each core makes %d", calls, most)
	}
	wantSame(t, "afterwards", judged(t, judge, pairs[:1]), want, 0)
}

func BenchmarkJudge(b *testing.B) {
	judge := openJudge(b, pinned(b, hub.Base), Fast)
	for _, size := range []struct{ tokens, pairs int }{{30, 1}, {30, 64}, {400, 1}, {400, 4}} {
		pairs := randomSequences(20000, slices.Repeat([]int{size.tokens}, size.pairs)...)
		b.Run(fmt.Sprintf("%dx%d", size.pairs, size.tokens), func(b *testing.B) {
			for b.Loop() {
				judged(b, judge, pairs)
			}
			b.ReportMetric(float64(b.N*size.pairs)/b.Elapsed().Seconds(), "pairs/s")
		})
	}
}

func BenchmarkEmbedder(b *testing.B) {
	embedder, err := OpenEmbedder(b.Context(), pinned(b, hub.Embedder), Fast)
	must(b, err)
	defer embedder.Close()
	texts := randomSequences(20000, slices.Repeat([]int{20}, 256)...)
	for b.Loop() {
		_, err := embedder.Embed(b.Context(), texts)
		must(b, err)
	}
	b.ReportMetric(float64(b.N*len(texts))/b.Elapsed().Seconds(), "texts/s")
}
