package laugh

import (
	"fmt"
	"slices"
	"strings"

	"sayso"
	"sayso/protocol"
)

const (
	linesBefore = 3
	intentID    = "intent"
)

func groupID(i int) string { return fmt.Sprintf("group_%d", i+1) }

func questions(sections []Section, _ bool) []sayso.Question {
	asked := []sayso.Question{sayso.Choice("What is the `line`?").WithID(intentID).
		WithOption("joke", "a joke").WithOption("heartfelt", "heartfelt praise").WithOption("plain", "a dry fact")}
	for i, section := range sections {
		question := sayso.Choice("The listener is: " + section.Name + ". How does this listener react to the `line`?").WithID(groupID(i))
		for _, reaction := range reactions() {
			question = question.WithOption(string(reaction), "")
		}
		asked = append(asked, question)
	}
	return asked
}

func sincerity(response sayso.Response) float64 {
	return 1 - response.Answer(intentID).Probability(string(Joke))
}

// request asks about the last of the cues.
func (input Input) request(cues []Cue, asked []sayso.Question) sayso.Request {
	last := len(cues) - 1
	var earlier []string
	for _, cue := range cues[max(last-linesBefore, 0):last] {
		earlier = append(earlier, cue.Text)
	}
	origin := protocol.Origin{Tool: "laugh", Source: fmt.Sprintf("line %d", last+1), Files: input.Files, Private: len(input.Audience) > 0}
	if input.Recording.Name != "" {
		origin.Files = append(slices.Clip(origin.Files), input.Recording.Name)
	}
	return sayso.Request{
		State: protocol.Object(
			protocol.Field{Name: "the_occasion", Value: sayso.Text(input.Occasion)},
			protocol.Field{Name: "earlier_lines", Value: sayso.Text(strings.Join(earlier, "\n"))},
			protocol.Field{Name: "line", Value: sayso.Text(cues[last].Text)},
			protocol.Field{Name: "its_delivery", Value: sayso.Text(cues[last].Delivery.note())},
		),
		Questions: asked, Origin: origin,
	}
}

func (d *Delivery) note() string {
	if d == nil || d.WordsPerMinute == 0 {
		return ""
	}
	return fmt.Sprintf("%d words a minute, following %.1f seconds of silence", d.WordsPerMinute, d.Pause)
}
