package kernel

const (
	// ActivationLimit is the largest magnitude of a rounded activation.
	ActivationLimit = 127
	// Outliers is the number of inputs that are multiplied as floats, beside the rounded ones.
	Outliers = 4
	// weightLimit bounds each weight and the sum of each pair of neighbours. AVX2 adds two
	// products with bytes of up to 255 in 16 bits; two weights that sum to at most 128 cannot overflow that.
	weightLimit = 127
	// group is the number of neighbouring inputs that one dot instruction takes.
	group = 4
)

// Rows is activations in 8 bits, as a Set's Round wrote them.
type Rows struct {
	Values   []int8    // row after row
	Scales   []float32 // what a step is worth in each row
	Outliers []float32 // row after row
}

// Weights is a matrix in 8 bits. One layout serves every processor.
type Weights struct {
	Inputs   int
	Values   []int8    // by panel of outputs, then group of inputs, then output, then input
	Offsets  []int32   // -128 times each output's sum, for processors that take unsigned activations
	Scales   []float32 // what a step is worth in each output
	Biases   []float32
	Outliers []float32 // by outlier, then output
}

// NewWeights returns a matrix of zeros.
func NewWeights(inputs, outputs int) Weights {
	return Weights{
		Inputs: inputs, Values: make([]int8, inputs*outputs), Offsets: make([]int32, outputs),
		Scales: make([]float32, outputs), Biases: make([]float32, outputs), Outliers: make([]float32, Outliers*outputs),
	}
}

// groupAt returns an output's weights for the group of inputs that starts at k.
func (w *Weights) groupAt(output, k int) *[group]int8 {
	return (*[group]int8)(w.Values[(output/Panel*w.Inputs+k)*Panel+output%Panel*group:])
}

// SetOutput rounds one output's weights to 8 bits and stores them.
func (w *Weights) SetOutput(output int, weights []float32) {
	var peak float32
	for k := 0; k < len(weights); k += 2 {
		a, b := weights[k], weights[k+1]
		if reach := max(abs(a), abs(b), abs(a+b)); reach > peak {
			peak = reach
		}
	}
	// Rounding both weights of a pair can raise their sum by one, to 128.
	factor := Reciprocal(peak, weightLimit)
	var sum int32
	for k := 0; k < len(weights); k += group {
		values := w.groupAt(output, k)
		for i := range values {
			values[i] = nearest(weights[k+i] * factor)
			sum += int32(values[i])
		}
	}
	w.Offsets[output] = -128 * sum
	w.Scales[output] = peak / weightLimit
}

// Reciprocal returns the factor that takes peak to limit, or zero when peak is too small to have one.
func Reciprocal(peak, limit float32) float32 {
	if peak < 1e-30 {
		return 0
	}
	return limit / peak
}
