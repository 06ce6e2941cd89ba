//go:build amd64 || arm64

package kernel

import "unsafe"

// assembly is a Set made of generated routines. Its methods check the bounds that those cannot.
type assembly struct {
	name   string
	floats floatRoutines
	bytes  byteRoutines
}

// The routines take their strides in bytes.
type floatRoutines struct {
	tiles        [][]floatTile // by width in panels, then tallest first
	transposeAdd func(dst *float32, dstRow int, src *float32, srcRow, columns int)
	normalize    func(x, addend, gain, bias *float32, n int, count, epsilon, unit float32)
	gelu         func(x *float32, n int, table *constants)
	softmax      func(x *float32, stride, rows int, table *constants)
	mixEighths   func(dst, x, centre, factor *float32, eighth int)
	mixRuns      func(x *float32, n int, table *constants) float32
	round        func(dst *int8, x *float32, n int, factor float32)
}

type floatTile struct {
	rows int
	run  func(a *float32, aRow, aStep int, b *float32, bPanel, bStep int, c *float32, cRow, depth, keep int)
}

type byteRoutines struct {
	panels int        // the width of every tile
	tiles  []byteTile // tallest first
}

type byteTile struct {
	rows int
	run  func(a *int8, aRow int, b *int8, bPanel int, c *float32, cRow, depth int,
		offsets *int32, rowScales, scales, biases, aOutliers, bOutliers *float32, bOutlierRow int, ahead uintptr, aheadStep int)
}

const (
	floatSize = 4
	cacheLine = 64
)

// first returns the start of values, and panics unless there are n of them.
func first[T any](values []T, n int) *T {
	_ = values[n-1]
	return &values[0]
}

// blocks returns the length of x, and panics unless that is whole blocks.
func blocks(x []float32) int {
	if len(x)%Block != 0 {
		panic("kernel: a row's length is not a multiple of Block")
	}
	return len(x)
}

func (s *assembly) Name() string { return s.name }

func (s *assembly) Multiply(p Product) {
	panels := p.Columns / Panel
	first(p.A, (p.Rows-1)*p.ARow+(p.Depth-1)*p.AStep+1)
	first(p.B, (p.Depth-1)*p.BStep+(panels-1)*p.BPanel+Panel)
	first(p.C, (p.Rows-1)*p.CRow+p.Columns)
	keep := 0
	if p.Add {
		keep = 1
	}
	widest := len(s.floats.tiles)
	for panel := 0; panel < panels; panel += widest {
		row := 0
		for _, tile := range s.floats.tiles[min(widest, panels-panel)-1] {
			for ; row+tile.rows <= p.Rows; row += tile.rows {
				tile.run(&p.A[row*p.ARow], p.ARow*floatSize, p.AStep*floatSize,
					&p.B[panel*p.BPanel], p.BPanel*floatSize, p.BStep*floatSize,
					&p.C[row*p.CRow+panel*Panel], p.CRow*floatSize, p.Depth, keep)
			}
		}
	}
}

func (s *assembly) Project(out []float32, stride int, in Rows, w *Weights, from, to int) {
	rows, depth, width := len(in.Scales), w.Inputs, s.bytes.panels*Panel
	first(in.Values, rows*depth)
	first(in.Outliers, rows*Outliers)
	first(out, (rows-1)*stride+to)
	// With few rows the weights arrive from memory no faster than they are used,
	// so the tiles of each strip of columns share the fetching of the next strip.
	steps := depth / group
	passes := (rows + s.bytes.tiles[0].rows - 1) / s.bytes.tiles[0].rows
	aheadStep := min(cacheLine, (width*group+passes-1)/passes)
	for column := from; column < to; column += width {
		weights := first(w.Values[column*depth:], width*depth)
		offsets, scales, biases := first(w.Offsets[column:], width), first(w.Scales[column:], width), first(w.Biases[column:], width)
		outliers := first(w.Outliers[column:], (Outliers-1)*len(w.Scales)+width)
		ahead := uintptr(unsafe.Pointer(weights)) + uintptr(width*depth)
		row := 0
		for _, tile := range s.bytes.tiles {
			for ; row+tile.rows <= rows; row += tile.rows {
				tile.run(&in.Values[row*depth], depth, weights, Panel*depth, &out[row*stride+column], stride*floatSize, depth,
					offsets, &in.Scales[row], scales, biases, &in.Outliers[row*Outliers], outliers, len(w.Scales)*floatSize, ahead, aheadStep)
				ahead += uintptr(steps * aheadStep)
			}
		}
	}
}

func (s *assembly) TransposeAdd(dst []float32, dstStride int, src []float32, srcStride, columns int) {
	s.floats.transposeAdd(first(dst, (columns-1)*dstStride+Panel), dstStride*floatSize,
		first(src, (Panel-1)*srcStride+columns), srcStride*floatSize, columns)
}

func (s *assembly) Normalize(x, addend, gain, bias []float32, epsilon float32) {
	n := blocks(x)
	s.floats.normalize(first(x, n), first(addend, n), first(gain, n), first(bias, n), n, float32(n), epsilon, 1)
}

func (s *assembly) GELU(x []float32) { s.floats.gelu(&x[0], blocks(x), &table) }

func (s *assembly) Softmax(x []float32, stride, rows int) {
	s.floats.softmax(first(x, (rows-1)*stride+Panel), stride*floatSize, rows, &table)
}

func (s *assembly) Rotate(dst, x, centre, factor []float32) float32 {
	n := blocks(x)
	s.floats.mixEighths(first(dst, n), first(x, n), first(centre, n), first(factor, n), n/8*floatSize)
	return s.floats.mixRuns(&dst[0], n, &table)
}

func (s *assembly) Round(dst []int8, x []float32, factor float32) {
	n := blocks(x)
	s.floats.round(first(dst, n), first(x, n), n, factor)
}
