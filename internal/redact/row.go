package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// escapeDepth is how many layers of escaping are seen through: a log line that
// holds JSON that holds JSON, inside a JSON state.
const escapeDepth = 4

// span is a finding: text[start:end] is of that kind.
type span struct {
	start, end int
	kind       Kind
}

// row is the working memory for one text or request.
type row struct {
	placeholders
	neverSend []*regexp.Regexp
	spans     []span
	secrets   []string // found so far, to be replaced wherever else they stand
	decoded   [escapeDepth][]byte
}

var rows = sync.Pool{New: func() any { return new(row) }}

func (r *Redactor) newRow() *row {
	row := rows.Get().(*row)
	row.neverSend = r.neverSend
	return row
}

func (r *row) release() {
	r.placeholders, r.secrets = placeholders{}, nil
	rows.Put(r)
}

// text replaces the findings in one text. Label is the JSON key that names it, if any.
func (r *row) text(text, label string) string {
	return r.replace(text, r.find(text, label))
}

func (r *row) replace(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	copied := 0
	for _, s := range spans {
		out.WriteString(text[copied:s.start])
		out.WriteString(r.name(s.kind, text[s.start:s.end]))
		copied = s.end
	}
	out.WriteString(text[copied:])
	return out.String()
}

// find returns the findings in order and without overlap. They are valid until the next call.
func (r *row) find(text, label string) []span {
	if text == "" {
		return nil
	}
	r.spans = r.spans[:0]
	r.findBelow(text, label, 0)
	return r.spans
}

// findBelow takes off one layer of escapes at a time, so that the detectors know only plain text.
func (r *row) findBelow(text, label string, depth int) {
	escaped := false
	if depth < escapeDepth {
		r.decoded[depth], escaped = unescape(r.decoded[depth][:0], text)
	}
	if escaped {
		// The buffer is not written again while this string is in use.
		r.findBelow(unsafe.String(unsafe.SliceData(r.decoded[depth]), len(r.decoded[depth])), label, depth+1)
		toEscapedOffsets(r.spans, text)
	} else {
		r.spans = scan(r.spans, text, label)
		r.findRepeats(text)
	}
	// The user's patterns see every layer: C:\reports\new is not an escape to them.
	for _, pattern := range r.neverSend {
		for _, match := range pattern.FindAllStringIndex(text, -1) {
			if match[0] < match[1] {
				r.spans = append(r.spans, span{match[0], match[1], Private})
			}
		}
	}
	r.spans = merge(r.spans)
	if escaped && len(r.neverSend) > 0 {
		widenToEscapes(r.spans, text)
		r.spans = merge(r.spans)
	}
}

// findRepeats remembers the secrets just found, and finds the known ones where nothing announces them.
func (r *row) findRepeats(text string) {
	const mostRemembered = 32 // keeps the search linear
	for _, s := range r.spans {
		value := text[s.start:s.end]
		// The password "postgres" is no reason to lose that word.
		if s.kind == Secret && len(r.secrets) < mostRemembered && len(value) >= 7 && !isWord(value) && !slices.Contains(r.secrets, value) {
			r.secrets = append(r.secrets, strings.Clone(value))
		}
	}
	for _, secret := range r.secrets {
		for end := 0; ; {
			i := strings.Index(text[end:], secret)
			if i < 0 {
				break
			}
			end += i + len(secret)
			r.spans = append(r.spans, span{end - len(secret), end, Secret})
		}
	}
}

// merge sorts the spans and joins those that overlap, under the kind of the first and longest.
func merge(spans []span) []span {
	if len(spans) < 2 {
		return spans
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	merged := spans[:1]
	for _, s := range spans[1:] {
		if last := &merged[len(merged)-1]; s.start < last.end {
			last.end = max(last.end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
