package main

// Offsets of the fields of kernel's constants struct.
const (
	exp2Terms    = 0
	geluTerms    = 24
	termCount    = 6
	roundingBias = 48
	geluFloor    = 52
	softmaxFloor = 56
	one          = 60
	signs        = 64 // a panel for each of the distances 1, 2, 4 and 8
)

func loadAll(m machine, dst []vec, base reg) {
	for i, v := range dst {
		m.load(v, base, i*width(m))
	}
}

func storeAll(m machine, src []vec, base reg) {
	for i, v := range src {
		m.store(v, base, i*width(m))
	}
}

// applyAll is dst = a op b, register by register. A single b serves every register.
func applyAll(m machine, op binary, dst, a []vec, b ...vec) {
	for i := range dst {
		m.apply(op, dst[i], a[i], b[i%len(b)])
	}
}

func zeroAll(m machine, dst []vec) {
	for _, v := range dst {
		m.zero(v)
	}
}

// fold reduces a panel by halves, and leaves the result in every lane of its first register.
func fold(m machine, op binary, values []vec, spare vec) vec {
	for half := len(values) / 2; half > 0; half /= 2 {
		applyAll(m, op, values[:half], values, values[half:2*half]...)
	}
	for distance := m.lanes() / 2; distance > 0; distance /= 2 {
		m.swap(spare, values[0], distance)
		m.apply(op, values[0], values[0], spare)
	}
	return values[0]
}

// polynomial evaluates the terms at an offset in the constants for each x.
func polynomial(m machine, dst, x []vec, constants reg, terms int, spare vec) {
	for _, p := range dst {
		m.splat(p, constants, terms)
	}
	for term := 1; term < termCount; term++ {
		m.splat(spare, constants, terms+4*term)
		for i, p := range dst {
			m.horner(p, x[i], spare)
		}
	}
}

// exp2 sets dst to 2 to the power of x. It overwrites x and whole.
func exp2(m machine, dst, x, whole []vec, constants reg, spare vec) {
	m.splat(spare, constants, roundingBias)
	applyAll(m, add, whole, x, spare)
	applyAll(m, sub, dst, whole, spare)
	applyAll(m, sub, x, x, dst...)
	polynomial(m, dst, x, constants, exp2Terms, spare)
	for _, v := range whole {
		m.convert(toExponent, v, v)
	}
	applyAll(m, addInt, dst, dst, whole...)
}

func writeGELU(m machine, name string) {
	m.begin(name, "x *float32, n int, table *constants", "")
	const x, n, table reg = 0, 1, 2
	args(m, "x", "n", "table")
	var regs registers
	a, b, tail, zero, spare := regs.take(4), regs.take(4), regs.take(4), regs.one(), regs.one()
	m.zero(zero)
	// negated loads x into a, and -|x|, held above the floor, into b.
	negated := func() {
		loadAll(m, a, x)
		for i := range a {
			m.apply(sub, b[i], zero, a[i])
		}
		applyAll(m, minimum, b, b, a...)
		m.splat(spare, table, geluFloor)
		applyAll(m, maximum, b, b, spare)
	}
	m.loop("block")
	negated()
	polynomial(m, a, b, table, geluTerms, spare)
	exp2(m, tail, a, b, table, spare)
	negated() // again, for want of registers
	applyAll(m, maximum, a, a, zero)
	for i := range a {
		m.multiplyAdd(a[i], b[i], tail[i])
	}
	storeAll(m, a, x)
	m.advanceBy(x, 4*width(m))
	m.repeat(n, 4*m.lanes(), "block")
	m.end()
}

func writeSoftmax(m machine, name string) {
	m.begin(name, "x *float32, stride int, rows int, table *constants", "")
	const x, stride, rows, table reg = 0, 1, 2, 3
	args(m, "x", "stride", "rows", "table")
	var regs registers
	n := perPanel(m)
	top, sum, values, whole, power, spare := regs.take(n), regs.take(n), regs.take(n), regs.take(n), regs.take(n), regs.one()
	pass := func(label string, body func()) {
		args(m, "x", "stride", "rows")
		m.loop(label)
		loadAll(m, values, x)
		body()
		m.advance(x, stride)
		m.repeat(rows, 1, label)
	}
	loadAll(m, top, x)
	pass("top", func() { applyAll(m, maximum, top, top, values...) })
	zeroAll(m, sum)
	pass("power", func() {
		applyAll(m, sub, values, values, top...)
		m.splat(spare, table, softmaxFloor)
		applyAll(m, maximum, values, values, spare)
		exp2(m, power, values, whole, table, spare)
		applyAll(m, add, sum, sum, power...)
		storeAll(m, power, x)
	})
	m.splat(spare, table, one)
	for _, v := range sum {
		m.apply(div, v, spare, v)
	}
	pass("share", func() {
		applyAll(m, mul, values, values, sum...)
		storeAll(m, values, x)
	})
	m.end()
}

func writeNormalize(m machine, name string) {
	m.begin(name, "x *float32, addend *float32, gain *float32, bias *float32, n int, count float32, epsilon float32, unit float32", "")
	const x, addend, gain, bias, n reg = 0, 1, 2, 3, 4
	var regs registers
	size := perPanel(m)
	sum, values, other, mean, scale, spare := regs.take(size), regs.take(size), regs.take(size), regs.one(), regs.one(), regs.one()
	pass := func(label string, body func(), moving ...reg) {
		args(m, "x", "addend", "gain", "bias", "n")
		zeroAll(m, sum)
		m.loop(label)
		loadAll(m, values, x)
		body()
		for _, r := range moving {
			m.advanceBy(r, 4*panel)
		}
		m.repeat(n, panel, label)
	}
	average := func(dst vec) {
		total := fold(m, add, sum, spare)
		m.splatArg(spare, "count")
		m.apply(div, dst, total, spare)
	}
	pass("mean", func() {
		loadAll(m, other, addend)
		applyAll(m, add, values, values, other...)
		applyAll(m, add, sum, sum, values...)
		storeAll(m, values, x)
	}, x, addend)
	average(mean)
	pass("variance", func() {
		applyAll(m, sub, values, values, mean)
		for i, v := range values {
			m.multiplyAdd(sum[i], v, v)
		}
	}, x)
	average(scale)
	m.splatArg(spare, "epsilon")
	m.apply(add, scale, scale, spare)
	m.convert(sqrt, scale, scale)
	m.splatArg(spare, "unit")
	m.apply(div, scale, spare, scale)
	pass("scale", func() {
		applyAll(m, sub, values, values, mean)
		applyAll(m, mul, values, values, scale)
		loadAll(m, other, gain)
		loadAll(m, sum, bias)
		for i, v := range values {
			m.multiplyAdd(sum[i], v, other[i])
		}
		storeAll(m, sum, x)
	}, x, gain, bias)
	m.end()
}
