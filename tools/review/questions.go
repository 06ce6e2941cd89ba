package review

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sayso"
	"sayso/internal/chunk"
	"sayso/internal/diff"
	"sayso/protocol"
)

// pieceBytes is well under the state limit: a model judges a short piece better.
const pieceBytes = 6000

func questions() []sayso.Question {
	route := sayso.Choice("What kind of change is this?").WithID("route").
		WithOption(string(Skip), "a change to documentation or comments").
		WithOption(string(Model), "a change to program code or tests").
		WithOption(string(Human), "a security hole or a loss of data")
	route.Gate = protocol.Gate{Hold: []string{string(Skip)}, Escalate: []string{string(Human)}}
	risk := sayso.Score("How risky is this change?", string(Low), string(Medium), string(High), string(Critical)).WithID("risk")
	return []sayso.Question{route, risk}
}

func requestsFor(root string, file diff.File, hunk diff.Hunk) []sayso.Request {
	origin := protocol.Origin{
		Tool: "review", Source: fmt.Sprintf("%s:%d", file.Path, hunk.Line),
		Files: []string{filepath.Join(root, file.Path), filepath.Join(root, file.OldPath)},
	}
	var requests []sayso.Request
	for _, piece := range chunk.Split(strings.Join(hunk.Lines, "\n"), pieceBytes) {
		state := fmt.Sprintf("A change to %s in %s:\n%s", subject(file, hunk), chunk.Head(file.Path, 500), piece)
		requests = append(requests, sayso.Request{State: sayso.Text(state), Questions: questions(), Origin: origin})
	}
	return requests
}

// subject tells the model in words what code can see for itself. A small model cannot read it off the diff.
func subject(file diff.File, hunk diff.Hunk) string {
	switch {
	case diff.IsProse(file.Path):
		return "the documentation"
	case !changesCode(hunk):
		return "the comments"
	case diff.IsTest(file.Path):
		return "the tests"
	default:
		return "the program code"
	}
}

func changesCode(hunk diff.Hunk) bool {
	return slices.ContainsFunc(slices.Concat(hunk.Added(), hunk.Removed()), func(line string) bool { return !diff.IsComment(line) })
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
