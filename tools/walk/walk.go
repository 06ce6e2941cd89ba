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
	"sayso/internal/bm25"
	"sayso/protocol"
)

// DefaultGate accepts a page when the chance that it answers is 65% or more.
const DefaultGate = 0.3

// unmatchedGate is the default for a page that has none of the question's words.
const unmatchedGate = 0.5

const (
	// After blindSteps, a walk goes on only towards a better match of the question's words.
	blindSteps, maxSteps = 12, 40
	farBetter            = 2  // times as good a match
	maxOffered           = 20 // within every known server's limit on options

	questionBytes, optionBytes  = 400, 240
	pageBytes, builtInPageBytes = 12_000, 600 // the built-in model misses an answer in a long text
)

// Input is a question and the notes to walk.
type Input struct {
	Question string   `json:"question" jsonschema:"what the page should answer"`
	Start    string   `json:"start,omitempty" jsonschema:"the note to start from; by default index, home or readme, else the best match"`
	Gate     *float64 `json:"gate,omitempty" jsonschema:"the confidence, from 0 to 1, that accepting a page takes; 0.3 by default"`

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
	info, err := client.Info()
	if err != nil {
		return Result{}, err
	}
	w := walker{client: client, input: input, query: bm25.NewQuery(input.Question), pageBytes: pageBytes, seen: map[*page]bool{}}
	if info.Learns {
		w.pageBytes = builtInPageBytes
	}
	notes, err := readVault(ctx, input, w.query, func(path string) bool { return client.MaySend(filepath.Join(input.Root, path)) == nil })
	if err != nil {
		return Result{}, err
	}
	at, err := notes.start(input.Start)
	if err != nil {
		return Result{}, err
	}
	var result Result
	var best visit
	for w.seen[at] = true; at != nil; {
		v, err := w.visit(ctx, at, best, len(result.Trail)+1)
		if err != nil {
			return Result{}, err
		}
		if v.beats(best) {
			best = v
		}
		step := Step{at.path, v.here}
		if result.Trail, at = append(result.Trail, step), v.next; emit != nil {
			emit(Progress{len(result.Trail), maxSteps, step})
		}
	}
	plain, _ := unlinked(best.page.text)
	result.Found, result.Page, result.Passage, result.Model = best.found, best.page.path, strings.TrimSpace(w.query.Best(passages(plain))), w.model
	return result, nil
}

type walker struct {
	client    *sayso.Client
	input     Input
	query     bm25.Query
	pageBytes int
	seen      map[*page]bool // visited, or in the frontier
	frontier  []*page        // linked from the trail and not yet visited, so that a dead end is not the end
	model     string
}

// visit is what was made of one page.
type visit struct {
	page  *page
	here  float64
	found bool
	next  *page // nil at the end of the walk
}

// beats reports whether a page is a better answer than another. Between two that the model accepts, the words decide.
func (v visit) beats(other visit) bool {
	switch {
	case other.page == nil, v.found != other.found:
		return other.page == nil || v.found
	case v.found:
		return v.page.match > other.page.match
	default:
		return v.here > other.here
	}
}

// visit judges a page and picks the next, given the best so far and the number of this step.
func (w *walker) visit(ctx context.Context, at *page, best visit, step int) (visit, error) {
	asked := sayso.Noul("Does this page answer the question?").WithID("here").
		WithCriteria("This text answers the question: "+w.input.Question, "This text does not answer the question: "+w.input.Question)
	floor := DefaultGate
	if at.match == 0 {
		floor = unmatchedGate
	}
	asked.Gate.Floor = cmp.Or(w.input.Gate, &floor)
	here, err := w.ask(ctx, at, w.show(at, w.pageBytes), asked)
	v := visit{page: at, here: here.Probability(protocol.Yes), found: here.Action == sayso.Act}
	if v.beats(best) {
		best = v
	}
	for _, link := range slices.Backward(at.links) {
		if !w.seen[link] {
			w.seen[link], w.frontier = true, append(w.frontier, link)
		}
	}
	leads := w.leads()
	if err != nil || len(leads) == 0 || step == maxSteps || step >= blindSteps && leads[0].goal.match <= best.page.match {
		return v, err
	}
	switch {
	case best.found && leads[0].goal.match <= farBetter*best.page.match:
		return v, nil
	case best.found: // the model may not stop short of a page that matches the question's words far better
		v.next = leads[0].link
	default:
		v.next, err = w.choose(ctx, at, leads)
	}
	w.frontier = slices.DeleteFunc(w.frontier, func(p *page) bool { return p == v.next })
	return v, err
}

// choose returns the link that the model is sure of, else the one towards the best match.
func (w *walker) choose(ctx context.Context, at *page, leads []lead) (*page, error) {
	if len(leads) == 1 {
		return leads[0].link, nil
	}
	question := sayso.Choice("Which page answers this question?").WithID("next")
	for _, l := range leads {
		description := w.show(l.goal, optionBytes)
		if l.goal != l.link {
			description = l.link.title() + ", then " + description
		}
		question = question.WithOption(strings.ToValidUTF8(l.link.path, "?"), strings.ToValidUTF8(description, "?"))
	}
	pick, err := w.ask(ctx, at, w.input.Question, question)
	if err != nil || !pick.Sure && leads[0].goal.match > 0 || pick.Best >= len(leads) {
		return leads[0].link, err
	}
	return leads[pick.Best].link, nil
}

// show returns a page as the model sees it.
func (w *walker) show(p *page, maxBytes int) string {
	plain, _ := unlinked(w.client.Redact(p.text))
	return p.title() + ": " + excerpt(w.query, strings.TrimLeft(plain, "# "), maxBytes)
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

// leads returns the most promising links of the frontier, best first.
func (w *walker) leads() []lead {
	leads, through := make([]lead, len(w.frontier)), map[*page]int{}
	queue := slices.Clone(w.frontier)
	slices.Reverse(queue) // among equals, the latest page's links come first
	for i, link := range queue {
		leads[i], through[link] = lead{link, link}, i
	}
	for ; len(queue) > 0; queue = queue[1:] {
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
