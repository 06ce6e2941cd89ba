package encoder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"unsafe"

	"sayso/internal/kernel"
	"sayso/internal/prepared"
)

// Version changes whenever the same model would give other results. It is also the prepared file's
// format version, so it must rise with any change to the layout below, the rounding or the calibration text.
const Version = 3

// A layout walks the arrays of the prepared file in order. The file holds
// nothing else, since config.json gives every length. With an out, the walk
// writes the arrays; without one, it points them into data.
type layout struct {
	out  io.Writer
	data []byte
	err  error
}

var errMisfit = errors.New("the prepared weights are damaged, or do not match config.json")

type number interface{ int8 | int32 | float32 }

func bytesOf[T number](values []T) []byte {
	var value T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(value)))
}

// array takes the next n values. Every array is whole panels of floats or blocks of bytes, so none needs padding.
func array[T number](l *layout, values *[]T, n int) {
	var value T
	size := n * int(unsafe.Sizeof(value))
	switch {
	case l.err != nil:
	case l.out != nil:
		_, l.err = l.out.Write(bytesOf((*values)[:n]))
	case size > len(l.data):
		l.err = errMisfit
	default:
		*values = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(l.data))), n)
		l.data = l.data[size:]
	}
}

func (l *layout) norm(n *norm, s *shape) {
	array(l, &n.gain, s.width)
	array(l, &n.bias, s.width)
}

func (l *layout) floatLinear(m *linear, inputs, outputs int) {
	m.inputs, m.outputs = inputs, outputs
	array(l, &m.panels, inputs*outputs)
	array(l, &m.bias, outputs)
}

func (l *layout) roundedLinear(m *linear, inputs, outputs int) {
	m.inputs, m.outputs, m.rounded.Inputs = inputs, outputs, inputs
	array(l, &m.outliers, panel) // a whole panel keeps what follows aligned
	if slices.ContainsFunc(m.outliers, func(k int32) bool { return k < 0 || int(k) >= inputs }) {
		l.err = errMisfit
	}
	array(l, &m.centre, inputs)
	array(l, &m.factor, inputs)
	array(l, &m.rounded.Offsets, outputs)
	array(l, &m.rounded.Scales, outputs)
	array(l, &m.rounded.Biases, outputs)
	array(l, &m.rounded.Outliers, kernel.Outliers*outputs)
	array(l, &m.rounded.Values, inputs*outputs)
}

func (l *layout) ends(e *ends, s *shape) {
	l.norm(&e.inputNorm, s)
	if s.kind == bert {
		array(l, &e.absolute, s.longest*s.width)
		return
	}
	array(l, &e.absolute, s.width)
	l.floatLinear(&e.pooler, s.width, s.width)
	l.floatLinear(&e.classifier, s.width, panel)
}

func (l *layout) layer(y *layer, s *shape) {
	l.norm(&y.attentionNorm, s)
	l.norm(&y.feedNorm, s)
	l.roundedLinear(&y.qkv, s.width, 3*s.width)
	l.roundedLinear(&y.merge, s.width, s.width)
	l.roundedLinear(&y.expand, s.width, s.feedWidth)
	l.roundedLinear(&y.reduce, s.feedWidth, s.width)
	if s.kind == deberta {
		array(l, &y.relativeQueries, 2*MaxTokens*s.width)
		array(l, &y.relativeKeys, 2*MaxTokens*s.width)
	}
}

// mapPrepared points the model's weights into its prepared file, making that first if need be.
func (m *model) mapPrepared(ctx context.Context, src Source) (err error) {
	if src.Digest == "" || src.PreparedDir == "" {
		return errors.New("the model's source has no digest or no folder for its prepared file")
	}
	key := prepared.Key{Kind: "weights-int8", Version: Version, Digest: src.Digest}
	m.mapping, err = prepared.Open(ctx, src.PreparedDir, key, func(out io.Writer) error { return m.prepare(ctx, src, out) })
	if err != nil {
		return err
	}
	file := layout{data: m.mapping.Data}
	file.ends(&m.ends, &m.shape)
	m.layers = make([]layer, m.depth)
	for i := range m.layers {
		file.layer(&m.layers[i], &m.shape)
	}
	if file.err != nil || len(file.data) > 0 {
		return fmt.Errorf("%w; delete the files with %s in their names from %s", errMisfit, src.Digest, src.PreparedDir)
	}
	return nil
}
