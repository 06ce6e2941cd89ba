package encoder

import (
	"context"

	"sayso/internal/kernel"
)

// A pass takes one batch through the model. The batch's tokens are the rows of
// its matrices, one sequence after another with no padding.
type pass struct {
	*model
	crew crew

	spans []span
	rows  int

	hidden, qkv, mixed, wide, update matrix
	rounded                          kernel.Rows

	// observe, if set, is shown each map and its input.
	observe func(l *linear, in *matrix)
}

// A span is one sequence's rows.
type span struct{ start, length int }

// rowsPerTask keeps a task on rows longer than it takes to hand it to another core.
const rowsPerTask = 4

func (p *pass) run(ctx context.Context, sequences [][]int32, results [][]float32) error {
	defer p.crew.start()()
	if err := p.embed(sequences); err != nil {
		return err
	}
	for i := range p.layers {
		if err := ctx.Err(); err != nil {
			return err
		}
		p.transform(&p.layers[i], p.kind == deberta && i == p.depth-1)
	}
	if p.kind == deberta {
		p.classify(results)
	} else {
		p.average(results)
	}
	return nil
}

// embed sizes the pass for the sequences and looks their tokens up.
func (p *pass) embed(sequences [][]int32) error {
	p.spans, p.rows = p.spans[:0], 0
	for _, ids := range sequences {
		p.spans = append(p.spans, span{p.rows, len(ids)})
		p.rows += len(ids)
	}
	p.hidden.resize(p.rows, p.width)
	p.qkv.resize(p.rows+panel, 3*p.width) // attention reads whole panels of queries
	p.mixed.resize(p.rows, p.width)
	p.wide.resize(p.rows, p.feedWidth)
	p.update.resize(p.rows, p.width)

	for i, ids := range sequences {
		for position, id := range ids {
			row := p.hidden.row(p.spans[i].start + position)
			if err := p.source.read(row, p.words, int64(id)*int64(p.width)); err != nil {
				return err
			}
			p.kernels.Normalize(row, p.absolute[position*p.width%len(p.absolute):], p.inputNorm.gain, p.inputNorm.bias, p.epsilon)
		}
	}
	return nil
}

// transform applies one layer. With firstOnly it leaves one row a sequence, for its first token.
func (p *pass) transform(y *layer, firstOnly bool) {
	p.project(&y.qkv, &p.hidden, &p.qkv, nil)
	p.attend(y, firstOnly)
	if firstOnly {
		for i, span := range p.spans {
			copy(p.hidden.row(i), p.hidden.row(span.start))
			copy(p.mixed.row(i), p.mixed.row(span.start))
		}
		p.rows = len(p.spans)
	}
	p.project(&y.merge, &p.mixed, &p.update, nil)
	p.project(&y.expand, &p.hidden, &p.wide, func(row int) { p.addUpdate(row, &y.attentionNorm) })
	p.project(&y.reduce, &p.wide, &p.update, func(row int) { p.kernels.GELU(p.wide.row(row)) })
	p.crew.split(p.rows, rowsPerTask, tasksPerCore, func(from, to int) {
		for row := from; row < to; row++ {
			p.addUpdate(row, &y.feedNorm)
		}
	})
}

func (p *pass) addUpdate(row int, n *norm) {
	p.kernels.Normalize(p.hidden.row(row), p.update.row(row), n.gain, n.bias, p.epsilon)
}

// project applies a map to every row of in. If there is a finish, it is first
// called on each row, so that the row is rounded while it is still in cache.
func (p *pass) project(l *linear, in, out *matrix, finish func(row int)) {
	inFloats := l.panels != nil
	p.rounded = kernel.Rows{
		Values:   grow(p.rounded.Values, p.rows*l.inputs),
		Scales:   grow(p.rounded.Scales, p.rows),
		Outliers: grow(p.rounded.Outliers, p.rows*kernel.Outliers),
	}
	p.crew.split(p.rows, rowsPerTask, tasksPerCore, func(from, to int) {
		d := p.takeDesk()
		defer p.desks.Put(d)
		for row := from; row < to; row++ {
			if finish != nil {
				finish(row)
			}
			if !inFloats {
				p.roundRow(l, row, in.row(row), d)
			}
		}
	})
	if p.observe != nil {
		p.observe(l, in)
	}
	// Each range of columns starts by waiting for its first weights, which costs a few rows more than an even split saves.
	perCore := min(1+p.rows/64, tasksPerCore)
	p.crew.split(l.outputs, kernel.Strip, perCore, func(from, to int) {
		if inFloats {
			l.multiply(p.kernels, out, in, p.rows, from, to)
		} else {
			p.kernels.Project(out.values, out.stride, p.rounded, &l.rounded, from, to)
		}
	})
}

// roundRow stores one row of a map's input in the form that roundLinear made its weights for.
func (p *pass) roundRow(l *linear, row int, values []float32, d *desk) {
	d.rotated = grow(d.rotated, l.inputs)
	peak := p.kernels.Rotate(d.rotated, values, l.centre, l.factor)
	p.kernels.Round(p.rounded.Values[row*l.inputs:], d.rotated, kernel.Reciprocal(peak, kernel.ActivationLimit))
	p.rounded.Scales[row] = peak / kernel.ActivationLimit
	for i, input := range l.outliers[:kernel.Outliers] {
		p.rounded.Outliers[row*kernel.Outliers+i] = values[input]
	}
}

// A desk is the scratch memory of one task.
type desk struct {
	rotated                   []float32
	queries, scores, relative matrix
}

func (m *model) takeDesk() *desk {
	if d, ok := m.desks.Get().(*desk); ok {
		return d
	}
	return new(desk)
}
