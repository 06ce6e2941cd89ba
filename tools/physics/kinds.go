package physics

import (
	"cmp"
	"context"
	_ "embed"
	"strings"

	"sayso"
	"sayso/internal/lessons"
	"sayso/protocol"
)

// The built-in model cannot foresee what a collision does, but given model-labelled
// examples it knows what sort of thing something is. The rulebook does the rest.
var (
	//go:embed things.tsv
	thingLessons string
	//go:embed ways.tsv
	wayLessons string
)

func kindQuestion() sayso.Question {
	question := sayso.Choice("What sort of thing is this?").WithID("kind").
		WithOption("heat", "fire or something very hot").WithOption("explosive", "an explosive").WithOption("fuel", "flammable fuel").
		WithOption("liquid", "water or a drink").WithOption("current", "an electric current").WithOption("device", "an electrical appliance").
		WithOption("fragile", "glass or something fragile").WithOption("inflated", "a balloon").WithOption("meltable", "ice or something that melts").
		WithOption("paper", "paper or wood").WithOption("soft", "cloth or something soft").WithOption("rubber", "a ball or a plastic toy").
		WithOption("sticky", "something sticky").WithOption("food", "food").WithOption("creature", "a person or a harmless animal").
		WithOption("predator", "a dangerous beast").WithOption("blunt", "a hard, heavy tool").WithOption("sharp", "something sharp").
		WithOption("vehicle", "a vehicle").WithOption("solid", "a wall, a building or a place").WithOption("airy", "a ghost or something without substance")
	question.Examples = lessons.Parse(thingLessons)
	return question
}

func forceQuestion() sayso.Question {
	question := sayso.Choice("What is this about?").WithID("force").WithOption("hard", "a violent impact").WithOption("gentle", "a gentle touch")
	question.Examples = lessons.Parse(wayLessons)
	return question
}

// sorted is a scene whose parts the model has put into kinds.
type sorted struct {
	kinds      map[string]sayso.Answer // by thing
	force      float64                 // the probability that they meet with a blow
	underwater float64
	model      string
}

func sortScene(ctx context.Context, client *sayso.Client, input Input) (sorted, error) {
	s := sorted{kinds: map[string]sayso.Answer{}, force: 1}
	ask := func(text string, question sayso.Question) (sayso.Answer, error) {
		response, err := client.Do(ctx, sayso.Request{State: sayso.Text(text), Questions: []sayso.Question{question}, Origin: protocol.Origin{Tool: "physics"}})
		s.model = response.Model
		return response.Answer(question.ID), cmp.Or(err, response.Err())
	}
	kind := kindQuestion()
	for _, thing := range input.Things {
		answer, err := ask(thing, kind)
		if err != nil {
			return sorted{}, err
		}
		s.kinds[thing] = answer
	}
	if input.How != "" {
		answer, err := ask(input.How, forceQuestion())
		if err != nil {
			return sorted{}, err
		}
		s.force = answer.Probability("hard")
	}
	if input.Setting != "" {
		answer, err := ask(input.Setting, kind)
		if err != nil {
			return sorted{}, err
		}
		s.underwater = answer.Probability("liquid")
	}
	return s, nil
}

// answers weighs each rule by the chance that it is the one, and returns that as the answers to [questions].
func (s sorted) answers(first, second string) protocol.Answers {
	chance, rules := map[string]float64{}, rulebook() // outcomes, intensities and effects share no name
	for _, a := range s.kinds[first].Outcomes {
		for _, b := range s.kinds[second].Outcomes {
			for i, p := range []float64{s.force, 1 - s.force} {
				r := ruleFor(rules, a.Label, b.Label, i == 0)
				for _, name := range append(strings.Fields(r.effects), r.outcome, r.intensity) {
					chance[name] += p * a.Probability * b.Probability
				}
			}
		}
	}
	chance["wet"] += (1 - chance["wet"]) * s.underwater
	chance["fire"] *= 1 - s.underwater

	var answers protocol.Answers
	for _, question := range questions(first, second) {
		yes := min(chance[question.ID], 1)
		probabilities := []float64{yes, 1 - yes}
		if question.Type != protocol.TypeNoul {
			probabilities = nil
			for _, label := range question.Labels() {
				probabilities = append(probabilities, min(chance[label], 1))
			}
		}
		answers = append(answers, protocol.NewAnswer(question, probabilities))
	}
	answers[0].Sure = s.kinds[first].Sure && s.kinds[second].Sure && answers[0].Probability(answers[0].Label()) > 0.5
	return answers
}
