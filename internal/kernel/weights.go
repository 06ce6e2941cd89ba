package kernel

// AVX2 adds four products in 16 bits before it widens them, which saves a quarter of its multiplications.
// Its activations are unsigned, from 0 to 190, so the positive weights of such a quartet may sum
// to 172, and so may the negative ones. The limits share that range so as to round with the least error.
const (
	// ActivationLimit is the largest magnitude of a rounded activation.
	ActivationLimit = 95
	weightLimit     = 127
	quartetLimit    = 170 // rounding four weights can add 2
)

const (
	// Outliers is the number of inputs that are multiplied as floats, beside the rounded ones.
	Outliers = 4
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
	Offsets  []int32   // -ActivationLimit times each output's sum, for processors that take unsigned activations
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
	peak := peakOf(weights)
	factor := Reciprocal(peak, weightLimit)
	var sum int32
	for k := 0; k < len(weights); k += group {
		values := w.groupAt(output, k)
		for i := range values {
			values[i] = nearest(weights[k+i] * factor)
			sum += int32(values[i])
		}
	}
	w.Offsets[output] = -ActivationLimit * sum
	w.Scales[output] = peak / weightLimit
}

// peakOf returns the least value that can stand for weightLimit. A quartet is two neighbours, and the same two of the next group.
func peakOf(weights []float32) float32 {
	var single, quartet float32
	for k := 0; k < len(weights); k += 2 * group {
		for _, first := range [...]int{k, k + 2} {
			var sum, magnitude float32
			for _, i := range [...]int{first, first + 1, first + group, first + group + 1} {
				sum, magnitude = sum+weights[i], magnitude+abs(weights[i])
				if abs(weights[i]) > single {
					single = abs(weights[i])
				}
			}
			if twice := magnitude + abs(sum); twice > quartet { // twice the sum of the heavier sign
				quartet = twice
			}
		}
	}
	return max(single, quartet*(weightLimit/(2.0*quartetLimit)))
}

// Reciprocal returns the factor that takes peak to limit, or zero when peak is too small to have one.
func Reciprocal(peak, limit float32) float32 {
	if peak < 1e-30 {
		return 0
	}
	return limit / peak
}
