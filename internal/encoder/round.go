package encoder

import (
	"cmp"
	"math"
	"slices"

	"sayso/internal/kernel"
)

// roundLinear gives a 32-bit map its 8-bit form, for input like the rows of in.
//
// Rounding errors grow with the lengths of the input and of the weights, so
// four changes that leave the product alone make both short and even. The few
// inputs that dwarf the rest stay in 32 bits. The mean of the others moves into the
// bias. Each is scaled to the same spread as its weights. Then both sides are
// rotated, which shares out any value that stands alone.
func (p *pass) roundLinear(l *linear, in *matrix) {
	l.rounded = kernel.NewWeights(l.inputs, l.outputs)
	centre, inputSpread := moments(in, p.rows)
	weightSpread := l.squaresByInput()

	l.outliers = make([]int32, l.inputs)
	for k := range l.outliers {
		l.outliers[k] = int32(k)
	}
	slices.SortStableFunc(l.outliers, func(a, b int32) int {
		return cmp.Compare(inputSpread[b]*weightSpread[b], inputSpread[a]*weightSpread[a])
	})
	for i, k := range l.outliers[:kernel.Outliers] {
		centre[k], inputSpread[k], weightSpread[k] = 0, 0, 0
		for output := range l.outputs {
			l.rounded.Outliers[i*l.outputs+output] = l.weight(output, int(k))
		}
	}

	l.centre = centre
	l.multiply(p.kernels, &matrix{l.rounded.Biases, l.outputs, l.outputs}, &matrix{centre, l.inputs, l.inputs}, 1, 0, l.outputs)

	soften(inputSpread, 0.5)
	soften(weightSpread, 0.001)
	l.factor = make([]float32, l.inputs)
	weightFactor := make([]float32, l.inputs)
	for _, k := range l.outliers[kernel.Outliers:] {
		l.factor[k] = float32(math.Sqrt(math.Sqrt(weightSpread[k] / inputSpread[k])))
		weightFactor[k] = 1 / (l.factor[k] * kernel.RotationGain)
	}

	zeros := make([]float32, l.inputs)
	p.crew.split(l.outputs, panel, tasksPerCore, func(from, to int) {
		weights := make([]float32, l.inputs)
		for output := from; output < to; output++ {
			for k := range weights {
				weights[k] = l.weight(output, k)
			}
			p.kernels.Rotate(weights, weights, zeros, weightFactor)
			l.rounded.SetOutput(output, weights)
		}
	})
}

// squaresByInput returns the sum of the squares of each input's weights.
func (l *linear) squaresByInput() []float64 {
	sums := make([]float64, l.inputs)
	for block := range slices.Chunk(l.panels, panel*l.inputs) {
		for k := range sums {
			for _, weight := range block[k*panel:][:panel] {
				sums[k] += float64(weight) * float64(weight)
			}
		}
	}
	return sums
}

// moments returns the mean and variance of each column.
func moments(in *matrix, rows int) (mean []float32, variance []float64) {
	sums, variance := make([]float64, in.columns), make([]float64, in.columns)
	for row := range rows {
		for k, value := range in.row(row) {
			sums[k] += float64(value)
			variance[k] += float64(value) * float64(value)
		}
	}
	mean = make([]float32, in.columns)
	for k, sum := range sums {
		average := sum / float64(rows)
		mean[k], variance[k] = float32(average), max(variance[k]/float64(rows)-average*average, 0)
	}
	return mean, variance
}

// soften adds a share of the mean to each value, so that a feature which the calibration text left quiet is not trusted to stay so.
func soften(values []float64, share float64) {
	floor := 1e-12
	for _, value := range values {
		floor += share * value / float64(len(values))
	}
	for i := range values {
		values[i] += floor
	}
}
