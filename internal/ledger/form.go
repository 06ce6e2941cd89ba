package ledger

import (
	"cmp"
	"encoding/json/v2"
	"slices"
	"strconv"
	"strings"

	"sayso/internal/calibrate"
	"sayso/protocol"
)

// form is a request's questions as the ledger may keep them, encoded once for
// all the rows that ask them.
type form struct {
	asked     Decision // the first decision with these questions
	model     string
	questions []byte // the JSON object
	each      []questionForm
}

// questionForm holds pieces of JSON, ready to be copied into a line.
type questionForm struct {
	id       []byte
	names    [][]byte // the members of "probabilities"
	legend   []byte
	identity []byte // members of the question's [Gated]
}

func (f *form) fits(d *Decision) bool {
	return f != nil && f.asked.Info == d.Info && f.asked.Response.Model == d.Response.Model &&
		f.asked.Request.Origin.Private == d.Request.Origin.Private &&
		slices.EqualFunc(f.asked.Request.Questions, d.Request.Questions, sameQuestion)
}

func sameQuestion(a, b protocol.Question) bool {
	return a.ID == b.ID && a.Type == b.Type && a.Instructions == b.Instructions && a.True == b.True && a.False == b.False &&
		a.Examples == b.Examples && slices.Equal(a.Options, b.Options) && slices.Equal(a.Levels, b.Levels)
}

func (e *encoder) newForm(d *Decision) *form {
	asked := d.Request.Questions
	kept := asked
	if d.Request.Origin.Private {
		kept = anonymous(asked)
	}
	kept = e.redact(protocol.Request{Questions: kept}).Questions
	f := &form{asked: *d, questions: marshalOr(protocol.Questions(kept), "{}"), each: make([]questionForm, len(kept))}
	f.model = e.options.Redactor.Text(cmp.Or(d.Response.Model, d.Info.Name))
	for i, question := range kept {
		each := &f.each[i]
		each.id = quote(nil, question.ID)
		each.identity = quote([]byte(`,"fit_key":`), calibrate.Key(e.hasher, d.Info, d.Response.Model, asked[i]))
		if original := asked[i].Labels(); !slices.Equal(original, question.Labels()) {
			keys := make([]string, len(original))
			for j, label := range original {
				keys[j] = nameKey(e.hasher, label)
			}
			each.identity = append(append(each.identity, `,"name_keys":`...), marshalOr(keys, "[]")...)
		}
		for _, option := range question.Options {
			each.names = append(each.names, quote(nil, option.Name))
		}
		if question.Type == protocol.TypeScore {
			each.names, each.legend = encodeLevels(question.Levels)
		}
	}
	return f
}

func encodeLevels(levels []protocol.Content) (names [][]byte, legend []byte) {
	legend = []byte{'{'}
	for i, level := range levels {
		names = append(names, quote(nil, strconv.Itoa(i)))
		legend = append(member(legend, i, names[i]), marshalOr(level, `""`)...)
	}
	return names, append(legend, '}')
}

// marshalOr lets the record of a request that was refused as invalid be written all the same.
func marshalOr[T any](value T, fallback string) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		return []byte(fallback)
	}
	return data
}

// anonymous returns questions of the same shape with none of their words.
func anonymous(questions []protocol.Question) []protocol.Question {
	shapes := make([]protocol.Question, len(questions))
	for i, question := range questions {
		shape := protocol.Question{ID: question.ID, Type: question.Type}
		if !isIdentifier(question.ID) {
			shape.ID = "question " + strconv.Itoa(i+1)
		}
		for j := range question.Options {
			shape.Options = append(shape.Options, protocol.Option{Name: "option " + strconv.Itoa(j+1)})
		}
		for j := range question.Levels {
			shape.Levels = append(shape.Levels, protocol.Text("level "+strconv.Itoa(j)))
		}
		shapes[i] = shape
	}
	return shapes
}

// isIdentifier tells an id that a program chose from one made of a person's words.
func isIdentifier(id string) bool {
	return len(id) <= 32 && strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

// appendAnswers writes the protocol's form under the kept names. Going through
// the protocol's own encoder would cost a bulk run several times as much.
func (f *form) appendAnswers(dst []byte, answers protocol.Answers) []byte {
	dst = append(dst, '{')
	for i := range min(len(answers), len(f.each)) {
		dst = f.each[i].appendAnswer(member(dst, i, f.each[i].id), &answers[i])
	}
	return append(dst, '}')
}

func (q *questionForm) appendAnswer(dst []byte, answer *protocol.Answer) []byte {
	dst = quote(append(dst, `{"type":`...), string(answer.Type))
	switch {
	case answer.Err != nil || answer.Type != protocol.TypeNoul && len(answer.Outcomes) != len(q.names):
		// The error's own words may quote the model's reply.
		return append(dst, `,"error":"invalid answer"}`...)
	case answer.Type == protocol.TypeNoul:
		return append(number(append(dst, `,"noul":`...), answer.Probability(protocol.Yes)), '}')
	case answer.Type == protocol.TypeChoice:
		dst = append(append(dst, `,"choice":`...), q.names[answer.Best]...)
	default:
		dst = number(append(dst, `,"score":`...), answer.Score)
	}
	dst = number(append(dst, `,"confidence":`...), answer.Confidence())
	if q.legend != nil {
		dst = append(append(dst, `,"legend":`...), q.legend...)
	}
	dst = append(dst, `,"probabilities":{`...)
	for i, outcome := range answer.Outcomes {
		dst = number(member(dst, i, q.names[i]), outcome.Probability)
	}
	return append(dst, "}}"...)
}
