// Package jsonedit changes one value of a JSON document and keeps every other
// byte: key order, spacing, line endings and a byte order mark.
package jsonedit

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	byteOrderMark = "\uFEFF"
	whitespace    = " \t\r\n"
)

// Set gives the value to the member at path, which names object keys and array
// indexes. Missing objects on the way are made, and the step "-" appends to an
// array. A blank document counts as an empty object.
func Set[T any](document []byte, value T, path ...string) ([]byte, error) {
	encoded, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	if isBlank(document) {
		document = slices.Concat(document, []byte("{}\n"))
	}
	parent, index, rest, err := locate(document, path)
	if err != nil {
		return nil, err
	}
	if len(rest) == 0 {
		old := parent.members[index]
		return splice(document, old.value, old.end, parent.layout(document).format(encoded)), nil
	}
	for _, step := range slices.Backward(rest[1:]) {
		if step == "-" {
			encoded = fmt.Appendf(nil, "[%s]", encoded)
		} else {
			encoded = fmt.Appendf(nil, "{%s:%s}", quoted(step), encoded)
		}
	}
	if parent.isArray && rest[0] != "-" {
		return nil, fmt.Errorf("the list has no item %q", rest[0])
	}
	return parent.add(document, rest[0], encoded), nil
}

// Delete removes the member at path, if there is one.
func Delete(document []byte, path ...string) ([]byte, error) {
	if isBlank(document) {
		return document, nil
	}
	parent, index, rest, err := locate(document, path)
	switch members := parent.members; {
	case err != nil || len(rest) > 0:
		return document, err
	case index > 0:
		return splice(document, members[index-1].end, members[index].end, ""), nil
	case len(members) > 1:
		return splice(document, members[0].start, members[1].start, ""), nil
	default:
		return splice(document, parent.open+1, parent.close, ""), nil
	}
}

// container is an object or an array, by its offsets in the document.
type container struct {
	open, close int
	isArray     bool
	members     []member
}

type member struct {
	name              string // the key, or the index in decimal
	start, value, end int
}

// locate follows path as far as it exists. If all of it does, rest is empty and index names the member.
func locate(document []byte, path []string) (parent container, index int, rest []string, err error) {
	body := bytes.TrimLeft(bytes.TrimPrefix(document, []byte(byteOrderMark)), whitespace)
	if err := json.Unmarshal(body, new(jsontext.Value)); err != nil {
		return container{}, 0, nil, err
	}
	start, name := len(document)-len(body), "the document"
	for i, step := range path {
		if document[start] != '{' && (document[start] != '[' || !isIndex(step)) {
			return container{}, 0, nil, fmt.Errorf("%s is not an object", name)
		}
		if parent, err = read(document, start); err != nil {
			return container{}, 0, nil, err
		}
		if index = slices.IndexFunc(parent.members, func(m member) bool { return m.name == step }); index < 0 {
			return parent, index, path[i:], nil
		}
		start, name = parent.members[index].value, quoted(step)
	}
	return parent, index, nil, nil
}

func read(document []byte, open int) (container, error) {
	c := container{open: open, isArray: document[open] == '['}
	decoder := jsontext.NewDecoder(bytes.NewReader(document[open:]))
	offset := func() int { return open + int(decoder.InputOffset()) }
	if _, err := decoder.ReadToken(); err != nil {
		return c, err
	}
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		m := member{name: strconv.Itoa(len(c.members)), start: len(document) - len(bytes.TrimLeft(document[offset():], whitespace+","))}
		if !c.isArray {
			key, err := decoder.ReadToken()
			if err != nil {
				return c, err
			}
			m.name = key.String()
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return c, err
		}
		m.value, m.end = offset()-len(value), offset()
		c.members = append(c.members, m)
	}
	_, err := decoder.ReadToken()
	c.close = offset() - 1
	return c, err
}

// add puts a new member last, laid out like its neighbours.
func (c container) add(document []byte, key string, value []byte) []byte {
	layout := c.layout(document)
	entry := layout.format(value)
	if !c.isArray {
		entry = quoted(key) + ": " + entry
	}
	if len(c.members) > 0 {
		end := c.members[len(c.members)-1].end
		return splice(document, end, end, ","+layout.gap+entry)
	}
	entry = layout.gap + entry
	if c.close == c.open+1 {
		entry += strings.TrimSuffix(layout.gap, layout.unit)
	}
	return splice(document, c.open+1, c.open+1, entry)
}

// layout is how a container's members are spaced.
type layout struct {
	gap  string // before each member
	unit string // one level of indentation; empty if members share a line
}

func (c container) layout(document []byte) layout {
	line := document[bytes.LastIndexByte(document[:c.open], '\n')+1:]
	outer := string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
	newline := "\n"
	if bytes.Contains(document, []byte("\r\n")) {
		newline = "\r\n"
	}
	if len(c.members) == 0 {
		return layout{gap: newline + outer + "  ", unit: "  "}
	}
	before := document[:c.members[len(c.members)-1].start]
	gap := string(before[len(bytes.TrimRight(before, whitespace)):])
	if _, indent, ok := strings.CutLast(gap, "\n"); ok {
		return layout{gap: newline + indent, unit: strings.TrimPrefix(indent, outer)}
	}
	return layout{gap: gap}
}

func (l layout) format(value jsontext.Value) string {
	if l.unit == "" || strings.Contains(l.unit, "\r") || value.Indent(jsontext.WithIndent(l.unit)) != nil {
		return string(value)
	}
	return strings.ReplaceAll(string(value), "\n", l.gap)
}

func splice(document []byte, start, end int, text string) []byte {
	return slices.Concat(document[:start], []byte(text), document[end:])
}

func quoted(key string) string {
	text, _ := jsontext.AppendQuote(nil, key) // invalid UTF-8 becomes U+FFFD
	return string(text)
}

func isIndex(step string) bool { return step == "-" || strings.Trim(step, "0123456789") == "" }

func isBlank(document []byte) bool { return len(bytes.Trim(document, whitespace+byteOrderMark)) == 0 }
