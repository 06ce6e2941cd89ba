package encoder

import (
	"context"
	"fmt"
	"math"
	"slices"

	"sayso/internal/kernel"
)

// weights is everything but the word table.
type weights struct {
	ends
	layers []layer
}

// ends is what comes before and after the layers. It stays in 32 bits.
type ends struct {
	absolute           []float32 // what is added to the word at each position; DeBERTa has one row of zeros
	inputNorm          norm
	pooler, classifier linear // DeBERTa; the classifier is padded to a panel
}

type layer struct {
	qkv, merge, expand, reduce linear
	attentionNorm, feedNorm    norm
	// DeBERTa's relative positions, already projected. See relativeTable.
	relativeQueries, relativeKeys []float32
}

type norm struct{ gain, bias []float32 }

// A linear is an affine map, in either 32 bits or 8.
type linear struct {
	inputs, outputs int

	panels []float32 // by panel of outputs, then input, then output
	bias   []float32

	outliers       []int32   // the inputs that stay in 32 bits
	centre, factor []float32 // applied to the input before it is rotated and rounded
	rounded        kernel.Weights
}

func (l *linear) weight(output, input int) float32 {
	return l.panels[(output/panel*l.inputs+input)*panel+output%panel]
}

// multiply sets some columns of out to in * panels + bias.
func (l *linear) multiply(kernels kernel.Set, out, in *matrix, rows, from, to int) {
	for row := range rows {
		copy(out.row(row)[from:to], l.bias[from:])
	}
	kernels.Multiply(kernel.Product{
		Rows: rows, Depth: l.inputs, Columns: to - from,
		A: in.values, ARow: in.stride, AStep: 1,
		B: l.panels[from*l.inputs:], BStep: panel, BPanel: panel * l.inputs,
		C: out.values[from:], CRow: out.stride, Add: true,
	})
}

func scale(values []float32, by float32) {
	for i := range values {
		values[i] *= by
	}
}

// A loader reads 32-bit weights from the source. After an error its results are empty.
type loader struct {
	*model
	relative matrix // DeBERTa's normalised position buckets
	err      error
}

func (m *model) loadFloats(ctx context.Context) error {
	load := loader{model: m}
	m.ends = load.ends()
	for i := 0; i < m.depth && load.err == nil; i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		m.layers = append(m.layers, load.layer(i))
	}
	return load.err
}

func (l *loader) floats(name string, shape ...int) []float32 {
	if l.err != nil {
		return nil
	}
	var found tensor
	if found, l.err = l.source.find(name, shape...); l.err != nil {
		return nil
	}
	values := make([]float32, found.count())
	if l.err = l.source.read(values, found, 0); l.err == nil && !finite(values) {
		l.err = l.source.damaged(fmt.Errorf("%s holds values that are not numbers", name))
	}
	return values
}

func (l *loader) norm(name string) norm {
	return norm{l.floats(name+".LayerNorm.weight", l.width), l.floats(name+".LayerNorm.bias", l.width)}
}

func (l *loader) linear(name string, inputs, outputs int) linear {
	rows, bias := l.floats(name+".weight", outputs, inputs), l.floats(name+".bias", outputs)
	if l.err != nil {
		return linear{}
	}
	padding := roundUp(outputs, panel) - outputs
	rows, bias = append(rows, make([]float32, padding*inputs)...), append(bias, make([]float32, padding)...)
	transposed := make([]float32, panel*inputs)
	for block := range slices.Chunk(rows, len(transposed)) {
		clear(transposed)
		l.kernels.TransposeAdd(transposed, panel, block, inputs, inputs)
		copy(block, transposed)
	}
	return linear{inputs: inputs, outputs: outputs + padding, panels: rows, bias: bias}
}

func (l *loader) ends() ends {
	e := ends{inputNorm: l.norm("embeddings")}
	if l.kind == bert {
		positions := l.floats("embeddings.position_embeddings.weight", l.positions, l.width)
		types := l.floats("embeddings.token_type_embeddings.weight", l.tokenTypes, l.width)
		if l.err != nil {
			return e
		}
		e.absolute = positions[:l.longest*l.width]
		for i := range e.absolute {
			e.absolute[i] += types[i%l.width]
		}
		return e
	}
	e.absolute = make([]float32, l.width)
	e.pooler, e.classifier = l.linear("pooler.dense", l.width, l.width), l.linear("classifier", l.width, l.labels)
	l.relative = matrix{l.floats("encoder.rel_embeddings.weight", 2*l.buckets, l.width), l.width, l.width}
	relativeNorm := l.norm("encoder")
	for row := 0; row < 2*l.buckets && l.err == nil; row++ {
		l.kernels.Normalize(l.relative.row(row), e.absolute, relativeNorm.gain, relativeNorm.bias, l.epsilon)
	}
	return e
}

// layer must follow ends.
func (l *loader) layer(i int) layer {
	prefix := fmt.Sprintf("encoder.layer.%d.", i)
	suffix, terms := "", 1
	if l.kind == deberta {
		suffix, terms = "_proj", 3
	}
	part := func(name string) linear { return l.linear(prefix+"attention.self."+name+suffix, l.width, l.width) }
	query, key, value := part("query"), part("key"), part("value")
	// Scaling the queries scales every term of a score, and makes it a power of 2 rather than of e.
	scoreScale := float32(math.Log2E / math.Sqrt(float64(terms*l.headWidth())))
	scale(query.panels, scoreScale)
	scale(query.bias, scoreScale)
	result := layer{
		qkv: linear{
			inputs: l.width, outputs: 3 * l.width,
			panels: slices.Concat(query.panels, key.panels, value.panels), bias: slices.Concat(query.bias, key.bias, value.bias),
		},
		merge:         l.linear(prefix+"attention.output.dense", l.width, l.width),
		attentionNorm: l.norm(prefix + "attention.output"),
		expand:        l.linear(prefix+"intermediate.dense", l.width, l.feedWidth),
		reduce:        l.linear(prefix+"output.dense", l.feedWidth, l.width),
		feedNorm:      l.norm(prefix + "output"),
	}
	if l.kind == deberta && l.err == nil {
		result.relativeQueries, result.relativeKeys = l.relativeTable(&query, 1), l.relativeTable(&key, -1)
	}
	return result
}

// relativeTable projects DeBERTa's position buckets and lays them out by
// distance, so attention reads a window of the table and never gathers. Column
// c stands for a query that is sign*(c-MaxTokens) tokens after its key. The
// order is panel of columns, then feature, then column: short texts touch only the middle.
func (l *loader) relativeTable(projection *linear, sign int) []float32 {
	var projected matrix
	projected.resize(2*l.buckets, l.width)
	projection.multiply(l.kernels, &projected, &l.relative, 2*l.buckets, 0, l.width)
	table := make([]float32, 2*MaxTokens*l.width)
	for column := range 2 * MaxTokens {
		dst := table[column/panel*panel*l.width+column%panel:]
		for feature, value := range projected.row(l.bucket(sign * (column - MaxTokens))) {
			dst[feature*panel] = value
		}
	}
	return table
}

// bucket is the row for a distance. Near ones have their own, and far ones share on a logarithmic scale.
func (s *shape) bucket(distance int) int {
	near := float64(s.buckets / 2)
	if size := math.Abs(float64(distance)); size > near {
		far := math.Ceil(math.Log(size/near) / math.Log(float64(s.positions-1)/near) * (near - 1))
		distance = int(math.Copysign(near+far, float64(distance)))
	}
	return min(max(distance+s.buckets, 0), 2*s.buckets-1)
}
