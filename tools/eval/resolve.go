package eval

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sayso/internal/table"
	"sayso/protocol"
)

// resolve gives each draft its whole question, and reads its gold answer as one of that question's.
func resolve(drafts []draft) ([]Case, error) {
	golds := make(map[*protocol.Question][]string)
	for _, d := range drafts {
		golds[d.question] = append(golds[d.question], d.gold.text)
	}
	questions := make(map[*protocol.Question]protocol.Question, len(golds))
	cases := make([]Case, len(drafts))
	for i, d := range drafts {
		question, known := questions[d.question]
		if !known {
			question = complete(*d.question, golds[d.question])
			questions[d.question] = question
		}
		if d.question.Type == "" && len(question.Options) == 1 {
			return nil, fmt.Errorf("%s:%d: the only gold answer to this question is %.80q, so there is nothing to choose from; give --question and --options",
				d.File, d.Line, d.gold.text)
		}
		gold, err := d.gold.label(question)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", d.File, d.Line, err)
		}
		cases[i] = d.Case
		cases[i].Question, cases[i].Gold = question, gold
		if d.jev.text != "" {
			cases[i].Jev, _ = d.jev.label(question) // a column of that name may mean something else
		}
	}
	return cases, nil
}

// complete gives a question that has only its words the type and options that its gold answers imply.
func complete(question protocol.Question, golds []string) protocol.Question {
	if question.Type != "" {
		return question
	}
	// The question must not depend on the rows' order. Of two spellings, the lower-case one comes first and stays.
	slices.SortFunc(golds, func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(b, a))
	})
	golds = slices.Compact(golds)
	unfit := func(gold string) bool {
		_, ok := table.MatchLabel(gold, question)
		return !ok
	}
	if question.Type = protocol.TypeNoul; !slices.ContainsFunc(golds, unfit) {
		return question
	}
	question.Type = protocol.TypeChoice
	for _, gold := range golds {
		if unfit(gold) {
			question = question.WithOption(gold, "")
		}
	}
	return question
}

// word is an answer as a file spells it.
type word struct {
	text     string
	isNumber bool // a JSON number, which is how the protocol names a level
}

func wordOf(value jsontext.Value) word {
	if text, err := jsontext.AppendUnquote(nil, value); err == nil {
		return word{text: string(text)}
	}
	return word{text: string(value), isNumber: value.Kind() == '0'}
}

func (w word) label(question protocol.Question) (string, error) {
	if levels := question.Labels(); w.isNumber && question.Type == protocol.TypeScore {
		level, _ := strconv.ParseFloat(w.text, 64) // data frames write 2 as 2.0
		if level != math.Trunc(level) || level < 0 || level >= float64(len(levels)) {
			return "", fmt.Errorf("the gold level is %.20s; levels are numbered from 0 to %d, or give the level's text", w.text, len(levels)-1)
		}
		return levels[int(level)], nil
	}
	labels, err := table.MatchLabels(w.text, []protocol.Question{question})
	if err != nil {
		return "", err
	}
	return labels[0], nil
}
