package redact

import (
	"slices"

	"sayso/protocol"
)

// Request returns the request with placeholders in everything that is sent, and
// the kinds that were replaced. Questions and options keep their order and stay
// distinct. The input is not modified, and is returned as it is when clean.
func (r *Redactor) Request(request protocol.Request) (protocol.Request, []Kind) {
	row := r.newRow()
	defer row.release()

	// This first look also gathers the secrets, so it never stops early.
	label := columnLabel(request)
	dirty := label != "" && len(row.find(request.State.String(), label)) > 0
	visit(request, func(text string, isJSON bool) { dirty = row.holdsAny(text, isJSON) || dirty })
	if !dirty {
		return request, nil
	}
	visit(request, func(text string, _ bool) { row.reserve(text) })

	// What rows share is numbered first, so that it reads the same in all of them and they can be packed.
	request.Questions = slices.Clone(request.Questions)
	for i := range request.Questions {
		row.question(&request.Questions[i])
	}
	request.About = row.content(request.About)
	if label != "" {
		request.State = protocol.Text(row.text(request.State.String(), label))
	} else {
		request.State = row.content(request.State)
	}
	return request, row.kinds
}

// columnLabel returns the name of the state's column, if that says what its cells are.
func columnLabel(request protocol.Request) string {
	name := request.Origin.Column
	if name == "" || oneOf(name, "text") || request.State.IsJSON() || roleOf(name) == ordinary && cueIn(name) == "" {
		return ""
	}
	return name
}

// visit calls see with every text of the request that is sent.
func visit(request protocol.Request, see func(text string, isJSON bool)) {
	content := func(c protocol.Content) { see(c.String(), c.IsJSON()) }
	content(request.State)
	content(request.About)
	for _, question := range request.Questions {
		see(question.ID, false)
		content(question.Instructions)
		content(question.True)
		content(question.False)
		for _, option := range question.Options {
			see(option.Name, false)
			content(option.Description)
		}
		for _, level := range question.Levels {
			content(level)
		}
	}
}

func (r *row) holdsAny(text string, isJSON bool) bool {
	if !isJSON {
		return len(r.find(text, "")) > 0
	}
	found := false
	eachScalar(text, func(s scalar) { found = len(r.find(text[s.start:s.end], s.label)) > 0 || found })
	return found
}

func (r *row) question(q *protocol.Question) {
	q.ID = r.text(q.ID, "")
	q.Instructions, q.True, q.False = r.content(q.Instructions), r.content(q.True), r.content(q.False)
	q.Options, q.Levels = slices.Clone(q.Options), slices.Clone(q.Levels)
	for i, option := range q.Options {
		q.Options[i] = protocol.Option{Name: r.text(option.Name, ""), Description: r.content(option.Description)}
	}
	for i, level := range q.Levels {
		q.Levels[i] = r.content(level)
	}
}

func (r *row) content(content protocol.Content) protocol.Content {
	if !content.IsJSON() {
		return protocol.Text(r.text(content.String(), ""))
	}
	redacted := r.json(content.String())
	if structured, err := protocol.JSON([]byte(redacted)); err == nil {
		return structured
	}
	// Only an object built with a repeated name gets here. It was not valid before either.
	return protocol.Text(redacted)
}
