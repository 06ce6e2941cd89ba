// Package walk follows wikilinks and Markdown links through a folder of notes to the page that answers a question.
package walk

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sayso"
	"sayso/internal/chunk"
	"sayso/protocol"
)

const (
	maxSteps      = 12
	maxOffered    = 20 // within every known server's limit on options
	questionBytes = 400
	optionBytes   = 300
	stop          = "stop"
)

// Input is a question and the notes to walk.
type Input struct {
	Question string `json:"question" jsonschema:"what the page should answer"`
	Start    string `json:"start,omitempty" jsonschema:"the note to start from; by default index, home or readme, else the best match"`

	Files fs.FS  `json:"-"`
	Root  string `json:"-"` // where Files is on disk, for never_send
}

// Result is where a walk ended.
type Result struct {
	Found   bool   `json:"found"` // if not, Page is the best guess and a person should look
	Page    string `json:"page"`
	Passage string `json:"passage"`
	Trail   []Step `json:"trail"`
	Model   string `json:"model"`
}

// Step is one page of the trail.
type Step struct {
	Page string  `json:"page"`
	Here float64 `json:"p"` // the probability that the answer is on it
}

// Progress is the step just taken.
type Progress struct {
	Done, Total int
	Step        Step
}

// Run walks the notes. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	if strings.TrimSpace(input.Question) == "" || len(input.Question) > questionBytes {
		return Result{}, errors.New("the question is empty or over 400 bytes; ask it in one sentence")
	}
	if _, err := client.Info(); err != nil {
		return Result{}, err
	}
	notes, err := readVault(ctx, input.Files, input.Question, func(path string) bool { return client.MaySend(filepath.Join(input.Root, path)) == nil })
	if err != nil {
		return Result{}, err
	}
	at, err := notes.start(input.Start)
	if err != nil {
		return Result{}, err
	}
	w := walker{client: client, question: input.Question, seen: map[*page]bool{at: true}}
	var result Result
	for best := -1.0; at != nil && len(result.Trail) < maxSteps && !result.Found; {
		here, next, err := w.visit(ctx, at)
		if err != nil {
			return Result{}, err
		}
		step := Step{at.path, here.Probability(protocol.Yes)}
		result.Trail, result.Found, result.Model = append(result.Trail, step), w.arrived, w.model
		if step.Here > best || result.Found {
			best, result.Page, result.Passage = step.Here, at.path, at.passage
		}
		if at = next; emit != nil {
			emit(Progress{len(result.Trail), maxSteps, step})
		}
	}
	return result, nil
}

type walker struct {
	client   *sayso.Client
	question string
	seen     map[*page]bool // visited, or in the frontier
	frontier []*page        // linked from the trail and not yet visited, so that a dead end is not the end
	arrived  bool
	model    string
}

// visit judges a page, and returns the next one, or nil if there is none.
func (w *walker) visit(ctx context.Context, at *page) (here sayso.Answer, next *page, err error) {
	here, err = w.ask(ctx, at, at.title()+"\n"+at.passage, sayso.Noul("Is the answer on this page?").WithID("here").
		WithCriteria("This text answers the question: "+w.question, "This text does not answer the question: "+w.question))
	if w.arrived = here.Action == sayso.Act; err != nil || w.arrived {
		return here, nil, err
	}
	for _, link := range slices.Backward(at.links) {
		if !w.seen[link] {
			w.seen[link], w.frontier = true, slices.Insert(w.frontier, 0, link)
		}
	}
	leads := w.leads()
	question := sayso.Choice("Which page answers this question?").WithID("next")
	for _, l := range leads {
		question = question.WithOption(l.link.path, chunk.Head(l.description(), optionBytes))
	}
	pick, err := w.ask(ctx, at, w.question, question.WithOption(stop, chunk.Head(at.title()+": "+at.passage, optionBytes)).WithEscape())
	// The model may not stop short of a page that matches the question's words far better.
	betterAhead := len(leads) > 0 && leads[0].goal.match > 2*at.match
	if w.arrived = pick.Sure && pick.Label() == stop && !betterAhead; err != nil || w.arrived || len(leads) == 0 {
		return here, nil, err
	}
	next = slices.MaxFunc(leads, func(a, b lead) int { return cmp.Compare(pick.Probability(a.link.path), pick.Probability(b.link.path)) }).link
	if !pick.Sure && leads[0].goal.match > 0 {
		next = leads[0].link
	}
	w.frontier = slices.DeleteFunc(w.frontier, func(p *page) bool { return p == next })
	return here, next, nil
}

func (w *walker) ask(ctx context.Context, at *page, state string, question sayso.Question) (sayso.Answer, error) {
	response, err := w.client.Do(ctx, sayso.Request{
		State: sayso.Text(state), Questions: []sayso.Question{question}, Origin: protocol.Origin{Tool: "walk", Source: at.path, Private: true},
	})
	w.model = response.Model
	return response.Answer(question.ID), cmp.Or(err, response.Err())
}

// lead is a link with the best match among the unseen pages that it is the shortest way to.
type lead struct{ link, goal *page }

func (l lead) description() string {
	if l.goal == l.link {
		return l.link.title() + ": " + l.link.passage
	}
	return l.link.title() + ", then " + l.goal.title() + ": " + l.goal.passage
}

// leads returns the most promising links of the frontier, best first.
func (w *walker) leads() []lead {
	leads, through := make([]lead, len(w.frontier)), map[*page]int{}
	for i, link := range w.frontier {
		leads[i], through[link] = lead{link, link}, i
	}
	for queue := slices.Clone(w.frontier); len(queue) > 0; queue = queue[1:] {
		i := through[queue[0]]
		if queue[0].match > leads[i].goal.match {
			leads[i].goal = queue[0]
		}
		for _, link := range queue[0].links {
			if _, reached := through[link]; !reached && !w.seen[link] {
				through[link], queue = i, append(queue, link)
			}
		}
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return byMatch(b.goal, a.goal) })
	return leads[:min(len(leads), maxOffered)]
}

func byMatch(a, b *page) int { return cmp.Compare(a.match, b.match) }
