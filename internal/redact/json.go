package redact

import "strings"

// scalar is a number, or the inside of a string, in a JSON document.
type scalar struct {
	start, end int
	quoted     bool
	label      string // the key that names it; empty for a key
}

// json redacts each key and value of a compact, valid document. Findings never
// split an escape, so the result is valid too.
func (r *row) json(document string) string {
	var out strings.Builder
	copied := 0
	eachScalar(document, func(s scalar) {
		original := document[s.start:s.end]
		redacted := r.text(original, s.label)
		if redacted == original {
			return
		}
		if !s.quoted {
			redacted = `"` + redacted + `"`
		}
		out.WriteString(document[copied:s.start])
		out.WriteString(redacted)
		copied = s.end
	})
	out.WriteString(document[copied:])
	return out.String()
}

// eachScalar works on the document's own bytes, where a decoder would allocate for every clean row.
func eachScalar(document string, see func(scalar)) {
	var (
		key, previous string
		outer         = make([]string, 0, 16) // the key of each open object or array
	)
	for i := 0; i < len(document); i++ {
		switch c := document[i]; {
		case c == '{' || c == '[':
			outer = append(outer, key)
		case c == '}' || c == ']':
			key, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case c == '"':
			s := scalar{start: i + 1, end: stringEnd(document, i+1), quoted: true}
			text := document[s.start:s.end]
			switch {
			case at(document, s.end+1) != ':':
				s.label, previous = key, text
			case strings.EqualFold(text, "value"): // {"name": "DB_PASSWORD", "value": …} or {"password": {"value": …}}
				if key = previous; document[i-1] == '{' {
					key = outer[len(outer)-1]
				}
			default:
				key = text
			}
			see(s)
			i = s.end
		case c == '-' || is(c, digit):
			end := i + strings.IndexAny(document[i:], ",]}")
			see(scalar{start: i, end: end, label: key})
			i = end - 1
		}
	}
}

func stringEnd(document string, i int) int {
	for ; document[i] != '"'; i++ {
		if document[i] == '\\' {
			i++
		}
	}
	return i
}
