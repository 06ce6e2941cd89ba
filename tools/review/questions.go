package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sayso"
	"sayso/internal/chunk"
	"sayso/internal/diff"
	"sayso/protocol"
)

const (
	pieceBytes   = 6000 // well under the state limit: a model judges a short piece better
	summaryWords = 24
)

func routeQuestion() sayso.Question {
	route := sayso.Choice("What kind of change is this?").WithID("route").
		WithOption(string(Skip), "a change to documentation or comments").
		WithOption(string(Model), "a change to program code or tests").
		WithOption(string(Human), "a security hole or a loss of data")
	route.Gate = protocol.Gate{Hold: []string{string(Skip)}, Escalate: []string{string(Human)}}
	return route
}

func riskQuestion() sayso.Question {
	return sayso.Score("How risky is this change?", string(Low), string(Medium), string(High), string(Critical)).WithID("risk")
}

func originOf(root string, file diff.File, hunk diff.Hunk) protocol.Origin {
	return protocol.Origin{Tool: "review", Source: fmt.Sprintf("%s:%d", file.Path, hunk.Line), Files: file.Locations(root)}
}

// requestsFor shows a model the hunk. The built-in model cannot read code, and takes
// seconds to find that out, so it is told the change in words.
func requestsFor(client *sayso.Client, root string, file diff.File, hunk diff.Hunk, builtIn bool) []sayso.Request {
	origin, opening := originOf(root, file, hunk), fmt.Sprintf("A change to %s in %s", subject(file, hunk), chunk.Head(client.Redact(file.Path), 500))
	if builtIn {
		state := fmt.Sprintf("This is a change to %s. It mentions: %s.", subject(file, hunk), summary(hunk))
		return []sayso.Request{{State: sayso.Text(state), Questions: []sayso.Question{routeQuestion()}, Origin: origin}}
	}
	var requests []sayso.Request
	for _, piece := range chunk.Split(client.Redact(strings.Join(hunk.Lines, "\n")), pieceBytes) {
		requests = append(requests, sayso.Request{State: sayso.Text(opening + ":\n" + piece), Questions: []sayso.Question{routeQuestion(), riskQuestion()}, Origin: origin})
	}
	return requests
}

// summary returns the first distinct words of the changed lines.
func summary(hunk diff.Hunk) string {
	added, removed := hunk.Unmoved()
	var words []string
	for _, word := range diff.Words(strings.Join(chunk.Lines(strings.Join(append(added, removed...), "\n")), "")) {
		if len(word) > 2 && len(word) < 16 && len(words) < summaryWords && !strings.ContainsAny(word, "0123456789") && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return cmp.Or(strings.Join(words, ", "), "layout")
}

// record puts a verdict that the rules reached alone in the ledger.
func record(client *sayso.Client, origin protocol.Origin, verdict Hunk) {
	question, certainty := routeQuestion(), make([]float64, len(routes()))
	certainty[slices.Index(routes(), verdict.Route)] = 1
	state := sayso.Text(origin.Source + ": " + strings.Join(verdict.Reasons, "; "))
	client.Record(sayso.Request{State: state, Questions: []sayso.Question{question}, Origin: origin},
		question.Gate.Apply(protocol.NewAnswer(question, certainty), protocol.DefaultFloor))
}

// subject tells the model in words what code can see for itself. A small model cannot read it off the diff.
func subject(file diff.File, hunk diff.Hunk) string {
	switch {
	case file.IsProse():
		return "the documentation"
	case !file.ChangesCode(hunk):
		return "the comments"
	case diff.IsTest(file.Path):
		return "the tests"
	default:
		return "the program code"
	}
}

// weigh adds the model's opinion. The route decides; the risk counts only when the model is sure of it.
func (h *Hunk) weigh(response sayso.Response) {
	switch route := response.Answer("route"); {
	case !route.Sure:
		h.raise(Medium, Human, fmt.Sprintf("the model is unsure (%s, %.2f)", route.Label(), route.Confidence()))
	case route.Action == sayso.Escalate:
		h.raise(High, Human, "the model sees a risk to security or data")
	case route.Action == sayso.Act && h.Route == Skip:
		h.raise(Low, Model, "the model sees a change in behaviour")
	}
	risk := response.Answer("risk")
	if level := Risk(risk.Label()); risk.Sure && risk.Best > slices.Index(risks(), h.Risk) {
		route := Human
		if level == Medium {
			route = Model
		}
		h.raise(level, route, "the model rates the risk "+risk.Label())
	}
}
