package main

// butterflies applies a Hadamard transform across registers, renaming them as it goes, and returns the one left spare.
func butterflies(m machine, values []vec, spare vec) vec {
	for distance := 1; distance < len(values); distance *= 2 {
		for i := range values {
			if i&distance == 0 {
				first, second := values[i], values[i+distance]
				m.apply(add, spare, first, second)
				m.apply(sub, second, first, second)
				values[i], spare = spare, first
			}
		}
	}
	return spare
}

// writeMixEighths centres and scales x, and applies a Hadamard transform across its eighths, each the given size in bytes.
func writeMixEighths(m machine, name string) {
	m.begin(name, "dst *float32, x *float32, centre *float32, factor *float32, eighth int", "")
	const eighth, left reg = 4, 5
	args(m, "dst", "x", "centre", "factor", "eighth", "eighth")
	starts := []reg{0, 1, 2, 3}
	const dst, x, centre, factor reg = 6, 7, 8, 9
	var regs registers
	values, spare := regs.take(8), regs.one()
	m.loop("column")
	for i, start := range starts {
		m.copy(dst+reg(i), start)
		m.advanceBy(start, width(m))
	}
	for _, v := range values {
		m.load(v, x, 0)
		m.load(spare, centre, 0)
		m.apply(sub, v, v, spare)
		m.load(spare, factor, 0)
		m.apply(mul, v, v, spare)
		for _, r := range []reg{x, centre, factor} {
			m.advance(r, eighth)
		}
	}
	butterflies(m, values, spare)
	for _, v := range values {
		m.store(v, dst, 0)
		m.advance(dst, eighth)
	}
	m.repeat(left, width(m), "column")
	m.end()
}

// writeMixRuns applies a Hadamard transform to each run of 64 values, and returns the largest magnitude.
func writeMixRuns(m machine, name string) {
	m.begin(name, "x *float32, n int, table *constants", "float32")
	const x, n, table reg = 0, 1, 2
	args(m, "x", "n", "table")
	const run = 64
	var regs registers
	bounds, values, sign, spare := regs.take(4), regs.take(run/m.lanes()), regs.one(), regs.one()
	high, low := bounds[:2], bounds[2:]
	zeroAll(m, bounds)
	m.loop("run")
	loadAll(m, values, x)
	for stage := 0; 1<<stage < m.lanes(); stage++ {
		m.load(sign, table, signs+4*panel*stage)
		for i, v := range values {
			m.swap(spare, v, 1<<stage)
			m.multiplyAdd(spare, v, sign)
			values[i], spare = spare, v
		}
	}
	spare = butterflies(m, values, spare)
	storeAll(m, values, x)
	for i, v := range values {
		m.apply(maximum, high[i%2], high[i%2], v)
		m.apply(minimum, low[i%2], low[i%2], v)
	}
	m.advanceBy(x, 4*run)
	m.repeat(n, run, "run")
	m.zero(spare)
	for _, v := range low {
		m.apply(sub, v, spare, v)
	}
	m.result(fold(m, maximum, bounds, spare))
	m.end()
}

func writeRound(m machine, name string) {
	m.begin(name, "dst *int8, x *float32, n int, factor float32", "")
	const dst, x, n reg = 0, 1, 2
	args(m, "dst", "x", "n")
	var regs registers
	values, factor, spare := regs.take(4), regs.one(), regs.one()
	m.splatArg(factor, "factor")
	m.loop("block")
	loadAll(m, values, x)
	applyAll(m, mul, values, values, factor)
	m.storeBytes(values, dst, spare)
	m.advanceBy(x, 4*width(m))
	m.advanceBy(dst, width(m))
	m.repeat(n, 4*m.lanes(), "block")
	m.end()
}
