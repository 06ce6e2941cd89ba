package chat

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"sayso"
	"sayso/protocol"
)

// The caps of one turn of the evaluation, unless those of every reply are lower.
const (
	turnKeys = 120
	turnUSD  = 0.05
)

// Evaluation scores the replies to a scripted conversation.
type Evaluation struct {
	Score     float64      `json:"score"`      // out of 3: the sum of the next three
	Sent      float64      `json:"sent"`       // the share of replies that ended with SEND
	RealWords float64      `json:"real_words"` // the mean share of a reply's words that are known words, the user's, or numbers
	Right     float64      `json:"right"`      // the share of replies that say what they should
	Turns     []ScoredTurn `json:"turns"`
	JudgedBy  string       `json:"judged_by"`
	Totals
	TotalUSD float64 `json:"total_usd"` // spent by every evaluation so far; 0 on a model in this process
}

// ScoredTurn is one turn of an [Evaluation].
type ScoredTurn struct {
	Message string `json:"message"`
	Result
	RealWords float64 `json:"real_words"`
	Right     bool    `json:"right"`
}

// Eval holds the scripted conversation and scores it. Of the input it reads WholeWords and Settings;
// nil Settings are loaded. It fails with [sayso.ErrBudget] before evaluations, earlier ones included,
// would spend more than JEV_EVAL_TOTAL_USD. emit, which may be nil, gets each turn as it ends.
func Eval(ctx context.Context, client *sayso.Client, input Input, emit func(ScoredTurn)) (Evaluation, error) {
	info, err := client.Info()
	if err == nil && input.Settings == nil {
		input.Settings, err = LoadSettings(nil)
	}
	if err != nil {
		return Evaluation{}, err
	}
	purse, err := newPurse(input.Settings.dir, info)
	if err != nil {
		return Evaluation{}, err
	}
	var evaluation Evaluation
	input.History, input.Replies = nil, nil
	for _, line := range script() {
		input.Message = line.message
		result, err := playTurn(ctx, client, input, purse)
		if err != nil {
			return evaluation, err
		}
		turn := scoreTurn(line, result)
		evaluation.add(turn)
		evaluation.TotalUSD = purse.spent
		input.History = append(input.History, Turn{line.message, result.Reply})
		if emit != nil {
			emit(turn)
		}
	}
	return evaluation, nil
}

func playTurn(ctx context.Context, client *sayso.Client, input Input, purse *purse) (Result, error) {
	caps := *input.Settings
	wanted := min(caps.MaxUSD, turnUSD)
	granted, err := purse.take(ctx, wanted)
	if err != nil {
		return Result{}, err
	}
	caps.MaxKeys, caps.MaxUSD, input.Settings = min(caps.MaxKeys, turnKeys), granted, &caps
	result, err := Run(ctx, client, input, nil)
	err = cmp.Or(err, purse.settle(context.WithoutCancel(ctx), result.USD-granted))
	if err == nil && result.Ended == CostCap && granted < wanted {
		err = protocol.Errorf(protocol.ErrBudget, "stopped before evaluations pass their total cap of $%g, with $%.6f spent; raise JEV_EVAL_TOTAL_USD to go on",
			purse.maxUSD, purse.spent)
	}
	return result, err
}

func scoreTurn(line scripted, result Result) ScoredTurn {
	words := wordsOf(strings.ToLower(result.Reply))
	turn := ScoredTurn{Message: line.message, Result: result, Right: regexp.MustCompile(line.pattern).MatchString(strings.Join(words, " "))}
	known := slices.Concat([]string{botName, "chatbot"}, wordsOf(line.message), commonWords())
	realWords := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !isReal(word, known) })
	turn.RealWords = float64(len(realWords)) / float64(max(len(words), 1))
	return turn
}

func (e *Evaluation) add(turn ScoredTurn) {
	e.Turns, e.JudgedBy = append(e.Turns, turn), turn.JudgedBy
	e.Seconds, e.Keys, e.Requests = e.Seconds+turn.Seconds, e.Keys+turn.Keys, e.Requests+turn.Requests
	e.Totals.add(sayso.Usage{InputTokens: turn.InputTokens, USD: turn.USD, CostUnknown: turn.CostUnknown})
	var sent, realWords, right float64
	for _, t := range e.Turns {
		if realWords += t.RealWords; t.Ended == Sent {
			sent++
		}
		if t.Right {
			right++
		}
	}
	turns := float64(len(e.Turns))
	e.Sent, e.RealWords, e.Right, e.Score = sent/turns, realWords/turns, right/turns, (sent+realWords+right)/turns
}
