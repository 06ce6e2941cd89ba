package steer

import (
	_ "embed"

	"sayso"
	"sayso/internal/chunk"
	"sayso/internal/lessons"
	"sayso/internal/odds"
	"sayso/protocol"
)

// sentenceLessons holds model-labelled sentences: asides, boasts, filler and plain ones.
//
//go:embed examples.tsv
var sentenceLessons string

const (
	relatedID, asideID, fillerID = "related", "aside", "filler"

	claimBytes = 400

	// The log-odds of being on goal. Neither sign is enough alone: "Download it today" is
	// unlike any subject, and in an essay on history every sentence reads like trivia.
	relatedWeight, asideWeight, onGoalBias = 3.0, -0.5, 2.6
	// A draft often opens with the problem, which shares few words with the goal.
	hookBonus = 1.5
	// Examples teach the model a sentence's subject better than its form, so the form that code sees adds to the log-odds.
	circularWeight, statisticWeight = 3.0, 4.5
)

// taught suits the built-in model, which cannot reason about a goal or a source. It can tell
// how close two subjects are, whether one text implies another, and what kind a sentence is, given examples.
type taught struct {
	input                 Input
	aside, filler, boasts sayso.Question
}

func newTaught(input Input) taught {
	kind := func(id, label, yes string) sayso.Question {
		question := sayso.Noul("Is the `sentence` "+yes+"?").WithID(id).WithCriteria("This is "+yes+".", "This is a plain, useful statement.")
		question.Examples = lessons.YesNo(sentenceLessons, label)
		return question
	}
	return taught{input, kind(asideID, "aside", "a personal aside or trivia"), kind(fillerID, "filler", "empty filler"), kind(inventedID, "boast", "a boast")}
}

func (t taught) request(e evidence) sayso.Request {
	questions := []sayso.Question{t.filler}
	if e.subject != "" {
		questions = append(questions, t.aside, sayso.Noul("Is the `sentence` related?").WithID(relatedID).
			WithCriteria("This is related to: "+e.subject, "This is unrelated to: "+e.subject))
	}
	if e.echoes {
		questions = append(questions, sayso.Noul("Does the `earlier_text` say so?").WithID(repeatsID).
			WithCriteria(chunk.Head(e.Text, claimBytes), "This is about something else."))
	}
	// With sources, code has checked the figures and quotations.
	if e.strangers || e.specific && e.sources == "" {
		questions = append(questions, t.boasts)
	}
	return t.input.request(e, protocol.Object(
		protocol.Field{Name: "earlier_text", Value: sayso.Text(e.earlier)},
		protocol.Field{Name: "sentence", Value: sayso.Text(e.Text)},
	), questions)
}

func (taught) read(e evidence, response sayso.Response) judgments {
	j := judgments{onGoal: 1, adds: 1 - yes(response, fillerID), repeats: yes(response, repeatsID), invented: yes(response, inventedID)}
	if e.subject != "" {
		logit := relatedWeight*odds.Log(yes(response, relatedID)) + asideWeight*odds.Log(yes(response, asideID)) + onGoalBias
		if e.earlier == "" {
			logit += hookBonus
		}
		j.onGoal = odds.Probability(logit)
	}
	if e.circular {
		j.adds = odds.Probability(odds.Log(j.adds) - circularWeight)
	}
	if e.statistic && e.sources == "" {
		j.invented = odds.Probability(odds.Log(j.invented) + statisticWeight)
	}
	return j
}
