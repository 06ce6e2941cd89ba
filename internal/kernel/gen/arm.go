package main

// arm writes NEON. Go's assembler lacks most of its arithmetic, so those instructions are written as words.
type arm struct {
	*listing
	hasDot bool // the dot product extension of ARMv8.2
}

// scratch is a vector register that kernels never ask for.
const scratch vec = 31

func (*arm) lanes() int { return 4 }

func (m *arm) three(name string, code uint32, dst, a, b vec) {
	m.emit("WORD $0x%08x // %s v%d, v%d, v%d", code|uint32(b)<<16|uint32(a)<<5|uint32(dst), name, dst, a, b)
}

func (m *arm) two(name string, code uint32, dst, src vec) {
	m.emit("WORD $0x%08x // %s v%d, v%d", code|uint32(src)<<5|uint32(dst), name, dst, src)
}

func (m *arm) end()                          { m.emit("RET") }
func (m *arm) arg(dst reg, name string)      { m.emit("MOVD %s, R%d", m.frame(name), dst) }
func (m *arm) clear(dst reg)                 { m.emit("MOVD ZR, R%d", dst) }
func (m *arm) copy(dst, src reg)             { m.emit("MOVD R%d, R%d", src, dst) }
func (m *arm) advance(dst, by reg)           { m.emit("ADD R%d, R%d", by, dst) }
func (m *arm) advanceBy(dst reg, n int)      { m.emit("ADD $%d, R%d", n, dst) }
func (m *arm) prefetch(base reg, offset int) { m.emit("PRFM %d(R%d), PLDL2KEEP", offset, base) }

func (m *arm) repeat(counter reg, n int, label string) {
	m.emit("SUBS $%d, R%d", n, counter)
	m.emit("BGT %s", label)
}

func (m *arm) jumpIfZero(r reg, label string) { m.emit("CBZ R%d, %s", r, label) }

func (m *arm) zero(dst vec)                        { m.emit("VMOVI $0, V%d.B16", dst) }
func (m *arm) load(dst vec, base reg, offset int)  { m.emit("FMOVQ %d(R%d), F%d", offset, base, dst) }
func (m *arm) store(src vec, base reg, offset int) { m.emit("FMOVQ F%d, %d(R%d)", src, offset, base) }
func (m *arm) fill(v vec)                          { m.emit("VDUP V%d.S[0], V%d.S4", v, v) }
func (m *arm) result(src vec)                      { m.emit("FMOVS F%d, %s", src, m.frame("ret")) }

func (m *arm) splat(dst vec, base reg, offset int) {
	m.emit("FMOVS %d(R%d), F%d", offset, base, dst)
	m.fill(dst)
}

func (m *arm) splatArg(dst vec, name string) {
	m.emit("FMOVS %s, F%d", m.frame(name), dst)
	m.fill(dst)
}

type instruction struct {
	name string
	code uint32
}

func (m *arm) apply(op binary, dst, a, b vec) {
	in := [...]instruction{
		add: {"fadd.4s", 0x4E20D400}, sub: {"fsub.4s", 0x4EA0D400}, mul: {"fmul.4s", 0x6E20DC00},
		div: {"fdiv.4s", 0x6E20FC00}, maximum: {"fmax.4s", 0x4E20F400}, minimum: {"fmin.4s", 0x4EA0F400},
		addInt: {"add.4s", 0x4EA08400}, zipLow: {"zip1.4s", 0x4E803800}, zipHigh: {"zip2.4s", 0x4E807800},
	}[op]
	m.three(in.name, in.code, dst, a, b)
}

func (m *arm) convert(op unary, dst, src vec) {
	switch op {
	case move:
		m.emit("VMOV V%d.B16, V%d.B16", src, dst)
	case sqrt:
		m.two("fsqrt.4s", 0x6EA1F800, dst, src)
	case toFloat:
		m.two("scvtf.4s", 0x4E21D800, dst, src)
	case toExponent:
		m.emit("VSHL $23, V%d.S4, V%d.S4", src, dst)
	}
}

func (m *arm) multiplyAdd(sum, a, b vec) { m.three("fmla.4s", 0x4E20CC00, sum, a, b) }

func (m *arm) horner(p, x, c vec) {
	m.convert(move, scratch, c)
	m.multiplyAdd(scratch, p, x)
	m.convert(move, p, scratch)
}

func (m *arm) swap(dst, src vec, distance int) {
	if distance == 1 {
		m.emit("VREV64 V%d.S4, V%d.S4", src, dst)
		return
	}
	m.emit("VEXT $8, V%d.B16, V%d.B16, V%d.B16", src, src, dst)
}

func (m *arm) loadQuads(dst vec, base reg, _ []reg) { m.load(dst, base, 0) }

func (m *arm) storeBytes(src []vec, base reg, _ vec) {
	for _, v := range src {
		m.two("fcvtns.4s", 0x4E21A800, v, v)
	}
	m.emit("VUZP1 V%d.H8, V%d.H8, V%d.H8", src[1], src[0], src[0])
	m.emit("VUZP1 V%d.H8, V%d.H8, V%d.H8", src[3], src[2], src[2])
	m.emit("VUZP1 V%d.B16, V%d.B16, V%d.B16", src[2], src[0], src[0])
	m.store(src[0], base, 0)
}

func (m *arm) loadFloatFactor(dst vec, base, index reg) {
	m.emit("FMOVS (R%d)(R%d), F%d", base, index, dst)
}

func (m *arm) multiplyFactor(sum, factor, b vec) { m.three("fmla.4s[0]", 0x4F801000, sum, b, factor) }

func (*arm) startDots(vec)                    {}
func (m *arm) startSum(sum vec, _ reg, _ int) { m.zero(sum) }

func (*arm) dotGroups() int { return 1 }

func (m *arm) dots(sums, b []vec, row, index reg, factor, spare vec) {
	m.loadFloatFactor(factor, row, index)
	if !m.hasDot {
		m.fill(factor)
	}
	for i, sum := range sums {
		m.dot(sum, factor, b[i], spare)
	}
}

func (m *arm) dot(sum, factor, b, spare vec) {
	if m.hasDot {
		m.three("sdot.4s[0]", 0x4F80E000, sum, b, factor)
		return
	}
	m.three("smull.8h", 0x0E20C000, spare, factor, b)
	m.three("smull2.8h", 0x4E20C000, spare+1, factor, b)
	m.three("addp.8h", 0x4E60BC00, spare, spare, spare+1)
	m.two("sadalp.4s", 0x4E606800, sum, spare)
}
