// Package kernel is the arithmetic of a transformer encoder, in portable Go and
// in vector assembly. Every set of kernels does the same operations in the same
// order, and no row's result depends on the rows beside it.
package kernel

//go:generate go run ./gen

import (
	"fmt"
	"os"
	"strings"
)

const (
	// Panel is the number of columns that are stored, and worked on, together.
	Panel = 16
	// Strip is the number of columns in the widest tile of an integer product.
	Strip = 64
	// Block is the number that the lengths of rows must be a multiple of.
	Block = 128
	// RotationGain is how many times larger a dot product is once both its sides are rotated.
	RotationGain = 8 * run
	// run is the number of neighbours that Rotate mixes.
	run = 64
)

// A Set is the kernels for one kind of processor. It is safe for concurrent use.
type Set interface {
	Name() string

	// Multiply computes a product of floats.
	Multiply(p Product)
	// TransposeAdd adds src[r][c] to dst[c][r] for Panel rows of src. Its columns are a multiple of 4.
	TransposeAdd(dst []float32, dstStride int, src []float32, srcStride, columns int)
	// Normalize replaces x with the layer norm of x + addend.
	Normalize(x, addend, gain, bias []float32, epsilon float32)
	// GELU applies the Gaussian error linear unit to x.
	GELU(x []float32)
	// Softmax turns each of Panel columns of base-2 logits into shares of 1.
	Softmax(x []float32, stride, rows int)

	// Rotate sets dst to (x - centre) * factor, mixes it by unscaled Hadamard
	// transforms, across its eighths and then within runs, and returns the largest magnitude.
	Rotate(dst, x, centre, factor []float32) float32
	// Round stores x * factor, which must round to within ±127, in the form that this set's Project reads.
	Round(dst []int8, x []float32, factor float32)
	// Project sets the columns from one multiple of Strip up to another of out = in * w + bias.
	Project(out []float32, stride int, in Rows, w *Weights, from, to int)
}

// A Product is C = A*B, or C += A*B. Strides let it read and write parts, transposes and skews of matrices.
type Product struct {
	Rows, Depth, Columns int // Columns is a multiple of Panel

	A           []float32 // row r, step k is A[r*ARow+k*AStep]
	ARow, AStep int

	B             []float32 // step k, column c is B[k*BStep+c/Panel*BPanel+c%Panel]
	BStep, BPanel int

	C    []float32 // row r, column c is C[r*CRow+c]
	CRow int
	Add  bool
}

// Available lists the sets that this processor runs, fastest first. The last is the portable one.
func Available() []Set { return append(accelerated(), portable{}) }

// Choose returns the set that SAYSO_KERNEL names, or else the fastest.
func Choose() (Set, error) {
	want := os.Getenv("SAYSO_KERNEL")
	var names []string
	for _, set := range Available() {
		if want == "" || want == set.Name() {
			return set, nil
		}
		names = append(names, set.Name())
	}
	return nil, fmt.Errorf("SAYSO_KERNEL is %q, which this processor does not run; unset it or use one of %s", want, strings.Join(names, ", "))
}
