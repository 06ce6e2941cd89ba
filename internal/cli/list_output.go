package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"sayso/internal/bulk"
	"sayso/internal/outfile"
	"sayso/internal/render"
	"sayso/internal/table"
	"sayso/protocol"
)

// listOutput is where the results go.
type listOutput struct {
	io.Writer
	file     *outfile.File // nil for stdout
	pipe     *os.File      // stdout, if the results go there
	terminal bool
}

func (l *listCommand) openOutput(input *listInput, files []string) (*listOutput, error) {
	asTable := input.Table != nil && !l.json && !l.countOnly
	if asTable && l.numbered {
		return nil, errors.New("a table has no place for line numbers; add --json, or leave out -n")
	}
	if l.output == "" || l.output == "-" || l.dryRun {
		return &listOutput{Writer: l.stdout, pipe: l.stdout, terminal: l.out.Terminal}, nil
	}
	switch named := table.FormatOf(l.output); {
	case asTable && named != "" && named != input.Table.Format:
		return nil, fmt.Errorf("the answers come back in the input's format, which %s does not name; end it in .%s, or add --json",
			filepath.Base(l.output), input.Table.Format)
	case !asTable && named == table.XLSX:
		return nil, errors.New("only a workbook comes back as a workbook; give --output another name")
	}
	inputs := []fs.FileInfo{input.info}
	for _, path := range append([]string{l.asked.examples, l.questionsFile}, files...) {
		if info, err := os.Stat(path); err == nil {
			inputs = append(inputs, info)
		}
	}
	file, err := outfile.Create(l.output, l.force, inputs...)
	return &listOutput{Writer: file, file: file}, err
}

func (o *listOutput) discard() {
	if o.file != nil {
		o.file.Discard()
	}
}

// listPrinter writes results in the form that the flags and the output call for.
type listPrinter struct {
	*listCommand
	job         bulk.Job
	to          *listOutput
	print       func(bulk.Result) error
	showsErrors bool // print gives the reason for a failure, so stderr need not
	asTable     bool
	table       *bulk.TableWriter
}

func (l *listCommand) newPrinter(job bulk.Job, output *listOutput) *listPrinter {
	p := &listPrinter{listCommand: l, job: job, to: output, showsErrors: l.view == viewMap}
	switch {
	case l.countOnly:
		p.print = func(bulk.Result) error { return nil }
	case l.json:
		p.print = p.printRecord
	case output.terminal:
		p.print = p.printForPerson
	case job.Source.Table != nil:
		p.print, p.showsErrors, p.asTable = p.printRow, false, true
	case l.view == viewMap:
		p.print = p.printFields
	default:
		p.print = p.printItem
	}
	return p
}

func (p *listPrinter) write(text string) error {
	if p.to.terminal {
		p.showProgress("")
	}
	_, err := io.WriteString(p.to, text)
	return err
}

func (p *listPrinter) printRecord(result bulk.Result) error {
	record := p.job.Source.Record(result)
	if p.numbered {
		record.Line = result.Line
	}
	encoded, err := record.Marshal()
	if err != nil {
		return err
	}
	return p.write(render.JSON(encoded) + "\n")
}

// printFields writes the item, then an answer and its confidence for each question.
func (p *listPrinter) printFields(result bulk.Result) error {
	var fields strings.Builder
	if result.Err != nil {
		fields.WriteString("\t" + render.Fields(protocol.Answer{Err: result.Err}))
	}
	for _, answer := range result.Answers {
		fields.WriteString("\t" + render.Fields(answer))
	}
	if result.Rest == nil {
		return p.write(render.Line(result.Name) + fields.String() + "\n")
	}
	pieces := bufio.NewScanner(io.MultiReader(strings.NewReader(result.Name), result.Rest))
	for pieces.Split(wholeRunes); pieces.Scan(); {
		if err := p.write(render.Line(pieces.Text())); err != nil {
			return err
		}
	}
	return errors.Join(pieces.Err(), p.write(fields.String()+"\n"))
}

// wholeRunes splits text anywhere but inside a character.
func wholeRunes(data []byte, atEOF bool) (int, []byte, error) {
	end := len(data)
	for back := 1; !atEOF && back < utf8.UTFMax && back <= len(data); back++ {
		if !utf8.FullRune(data[len(data)-back:]) {
			end = len(data) - back
		}
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// printItem writes the item as it came.
func (p *listPrinter) printItem(result bulk.Result) error {
	end := result.End
	if end == "" {
		end = string(p.input.separator())
	}
	return p.write(p.number(result) + result.Name + end)
}

func (p *listPrinter) number(result bulk.Result) string {
	if !p.numbered {
		return ""
	}
	return fmt.Sprintf("%d:", result.Line)
}

func (p *listPrinter) printForPerson(result bulk.Result) error {
	item := render.Line(result.Name)
	if result.Rest != nil {
		item = render.Cut(item, p.out.Width)
	}
	switch {
	case p.view == viewFilter:
		return p.write(p.out.Dim(p.number(result)) + item + "\n")
	case result.Failure() != nil:
		return p.write(p.out.Red("✗ ") + item + "\n  " + p.out.Red(render.Line(result.Failure().Error())) + "\n")
	}
	var line strings.Builder
	for _, answer := range result.Answers {
		if p.view == viewRank {
			line.WriteString(p.out.Height(answer) + "  ")
		} else {
			line.WriteString(p.out.Brief(answer) + "  ")
		}
	}
	return p.write(line.String() + item + "\n")
}

func (p *listPrinter) printRow(result bulk.Result) error {
	if err := p.startTable(); err != nil {
		return err
	}
	return p.table.Write(result)
}

// startTable writes the header with the first row, so that a run that cannot start prints nothing.
func (p *listPrinter) startTable() (err error) {
	if p.table == nil {
		p.table, err = bulk.NewTableWriter(p.to, p.job, table.Layout{Rearranged: p.view != viewMap, KeepEncoding: p.to.file != nil})
	}
	return err
}

func (p *listPrinter) finish(summary bulk.Summary) (err error) {
	switch {
	case p.countOnly:
		err = p.write(fmt.Sprintln(summary.Matched))
	case p.asTable:
		if err = p.startTable(); err == nil {
			err = p.table.Close()
		}
	}
	if err != nil || p.to.file == nil {
		return err
	}
	return p.to.file.Commit()
}

func (a *app) reportFailure(source *bulk.Source, result bulk.Result, failure error) {
	const shown = 40
	item := render.Cut(render.Line(result.Name[:min(len(result.Name), utf8.UTFMax*shown)]), shown)
	if item != "" {
		item = " (" + item + ")"
	}
	a.notef("%s:%d%s: %s", render.Line(source.Name), result.Line, item, render.Line(failure.Error()))
}
