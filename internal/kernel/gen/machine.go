package main

import (
	"fmt"
	"strings"
)

// panel is the number of 32-bit values that the kernels treat as one group, whatever the width of a register.
const panel = 16

type (
	reg int // a general register, 0 to 13
	vec int // a vector register
)

// A binary operation works lane by lane, on floats unless it says otherwise.
type binary int

const (
	add binary = iota
	sub
	mul
	div
	maximum
	minimum
	addInt
	zipLow // interleaves the first two lanes of each four
	zipHigh
)

type unary int

const (
	move unary = iota
	sqrt
	toFloat
	toExponent // shifts an integer into a float's exponent
)

// A machine writes one processor's instructions. Destinations come first, and offsets are in bytes.
type machine interface {
	lanes() int
	declare(format string, args ...any)
	begin(name, params, result string)
	label(name string)
	// loop is a label that is aligned for jumping back to.
	loop(name string)
	end()

	arg(dst reg, name string)
	clear(dst reg)
	copy(dst, src reg)
	advance(dst, by reg)
	advanceBy(dst reg, n int)
	// repeat takes n from the counter and jumps while it stays above zero.
	repeat(counter reg, n int, label string)
	jumpIfZero(r reg, label string)
	prefetch(base reg, offset int)

	zero(dst vec)
	load(dst vec, base reg, offset int)
	store(src vec, base reg, offset int)
	splat(dst vec, base reg, offset int)
	splatArg(dst vec, name string)
	// result returns the first lane of src from the function.
	result(src vec)
	apply(op binary, dst, a, b vec)
	convert(op unary, dst, src vec)
	// multiplyAdd is sum += a*b, and horner is p = p*x + c. Both round once.
	multiplyAdd(sum, a, b vec)
	horner(p, x, c vec)
	// swap exchanges lanes that lie distance apart.
	swap(dst, src vec, distance int)
	// loadQuads fills each four lanes from its own row: the first at base, the others at base plus an offset.
	loadQuads(dst vec, base reg, offsets []reg)
	// storeBytes rounds four registers to the nearest integers and stores those as the bytes that dots takes.
	storeBytes(src []vec, base reg, spare vec)

	// loadFloatFactor loads one float for multiplyFactor, which is sum += factor*b.
	loadFloatFactor(dst vec, base, index reg)
	multiplyFactor(sum, factor, b vec)
	// dotGroups is how many groups of four bytes dots takes at once.
	dotGroups() int
	// startDots sets up dots, which may use the register spare and the next two.
	startDots(spare vec)
	// startSum gives a sum of dots its first value: a column's offset where bytes are unsigned, else zero.
	startSum(sum vec, offsets reg, offset int)
	// dots adds to each lane of each sum the dot product of its weights in b, group after group, with the bytes at row plus index.
	dots(sums, b []vec, row, index reg, factor, spare vec)
}

// A listing collects one architecture's assembly and the Go declarations that go with it.
type listing struct {
	assembly, declarations strings.Builder
	offsets                map[string]int // of the current function's arguments
}

func (l *listing) emit(format string, args ...any) {
	fmt.Fprintf(&l.assembly, "\t"+format+"\n", args...)
}

func (l *listing) declare(format string, args ...any) {
	fmt.Fprintf(&l.declarations, "\n"+format+"\n", args...)
}

func (l *listing) label(name string) { fmt.Fprintf(&l.assembly, "%s:\n", name) }

func (l *listing) loop(name string) {
	l.emit("PCALIGN $32")
	l.label(name)
}

// begin starts a function. Its parameters are pointers and ints, then any floats; its result is "" or "float32".
func (l *listing) begin(name, params, result string) {
	l.declare("//go:noescape\nfunc %s(%s) %s", name, params, result)
	l.offsets = map[string]int{}
	size := 0
	for param := range strings.SplitSeq(params, ", ") {
		argument, kind, _ := strings.Cut(param, " ")
		l.offsets[argument] = size
		size += 8
		if kind == "float32" {
			size -= 4
		}
	}
	if result != "" {
		l.offsets["ret"] = (size + 7) &^ 7
		size = l.offsets["ret"] + 4
	}
	fmt.Fprintf(&l.assembly, "\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", name, size)
}

func (l *listing) frame(name string) string { return fmt.Sprintf("%s+%d(FP)", name, l.offsets[name]) }

// registers hands out a function's vector registers.
type registers struct{ next vec }

func (r *registers) one() vec { return r.take(1)[0] }

func (r *registers) take(n int) []vec {
	taken := make([]vec, n)
	for i := range taken {
		taken[i] = r.next
		r.next++
	}
	return taken
}

// width is the size of a register in bytes.
func width(m machine) int { return 4 * m.lanes() }

// perPanel is how many registers hold one panel.
func perPanel(m machine) int { return panel / m.lanes() }

// args loads the named arguments into the general registers from 0 on.
func args(m machine, names ...string) {
	for i, name := range names {
		m.arg(reg(i), name)
	}
}

// spread points each register after the first one stride further than the last.
func spread(m machine, pointers []reg, stride reg) {
	for i := 1; i < len(pointers); i++ {
		m.copy(pointers[i], pointers[i-1])
		m.advance(pointers[i], stride)
	}
}
