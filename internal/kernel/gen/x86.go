package main

import (
	"fmt"
	"strings"
)

// x86 writes AVX2 with FMA, or AVX-512 with VNNI. Its dot products take
// unsigned bytes, so activations are stored activationLimit too high, and sums start lower to make up for it.
type x86 struct {
	*listing
	wide   bool // AVX-512
	vexDot bool // AVX2 with AVX-VNNI
}

const activationLimit = 95 // as in package kernel

// writeX86Data writes the tables that storeBytes reads.
func writeX86Data(l *listing) {
	table := func(name string, values ...uint32) {
		l.assembly.WriteString("\n")
		for i, value := range values {
			fmt.Fprintf(&l.assembly, "DATA %s<>+%d(SB)/4, $%#x\n", name, 4*i, value)
		}
		fmt.Fprintf(&l.assembly, "GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, 4*len(values))
	}
	table("packOrder8", 0, 4, 1, 5, 2, 6, 3, 7)
	table("packOrder16", 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15)
	table("byteOffsets", activationLimit*0x01010101)
}

func (m *x86) lanes() int {
	if m.wide {
		return 16
	}
	return 8
}

func (m *x86) v(v vec) string {
	if m.wide {
		return fmt.Sprintf("Z%d", v)
	}
	return fmt.Sprintf("Y%d", v)
}

func (*x86) r(r reg) string {
	return strings.Fields("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13 R14 R15")[r]
}

func (m *x86) three(op string, dst, a, b vec) { m.emit("%s %s, %s, %s", op, m.v(b), m.v(a), m.v(dst)) }

func (m *x86) end() {
	m.emit("VZEROUPPER")
	m.emit("RET")
}

func (m *x86) arg(dst reg, name string)      { m.emit("MOVQ %s, %s", m.frame(name), m.r(dst)) }
func (m *x86) clear(dst reg)                 { m.emit("XORL %s, %s", m.r(dst), m.r(dst)) }
func (m *x86) copy(dst, src reg)             { m.emit("MOVQ %s, %s", m.r(src), m.r(dst)) }
func (m *x86) advance(dst, by reg)           { m.emit("ADDQ %s, %s", m.r(by), m.r(dst)) }
func (m *x86) advanceBy(dst reg, n int)      { m.emit("ADDQ $%d, %s", n, m.r(dst)) }
func (m *x86) prefetch(base reg, offset int) { m.emit("PREFETCHT1 %d(%s)", offset, m.r(base)) }

func (m *x86) repeat(counter reg, n int, label string) {
	m.emit("SUBQ $%d, %s", n, m.r(counter))
	m.emit("JGT %s", label)
}

func (m *x86) jumpIfZero(r reg, label string) {
	m.emit("TESTQ %s, %s", m.r(r), m.r(r))
	m.emit("JEQ %s", label)
}

func (m *x86) zero(dst vec) { m.three("VXORPS", dst, dst, dst) }

func (m *x86) load(dst vec, base reg, offset int) {
	m.emit("VMOVUPS %d(%s), %s", offset, m.r(base), m.v(dst))
}

func (m *x86) store(src vec, base reg, offset int) {
	m.emit("VMOVUPS %s, %d(%s)", m.v(src), offset, m.r(base))
}

func (m *x86) splat(dst vec, base reg, offset int) {
	m.emit("VBROADCASTSS %d(%s), %s", offset, m.r(base), m.v(dst))
}

func (m *x86) splatArg(dst vec, name string) { m.emit("VBROADCASTSS %s, %s", m.frame(name), m.v(dst)) }
func (m *x86) result(src vec)                { m.emit("VMOVSS X%d, %s", src, m.frame("ret")) }

func (m *x86) apply(op binary, dst, a, b vec) {
	names := [...]string{
		add: "VADDPS", sub: "VSUBPS", mul: "VMULPS", div: "VDIVPS", maximum: "VMAXPS", minimum: "VMINPS",
		addInt: "VPADDD", zipLow: "VUNPCKLPS", zipHigh: "VUNPCKHPS",
	}
	m.three(names[op], dst, a, b)
}

func (m *x86) convert(op unary, dst, src vec) {
	names := [...]string{move: "VMOVAPS", sqrt: "VSQRTPS", toFloat: "VCVTDQ2PS", toExponent: "VPSLLD $23,"}
	m.emit("%s %s, %s", names[op], m.v(src), m.v(dst))
}

func (m *x86) multiplyAdd(sum, a, b vec) { m.three("VFMADD231PS", sum, a, b) }
func (m *x86) horner(p, x, c vec)        { m.three("VFMADD213PS", p, x, c) }

func (m *x86) swap(dst, src vec, distance int) {
	order := 0xB1 // neighbours
	if distance == 2 || distance == 8 {
		order = 0x4E // pairs
	}
	switch {
	case distance <= 2:
		m.emit("VPERMILPS $%#x, %s, %s", order, m.v(src), m.v(dst))
	case m.wide:
		m.three(fmt.Sprintf("VSHUFF32X4 $%#x,", order), dst, src, src)
	default:
		m.three("VPERM2F128 $1,", dst, src, src)
	}
}

func (m *x86) loadQuads(dst vec, base reg, offsets []reg) {
	insert := "VINSERTF128"
	if m.wide {
		insert = "VINSERTF32X4"
	}
	m.emit("VMOVUPS (%s), X%d", m.r(base), dst)
	for i, offset := range offsets {
		m.emit("%s $%d, (%s)(%s*1), %s, %s", insert, i+1, m.r(base), m.r(offset), m.v(dst), m.v(dst))
	}
}

func (m *x86) storeBytes(src []vec, base reg, spare vec) {
	for _, v := range src {
		m.emit("VCVTPS2DQ %s, %s", m.v(v), m.v(v))
	}
	first := src[0]
	m.three("VPACKSSDW", first, first, src[1])
	m.three("VPACKSSDW", src[2], src[2], src[3])
	m.three("VPACKSSWB", first, first, src[2])
	// Packing works within 128 bits, which leaves the groups of four bytes interleaved.
	m.emit("VMOVUPS packOrder%d<>(SB), %s", m.lanes(), m.v(spare))
	m.three("VPERMD", first, spare, first)
	m.emit("VPBROADCASTD byteOffsets<>(SB), %s", m.v(spare))
	m.three("VPADDB", first, first, spare)
	m.store(first, base, 0)
}

func (m *x86) loadFloatFactor(dst vec, base, index reg) {
	m.emit("VBROADCASTSS (%s)(%s*1), %s", m.r(base), m.r(index), m.v(dst))
}

func (m *x86) multiplyFactor(sum, factor, b vec) { m.multiplyAdd(sum, factor, b) }

func (m *x86) startDots(spare vec) {
	if !m.hasDot() { // every 16 bits of spare become 1
		m.three("VPCMPEQW", spare, spare, spare)
		m.emit("VPSRLW $15, %s, %s", m.v(spare), m.v(spare))
	}
}

func (m *x86) startSum(sum vec, offsets reg, offset int) { m.load(sum, offsets, offset) }

func (m *x86) dotGroups() int {
	if m.hasDot() {
		return 1
	}
	return 2
}

func (m *x86) hasDot() bool { return m.wide || m.vexDot }

func (m *x86) dots(sums, b []vec, row, index reg, factor, spare vec) {
	loadGroup := func(group int) { m.emit("VPBROADCASTD %d(%s)(%s*1), %s", 4*group, m.r(row), m.r(index), m.v(factor)) }
	loadGroup(0)
	if m.hasDot() {
		for i, sum := range sums {
			m.dot(sum, factor, b[i])
		}
		return
	}
	ones, quartets := spare, []vec{spare + 1, spare + 2}
	for i := range sums {
		m.three("VPMADDUBSW", quartets[i], factor, b[i])
	}
	for i, sum := range sums {
		loadGroup(1) // again for each sum, since no register is left to keep it in
		m.three("VPMADDUBSW", factor, factor, b[len(sums)+i])
		m.three("VPADDW", quartets[i], quartets[i], factor)
		m.three("VPMADDWD", quartets[i], quartets[i], ones)
		m.three("VPADDD", sum, sum, quartets[i])
	}
}

func (m *x86) dot(sum, factor, b vec) {
	if m.wide {
		m.three("VPDPBUSD", sum, factor, b)
		return
	}
	// Go's assembler knows only the AVX-512 encoding.
	m.emit("LONG $0x50%02x%02xc4; BYTE $0x%02x // VPDPBUSD %s, %s, %s",
		int(^factor&15)<<3|0x05, int(^sum&8)<<4|0x42|int(^b&8)<<2, 0xC0|int(sum&7)<<3|int(b&7), m.v(b), m.v(factor), m.v(sum))
}
