package chat

import (
	"cmp"
	"context"
	"slices"

	"sayso"
)

// goal is what a reply sets out to do.
type goal struct {
	name     string
	aim      string
	openers  []string // words that the hints put first
	needsKey bool     // a tournament picks its key word
}

const (
	answerGoal = "answer"
	repeatGoal = "repeat"
	chatGoal   = "chat"
)

func goals() []goal {
	return []goal{
		{"greet", "greet the user back", []string{"hi", "hello", "hey"}, false},
		{"introduce", "say who or what you are", []string{"I", "I'm", "am", botName, "chatbot"}, true},
		{answerGoal, "give the fact or number that was asked for", nil, true},
		{repeatGoal, "say exactly the words that the user told you to say", nil, false},
		{"feeling", "say how you are", []string{"I", "I'm", "fine", "good", "thanks"}, true},
		{"support", "comfort the user or suggest what to do", []string{"try", "sorry"}, true},
		{"ask", "ask what an unclear message means", []string{"what", "which"}, true},
		{"correction", "own up to a mistake that the user points out", []string{"sorry"}, true},
		{"goodbye", "say goodbye", []string{"bye", "goodbye"}, false},
		{chatGoal, "make small talk", nil, true},
	}
}

func (r *reply) plan(ctx context.Context) (goal, error) {
	all := goals()
	state, question := r.talk.state(), sayso.Choice("What should your reply to the last message do?")
	for _, g := range all {
		question = question.WithOption(g.name, g.aim)
	}
	if r.wholeWords {
		state, question = sayso.Text(r.talk.gist()), cuedPlan(r.info.Learns)
	}
	answer, err := r.ask(ctx, Planning, state, question, nil)
	if err != nil {
		return goal{}, err
	}
	best := slices.MaxFunc(all, func(a, b goal) int { return cmp.Compare(answer.Probability(a.name), answer.Probability(b.name)) })
	r.result.Goal = best.name
	return best, nil
}

// cuedPlan describes each goal by the messages that call for it.
func cuedPlan(learns bool) sayso.Question {
	var options []cued
	for _, g := range phrases()["plan"] {
		option := cued{g.name, g.about, slices.Clone(g.examples)}
		for _, p := range phrases()[g.name] {
			option.examples = append(option.examples, p.examples...)
		}
		if g.name == answerGoal {
			for _, k := range kinds() {
				option.examples = append(option.examples, k.examples...)
			}
		}
		options = append(options, option)
	}
	// An eleventh option spares the built-in model from testing itself on the examples, which takes seconds.
	return cuedChoice(options, learns).WithEscape()
}
