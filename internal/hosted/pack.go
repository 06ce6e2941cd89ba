package hosted

import (
	"cmp"
	"slices"
	"strconv"

	"sayso/internal/tokencount"
	"sayso/protocol"
)

// A packed request carries each row inside its own questions, and only shared
// context in the state. Questions are answered in isolation, whereas rows in
// one state move each other's answers.
const packedLayout = "row-in-question/1"

// maxPackTokens is 15% under Jev's 65,536, since the count is an estimate.
const maxPackTokens = 55_000

// call is one HTTP request and the rows that it answers.
type call struct {
	rows   []row
	packed bool
}

type row struct {
	request *protocol.Request
	result  *protocol.Result
	tokens  int // what it adds to the call
}

// plan groups rows into calls that write into results.
func (m *Model) plan(requests []protocol.Request, results []protocol.Result) []call {
	var calls []call
	open, questions, tokens := -1, 0, 0 // the pack being filled
	for i := range requests {
		request := &requests[i]
		state, asked := tokencount.Text(request.State.String()), tokencount.Questions(request.Questions)
		count := len(request.Questions)
		// Packing repeats the row in each question, which must cost less than the request that it saves.
		if m.pack <= 1 || !request.Listed || request.State.IsZero() || count > m.pack || (count-1)*state > tokencount.PerRequest {
			calls = append(calls, call{rows: []row{{request, &results[i], state + asked}}})
			continue
		}
		next := row{request, &results[i], count*(state+packedFieldTokens) + asked}
		if open < 0 || questions+count > m.pack || tokens+next.tokens > maxPackTokens || calls[open].rows[0].request.About != request.About {
			open, questions, tokens = len(calls), 0, tokencount.Text(request.About.String())
			calls = append(calls, call{packed: true})
		}
		calls[open].rows = append(calls[open].rows, next)
		questions, tokens = questions+count, tokens+next.tokens
	}
	return calls
}

// packedFieldTokens is what the names and quotes of a packed question's two fields cost.
const packedFieldTokens = 14

func (c call) tokens() int {
	return tokencount.PerRequest + tokencount.Text(c.rows[0].request.About.String()) + c.rowTokens()
}

func (c call) rowTokens() int {
	total := 0
	for _, r := range c.rows {
		total += r.tokens
	}
	return total
}

func (c call) halves() [2]call {
	middle := len(c.rows) / 2
	return [2]call{{c.rows[:middle], c.packed}, {c.rows[middle:], c.packed}}
}

func (c call) fail(err error) {
	for _, r := range c.rows {
		r.result.Err = err
	}
}

func packedID(position int) string { return "q" + strconv.Itoa(position) }

func (m *Model) body(c call) ([]byte, error) {
	request := *c.rows[0].request
	if c.packed {
		request = protocol.Request{State: request.About}
		for _, r := range c.rows {
			for _, question := range r.request.Questions {
				question.ID = packedID(len(request.Questions))
				question.Instructions = protocol.Object(
					protocol.Field{Name: "text", Value: r.request.State},
					protocol.Field{Name: "question", Value: question.Instructions})
				request.Questions = append(request.Questions, question)
			}
		}
	}
	if m.preset.bothCriteria {
		request.Questions = withBothCriteria(request.Questions)
	}
	return protocol.MarshalRequest(request, m.info.Name)
}

func withBothCriteria(questions []protocol.Question) []protocol.Question {
	questions = slices.Clone(questions)
	for i, q := range questions {
		if q.True.IsZero() != q.False.IsZero() {
			otherwise := protocol.Text("Anything else")
			questions[i].True, questions[i].False = cmp.Or(q.True, otherwise), cmp.Or(q.False, otherwise)
		}
	}
	return questions
}

// deliver gives each row its answers under its own ids, and its share of the usage.
func (c call) deliver(response protocol.Response) {
	if !c.packed {
		c.rows[0].result.Response = response
		return
	}
	byID := make(map[string]protocol.Answer, len(response.Answers))
	for _, answer := range response.Answers {
		byID[answer.ID] = answer
	}
	position, left, weightLeft := 0, response.Usage, c.rowTokens()
	for _, r := range c.rows {
		own := protocol.Response{Model: response.Model}
		own.Usage, left = split(left, float64(r.tokens)/float64(weightLeft))
		weightLeft -= r.tokens
		for _, question := range r.request.Questions {
			if answer, found := byID[packedID(position)]; found {
				answer.ID = question.ID
				own.Answers = append(own.Answers, answer)
			}
			position++
		}
		r.result.Response = own
	}
}

// split takes a share out of a usage. The call itself goes with the first share taken.
func split(usage protocol.Usage, share float64) (taken, left protocol.Usage) {
	taken = protocol.Usage{
		Calls:        usage.Calls,
		InputTokens:  int(float64(usage.InputTokens) * share),
		OutputTokens: int(float64(usage.OutputTokens) * share),
		USD:          usage.USD * share,
		CostUnknown:  usage.CostUnknown,
	}
	return taken, protocol.Usage{
		InputTokens:  usage.InputTokens - taken.InputTokens,
		OutputTokens: usage.OutputTokens - taken.OutputTokens,
		USD:          usage.USD - taken.USD,
		CostUnknown:  usage.CostUnknown,
	}
}
