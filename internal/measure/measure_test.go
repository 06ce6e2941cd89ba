package measure

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sayso/protocol"
)

func noul(p float64, truth int) Sample {
	question := protocol.Noul("?")
	return Sample{question.Gate.Apply(protocol.NewAnswer(question, []float64{p, 1 - p}), 0.7), truth}
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-4 }

func TestWilsonInterval(t *testing.T) {
	// From Newcombe (1998), "Two-sided confidence intervals for the single proportion", table II.
	for _, want := range []Accuracy{{263, 81, 0.3080, 0.2553, 0.3662}, {20, 0, 0, 0, 0.1611}, {29, 1, 0.0345, 0.0061, 0.1718}} {
		if got := NewAccuracy(want.Right, want.Count); !near(got.Value, want.Value) || !near(got.Low, want.Low) || !near(got.High, want.High) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestSummarize(t *testing.T) {
	got := Summarize([]Sample{noul(0.9, 0), noul(0.1, 0), noul(0.3, 1), noul(0.7, 0)})
	if got.Right != 3 || !near(got.Brier, (0.01+0.81+0.09+0.09)/4) || !near(got.ECE, (0.4+0.3)/2) ||
		got.Sure.Share != 0.5 || got.Sure.Value != 0.5 || len(got.Bins) != 2 {
		t.Errorf("got %+v", got)
	}
	if empty := Summarize(nil); empty.Brier != 0 || empty.Sure.Share != 0 {
		t.Errorf("got %+v", empty)
	}
}

func TestConfusionsComeMostFrequentFirst(t *testing.T) {
	got := Confusions([]Sample{noul(0.9, 1), noul(0.1, 0), noul(0.2, 0), noul(0.9, 0)})
	if want := []Confusion{{"yes", "no", 2}, {"no", "yes", 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestMeanAccuracyWeighsSetsEqually(t *testing.T) {
	small := NewAccuracy(5, 10)
	if mean := MeanAccuracy([]Accuracy{small, NewAccuracy(900, 1000)}); !near(mean.Value, 0.7) || mean.High-mean.Low > small.High-small.Low {
		t.Errorf("got %+v", mean)
	}
}

func TestFloorForAgreesWithTheGate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		samples := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Sample {
			return noul(float64(rapid.IntRange(0, 1000).Draw(t, "p"))/1000, rapid.IntRange(0, 1).Draw(t, "truth"))
		}), 1, 30).Draw(t, "samples")
		target := rapid.Float64Range(0, 1).Draw(t, "target")
		gated := func(floor float64) Coverage {
			return cover(samples, func(s Sample) bool { return protocol.Gate{}.Apply(s.Answer, floor).Sure })
		}
		var best Coverage
		for step := range 101 {
			if c := gated(float64(step) / 100); c.Value >= target && c.Count > best.Count {
				best = c
			}
		}
		got := FloorFor(samples, target)
		if (got == nil) != (best.Count == 0) || got != nil && (got.Coverage != best || gated(got.Floor) != best) {
			t.Fatalf("got %+v, want %+v", got, best)
		}
	})
}
