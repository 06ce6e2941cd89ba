package steer

import (
	"fmt"

	"sayso"
	"sayso/protocol"
)

func (r *reader) request(e evidence) sayso.Request {
	return sayso.Request{
		State: protocol.Object(
			protocol.Field{Name: "draft_goal", Value: sayso.Text(r.input.Goal)},
			protocol.Field{Name: "sources", Value: sayso.Text(e.sources)},
			protocol.Field{Name: "earlier_text", Value: sayso.Text(e.earlier)},
			protocol.Field{Name: "sentence", Value: sayso.Text(e.Text)},
		),
		Questions: []sayso.Question{
			sayso.Noul("Does the `sentence` serve the draft's goal?").WithID("on_goal"),
			sayso.Noul("Does the `sentence` say something useful?").WithID("adds"),
			sayso.Noul("Does the `sentence` repeat the earlier text?").WithID("repeats"),
			sayso.Noul("Does the `sentence` hold an invented statistic, customer or quotation?").WithID("invented"),
		},
		Origin: protocol.Origin{Tool: "steer", Source: fmt.Sprintf("line %d", e.Line), Files: r.input.Files, Private: true},
	}
}

func (e evidence) verdict(response sayso.Response) Sentence {
	yes := func(id string) float64 { return response.Answer(id).Probability(protocol.Yes) }
	s := Sentence{
		Number: e.number, Line: e.Line, Text: e.Text, Flags: []Flag{}, Unsourced: e.unsourced, model: response.Model,
		OnGoal: yes("on_goal"), Adds: yes("adds"), Repeats: yes("repeats"), Invented: yes("invented"),
	}
	if s.OnGoal < 0.3 {
		s.Flags = append(s.Flags, OffGoal)
	}
	if s.Adds < 0.3 {
		s.Flags = append(s.Flags, Filler)
	}
	if e.repeated || s.Repeats > 0.8 {
		s.Flags = append(s.Flags, Repeats)
	}
	if e.boasts || len(e.unsourced) > 0 || e.specific && s.Invented > 0.85 {
		s.Flags = append(s.Flags, Invented)
	}
	return s
}
