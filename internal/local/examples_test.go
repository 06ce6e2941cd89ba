package local_test

import (
	"fmt"
	"testing"

	"sayso/protocol"
)

// taught returns a question whose labels mean nothing to the model, with some examples of each.
func taught(question protocol.Question, each int) protocol.Question {
	texts := [][]string{
		{
			"I was charged twice", "My invoice is wrong", "Why is my bill so high?", "Please refund the last payment",
			"My card was billed again", "The payment went through two times",
		},
		{
			"My parcel has not arrived", "Where is my delivery?", "The courier lost the package", "Tracking says it is still in transit",
			"The box was left at the wrong address", "When will my order ship?",
		},
	}
	var rows []protocol.Example
	for class, label := range question.Labels() {
		for _, text := range texts[class][:each] {
			rows = append(rows, protocol.Example{Text: text, Label: label})
		}
	}
	question.Examples = protocol.NewExamples(rows)
	return question
}

const aboutMoney, aboutPost = "There is an extra charge on my bill", "The package still has not been delivered"

func TestExamplesTeachEveryType(t *testing.T) {
	var cases []expectation
	for _, question := range []protocol.Question{
		protocol.Noul("is this for Kim?"), protocol.Choice("which queue?", "alpha", "beta"), protocol.Score("which tier?", "first", "second"),
	} {
		question, labels := taught(question, 6), question.Labels()
		cases = append(cases, expectation{row(aboutMoney, question), labels[0]}, expectation{row(aboutPost, question), labels[1]})
	}
	expect(t, true, cases...)
}

func TestTwoExamplesAnOptionHelp(t *testing.T) {
	queue := taught(protocol.Choice("which queue?", "alpha", "beta"), 2)
	expect(t, false, expectation{row(aboutMoney, queue), "alpha"}, expectation{row(aboutPost, queue), "beta"})
}

func TestTextUnlikeAnyExampleIsUnsure(t *testing.T) {
	for _, each := range []int{2, 6} {
		question := taught(protocol.Choice("which team?", "billing", "shipping"), each)
		for _, answer := range answers(t, newModel(t), row("Penguins huddle for warmth.", question), row("Who won the election?", question)) {
			if sure(answer) {
				t.Errorf("with %d examples an option: sure of %q", each, answer.Label())
			}
		}
	}
}

func TestEnoughExamplesAreFittedOnceAndNeedNoJudge(t *testing.T) {
	model, question := newModel(t), taught(protocol.Choice("which queue?", "alpha", "beta"), 6)
	answers(t, model, row(aboutPost, question))
	if tokens := model.Answer(t.Context(), []protocol.Request{row(aboutMoney, question)})[0].Response.Usage.InputTokens; tokens != 10 {
		t.Errorf("a second row took %d tokens; want only its own 10", tokens)
	}
}

func TestQuestionsThatLabelTheSameTextsEmbedThemOnce(t *testing.T) {
	model := newModel(t)
	answers(t, model, row(aboutPost, taught(protocol.Noul("is this for Kim?"), 6)))
	result := model.Answer(t.Context(), []protocol.Request{row(aboutMoney, taught(protocol.Noul("is this for Lee?"), 6))})[0]
	if tokens, label := result.Response.Usage.InputTokens, result.Response.Answers[0].Label(); tokens != 10 || label != protocol.Yes {
		t.Errorf("a second question took %d tokens and said %s; want only the row's own 10, and yes", tokens, label)
	}
}

func BenchmarkRows(b *testing.B) {
	for name, question := range map[string]protocol.Question{
		"noul":     protocol.Noul("is this about a payment?"),
		"choice":   protocol.Choice("which team?", "billing", "shipping", "technical"),
		"examples": taught(protocol.Choice("which queue?", "alpha", "beta"), 6),
	} {
		b.Run(name, func(b *testing.B) {
			model := newModel(b)
			rows := make([]protocol.Request, 128)
			for i := range rows {
				rows[i] = row(fmt.Sprintf("Order %d was charged twice and the parcel has not come.", i), question)
			}
			answers(b, model, rows[0])
			tokens := 0
			for b.Loop() {
				for _, result := range model.Answer(b.Context(), rows) {
					tokens += result.Response.Usage.InputTokens
				}
			}
			b.ReportMetric(float64(b.N*len(rows))/b.Elapsed().Seconds(), "rows/s")
			b.ReportMetric(float64(tokens)/b.Elapsed().Seconds(), "tokens/s")
		})
	}
}
