package mcpserver

import (
	"context"
	"errors"
	"strconv"

	"sayso/protocol"
)

const questionsExample = `{"refund": {"type": "noul", "instructions": "Does the customer want money back?"}, ` +
	`"team": {"type": "choice", "instructions": "Which team should handle this?", "criteria": {"billing": "charges and refunds", "technical": "bugs and outages"}}, ` +
	`"urgency": {"type": "score", "instructions": "How urgent is it?", "criteria": ["can wait", "soon", "right now"]}}`

func (s *Server) addQuestions() {
	add(s, tool{
		name: "jev_ask", title: "Ask typed questions",
		description: "Ask your own yes/no (noul), pick-one (choice) or level (score) questions about one text, and get a probability for every answer. " +
			"Use it for a quick, independent judgment: classify, check a claim against a text, rate. For many texts use map. " +
			"Ask one thing a question, describe each option, and leave counting and arithmetic to code. Example questions: " + questionsExample,
	}, ask)
	add(s, tool{
		name: "map", title: "Classify in bulk",
		description: "Bulk classify: ask the same typed questions about every item of a list, line of a file or row of a table, up to 5,000, " +
			"and get each item's answers with the totals. Use it to label, triage or filter more items than are worth reading. Example questions: " + questionsExample,
	}, classify)
}

type askInput struct {
	State     protocol.Content   `json:"state,omitzero" jsonschema:"the text, or JSON, to judge, up to 24,000 characters; leave it out for a question that stands alone"`
	File      string             `json:"file,omitempty" jsonschema:"a text file to judge, in place of state"`
	Questions protocol.Questions `json:"questions" jsonschema:"the questions, each under a name of your choice"`
}

type askResult struct {
	Answers map[string]answer `json:"answers" jsonschema:"under the questions' names"`
	Model   string            `json:"model"`
	ID      string            `json:"id,omitempty" jsonschema:"of the decision in the ledger"`
}

// verdict is an answer in brief.
type verdict struct {
	Answer     string   `json:"answer,omitempty" jsonschema:"the likeliest: yes, no, an option's name or a level's text"`
	Confidence *float64 `json:"confidence,omitzero" jsonschema:"from 0, a toss-up, to 1"`
	Sure       bool     `json:"sure" jsonschema:"the confidence clears the floor; if not, do not act on the answer unchecked"`
	Error      string   `json:"error,omitempty" jsonschema:"why there is no answer"`
}

// answer is a verdict with the members of a System One answer.
type answer struct {
	Type protocol.Type `json:"type"`
	verdict
	Noul          *float64           `json:"noul,omitzero" jsonschema:"the probability of yes"`
	Choice        string             `json:"choice,omitempty"`
	Score         *float64           `json:"score,omitzero" jsonschema:"the position on the scale, where the lowest level is 0"`
	Legend        map[string]string  `json:"legend,omitempty" jsonschema:"a score's levels, by number"`
	Probabilities map[string]float64 `json:"probabilities,omitempty" jsonschema:"by option, or by the number of the level"`
}

func ask(ctx context.Context, c *call, in askInput) (askResult, error) {
	request := protocol.Request{State: in.State, Origin: protocol.Origin{Tool: "jev_ask"}}
	text := in.State.String()
	path, err := c.fill(ctx, &text, "state", in.File)
	if err != nil {
		return askResult{}, err
	}
	if path != "" {
		request.State, request.Origin.Source, request.Origin.Files = protocol.Text(text), path, []string{path}
	}
	if request.Questions, err = c.options.Escape(in.Questions...); err != nil {
		return askResult{}, err
	}
	response, err := c.client.Do(ctx, request)
	if err != nil {
		return askResult{}, err
	}
	result := askResult{Answers: map[string]answer{}, Model: response.Model, ID: response.ID}
	for _, given := range response.Answers {
		result.Answers[given.ID] = answerOf(given)
	}
	if err := response.Err(); err != nil && len(response.Answers) > 1 {
		return result, partial{errors.Join(err, errors.New("any other answers stand, and follow"))}
	}
	return result, response.Err()
}

func verdictOf(given protocol.Answer) verdict {
	if given.Err != nil {
		return verdict{Error: given.Err.Error()}
	}
	return verdict{Answer: given.Label(), Confidence: new(given.Confidence()), Sure: given.Sure}
}

func answerOf(given protocol.Answer) answer {
	a := answer{Type: given.Type, verdict: verdictOf(given), Legend: map[string]string{}, Probabilities: map[string]float64{}}
	switch {
	case given.Err != nil:
	case given.Type == protocol.TypeNoul:
		a.Noul = new(given.Probability(protocol.Yes))
	case given.Type == protocol.TypeChoice:
		a.Choice = given.Label()
		for _, option := range given.Outcomes {
			a.Probabilities[option.Label] = option.Probability
		}
	default:
		a.Score = &given.Score
		for i, level := range given.Outcomes {
			a.Legend[strconv.Itoa(i)], a.Probabilities[strconv.Itoa(i)] = level.Label, level.Probability
		}
	}
	return a
}
