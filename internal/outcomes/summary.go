package outcomes

import (
	"cmp"
	"math"
	"slices"

	"sayso/internal/ledger"
	"sayso/internal/measure"
	"sayso/protocol"
)

// Summary is the whole ledger at a glance.
type Summary struct {
	Activity
	Tools []ToolActivity      `json:"tools"` // the busiest first
	Chain ledger.Verification `json:"chain"`
}

// ToolActivity is one tool's share of the ledger.
type ToolActivity struct {
	Tool string `json:"tool"`
	Activity
}

// Activity sums up some decisions.
type Activity struct {
	Decisions int `json:"decisions"`
	Act       int `json:"act"`
	Hold      int `json:"hold"`
	Escalate  int `json:"escalate"`
	Failed    int `json:"failed"` // also counted under Escalate
	Cached    int `json:"cached"`

	// Latency, over the decisions that were neither cached nor failed; nil if there are none.
	P50 *float64 `json:"p50_ms"`
	P95 *float64 `json:"p95_ms"`

	Tokens      int     `json:"tokens"`
	KnownUSD    float64 `json:"known_cost"`
	CostUnknown int     `json:"cost_unknown"` // how many decisions are missing from KnownUSD

	Graded *measure.Report `json:"graded,omitzero"` // of the labelled answers

	durations []float64
}

// Summarize reads every decision and verifies the chain.
func Summarize(l *ledger.Ledger) (Summary, error) {
	var summary Summary
	var err error
	if summary.Chain, err = l.Verify(); err != nil {
		return Summary{}, err
	}
	byTool := make(map[string]*Activity)
	for entry, err := range l.Entries() {
		if err != nil {
			return Summary{}, err
		}
		if byTool[entry.Tool] == nil {
			byTool[entry.Tool] = &Activity{}
		}
		summary.add(entry)
		byTool[entry.Tool].add(entry)
	}
	records, err := l.Labelled()
	if err != nil && summary.Chain.Intact { // otherwise Chain says why there are no grades
		return Summary{}, err
	}
	var all []measure.Sample
	samples := make(map[string][]measure.Sample)
	for answer := range eachLabelled(records) {
		all, samples[answer.Tool] = append(all, answer.given()), append(samples[answer.Tool], answer.given())
	}
	summary.finish(all)
	for tool, activity := range byTool {
		activity.finish(samples[tool])
		summary.Tools = append(summary.Tools, ToolActivity{tool, *activity})
	}
	slices.SortFunc(summary.Tools, func(a, b ToolActivity) int {
		return cmp.Or(cmp.Compare(b.Decisions, a.Decisions), cmp.Compare(a.Tool, b.Tool))
	})
	return summary, nil
}

func (a *Activity) add(entry ledger.Entry) {
	a.Decisions++
	switch entry.Action {
	case protocol.Act:
		a.Act++
	case protocol.Hold:
		a.Hold++
	default:
		a.Escalate++
	}
	switch {
	case entry.Error != nil:
		a.Failed++
	case entry.Cached:
		a.Cached++
	default:
		a.durations = append(a.durations, entry.DurationMS)
	}
	a.Tokens += entry.Usage.InputTokens + entry.Usage.OutputTokens
	if a.KnownUSD += entry.Usage.USD; entry.Usage.CostUnknown {
		a.CostUnknown++
	}
}

func (a *Activity) finish(samples []measure.Sample) {
	if len(samples) > 0 {
		a.Graded = new(measure.Summarize(samples))
	}
	if n := float64(len(a.durations)); n > 0 {
		slices.Sort(a.durations)
		rank := func(share float64) *float64 { return new(a.durations[int(math.Ceil(share*n))-1]) }
		a.P50, a.P95, a.durations = rank(0.5), rank(0.95), nil
	}
}
