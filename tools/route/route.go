// Package route says how hard a task is, and which tier of model should take it with how much effort.
//
// Words that mark a hard or dangerous task set a floor that the model cannot lower.
package route

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sayso"
	"sayso/internal/chunk"
	"sayso/internal/lessons"
	"sayso/protocol"
)

// The tiers, from the cheapest.
const (
	Fast     = "fast"
	Standard = "standard"
	Frontier = "frontier"
)

// Models names the model that serves each tier. Any may be empty.
type Models struct {
	Fast     string `json:"fast,omitempty"`
	Standard string `json:"standard,omitempty"`
	Frontier string `json:"frontier,omitempty"`
}

// Input is a task to route.
type Input struct {
	Task string `json:"task" jsonschema:"the task, as it would be given to a model"`
	Map  Models `json:"map,omitzero" jsonschema:"the model to name for each tier"`
}

// Result says where a task should go.
type Result struct {
	Tier       string   `json:"tier"`
	Model      string   `json:"model,omitempty"` // the tier's, from Input.Map
	Effort     string   `json:"effort"`          // low, medium or high
	Difficulty string   `json:"difficulty"`      // trivial, easy, moderate, hard or research
	Confidence float64  `json:"confidence"`      // in the tier that the model picked
	Escalated  bool     `json:"escalated"`       // the model was unsure, so the tier moved up
	Reasons    []string `json:"reasons"`
	JudgedBy   string   `json:"judged_by"`
}

// Progress counts the pieces of the task that have been judged.
type Progress struct{ Done, Total int }

const pieceBytes = 20_000

// taught holds model-labelled tasks, as tier, tab, task. They teach the built-in model; other models are not sent them.
//
//go:embed lessons.tsv
var taught string

func questions() (tier, effort, difficulty sayso.Question) {
	tier = sayso.Choice("What kind of task is this?").WithID("tier").
		WithOption(Fast, "a trivial edit or a simple question").
		WithOption(Standard, "building, fixing or testing a software feature").
		WithOption(Frontier, "a hard research, design or performance problem")
	effort = sayso.Score("How much effort does this task take?", "low", "medium", "high").WithID("effort")
	difficulty = sayso.Score("How difficult is this task?", "trivial", "easy", "moderate", "hard", "research").WithID("difficulty")
	return tier, effort, difficulty
}

// Run routes a task. A long one is judged in pieces, and the hardest piece decides. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	if strings.TrimSpace(input.Task) == "" {
		return Result{}, errors.New("the task is empty; say what is to be done")
	}
	info, err := client.Info()
	if err != nil {
		return Result{}, err
	}
	tierQuestion, effortQuestion, difficultyQuestion := questions()
	asked := []sayso.Question{tierQuestion, effortQuestion, difficultyQuestion}
	if info.Learns { // the built-in model is never sure on the two scales
		asked = asked[:1]
		asked[0].Examples = lessons.Parse(taught)
	}
	result := Result{Reasons: []string{}, Confidence: 1}
	var tier, effort, difficulty int
	pieces := chunk.Split(client.Redact(input.Task), pieceBytes)
	for i, piece := range pieces {
		response, err := client.Do(ctx, sayso.Request{State: sayso.Text(piece), Questions: asked, Origin: protocol.Origin{Tool: "route"}})
		if err := cmp.Or(err, response.Err()); err != nil {
			return Result{}, err
		}
		picked := response.Answer(tierQuestion.ID)
		tier, effort = max(tier, picked.Best), max(effort, levelOr(response.Answer(effortQuestion.ID), picked.Best))
		difficulty = max(difficulty, levelOr(response.Answer(difficultyQuestion.ID), difficultyOf(picked)))
		if !picked.Sure {
			tier, result.Escalated = max(tier, min(picked.Best+1, 2)), true
			result.Reasons = append(result.Reasons, fmt.Sprintf("unsure of %s (%.2f), so %s", picked.Label(), picked.Confidence(), tierQuestion.Labels()[tier]))
		}
		result.Confidence, result.JudgedBy = min(result.Confidence, picked.Confidence()), response.Model
		if emit != nil {
			emit(Progress{i + 1, len(pieces)})
		}
	}
	for _, floor := range floors() {
		if word := floor.pattern.FindString(input.Task); word != "" {
			level := slices.Index(tierQuestion.Labels(), floor.tier)
			tier, effort, difficulty = max(tier, level), max(effort, level), max(difficulty, level+1)
			result.Reasons = append(result.Reasons, fmt.Sprintf("at least %s, for %q", floor.tier, word))
		}
	}
	result.Tier, result.Effort, result.Difficulty = tierQuestion.Labels()[tier], effortQuestion.Labels()[effort], difficultyQuestion.Labels()[difficulty]
	result.Model = []string{input.Map.Fast, input.Map.Standard, input.Map.Frontier}[tier]
	return result, nil
}

// levelOr returns a sure answer's level, or else the one that goes with the tier.
func levelOr(answer sayso.Answer, byTier int) int {
	if answer.Sure {
		return answer.Best
	}
	return byTier
}

// difficultyOf is the difficulty that goes with a tier. A task is trivial only if the tier leaves no doubt.
func difficultyOf(tier sayso.Answer) int {
	if tier.Probability(Fast) >= 0.95 {
		return 0
	}
	return tier.Best + 1
}

type floor struct {
	tier    string
	pattern *regexp.Regexp
}

func floors() []floor {
	return []floor{
		{Frontier, regexp.MustCompile(`(?i)\b(race conditions?|data races?|deadlocks?|lock-free|consensus (protocol|algorithm)s?|distributed (system|database|lock|transaction|cache|storage|queue|consensus)s?|memory corruption|cryptograph\w+|` +
			`formal(ly)? verif\w+|prove that|re-?architect\w*|redesign|zero[- ]downtime|threat model|security audit)\b`)},
		{Standard, regexp.MustCompile(`(?i)\b(security|vulnerabilit\w+|authenticat\w+|authori[sz]\w+|encrypt\w*|migrat\w+|concurren\w+|` +
			`production|payments?|refactor\w*|debug(ging)?|memory leaks?|architecture)\b`)},
	}
}
