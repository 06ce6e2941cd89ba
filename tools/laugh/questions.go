package laugh

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"sayso"
	"sayso/internal/lessons"
	"sayso/protocol"
)

const (
	linesBefore = 3
	jokeID      = "joke"
	roomID      = "room"

	// Even with examples the built-in model hears too few jokes. This factor on their odds evens out its two mistakes.
	jokeOdds = 2.0
	// A reaction with no examples is given the benefit of the doubt, which this takes back.
	gaspOdds = 0.2
)

// reactionLessons holds model-labelled lines. Unaided, the built-in model hardly ever sees a joke.
// None is a gasp: with examples of every reaction, the model would first spend seconds on deciding
// whether to go by them alone, and it does better with its judge beside them.
//
//go:embed examples.tsv
var reactionLessons string

// poll is how a model is asked what the room does.
type poll interface {
	questions() []sayso.Question
	// read returns the probability that the line is sincere, and each group's shares, which need not add up to 1, in the order of reactions.
	read(response sayso.Response) (sincerity float64, shares [][]float64)
}

func newPoll(sections []Section, info protocol.Info) poll {
	if info.Learns {
		return wholeRoom(sections)
	}
	return eachGroup(sections)
}

func reactionQuestion(id, instructions string) sayso.Question {
	return sayso.Choice(instructions).WithID(id).
		WithOption(string(Laugh), "The line is humorous.").
		WithOption(string(Chuckle), "The speaker is gently teasing someone.").
		WithOption(string(Moved), "The line is heartfelt.").
		WithOption(string(Groan), "The line is a bad pun.").
		WithOption(string(Gasp), "The line is shocking news.").
		WithOption(string(Applause), "The line is a toast or sincere praise.").
		WithOption(string(Silence), "The line is dull, practical information.")
}

// eachGroup asks for every group's own reaction.
type eachGroup []Section

func groupID(i int) string { return fmt.Sprintf("group_%d", i+1) }

func (sections eachGroup) questions() []sayso.Question {
	asked := []sayso.Question{sayso.Noul("Is the `line` meant as a joke, whether or not it works?").WithID(jokeID).
		WithCriteria("The line is meant to be humorous.", "The line is meant sincerely.")}
	for i, section := range sections {
		asked = append(asked, reactionQuestion(groupID(i), "The listener is: "+section.Name+
			". Given the occasion, the earlier lines and the delivery, how does this listener react to the `line`?"))
	}
	return asked
}

func (sections eachGroup) read(response sayso.Response) (sincerity float64, shares [][]float64) {
	for i := range sections {
		shares = append(shares, response.Answer(groupID(i)).Probabilities())
	}
	return 1 - response.Answer(jokeID).Probability(protocol.Yes), shares
}

// wholeRoom suits the built-in model, which cannot imagine a listener and would give every group the same
// answer at eight times the work.
type wholeRoom []Section

func (wholeRoom) questions() []sayso.Question {
	reaction := reactionQuestion(roomID, "How does the audience react to the `line`?")
	reaction.Examples = lessons.Parse(reactionLessons)
	return []sayso.Question{reaction}
}

func (sections wholeRoom) read(response sayso.Response) (sincerity float64, shares [][]float64) {
	room := response.Answer(roomID).Probabilities()
	room[slices.Index(reactions(), Gasp)] *= gaspOdds
	var funny, sincere float64
	for i, reaction := range reactions() {
		if reaction == Laugh || reaction == Chuckle || reaction == Groan {
			room[i] *= jokeOdds
			funny += room[i]
		} else {
			sincere += room[i]
		}
	}
	return sincere / (sincere + funny), slices.Repeat([][]float64{room}, len(sections))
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
