// Package redact replaces credentials and personal identifiers in a request by
// typed placeholders such as <email-1>.
//
// One pass over the text (scan.go) hands the places where something could
// start to small detectors, each of which looks only a bounded way around it or
// consumes what it reads. Time is therefore linear, and nothing is compiled or
// built unless the user has patterns of their own.
package redact

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Kind is what a placeholder stands for. It is also the placeholder's name.
type Kind string

// The kinds of text that are replaced.
const (
	Secret     Kind = "secret" // a password, token or API key
	PrivateKey Kind = "private-key"
	Email      Kind = "email"
	Phone      Kind = "phone"
	Card       Kind = "card"
	Bank       Kind = "bank"
	SSN        Kind = "ssn"
	IP         Kind = "ip"
	ARN        Kind = "arn"
	Account    Kind = "account" // a cloud account id
	Private    Kind = "private" // matched by never_send
)

// Redactor replaces sensitive text. It is safe for concurrent use, and its zero
// value has the built-in rules alone.
type Redactor struct {
	neverSend []*regexp.Regexp
}

// New returns a redactor that also replaces text matching the never_send entries.
func New(neverSend []string) (*Redactor, error) {
	redactor := &Redactor{}
	for _, entry := range neverSend {
		pattern, err := compileEntry(entry)
		if err != nil {
			return nil, err
		}
		redactor.neverSend = append(redactor.neverSend, pattern)
	}
	return redactor, nil
}

// Text returns the text with placeholders, numbered from 1.
func (r *Redactor) Text(text string) string {
	row := r.newRow()
	defer row.release()
	spans := row.find(text, "")
	if len(spans) > 0 {
		row.reserve(text)
	}
	return row.replace(text, spans)
}

// placeholders numbers the values replaced in one row. Equal values share a
// placeholder and different ones never do, which keeps names distinct.
type placeholders struct {
	byValue map[string]string
	taken   map[string]bool // already in the input
	last    map[Kind]int
	kinds   []Kind
}

func (p *placeholders) name(kind Kind, value string) string {
	if name, ok := p.byValue[value]; ok {
		return name
	}
	if p.byValue == nil {
		p.byValue, p.last = map[string]string{}, map[Kind]int{}
	}
	if !slices.Contains(p.kinds, kind) {
		p.kinds = append(p.kinds, kind)
	}
	for {
		p.last[kind]++
		name := "<" + string(kind) + "-" + strconv.Itoa(p.last[kind]) + ">"
		if !p.taken[name] {
			p.byValue[value] = name
			return name
		}
	}
}

// reserve keeps the placeholders that text already holds from being handed out.
func (p *placeholders) reserve(text string) {
	if strings.Contains(text, `\u00`) {
		decoded, _ := unescape(nil, text)
		p.reserveLiteral(string(decoded))
	}
	p.reserveLiteral(text)
}

func (p *placeholders) reserveLiteral(text string) {
	for i := strings.IndexByte(text, '<'); i >= 0; i = strings.IndexByte(text, '<') {
		if length := placeholderLength(text[i:]); length > 0 {
			if p.taken == nil {
				p.taken = map[string]bool{}
			}
			p.taken[text[i:i+length]] = true
		}
		text = text[i+1:]
	}
}

// placeholderLength returns the length of the <name-1> that text starts with, or 0.
func placeholderLength(text string) int {
	if !strings.HasPrefix(text, "<") {
		return 0
	}
	number := skip(text, 1, lower|dash)
	end := skip(text, number, digit)
	if end == number || text[number-1] != '-' || at(text, end) != '>' {
		return 0
	}
	return end + 1
}
