package kernel

import "math"

// portable is the reference for the assembly, and the fallback for processors that have none.
// Its conversions to float32 stop the compiler from fusing operations that the assembly keeps apart.
type portable struct{}

func (portable) Name() string { return "portable" }

// fused is a*b + c. The product is exact in 64 bits, so this differs from a
// fused instruction only on the rare sum that rounds to a tie.
func fused(a, b, c float32) float32 { return float32(float64(a)*float64(b) + float64(c)) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// nearest rounds half to even.
func nearest(x float32) int8 { return int8(math.Float32bits(float32(x) + table.roundingBias)) }

func polynomial(terms *[6]float32, x float32) float32 {
	p := terms[0]
	for _, term := range terms[1:] {
		p = fused(p, x, term)
	}
	return p
}

func exp2(x float32) float32 {
	whole := x + table.roundingBias
	power := polynomial(&table.exp2Terms, x-(whole-table.roundingBias))
	return math.Float32frombits(math.Float32bits(power) + math.Float32bits(whole)<<23)
}

// fold adds up a panel by halves.
func fold(sums [Panel]float32) float32 {
	for half := Panel / 2; half > 0; half /= 2 {
		for i := range half {
			sums[i] += sums[i+half]
		}
	}
	return sums[0]
}

func (portable) Multiply(p Product) {
	for column := 0; column < p.Columns; column += Panel {
		b := p.B[column/Panel*p.BPanel:]
		for row := range p.Rows {
			sums := (*[Panel]float32)(p.C[row*p.CRow+column:])
			if !p.Add {
				clear(sums[:])
			}
			for k := range p.Depth {
				a := p.A[row*p.ARow+k*p.AStep]
				for i, value := range (*[Panel]float32)(b[k*p.BStep:]) {
					sums[i] = fused(a, value, sums[i])
				}
			}
		}
	}
}

func (portable) TransposeAdd(dst []float32, dstStride int, src []float32, srcStride, columns int) {
	for row := range Panel {
		for column := range columns {
			dst[column*dstStride+row] += src[row*srcStride+column]
		}
	}
}

func (portable) Normalize(x, addend, gain, bias []float32, epsilon float32) {
	var sums, squares [Panel]float32
	for i := range x {
		x[i] += addend[i]
		sums[i%Panel] += x[i]
	}
	mean := float32(fold(sums) / float32(len(x)))
	for i, value := range x {
		squares[i%Panel] = fused(value-mean, value-mean, squares[i%Panel])
	}
	scale := 1 / float32(math.Sqrt(float64(float32(fold(squares)/float32(len(x)))+epsilon)))
	for i, value := range x {
		x[i] = fused((value-mean)*scale, gain[i], bias[i])
	}
}

// GELU uses x·Φ(x) = max(x, 0) - |x|·Φ(-|x|).
func (portable) GELU(x []float32) {
	for i, value := range x {
		negated := max(-abs(value), table.geluFloor)
		x[i] = fused(negated, exp2(polynomial(&table.geluTerms, negated)), max(value, 0))
	}
}

func (portable) Softmax(x []float32, stride, rows int) {
	for column := range Panel {
		top := x[column]
		for row := range rows {
			top = max(top, x[row*stride+column])
		}
		var sum float32
		for row := range rows {
			at := &x[row*stride+column]
			*at = exp2(max(*at-top, table.softmaxFloor))
			sum += *at
		}
		for row := range rows {
			x[row*stride+column] *= 1 / sum
		}
	}
}

// butterflies replaces pairs by their sum and difference, at each doubling of distance short of end.
func butterflies(x []float32, distance, end int) {
	for ; distance < end; distance *= 2 {
		for start := 0; start < len(x); start += 2 * distance {
			for i := start; i < start+distance; i++ {
				x[i], x[i+distance] = x[i]+x[i+distance], x[i]-x[i+distance]
			}
		}
	}
}

func (portable) Rotate(dst, x, centre, factor []float32) float32 {
	dst = dst[:len(x)]
	for i, value := range x {
		dst[i] = (value - centre[i]) * factor[i]
	}
	butterflies(dst, len(dst)/8, len(dst))
	butterflies(dst, 1, run)
	var peak float32
	for _, value := range dst {
		peak = max(peak, abs(value))
	}
	return peak
}

func (portable) Round(dst []int8, x []float32, factor float32) {
	for i, value := range x {
		dst[i] = nearest(value * factor)
	}
}

func (portable) Project(out []float32, stride int, in Rows, w *Weights, from, to int) {
	for column := from; column < to; column += Panel {
		weights := w.Values[column*w.Inputs:]
		for row, scale := range in.Scales {
			var sums [Panel]int32
			values := in.Values[row*w.Inputs:]
			for k := 0; k < w.Inputs; k += group {
				a0, a1, a2, a3 := int32(values[k]), int32(values[k+1]), int32(values[k+2]), int32(values[k+3])
				b := (*[Panel * group]int8)(weights[k*Panel:])
				for i := range Panel {
					sums[i] += a0*int32(b[group*i]) + a1*int32(b[group*i+1]) + a2*int32(b[group*i+2]) + a3*int32(b[group*i+3])
				}
			}
			for i, sum := range sums {
				result := fused(float32(sum)*scale, w.Scales[column+i], w.Biases[column+i])
				for k, outlier := range in.Outliers[row*Outliers:][:Outliers] {
					result = fused(outlier, w.Outliers[k*len(w.Scales)+column+i], result)
				}
				out[row*stride+column+i] = result
			}
		}
	}
}
