package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func noise(r *rand.Rand, n int, spread float64) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(r.NormFloat64() * spread)
	}
	return values
}

func newWeights(inputs, outputs int, weightsOf func(output int) []float32) *Weights {
	w := NewWeights(inputs, outputs)
	for output := range outputs {
		w.SetOutput(output, weightsOf(output))
	}
	return &w
}

func roundRows(set Set, x []float32, depth int) Rows {
	rows := Rows{Values: make([]int8, len(x)), Outliers: x}
	for start := 0; start < len(x); start += depth {
		row := x[start : start+depth]
		peak := max(slices.Max(row), -slices.Min(row))
		set.Round(rows.Values[start:], row, Reciprocal(peak, ActivationLimit))
		rows.Scales = append(rows.Scales, peak/ActivationLimit)
	}
	return rows
}

// Each case makes random input and returns the whole of its output buffer, so a stray write shows too.
func TestEverySetEqualsPortable(t *testing.T) {
	cases := map[string]func(Set, *rand.Rand) []float32{
		"Multiply": func(set Set, r *rand.Rand) []float32 {
			p := Product{Rows: 1 + r.IntN(20), Depth: 1 + r.IntN(70), Columns: Panel * (1 + r.IntN(9)), Add: r.IntN(2) == 0}
			p.ARow, p.AStep, p.BStep, p.BPanel, p.CRow = 1+r.IntN(80), 1+r.IntN(3), 16+r.IntN(40), 16+r.IntN(99), p.Columns+r.IntN(5)
			p.A, p.B, p.C = noise(r, 2000, 1), noise(r, 5000, 1), noise(r, 3200, 1)
			set.Multiply(p)
			return p.C
		},
		"TransposeAdd": func(set Set, r *rand.Rand) []float32 {
			dst := noise(r, 2000, 1)
			set.TransposeAdd(dst, Panel+r.IntN(9), noise(r, 2000, 1), 80+r.IntN(9), 4*(1+r.IntN(20)))
			return dst
		},
		"Normalize": func(set Set, r *rand.Rand) []float32 {
			x, n := noise(r, 1000, 3), Block*(1+r.IntN(7))
			set.Normalize(x[:n], noise(r, n, 1), noise(r, n, 1), noise(r, n, 1), 1e-3)
			return x
		},
		"GELU": func(set Set, r *rand.Rand) []float32 {
			x := noise(r, 600, 4)
			set.GELU(x[:Block*(1+r.IntN(4))])
			return x
		},
		"Softmax": func(set Set, r *rand.Rand) []float32 {
			x := noise(r, 1500, 20)
			set.Softmax(x, Panel+r.IntN(9), 1+r.IntN(50))
			return x
		},
		"Rotate": func(set Set, r *rand.Rand) []float32 {
			dst, n := noise(r, 600, 1), Block*(1+r.IntN(4))
			peak := set.Rotate(dst, noise(r, n, 1), noise(r, n, 1), noise(r, n, 1))
			return append(dst, peak)
		},
		"Project": func(set Set, r *rand.Rand) []float32 {
			rows, depth, outputs := 1+r.IntN(20), Block*(1+r.IntN(4)), 3*Strip
			w := newWeights(depth, outputs, func(int) []float32 { return noise(r, depth, 1) })
			w.Biases, w.Outliers = noise(r, outputs, 1), noise(r, Outliers*outputs, 1)
			out := noise(r, 21*(outputs+3), 1)
			set.Project(out, outputs+3, roundRows(set, noise(r, rows*depth, 1), depth), w, Strip*r.IntN(2), Strip*(2+r.IntN(2)))
			return out
		},
	}
	for _, set := range accelerated() {
		for name, run := range cases {
			t.Run(set.Name()+"/"+name, func(t *testing.T) {
				for seed := range uint64(60) {
					got, want := run(set, rand.New(rand.NewPCG(seed, 1))), run(portable{}, rand.New(rand.NewPCG(seed, 1)))
					for i := range want {
						if got[i] != want[i] {
							t.Fatalf("seed %d, value %d: got %v, want %v", seed, i, got[i], want[i])
						}
					}
				}
			})
		}
	}
}

func TestProjectNeverSaturates(t *testing.T) {
	const depth, run = 4096, 2 * group
	// A row of zeros, then every pattern of signs over two groups. The first weights hold ties, which round away from zero.
	x := make([]float32, depth)
	for signs := range 1 << run {
		pattern := make([]float32, run)
		for i := range pattern {
			pattern[i] = float32(signs>>i&1*2 - 1)
		}
		x = append(x, slices.Repeat(pattern, depth/run)...)
	}
	r := rand.New(rand.NewPCG(1, 1))
	runs := [][]float32{{41.5, 43.5, 0, 0, 41.5, 43.5, 0, 0}, {0, 0, -41.5, -43.5, 0, 0, -41.5, -43.5}, {127, -127, 1, 1, 43, -43, 1, 1}, make([]float32, run)}
	for len(runs) < Strip {
		runs = append(runs, noise(r, run, 1))
	}
	w := newWeights(depth, Strip, func(output int) []float32 { return slices.Repeat(runs[output], depth/run) })
	for _, set := range Available() {
		out := make([]float32, len(x)/depth*Strip)
		set.Project(out, Strip, roundRows(set, x, depth), w, 0, Strip)
		for i, got := range out {
			var sum float32
			for k, sign := range x[i/Strip*depth:][:run] {
				sum += sign * float32(w.groupAt(i%Strip, k/group*group)[k%group])
			}
			if want := sum * w.Scales[i%Strip] * depth / run; abs(got-want) > 1e-6*abs(want) {
				t.Fatalf("%s, row %d, output %d: got %v, want %v", set.Name(), i/Strip, i%Strip, got, want)
			}
		}
	}
}

func TestGELUIsCloseToItsDefinition(t *testing.T) {
	x := make([]float32, 32*Block)
	for i := range x {
		x[i] = float32(i-len(x)/2) / 200
	}
	got := slices.Clone(x)
	portable{}.GELU(got)
	for i, value := range x {
		want := float64(value) * (1 + math.Erf(float64(value)/math.Sqrt2)) / 2
		if math.Abs(float64(got[i])-want) > 1e-6 {
			t.Fatalf("GELU(%v) = %v, want %v", value, got[i], want)
		}
	}
}

func TestExp2IsCloseToItsDefinition(t *testing.T) {
	for x := table.softmaxFloor; x <= 0; x += 0.01 {
		if ratio := float64(exp2(x)) / math.Exp2(float64(x)); math.Abs(ratio-1) > 3e-7 {
			t.Fatalf("exp2(%v) is %v times too large", x, ratio)
		}
	}
}

func TestChoose(t *testing.T) {
	t.Setenv("SAYSO_KERNEL", "")
	if set, err := Choose(); err != nil || set.Name() != Available()[0].Name() {
		t.Errorf("by default got %v, %v", set, err)
	}
	t.Setenv("SAYSO_KERNEL", "portable")
	if set, err := Choose(); err != nil || set.Name() != "portable" {
		t.Errorf("by name got %v, %v", set, err)
	}
	t.Setenv("SAYSO_KERNEL", "abacus")
	if _, err := Choose(); err == nil || !strings.Contains(err.Error(), "portable") {
		t.Errorf("an unknown name got %v, want the list of names", err)
	}
}

func BenchmarkProject(b *testing.B) {
	const rows, depth, outputs = 240, 768, 3072
	r := rand.New(rand.NewPCG(1, 1))
	w := newWeights(depth, outputs, func(int) []float32 { return noise(r, depth, 1) })
	out := make([]float32, rows*outputs)
	for _, set := range Available() {
		in := roundRows(set, noise(r, rows*depth, 1), depth)
		b.Run(set.Name(), func(b *testing.B) {
			for b.Loop() {
				set.Project(out, outputs, in, w, 0, outputs)
			}
			b.ReportMetric(float64(b.N)*rows*depth*outputs/float64(b.Elapsed().Nanoseconds()), "products/ns")
		})
	}
}
