package redact

import "strings"

// Lines is like Text, but keeps every line in its place: a finding that spans lines
// leaves its placeholder on each of them. Any run of the result's lines is safe alone.
func (r *Redactor) Lines(text string) string {
	row := r.newRow()
	defer row.release()
	spans := row.find(text, "")
	if len(spans) == 0 {
		return text
	}
	row.reserve(text)
	var out strings.Builder
	copied := 0
	for _, s := range spans {
		found := text[s.start:s.end]
		name := row.name(s.kind, found)
		out.WriteString(text[copied:s.start])
		out.WriteString(strings.Repeat(name+"\n", strings.Count(found, "\n")))
		if !strings.HasSuffix(found, "\n") {
			out.WriteString(name)
		}
		copied = s.end
	}
	out.WriteString(text[copied:])
	return out.String()
}
