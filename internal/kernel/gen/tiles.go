package main

import "slices"

// A tile is the part of a matrix product that fits in registers. Its arguments' strides are in bytes.
type tile struct {
	machine
	sums    [][]vec // by row
	b       []vec
	factor  vec
	spare   vec
	aRows   []reg
	bPanels []reg
}

// A tile's general registers, after those of its rows and panels.
const (
	tileIndex reg = 10 + iota
	tileCount
	tileFirst
	tileSecond
)

func newTile(m machine, rows, panels int) tile {
	var regs registers
	t := tile{machine: m, aRows: []reg{0, 1, 2, 3, 4, 5}[:rows], bPanels: []reg{6, 7, 8, 9}[:panels]}
	for range rows {
		t.sums = append(t.sums, regs.take(panels*perPanel(m)))
	}
	t.b, t.factor, t.spare = regs.take(panels*perPanel(m)), regs.one(), regs.one()
	return t
}

// point sets up the loop over the depth.
func (t tile) point() {
	t.arg(t.aRows[0], "a")
	t.arg(tileFirst, "aRow")
	spread(t, t.aRows, tileFirst)
	t.arg(t.bPanels[0], "b")
	t.arg(tileFirst, "bPanel")
	spread(t, t.bPanels, tileFirst)
	t.arg(tileCount, "depth")
	t.clear(tileIndex)
}

func (t tile) loadB(into []vec, offset int) {
	for i, v := range into {
		t.load(v, t.bPanels[i/perPanel(t)], offset+i%perPanel(t)*width(t))
	}
}

// eachRowOfC calls visit for each row of the result, with a register that points at it.
func (t tile) eachRowOfC(visit func(row int, c reg)) {
	t.arg(tileFirst, "c")
	t.arg(tileSecond, "cRow")
	for row := range t.sums {
		visit(row, tileFirst)
		t.advance(tileFirst, tileSecond)
	}
}

// writeFloatTile writes c = a*b, or c += a*b when keep is not zero.
func writeFloatTile(m machine, name string, rows, panels int) {
	m.begin(name, "a *float32, aRow int, aStep int, b *float32, bPanel int, bStep int, c *float32, cRow int, depth int, keep int", "")
	t := newTile(m, rows, panels)
	for _, sums := range t.sums {
		for _, sum := range sums {
			m.zero(sum)
		}
	}
	m.arg(tileFirst, "keep")
	m.jumpIfZero(tileFirst, "start")
	t.eachRowOfC(func(row int, c reg) { loadAll(m, t.sums[row], c) })
	m.label("start")
	t.point()
	m.arg(tileFirst, "aStep")
	m.arg(tileSecond, "bStep")
	m.loop("step")
	t.loadB(t.b, 0)
	for row, sums := range t.sums {
		m.loadFloatFactor(t.factor, t.aRows[row], tileIndex)
		for i, sum := range sums {
			m.multiplyFactor(sum, t.factor, t.b[i])
		}
	}
	m.advance(tileIndex, tileFirst)
	for _, b := range t.bPanels {
		m.advance(b, tileSecond)
	}
	m.repeat(tileCount, 1, "step")
	t.eachRowOfC(func(row int, c reg) { storeAll(m, t.sums[row], c) })
	m.end()
}

// outliers is the number of inputs that an integer product takes as floats.
const outliers = 4

// writeByteTile writes c = a*b*rowScales*scales + biases + aOutliers*bOutliers. On the
// way it fetches memory from ahead, aheadStep bytes a group, for the tiles that follow.
func writeByteTile(m machine, name string, rows, panels int) {
	m.begin(name, "a *int8, aRow int, b *int8, bPanel int, c *float32, cRow int, depth int, "+
		"offsets *int32, rowScales *float32, scales *float32, biases *float32, "+
		"aOutliers *float32, bOutliers *float32, bOutlierRow int, ahead uintptr, aheadStep int", "")
	t := newTile(m, rows, panels)
	t.eachRowOfC(func(_ int, c reg) { // so that the stores at the end do not wait for their lines
		for p := range panels {
			m.prefetch(c, 4*panel*p)
		}
	})
	m.arg(tileFirst, "offsets")
	for _, sums := range t.sums {
		for i, sum := range sums {
			m.startSum(sum, tileFirst, i*width(m))
		}
	}
	m.startDots(t.spare)
	t.point()
	m.arg(tileFirst, "ahead")
	m.arg(tileSecond, "aheadStep")
	m.loop("step")
	groups, free := m.dotGroups(), registers{t.spare + 3} // past those that dots may use
	weights := slices.Concat(t.b, free.take((groups-1)*len(t.b)))
	for group := range groups {
		t.loadB(weights[group*len(t.b):][:len(t.b)], group*4*panel)
		m.prefetch(tileFirst, 0)
		m.advance(tileFirst, tileSecond)
	}
	for row, sums := range t.sums {
		m.dots(sums, weights, t.aRows[row], tileIndex, t.factor, t.spare)
	}
	m.advanceBy(tileIndex, 4*groups)
	for _, b := range t.bPanels {
		m.advanceBy(b, 4*groups*panel)
	}
	m.repeat(tileCount, 4*groups, "step")
	t.finishBytes()
	m.end()
}

// finishBytes turns a tile's integer sums into its results.
func (t tile) finishBytes() {
	const rowScales, scales, biases, aOutliers, bOutliers, bOutlierRow, count reg = 0, 1, 2, 3, 4, 5, 6
	args(t, "rowScales", "scales", "biases", "aOutliers", "bOutliers", "bOutlierRow")
	loadAll(t, t.b, scales)
	for row, sums := range t.sums {
		t.splat(t.factor, rowScales, 4*row)
		for i, sum := range sums {
			t.convert(toFloat, sum, sum)
			t.apply(mul, sum, sum, t.factor)
			t.load(t.spare, biases, i*width(t))
			t.horner(sum, t.b[i], t.spare)
		}
	}
	t.clear(count)
	t.advanceBy(count, outliers)
	t.label("outlier")
	loadAll(t, t.b, bOutliers)
	for row, sums := range t.sums {
		t.splat(t.factor, aOutliers, 4*outliers*row)
		for i, sum := range sums {
			t.multiplyAdd(sum, t.factor, t.b[i])
		}
	}
	t.advanceBy(aOutliers, 4)
	t.advance(bOutliers, bOutlierRow)
	t.repeat(count, 1, "outlier")
	t.eachRowOfC(func(row int, c reg) { storeAll(t, t.sums[row], c) })
}

// writeTransposeAdd adds the transpose of 16 rows of src to 16 columns of dst, four columns of src at a time.
func writeTransposeAdd(m machine, name string) {
	m.begin(name, "dst *float32, dstRow int, src *float32, srcRow int, columns int", "")
	const dst, dstRow, src, srcRow, columns, row reg = 0, 1, 2, 3, 4, 5
	args(m, "dst", "dstRow", "src", "srcRow", "columns")
	outputs := []reg{dst, 6, 7, 8}
	fourRows := []reg{9, 10, 11} // the offsets of rows 4, 8 and 12
	m.clear(fourRows[0])
	for range 4 {
		m.advance(fourRows[0], srcRow)
	}
	spread(m, fourRows, fourRows[0])
	quads := m.lanes() / 4
	in, half := []vec{0, 1, 2, 3}, []vec{4, 5, 6, 7}

	m.loop("block")
	spread(m, outputs, dstRow)
	for part := range perPanel(m) {
		m.copy(row, src)
		if part > 0 {
			m.advance(row, fourRows[part*quads-1])
		}
		for _, v := range in {
			m.loadQuads(v, row, fourRows[:quads-1])
			m.advance(row, srcRow)
		}
		for _, round := range [][2][]vec{{half, in}, {in, half}} {
			to, from := round[0], round[1]
			for i := range 2 {
				m.apply(zipLow, to[2*i], from[i], from[i+2])
				m.apply(zipHigh, to[2*i+1], from[i], from[i+2])
			}
		}
		for i, v := range in {
			m.load(half[i], outputs[i], part*width(m))
			m.apply(add, v, v, half[i])
			m.store(v, outputs[i], part*width(m))
		}
	}
	m.copy(dst, outputs[3])
	m.advance(dst, dstRow)
	m.advanceBy(src, 16)
	m.repeat(columns, 4, "block")
	m.end()
}
