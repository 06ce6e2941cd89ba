package bulk

import "sayso/protocol"

// Summary counts what a run did.
type Summary struct {
	Rows    int // empty and failed ones included
	Empty   int
	Failed  int
	Unsure  int // answered, and in need of review
	Cached  int
	Matched int // what a filter let through
	Tallies []Tally
	Model   string
	Usage   protocol.Usage
}

// Tally counts one question's answers.
type Tally struct {
	Question string
	Labels   []string
	Counts   []int // one for each label
}

func newSummary(questions []protocol.Question) Summary {
	var summary Summary
	for _, question := range questions {
		labels := question.Labels()
		summary.Tallies = append(summary.Tallies, Tally{question.ID, labels, make([]int, len(labels))})
	}
	return summary
}

func (s *Summary) add(result Result, response protocol.Response) {
	s.Rows++
	s.Usage = s.Usage.Add(response.Usage)
	switch {
	case result.Failure() != nil:
		s.Failed++
	case result.Answers == nil:
		s.Empty++
	case result.needsReview():
		s.Unsure++
	}
	if result.Answers == nil {
		return
	}
	if s.Model = response.Model; response.Cached {
		s.Cached++
	}
	for i, answer := range result.Answers {
		if answer.Err == nil {
			s.Tallies[i].Counts[answer.Best]++
		}
	}
}
