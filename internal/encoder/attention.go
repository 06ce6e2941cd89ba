package encoder

import "sayso/internal/kernel"

// attend sets mixed from qkv, for all tokens or for each sequence's first.
func (p *pass) attend(y *layer, firstOnly bool) {
	// Sequences vary fastest, so that a head's part of the relative tables stays in cache.
	p.crew.split(p.heads*len(p.spans), 1, 2*tasksPerCore, func(from, to int) {
		h := head{pass: p, layer: y, desk: p.takeDesk()}
		defer p.desks.Put(h.desk)
		for task := from; task < to; task++ {
			h.span, h.feature = p.spans[task%len(p.spans)], task/len(p.spans)*p.headWidth()
			h.asking = h.length
			if firstOnly {
				h.asking = 1
			}
			h.attend()
		}
	})
}

// A head is one attention head at work on one sequence.
//
// Its scores have a row for each key and a column for each query, which lets
// softmax run down a panel of queries with no sums across a register. Columns
// past the last query hold whatever follows in memory, and are never read back.
type head struct {
	*pass
	*desk
	span
	layer   *layer
	feature int // the first of this head's columns
	asking  int // how many of the tokens are queries
}

// Which third of qkv.
const (
	queryPart = iota
	keyPart
	valuePart
)

// part returns qkv from this head's features of a token on.
func (h *head) part(part, token int) []float32 {
	return h.qkv.values[(h.start+token)*h.qkv.stride+part*h.width+h.feature:]
}

func (h *head) attend() {
	size, columns := h.headWidth(), roundUp(h.asking, panel)
	h.queries.resize(size, columns)
	clear(h.queries.values)
	for query := 0; query < columns; query += panel {
		h.kernels.TransposeAdd(h.queries.values[query:], h.queries.stride, h.part(queryPart, query), h.qkv.stride, size)
	}
	// A panel on either side takes what skewed writes spill, and spare rows what transposing does.
	h.scores.resize(roundUp(h.length, 4), panel+columns+panel)
	scores, stride := h.scores.values[panel:], h.scores.stride

	relative := h.kind == deberta
	if relative {
		// Each row of a product with a window of distances lies one column further on than the last.
		for key := 0; key < h.length; key += panel {
			h.byDistance(h.scores.values[key*stride:], stride+1, keyPart, key, h.length, columns, h.layer.relativeQueries)
		}
	}
	h.kernels.Multiply(kernel.Product{
		Rows: h.length, Depth: size, Columns: columns,
		A: h.part(keyPart, 0), ARow: h.qkv.stride, AStep: 1,
		B: h.queries.values, BStep: h.queries.stride, BPanel: panel,
		C: scores, CRow: stride, Add: relative,
	})
	for query := 0; query < columns; query += panel {
		if relative {
			keys := roundUp(h.length, panel)
			h.relative.resize(panel, panel+keys)
			h.byDistance(h.relative.values, h.relative.stride, queryPart, query, h.asking, keys, h.layer.relativeKeys)
			h.kernels.TransposeAdd(scores[query:], stride, h.relative.values[panel:], h.relative.stride-1, roundUp(h.length, 4))
		}
		h.kernels.Softmax(scores[query:], stride, h.length)
		h.kernels.Multiply(kernel.Product{
			Rows: min(panel, h.asking-query), Depth: h.length, Columns: size,
			A: scores[query:], ARow: 1, AStep: stride,
			B: h.part(valuePart, 0), BStep: h.qkv.stride, BPanel: panel,
			C: h.mixed.values[(h.start+query)*h.mixed.stride+h.feature:], CRow: h.mixed.stride,
		})
	}
}

// byDistance multiplies a panel of tokens, from first up to at most end, by the
// window of a relative table that holds their distances to the given number of
// other tokens. Row r's product for other token t lands in column panel+t-r.
func (h *head) byDistance(dst []float32, dstStride, part, first, end, others int, table []float32) {
	window := MaxTokens - first - panel
	h.kernels.Multiply(kernel.Product{
		Rows: min(panel, end-first), Depth: h.headWidth(), Columns: panel + others,
		A: h.part(part, first), ARow: h.qkv.stride, AStep: 1,
		B: table[window*h.width+h.feature*panel:], BStep: panel, BPanel: panel * h.width,
		C: dst, CRow: dstStride,
	})
}
