package encoder

import (
	"context"
	_ "embed" // for the calibration text
	"io"
	"math"
	"strings"

	"sayso/internal/kernel"
	"sayso/internal/tokenize"
)

// calibration is a text, a tab and a claim on each line. Running it shows the usual level and spread of every activation.
//
//go:embed calibration.tsv
var calibration string

func (m *model) calibrationSequences(ctx context.Context, src Source) ([][]int32, error) {
	tokenizer, err := tokenize.Open(ctx, src.Dir, src.Digest, src.PreparedDir)
	if err != nil {
		return nil, err
	}
	defer tokenizer.Close()
	var sequences [][]int32
	for line := range strings.Lines(calibration) {
		parts := strings.Split(strings.TrimSpace(line), "\t")
		if m.kind == bert {
			parts = parts[:1]
		}
		ids := []int32{tokenizer.CLS}
		for _, part := range parts {
			ids = append(append(ids, tokenizer.Encode(part)...), tokenizer.SEP)
		}
		ids = ids[:min(len(ids), m.longest)]
		if err := m.check(ids); err != nil {
			return nil, err
		}
		sequences = append(sequences, ids)
	}
	return sequences, nil
}

// prepare writes the prepared file. It holds one layer in 32 bits at a time:
// that layer runs on the calibration text, and each of its maps is rounded to suit the input that it saw.
func (m *model) prepare(ctx context.Context, src Source, out io.Writer) error {
	sequences, err := m.calibrationSequences(ctx, src)
	if err != nil {
		return err
	}
	load, file := loader{model: m}, layout{out: out}
	if m.ends = load.ends(); load.err != nil {
		return load.err
	}
	file.ends(&m.ends, &m.shape)

	p := &pass{model: m}
	p.observe = p.round
	defer p.crew.start()()
	if err := p.embed(sequences); err != nil {
		return err
	}
	for i := 0; i < m.depth && file.err == nil; i++ {
		y := load.layer(i)
		if load.err != nil {
			return load.err
		}
		p.transform(&y, false)
		file.layer(&y, &m.shape)
	}
	return file.err
}

// round gives a 32-bit map its 8-bit form, for input like the rows of in.
//
// Rounding errors grow with the lengths of the input and of the weights, so
// three changes that leave the product alone make both short and even. The
// input's mean moves into the bias. Each input and its weights are scaled to the
// same spread. Then both are rotated, which shares out any value that stands alone.
func (p *pass) round(l *linear, in *matrix) {
	var inputSpread []float64
	l.centre, inputSpread = moments(in, p.rows)
	weightSpread := make([]float64, l.inputs)
	for start := 0; start < len(l.panels); start += kernel.Panel {
		var squares float32
		for _, weight := range l.panels[start : start+kernel.Panel] {
			squares += weight * weight
		}
		weightSpread[start/kernel.Panel%l.inputs] += float64(squares)
	}
	soften(inputSpread, 0.1)
	soften(weightSpread, 0.001)
	l.factor = make([]float32, l.inputs)
	inverse := make([]float32, l.inputs)
	for k := range l.factor {
		l.factor[k] = float32(math.Sqrt(math.Sqrt(weightSpread[k] / inputSpread[k])))
		inverse[k] = 1 / (l.factor[k] * kernel.Block) // rotating both sides multiplies a product by Block
	}

	l.rounded = kernel.Weights{
		Inputs: l.inputs, Values: make([]int8, l.inputs*l.outputs),
		Offsets: make([]int32, l.outputs), Scales: make([]float32, l.outputs), Biases: make([]float32, l.outputs),
	}
	l.multiply(p.kernels, &matrix{l.rounded.Biases, l.outputs, l.outputs}, &matrix{l.centre, l.inputs, l.inputs}, 1, 0, l.outputs)
	zeros := make([]float32, l.inputs)
	p.crew.split(l.outputs, kernel.Panel, tasksPerCore, func(from, to int) {
		weights := make([]float32, l.inputs)
		for output := from; output < to; output++ {
			column := l.panels[output/kernel.Panel*kernel.Panel*l.inputs+output%kernel.Panel:]
			for k := range weights {
				weights[k] = column[k*kernel.Panel]
			}
			p.kernels.Rotate(weights, weights, zeros, inverse)
			l.rounded.SetOutput(output, weights)
		}
	})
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
