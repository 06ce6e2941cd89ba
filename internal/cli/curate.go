package cli

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/outfile"
	"sayso/internal/render"
	"sayso/tools/curate"
)

type curateFlags struct {
	fields               []string
	out, dropped, review string
	force                bool
}

func (a *app) curateCommand() *cobra.Command {
	var flags curateFlags
	cmd := &cobra.Command{
		Use:     "curate [FILE]",
		Short:   "Screen JSON Lines for quality, personal data and near-duplicates",
		Example: "  sayso curate examples/records.jsonl --out kept.jsonl --dropped dropped.jsonl",
		Args:    argsBetween(0, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.curate(cmd, args, flags) },
	}
	cmd.Flags().StringArrayVar(&flags.fields, "field", nil, "the `name` of a field that holds the text; repeatable (default: every string but ids, dates and sources)")
	cmd.Flags().StringVar(&flags.out, "out", "", "write the kept records, unchanged, to this `file`")
	cmd.Flags().StringVar(&flags.dropped, "dropped", "", "write the other records, with reasons, to this `file`")
	cmd.Flags().StringVar(&flags.review, "review", "", "write those that a person should see to this `file`, and not to --dropped")
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace output files that exist")
	return cmd
}

func (a *app) curate(cmd *cobra.Command, args []string, flags curateFlags) error {
	records, err := a.readVerbatim(cmd, args, "input")
	if err != nil {
		return err
	}
	source, err := a.stdin.Stat()
	if fileOf(args) != "" {
		source, err = os.Stat(args[0])
	}
	if err != nil {
		return err
	}
	var outputs curateOutputs
	defer outputs.discard()
	kept, dropped := outputs.open(flags.out, flags.force, source), outputs.open(flags.dropped, flags.force, source)
	review := cmp.Or(outputs.open(flags.review, flags.force, source), dropped)
	if outputs.err != nil {
		return outputs.err
	}
	input := curate.Input{Records: strings.ReplaceAll(records, "\r\n", "\n"), Fields: flags.fields, Gate: a.options.Floor, Path: fileOf(args)}
	result, err := curate.Run(cmd.Context(), a.client(), input, func(p curate.Progress) { a.showCount(p.Done, p.Total) })
	if err != nil {
		return err
	}
	for _, record := range result.Records {
		switch {
		case record.Verdict == curate.Keep && kept != nil:
			fmt.Fprintln(kept, record.Text)
		case record.Verdict == curate.Review && review != nil:
			fmt.Fprintf(review, "%s\n", withReasons(record))
		case record.Verdict == curate.Drop && dropped != nil:
			fmt.Fprintf(dropped, "%s\n", withReasons(record))
		}
	}
	if err := outputs.commit(); err != nil {
		return err
	}
	defer a.notef("%d kept, %d to review, %d dropped", result.Kept, result.Review, result.Dropped)
	return a.finishTool(result, func() (lines []string) {
		for _, record := range result.Records {
			lines = append(lines, fmt.Sprintf("%d\t%s\t%s", record.Line, record.Verdict, render.Line(strings.Join(record.Reasons, "; "))))
		}
		return lines
	})
}

// withReasons returns a rejected record under "record", as a string if it is not JSON.
func withReasons(record curate.Record) []byte {
	original := jsontext.Value(record.Text)
	if !original.IsValid() {
		original, _ = jsontext.AppendQuote(nil, record.Text) // invalid UTF-8 is replaced
	}
	encoded, _ := json.Marshal(struct { // cannot fail on valid parts
		curate.Record
		Original jsontext.Value `json:"record"`
	}{record, original}, jsontext.AllowInvalidUTF8(true))
	return encoded
}

// curateOutputs are files that appear together once the run has succeeded.
type curateOutputs struct {
	paths []string
	files []*outfile.File
	err   error
}

// open returns nil for an output that was not asked for, or after an error.
func (o *curateOutputs) open(path string, replace bool, source fs.FileInfo) *outfile.File {
	if path == "" || o.err != nil {
		return nil
	}
	absolute, err := filepath.Abs(path)
	for _, other := range o.paths {
		if other == absolute {
			err = errors.New("two outputs are the same file; give each its own")
		}
	}
	var file *outfile.File
	if o.err = err; err == nil {
		file, o.err = outfile.Create(path, replace, source)
	}
	if o.err == nil {
		o.paths, o.files = append(o.paths, absolute), append(o.files, file)
	}
	return file
}

func (o *curateOutputs) commit() error {
	for _, file := range o.files {
		if err := file.Commit(); err != nil {
			return err
		}
	}
	return nil
}

func (o *curateOutputs) discard() {
	for _, file := range o.files {
		file.Discard()
	}
}
