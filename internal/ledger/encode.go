package ledger

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"sayso/internal/fingerprint"
	"sayso/protocol"
)

// encoder writes the bodies of one group's lines; [Record] reads them.
type encoder struct {
	options Options
	hasher  *fingerprint.Hasher
	time    string
	form    *form
}

func newEncoder(options Options, hasher *fingerprint.Hasher, now time.Time) *encoder {
	return &encoder{options: options, hasher: hasher, time: timestamp(now)}
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func (e *encoder) redact(request protocol.Request) protocol.Request {
	request, _ = e.options.Redactor.Request(request)
	return request
}

func (e *encoder) decisions(into *batch, ids []string, decisions []Decision) {
	for i := range decisions {
		into.end(e.appendDecision(into.bodies, ids[i], &decisions[i]))
		if i == 0 { // the others will be about as long
			into.bodies = slices.Grow(into.bodies, min(len(into.bodies)+32, 4096)*(len(decisions)-1))
		}
	}
}

func (e *encoder) appendDecision(dst []byte, id string, d *Decision) []byte {
	if !e.form.fits(d) {
		e.form = e.newForm(d)
	}
	origin := d.Request.Origin
	dst = append(dst, `{"v":1,"kind":"decision"`...)
	dst = text(dst, "id", id)
	dst = text(dst, "time", e.time)
	dst = text(dst, "tool", origin.Tool)
	dst = text(dst, "source", e.options.Redactor.Text(origin.Source))
	dst = text(dst, "fingerprint", e.hasher.Strings("state").Contents(d.Request.State).Sum())
	dst = flag(dst, "private", origin.Private)
	dst = flag(dst, "text_kept", e.keepsText(d))
	dst = append(append(dst, `,"questions":`...), e.form.questions...)
	if d.Err == nil {
		dst = e.appendOutcome(dst, d)
	} else {
		dst = e.appendFailure(dst, d.Err)
	}
	dst = text(dst, "action", string(overall(d)))
	dst = text(dst, "provider", d.Info.Provider)
	dst = text(dst, "model", e.form.model)
	dst = flag(dst, "cached", d.Response.Cached)
	usage := d.Response.Usage
	dst = strconv.AppendInt(append(dst, `,"usage":{"input_tokens":`...), int64(usage.InputTokens), 10)
	dst = strconv.AppendInt(append(dst, `,"output_tokens":`...), int64(usage.OutputTokens), 10)
	if dst = append(dst, `,"cost":`...); usage.CostUnknown || mayHaveCost(d) {
		dst = append(dst, "null"...)
	} else {
		dst = number(dst, usage.USD)
	}
	return number(append(dst, `},"duration_ms":`...), float64(d.Response.Duration.Microseconds())/1000)
}

func (e *encoder) appendOutcome(dst []byte, d *Decision) []byte {
	answers, raw := d.Response.Answers, d.Raw
	if raw == nil {
		raw = answers
	}
	dst = append(dst, `,"raw":`...)
	start := len(dst)
	dst = e.form.appendAnswers(dst, raw)
	encoded := dst[start:]
	if dst = append(dst, `,"answers":`...); slices.EqualFunc(raw, answers, sameAnswer) {
		dst = append(dst, encoded...)
	} else {
		dst = e.form.appendAnswers(dst, answers)
	}
	dst = append(dst, `,"gates":[`...)
	for i := range min(len(answers), len(e.form.each)) {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = quote(append(dst, `{"action":`...), string(answers[i].Action))
		dst = append(append(flag(dst, "sure", answers[i].Sure), e.form.each[i].identity...), '}')
	}
	return append(dst, ']')
}

func sameAnswer(a, b protocol.Answer) bool {
	return a.Err == nil && b.Err == nil && a.Best == b.Best && a.Score == b.Score && slices.Equal(a.Outcomes, b.Outcomes)
}

// appendFailure keeps an error's kind. Its message may quote a server that
// echoes the state, so it is kept only where no server had a say.
func (e *encoder) appendFailure(dst []byte, err error) []byte {
	kind := protocol.KindOf(err)
	dst = quote(append(dst, `,"error":{"kind":`...), cmp.Or(string(kind), "failed"))
	dst = flag(dst, "unavailable", errors.Is(err, protocol.ErrUnavailable))
	if kind == protocol.ErrRefused || kind == protocol.ErrBudget {
		dst = text(dst, "message", e.options.Redactor.Text(err.Error()))
	}
	return append(dst, '}')
}

// mayHaveCost reports whether a failed request may have been charged for.
func mayHaveCost(d *Decision) bool {
	switch protocol.KindOf(d.Err) {
	case protocol.ErrRefused, protocol.ErrBudget, protocol.ErrKey, protocol.ErrCredit, protocol.ErrInvalid:
		return false
	default:
		return d.Err != nil && d.Info.Remote() && d.Response.Usage.USD == 0
	}
}

// overall is the decision's action: any escalation wins, then any act.
func overall(d *Decision) protocol.Action {
	if d.Err != nil {
		return protocol.Escalate
	}
	action := protocol.Hold
	for i := range d.Response.Answers {
		switch d.Response.Answers[i].Action {
		case protocol.Act:
			action = protocol.Act
		case protocol.Escalate:
			return protocol.Escalate
		}
	}
	return action
}

// nameKey lets a person label by an option's real name where the ledger may not hold it.
func nameKey(hasher *fingerprint.Hasher, name string) string {
	return hasher.Strings("name", strings.ToLower(strings.TrimSpace(name))).Sum()[:10]
}

// text appends a member that follows another. An empty one is left out.
func text(dst []byte, name, value string) []byte {
	if value == "" {
		return dst
	}
	return quote(append(append(append(dst, `,"`...), name...), `":`...), value)
}

func flag(dst []byte, name string, set bool) []byte {
	if !set {
		return dst
	}
	return append(append(append(dst, `,"`...), name...), `":true`...)
}

// member starts the member of an object that has the given index.
func member(dst []byte, index int, quotedName []byte) []byte {
	if index > 0 {
		dst = append(dst, ',')
	}
	return append(append(dst, quotedName...), ':')
}

func quote(dst []byte, value string) []byte {
	dst, _ = jsontext.AppendQuote(dst, value) // invalid UTF-8 is reported, and written as U+FFFD
	return dst
}

func number(dst []byte, value float64) []byte { return strconv.AppendFloat(dst, value, 'g', -1, 64) }
