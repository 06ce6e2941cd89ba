package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"sayso/internal/bulk"
	"sayso/internal/lines"
	"sayso/internal/render"
	"sayso/internal/statetext"
	"sayso/internal/table"
)

// listInputFlags say where the items come from.
type listInputFlags struct {
	path, sheet string
	columns     []string
	nul, files  bool
}

func (f *listInputFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.path, "input", "i", "", "read this `file`: CSV, TSV, JSON Lines, xlsx, or plain lines (default: lines on stdin)")
	flags.StringArrayVar(&f.columns, "column", nil, "judge the column with this `name`; repeatable (default: \"text\", or else the whole row)")
	flags.StringVar(&f.sheet, "sheet", "", "the workbook's sheet, by `name` or number")
	flags.BoolVarP(&f.nul, "null", "0", false, "items are separated by NUL, as from find -print0")
	flags.BoolVar(&f.files, "files", false, "each item names a file, whose contents are judged")
}

func (f listInputFlags) isTable() bool {
	return table.FormatOf(f.path) != "" || len(f.columns) > 0 || f.sheet != ""
}

func (f listInputFlags) separator() byte {
	if f.nul {
		return 0
	}
	return '\n'
}

// listInput is an open source of items.
type listInput struct {
	*bulk.Source
	file  *os.File
	info  fs.FileInfo
	total func() int // how many items there are; 0 while that is unknown
}

// openInput opens the items; files are the names given as arguments, if any.
func (a *app) openInput(ctx context.Context, flags listInputFlags, files []string) (*listInput, error) {
	named := flags.path != "" && flags.path != "-"
	switch {
	case flags.isTable() && (flags.nul || flags.files):
		return nil, errors.New("-0 and --files are for a plain list, and this input is a table; leave them out")
	case len(files) > 0 && flags.path != "":
		return nil, errors.New("files are named both as arguments and by --input; use one")
	case len(files) > 0:
		return &listInput{Source: bulk.Texts("arguments", files).Files(), total: func() int { return len(files) }}, nil
	case flags.path == "" && a.stdinIsTerminal():
		return nil, errors.New("there are no items; pipe them in, one a line, or give --input FILE")
	}
	input, name := &listInput{file: a.stdin}, "stdin"
	var err error
	if named {
		name = flags.path
		if input.file, err = os.Open(name); err != nil {
			return nil, err
		}
	}
	if input.info, err = input.file.Stat(); err == nil && input.info.IsDir() {
		err = fmt.Errorf("%s is a folder; to judge its files, pipe their names to --files", name)
	}
	if err == nil && flags.isTable() {
		err = a.openTable(ctx, input, name, flags)
	} else if err == nil {
		a.openLines(input, name, flags)
	}
	if err != nil {
		return nil, errors.Join(err, input.file.Close())
	}
	if named {
		input.Path = name
	}
	return input, nil
}

func (a *app) openLines(input *listInput, name string, flags listInputFlags) {
	var r io.Reader = input.file
	if a.err.Live {
		counter := lines.NewCounter(r, flags.separator(), input.info.Size())
		r, input.total = counter, counter.Lines
	}
	if input.Source = bulk.Lines(name, r, flags.separator()); flags.files {
		input.Source = input.Files()
	}
}

func (a *app) openTable(ctx context.Context, input *listInput, name string, flags listInputFlags) (err error) {
	var r io.Reader = input.file
	if !input.info.Mode().IsRegular() {
		r = statetext.Patient(ctx, r, 0) // ctrl-c must end the wait for a header
	}
	if input.Source, err = bulk.Table(name, r, table.Options{Columns: flags.columns, Sheet: flags.sheet}); err != nil {
		return err
	}
	input.total = func() int { return input.Table.Count }
	if input.Table.Sheet != "" && flags.sheet == "" {
		a.notef("reading the sheet %q; --sheet picks another", input.Table.Sheet)
	}
	if judged := input.Judged; judged.Guessed && (a.err.Terminal || !slices.Equal(judged.Names, []string{table.TextColumn})) {
		a.notef("judging %s; --column picks others", render.Line(judged.String()))
	}
	return nil
}

func (in *listInput) close() {
	_ = in.Close() // nothing was written to either
	if in.file != nil && in.Path != "" {
		_ = in.file.Close()
	}
}
