package table

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding"

	"sayso/internal/lines"
)

// jsonl is a file with one JSON object a line. An object's members are its cells.
type jsonl struct {
	text     *bufio.Reader
	encoding encoding.Encoding
}

var errNotObject = errors.New("not a JSON object; give one object a line")

func (t *Table) openJSONL(in *input) error {
	file := &jsonl{}
	file.text, file.encoding = decode(in)
	t.source = file
	var known io.Reader
	if in.file != nil {
		known, _ = lines.Decode(in.again())
	} else {
		known = bytes.NewReader(sample(file.text, 1))
	}
	seen := map[string]bool{}
	for row, err := range objects(known) {
		if err != nil {
			return err
		}
		if len(seen) == 0 && row.Err != nil && opensDocument(row.written[0]) {
			return errors.New("it is one JSON document, not one object a line; convert it with jq -c '.[]'")
		}
		for _, name := range row.Names {
			if !seen[name] && len(seen) < maxColumns { // keys can be data
				seen[name], t.Header = true, append(t.Header, name)
			}
		}
		if in.file != nil {
			t.Count++
		}
	}
	if len(t.Header) == 0 {
		return errors.New("it has no JSON objects in UTF-8; give one object a line")
	}
	return nil
}

func opensDocument(line string) bool {
	line = strings.TrimSpace(line)
	return line == "{" || strings.HasPrefix(line, "[")
}

func (j *jsonl) rows() iter.Seq2[Row, error] { return objects(j.text) }

func (j *jsonl) close() error { return nil }

func objects(text io.Reader) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		var decoder jsontext.Decoder
		for line, err := range lines.Split(text, '\n') {
			row := Row{Line: line.Number, Rest: line.Rest, written: []string{line.Text}, end: line.End}
			switch {
			case line.Rest != nil:
				row.Err = fmt.Errorf("the row is %w", lines.ErrTooLong)
			case !isBlank(line.Text):
				decoder.Reset(bytes.NewBufferString(line.Text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
				if row.Names, row.Cells, row.Err = members(&decoder); row.Err == nil && !isText(line.Text) {
					row.Err = errNotText
				}
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// members returns an object's keys and values: a string as its text, null as nothing, the rest as JSON.
func members(decoder *jsontext.Decoder) (names, cells []string, err error) {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return nil, nil, errNotObject
	}
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, nil, errNotObject
		}
		names = append(names, token.String())
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, nil, errNotObject
		}
		switch value.Kind() {
		case '"':
			value, _ = jsontext.AppendUnquote(nil, value) // half a surrogate pair becomes U+FFFD
		case 'n':
			value = nil
		}
		cells = append(cells, string(value))
	}
	_, closeErr := decoder.ReadToken()
	if _, err := decoder.ReadToken(); closeErr != nil || !errors.Is(err, io.EOF) {
		return nil, nil, errNotObject
	}
	return names, cells, nil
}

type jsonlWriter struct {
	textWriter
	added []string
}

func (j *jsonl) writer(w io.Writer, layout Layout) (Writer, error) {
	return &jsonlWriter{newTextWriter(w, j.encoding, layout), layout.Added}, nil
}

// Write copies a line that is not an object as it is, since nothing can be added to it.
func (w *jsonlWriter) Write(row Row, added []Value) error {
	line := row.written[0]
	if len(row.Names) == 0 || len(added) == 0 {
		w.write(line)
		if row.Rest != nil {
			w.copy(row.Rest)
		}
	} else {
		brace := strings.LastIndexByte(line, '}')
		w.write(line[:brace])
		// A stream's later rows can have keys that its first did not.
		for i, name := range freeNames(w.added, row.Names) {
			w.write(",", Text(name).inJSON(), ":", added[i].inJSON())
		}
		w.write(line[brace:])
	}
	w.write(cmp.Or(row.end, "\n"))
	return w.flush()
}

func (v Value) inJSON() string {
	switch {
	case v.kind == numberValue:
		return v.text
	case v == Flag(true):
		return "true"
	case v == Flag(false):
		return "false"
	default:
		quoted, _ := jsontext.AppendQuote(nil, v.text) // invalid UTF-8 becomes U+FFFD
		return string(quoted)
	}
}

// JSON returns the row as an object: a JSON line as it was written, any other row's cells as strings.
func (t *Table) JSON(row Row) jsontext.Value {
	if t.Format == JSONL && row.Err == nil && len(row.Names) > 0 {
		return jsontext.Value(row.written[0])
	}
	object := []byte{'{'}
	for i, name := range row.Names[:min(len(row.Names), len(row.Cells))] {
		if name == "" && row.Cells[i] == "" {
			continue
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = append(object, Text(name).inJSON()+":"+Text(row.Cells[i]).inJSON()...)
	}
	return append(object, '}')
}
