package encoder

import (
	"context"
	_ "embed" // for the calibration text
	"io"
	"strings"

	"sayso/internal/tokenize"
)

// calibration is a text, a tab and a claim on each line. Running it shows the usual level and spread of every activation.
//
//go:embed calibration.tsv
var calibration string

func (m *model) calibrationSequences(ctx context.Context, src Source) ([][]int32, error) {
	tokenizer, err := tokenize.Open(ctx, src.Dir, src.Digest, src.PreparedDir)
	if err != nil {
		return nil, err
	}
	defer tokenizer.Close()
	var sequences [][]int32
	for line := range strings.Lines(calibration) {
		parts := strings.Split(strings.TrimSpace(line), "\t")
		if m.kind == bert {
			parts = parts[:1]
		}
		ids := []int32{tokenizer.CLS}
		for _, part := range parts {
			ids = append(append(ids, tokenizer.Encode(part)...), tokenizer.SEP)
		}
		ids = ids[:min(len(ids), m.longest)]
		if err := m.check(ids); err != nil {
			return nil, err
		}
		sequences = append(sequences, ids)
	}
	return sequences, nil
}

// prepare writes the prepared file. It holds one layer in 32 bits at a time:
// that layer runs on the calibration text, and each of its maps is rounded to suit the input that it saw.
func (m *model) prepare(ctx context.Context, src Source, out io.Writer) error {
	sequences, err := m.calibrationSequences(ctx, src)
	if err != nil {
		return err
	}
	load, file := loader{model: m}, layout{out: out}
	if m.ends = load.ends(); load.err != nil {
		return load.err
	}
	file.ends(&m.ends, &m.shape)

	p := &pass{model: m}
	p.observe = p.roundLinear
	defer p.crew.start()()
	if err := p.embed(sequences); err != nil {
		return err
	}
	for i := 0; i < m.depth && file.err == nil; i++ {
		y := load.layer(i)
		if load.err != nil {
			return load.err
		}
		p.transform(&y, false)
		file.layer(&y, &m.shape)
	}
	return file.err
}
