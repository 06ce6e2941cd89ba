package steer

import (
	"cmp"
	"fmt"

	"sayso"
	"sayso/protocol"
)

const onGoalID, addsID, repeatsID, inventedID = "on_goal", "adds", "repeats", "invented"

// A flag costs its reader a rewrite, so each needs more than even odds.
const (
	fewestOnGoal, fewestAdds, mostRepeats = 0.4, 0.3, 0.7
	mostInvented, mostInventedUnaided     = 0.5, 0.85 // with sources, and without
)

// judge is how a model is asked for the four judgments.
type judge interface {
	request(e evidence) sayso.Request
	read(e evidence, response sayso.Response) judgments
}

type judgments struct{ onGoal, adds, repeats, invented float64 }

func newJudge(input Input, info protocol.Info) judge {
	if info.Learns {
		return newTaught(input)
	}
	return direct{input}
}

// direct asks each question as it stands.
type direct struct{ input Input }

func (d direct) request(e evidence) sayso.Request {
	invented := sayso.Noul("Does the `sentence` hold a statistic, a named customer or a quotation that looks made up?").
		WithCriteria("This boasts of a statistic, a customer or an endorsement that is probably made up.", "This is an ordinary, believable statement.")
	if e.sources != "" {
		invented = sayso.Noul("Does the `sentence` hold a statistic, number, named customer or quotation that the `sources` do not support?").
			WithCriteria("The sentence has a specific that the sources lack or contradict.", "The sources support every specific in the sentence.")
	}
	return d.input.request(e, protocol.Object(
		protocol.Field{Name: "goal", Value: sayso.Text(cmp.Or(d.input.Goal, "Keep to the subject of: "+cmp.Or(e.subject, e.Text)))},
		protocol.Field{Name: "sources", Value: sayso.Text(e.sources)},
		protocol.Field{Name: "earlier_text", Value: sayso.Text(e.earlier)},
		protocol.Field{Name: "sentence", Value: sayso.Text(e.Text)},
	), []sayso.Question{
		sayso.Noul("Does the `sentence` belong in a draft that has this `goal`?").WithID(onGoalID).
			WithCriteria("The sentence is relevant to the goal.", "The sentence is about something unrelated to the goal."),
		sayso.Noul("Does the `sentence` tell the reader something?").WithID(addsID).
			WithCriteria("The sentence gives a fact, a reason or a request.", "The sentence is empty filler, a cliche or a tautology."),
		sayso.Noul("Does the `sentence` only repeat the `earlier_text`?").WithID(repeatsID).
			WithCriteria("The sentence says again what the earlier text said.", "The sentence says something new."),
		invented.WithID(inventedID),
	})
}

func (direct) read(_ evidence, response sayso.Response) judgments {
	return judgments{yes(response, onGoalID), yes(response, addsID), yes(response, repeatsID), yes(response, inventedID)}
}

func (input Input) request(e evidence, state protocol.Content, questions []sayso.Question) sayso.Request {
	return sayso.Request{
		State: state, Questions: questions,
		Origin: protocol.Origin{Tool: "steer", Source: fmt.Sprintf("line %d", e.Line), Files: input.Files, Private: true},
	}
}

// yes is 0 for a question that was not asked.
func yes(response sayso.Response, id string) float64 {
	return response.Answer(id).Probability(protocol.Yes)
}

// verdict lets what code saw overrule the model.
func verdict(judge judge, e evidence, response sayso.Response) Sentence {
	j := judge.read(e, response)
	if e.repeated {
		j.repeats = 1
	}
	if len(e.unsourced) > 0 {
		j.invented = 1
	}
	limit := mostInvented
	if e.sources == "" {
		limit = mostInventedUnaided
	}
	s := Sentence{
		Number: e.number, Line: e.Line, Text: e.Text, Flags: []Flag{}, Unsourced: e.unsourced, model: response.Model,
		OnGoal: j.onGoal, Adds: j.adds, Repeats: j.repeats, Invented: j.invented,
	}
	flag := func(f Flag, holds bool) {
		if holds {
			s.Flags = append(s.Flags, f)
		}
	}
	// A heading or a table's row is no argument, but its figures can still be made up.
	flag(OffGoal, !e.Label && j.onGoal < fewestOnGoal)
	flag(Filler, !e.Label && j.adds < fewestAdds)
	flag(Repeats, e.earlier != "" && j.repeats > mostRepeats)
	flag(Invented, j.invented > limit)
	return s
}
