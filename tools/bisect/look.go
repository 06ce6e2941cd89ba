package bisect

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"strings"

	"sayso"
	"sayso/internal/chunk"
	"sayso/internal/lessons"
	"sayso/internal/odds"
	"sayso/protocol"
)

const (
	pieceBytes = 20_000
	toneLines  = 200 // an output with more new lines is searched as a whole

	// The log-odds of rudeness, from the examples and from the judge.
	taughtWeight, mockingWeight, toneBias = 0.7, 1.15, 1.2
)

// toneLessons holds model-labelled messages, rude and civil. Unaided, the built-in model sees rudeness only in an outright insult.
//
//go:embed tone.tsv
var toneLessons string

// sighting is what the model makes of an output.
type sighting struct {
	logOdds float64 // that the symptom shows
	broken  bool
}

// look lets the part of an output that is likeliest to show the symptom decide.
func (p *prober) look(ctx context.Context, commit Commit, o outcome) (sighting, error) {
	parts := chunk.Split(cmp.Or(p.client.Redact(o.output), fmt.Sprintf("The command printed nothing, and exited with status %d.", o.status)), pieceBytes)
	questions := []sayso.Question{sayso.Noul(p.input.Symptom).WithID("symptom")}
	weigh := func(r sayso.Response) float64 { return logOdds(r.Answers[0]) }
	if lines := p.changedLines(o); p.learns && isAboutRudeness(p.input.Symptom) && len(lines) <= toneLines {
		parts, questions = lines, toneQuestions()
		weigh = func(r sayso.Response) float64 {
			return taughtWeight*logOdds(r.Answers[0]) + mockingWeight*logOdds(r.Answers[1]) + toneBias
		}
	} else if o.status != 0 && !p.learns { // the built-in model only guesses at this
		questions = append(questions, sayso.Noul("Did the program fail to build or start, or crash?").WithID("broken").
			WithCriteria("This is a compiler error, a missing dependency or a crash.", "This is the program's own message to its user."))
	}
	seen := sighting{logOdds: odds.Log(0)}
	for _, part := range parts {
		response, err := p.client.Do(ctx, sayso.Request{
			State: sayso.Text(part), Questions: questions, Origin: protocol.Origin{Tool: "bisect", Source: commit.Hash, Private: true},
		})
		if err := cmp.Or(err, response.Err()); err != nil {
			return sighting{}, err
		}
		seen = sighting{max(seen.logOdds, weigh(response)), seen.broken || response.Answer("broken").Action == sayso.Act}
		p.model = response.Model
	}
	return seen, nil
}

func logOdds(answer sayso.Answer) float64 { return odds.Log(answer.Probability(protocol.Yes)) }

func isAboutRudeness(symptom string) bool {
	says := func(words string) bool { return regexp.MustCompile(`(?i)\b(` + words + `)`).MatchString(symptom) }
	return says(`rude|impolite|insult|sarcas|snark|snide|mock(s|ing)|hostile|offensive|abusive|condescend|disrespect|unfriendly|nasty|aggressive|blam(es|ing) the|(not|n't|no longer) (polite|friendly)`) &&
		!says(`(not|no longer|never|\w+n't) (\w+ )?(rude|sarcas|insult)`)
}

func toneQuestions() []sayso.Question {
	rude := sayso.Noul("Is this message rude?").WithID("rude").WithCriteria("This message is rude.", "This message is civil.")
	rude.Examples = lessons.YesNo(toneLessons, "rude")
	return []sayso.Question{rude, sayso.Noul("Is the tone mocking?").WithID("mocking").
		WithCriteria("The tone is sarcastic or mocking.", "The tone is polite or neutral.")}
}

// changedLines returns an output's different lines, less those that both ends print, which cannot be the symptom.
func (p *prober) changedLines(o outcome) (changed []string) {
	key := func(line string) string { return strings.Join(wordsOf(line), " ") }
	atGood, known := map[string]bool{}, map[string]bool{"": true}
	for line := range strings.Lines(p.good.output) {
		atGood[key(line)] = true
	}
	for line := range strings.Lines(p.bad.output) {
		known[key(line)] = known[key(line)] || atGood[key(line)]
	}
	for line := range strings.Lines(o.output) {
		if !known[key(line)] {
			known[key(line)], changed = true, append(changed, chunk.Split(strings.TrimSpace(line), pieceBytes)...)
		}
	}
	return changed
}
