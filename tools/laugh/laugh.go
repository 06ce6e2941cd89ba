// Package laugh plays a speech to a simulated room of 200 people, line by line, and says which lines to rework.
//
// Its scores are a model's judgment, not a measured audience.
package laugh

import (
	"cmp"
	"context"
	"math"
	"slices"

	"sayso"
	"sayso/internal/singly"
	"sayso/protocol"
)

const (
	maxLines    = 2000
	reworkLines = 3
)

// Input is a speech and its room. Give one of Script, Recording and Cues.
type Input struct {
	Script   string  `json:"script,omitempty" jsonschema:"the speech, one line of it on each line; long paragraphs are split into sentences"`
	Occasion string  `json:"occasion,omitempty" jsonschema:"where it is given, such as: best man speech at a wedding reception"`
	Audience []Group `json:"audience,omitempty" jsonschema:"who is listening, up to 20 groups; a mixed crowd of eight by default"`

	Recording sayso.Recording `json:"-"`
	Cues      []Cue           `json:"-"` // lines from [Transcribe], perhaps corrected since
	Files     []string        `json:"-"` // that the speech was read from, for never_send
}

// Result is how the speech went down. Every score runs from 0 to 100.
type Result struct {
	Lines    []Line    `json:"lines"`
	Landed   int       `json:"landed" jsonschema:"the mean landed score of all lines, from 0 to 100"`
	Jokes    Mean      `json:"jokes" jsonschema:"the jokes and their mean laugh score"`
	Sincere  Mean      `json:"sincere" jsonschema:"the sincere lines and their mean warmth score"`
	Rework   []Weak    `json:"rework" jsonschema:"the three lines that landed worst, the worst first"`
	Audience []Section `json:"audience"`
	Model    string    `json:"model"`
	Warnings []string  `json:"warnings,omitempty"`
}

// Mean is the mean score of some lines; 0 if there are none.
type Mean struct {
	Lines int `json:"lines"`
	Score int `json:"score"`
}

// Weak is a line to rework.
type Weak struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	Landed int    `json:"landed"`
}

// Kind is how a line is meant.
type Kind string

// The kinds.
const (
	Joke    Kind = "joke"
	Sincere Kind = "sincere"
)

// Line is the room's reaction to one line.
type Line struct {
	Number    int       `json:"number" jsonschema:"from 1"`
	Text      string    `json:"text"`
	Kind      Kind      `json:"kind" jsonschema:"joke or sincere"`
	Sincerity float64   `json:"sincerity" jsonschema:"the probability that it is not meant as a joke"`
	Laugh     int       `json:"laugh"`
	Warmth    int       `json:"warmth"`
	Landed    int       `json:"landed" jsonschema:"laugh and warmth, blended by sincerity"`
	Reaction  Reaction  `json:"reaction" jsonschema:"the commonest reaction"`
	Seats     Seats     `json:"seats" jsonschema:"how many of the 200 react each way"`
	Groups    []Seats   `json:"groups" jsonschema:"the same for each group, in the order of audience"`
	Delivery  *Delivery `json:"delivery,omitempty" jsonschema:"only for a recording"`
}

// Progress carries the line that was just judged.
type Progress struct {
	Done, Total int
	Line        Line
}

// Run plays a speech to the room. emit, which may be nil, gets each line in order as soon as it is judged.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	sections, err := seat(input.Audience)
	if err != nil {
		return Result{}, err
	}
	cues, err := input.cues(ctx, client)
	if err != nil {
		return Result{}, err
	}
	info, err := client.Info()
	if err != nil {
		return Result{}, err
	}
	positions := func(yield func(int, error) bool) {
		for i := range cues {
			if !yield(i, nil) {
				return
			}
		}
	}
	poll := newPoll(sections, info)
	result, asked := Result{Audience: sections}, poll.questions()
	if _, alike := poll.(wholeRoom); alike && len(input.Audience) > 0 {
		result.Warnings = []string{"the built-in model cannot tell listeners apart, so every group reacts alike; a hosted model can"}
	}
	sent := redacted(client, cues)
	request := func(i int) sayso.Request { return input.request(sent[:i+1], asked) }
	for answered, err := range singly.Ask(ctx, client, positions, request) {
		if err != nil {
			return Result{}, err
		}
		sincerity, shares := poll.read(answered.Response)
		line := react(cues[answered.Item], sections, sincerity, shares)
		line.Number, result.Model = answered.Item+1, answered.Response.Model
		if result.Lines = append(result.Lines, line); emit != nil {
			emit(Progress{Done: line.Number, Total: len(cues), Line: line})
		}
	}
	result.sumUp()
	return result, nil
}

func (input Input) cues(ctx context.Context, client *sayso.Client) (cues []Cue, err error) {
	switch recorded := input.Recording.Name != "" || len(input.Recording.Data) > 0; {
	case input.Script != "" && recorded, len(input.Cues) > 0 && (input.Script != "" || recorded):
		return nil, protocol.Errorf(sayso.ErrInvalid, "the speech is given twice; give a script or a recording")
	case recorded:
		if cues, err = Transcribe(ctx, client, input.Recording); err != nil {
			return nil, err
		}
	case input.Script != "":
		cues = scriptCues(input.Script)
	default:
		cues = slices.DeleteFunc(slices.Clone(input.Cues), func(cue Cue) bool { return !hasWords(cue.Text) })
	}
	switch {
	case len(cues) == 0:
		return nil, protocol.Errorf(sayso.ErrInvalid, "the speech has no lines; give a script or a recording")
	case len(cues) > maxLines:
		return nil, protocol.Errorf(sayso.ErrTooLarge, "the speech has %d lines and the limit is 2,000; play it in parts", len(cues))
	}
	return cues, nil
}

func react(cue Cue, sections []Section, sincerity float64, shares [][]float64) Line {
	line := Line{Text: cue.Text, Delivery: cue.Delivery, Kind: Sincere, Sincerity: sincerity}
	if line.Sincerity < 0.5 {
		line.Kind = Joke
	}
	for i, section := range sections {
		seats := seatsOf(shares[i], section.Seats)
		line.Groups = append(line.Groups, seats)
		line.Seats.add(seats)
	}
	laugh, warmth := line.Seats.laughScore(), line.Seats.warmthScore()
	line.Laugh, line.Warmth, line.Landed = round(laugh), round(warmth), round((1-line.Sincerity)*laugh+line.Sincerity*warmth)
	line.Reaction = line.Seats.commonest()
	return line
}

func (r *Result) sumUp() {
	var landed, laughs, warmth float64
	for _, line := range r.Lines {
		if landed += float64(line.Landed); line.Kind == Joke {
			r.Jokes.Lines, laughs = r.Jokes.Lines+1, laughs+float64(line.Laugh)
		} else {
			r.Sincere.Lines, warmth = r.Sincere.Lines+1, warmth+float64(line.Warmth)
		}
		r.Rework = append(r.Rework, Weak{line.Number, line.Text, line.Landed})
	}
	mean := func(sum float64, n int) int { return round(sum / float64(max(n, 1))) }
	r.Landed, r.Jokes.Score, r.Sincere.Score = mean(landed, len(r.Lines)), mean(laughs, r.Jokes.Lines), mean(warmth, r.Sincere.Lines)
	slices.SortStableFunc(r.Rework, func(a, b Weak) int { return cmp.Compare(a.Landed, b.Landed) })
	r.Rework = r.Rework[:min(len(r.Rework), reworkLines)]
}

func round(x float64) int { return int(math.Round(x)) }
