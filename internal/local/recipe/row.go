package recipe

import (
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strings"

	"sayso/internal/claim"
	"sayso/protocol"
)

// Bounds that keep odd JSON from costing more than its length.
const maxPointers, maxPathBytes = 32, 200

// field is one string, number or boolean inside JSON content.
type field struct {
	path  string // as instructions point at it: rows[3].name
	value string
}

// row is a request's state, ready to be read by each of its questions.
type row struct {
	fields []field
	about  string
	texts  map[string]*text // questions that read the same words share their spans and vectors
}

// asked is a question whose instructions are plain words.
type asked struct {
	protocol.Question
	instructions string
	stated       bool // the instructions are a statement that the text must state or imply
}

func newRow(request protocol.Request) *row {
	r := &row{about: plain(request.About), texts: map[string]*text{}}
	if strings.TrimSpace(request.State.String()) != protocol.NoState {
		r.fields = flatten(request.State)
	}
	return r
}

// bind decides what a question asks, and of which text.
func (r *row) bind(question protocol.Question) (asked, *text) {
	a := asked{Question: question}
	fields := r.fields
	parts := flatten(question.Instructions)
	asking := slices.IndexFunc(parts, func(f field) bool { return f.path == "question" })
	if own := within(parts, "text"); asking >= 0 && len(own) > 0 {
		// A packed row carries its own text; the state is then only context that rows share.
		fields, parts = unwrapped(own, "text"), parts[asking:asking+1]
	} else if asking > 0 {
		parts[0], parts[asking] = parts[asking], parts[0]
	}
	a.instructions = joined(parts, "\n")

	if at := claimField(a, fields); at >= 0 {
		a.instructions, a.stated = fields[at].value, !claim.IsQuestion(fields[at].value)
		fields = slices.Delete(slices.Clone(fields), at, at+1)
	} else {
		a.instructions, fields = pointed(a.instructions, fields)
	}
	words := render(fields)
	if words == "" {
		words = strings.TrimSpace(r.about + "\n" + claim.Context(a.instructions))
	}
	if r.texts[words] == nil {
		r.texts[words] = &text{whole: glossed(words)}
	}
	return a, r.texts[words]
}

// claimField finds the field that a yes/no question only asks to have checked, as
// in "is the claim true?". It returns -1 if the question asks anything of its own.
func claimField(a asked, fields []field) int {
	if a.Type != protocol.TypeNoul || a.Examples != nil || len(fields) < 2 {
		return -1
	}
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.path
	}
	return claim.Checked(a.instructions, names)
}

// pointed narrows the fields to those that the instructions name, if they point at any with backticks.
func pointed(instructions string, fields []field) (string, []field) {
	pieces := strings.SplitN(instructions, "`", 2*maxPointers+1)
	var paths []string
	for i := 1; i < len(pieces)-1; i += 2 {
		path := strings.TrimPrefix(pieces[i], "state.")
		if len(within(fields, path)) > 0 {
			paths = append(paths, path)
			pieces[i] = noun(path, pieces[i-1])
		} else {
			pieces[i] = "`" + pieces[i] + "`"
		}
	}
	instructions = strings.Join(pieces, "")
	if len(paths) == 0 {
		return instructions, fields
	}
	named := map[string]bool{}
	for i := 0; i < len(pieces); i += 2 {
		for word := range strings.FieldsSeq(spaced(pieces[i])) {
			named[word] = true
		}
	}
	return instructions, slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
		top, _, _ := strings.Cut(f.path, ".")
		return !named[top] && !slices.ContainsFunc(paths, f.inside)
	})
}

// noun turns a path into words that fit after the text before it: `tickets[2].body` is "the body".
func noun(path, before string) string {
	name := "this"
	for step := range strings.SplitSeq(path, ".") {
		if step, _, indexed := strings.Cut(step, "["); indexed {
			name = strings.TrimSpace("this " + claim.Phrase(strings.TrimSuffix(step, "s")))
		} else {
			name = "the " + claim.Phrase(step)
		}
	}
	if before = strings.ToLower(before); strings.HasSuffix(before, "the ") || strings.HasSuffix(before, "this ") {
		_, name, _ = strings.Cut(name, " ")
	}
	return name
}

func (f field) inside(path string) bool {
	rest, ok := strings.CutPrefix(f.path, path)
	return ok && path != "" && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func within(fields []field, path string) []field {
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return !f.inside(path) })
}

func unwrapped(fields []field, path string) []field {
	for i := range fields {
		fields[i].path = strings.TrimLeft(fields[i].path[len(path):], ".")
	}
	return fields
}

// render writes fields one a line. A lone piece of prose needs no label.
func render(fields []field) string {
	var lines []string
	for _, f := range fields {
		label, _, _ := strings.Cut(f.path[strings.LastIndexByte(f.path, '.')+1:], "[")
		value := strings.TrimSpace(f.value)
		if label != "" && (len(fields) > 1 || !strings.Contains(value, " ")) {
			value = claim.Phrase(label) + ": " + value
		}
		lines = append(lines, value)
	}
	return strings.Join(lines, "\n")
}

func joined(fields []field, separator string) string {
	values := make([]string, len(fields))
	for i, f := range fields {
		values[i] = f.value
	}
	return strings.TrimSpace(strings.Join(values, separator))
}

func plain(content protocol.Content) string { return render(flatten(content)) }

// flatten returns the leaves of content in order. Text is one leaf with no path.
func flatten(content protocol.Content) []field {
	if !content.IsJSON() {
		return []field{{value: content.String()}}
	}
	var fields []field
	decoder := jsontext.NewDecoder(strings.NewReader(content.String()), jsontext.AllowDuplicateNames(true))
	var walk func(path string)
	walk = func(path string) {
		token, _ := decoder.ReadToken() // content is valid JSON
		switch kind := token.Kind(); kind {
		case '{', '[':
			for i := 0; !slices.Contains([]jsontext.Kind{'}', ']', 0}, decoder.PeekKind()); i++ {
				if kind == '[' {
					walk(fmt.Sprintf("%s[%d]", path, i))
					continue
				}
				token, _ := decoder.ReadToken()
				name := token.String()
				if len(path)+len(name) > maxPathBytes { // too long for a label, so it is read as text
					fields, name = append(fields, field{path, name}), ""
				}
				walk(strings.Trim(path+"."+name, "."))
			}
			_, _ = decoder.ReadToken()
		case '"', '0', 't', 'f':
			if value := token.String(); value != "" {
				fields = append(fields, field{path, value})
			}
		}
	}
	walk("")
	return fields
}
