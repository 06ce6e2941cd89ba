package encoder

import (
	"unsafe"

	"sayso/internal/kernel"
)

const (
	panel     = kernel.Panel
	cacheLine = 64
)

// A matrix is rows of activations.
type matrix struct {
	values          []float32
	columns, stride int
}

func (m *matrix) row(i int) []float32 { return m.values[i*m.stride:][:m.columns] }

// resize makes room and leaves the values undefined. Rows lie an odd number of
// cache lines apart, so that a column does not crowd into a few sets of the cache.
func (m *matrix) resize(rows, columns int) {
	m.columns, m.stride = columns, roundUp(columns, panel)|panel
	m.values = grow(m.values, rows*m.stride)
}

// grow returns n values that start on a cache line, in the same memory if that is large enough.
func grow[T number](values []T, n int) []T {
	if n <= cap(values) {
		return values[:n]
	}
	values = make([]T, n+n/4+cacheLine)
	skip := -uintptr(unsafe.Pointer(&values[0])) % cacheLine / unsafe.Sizeof(values[0])
	return values[skip:][:n]
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
