package chat

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"sayso"
	"sayso/protocol"
	"sayso/tools/chat/internal/vocabulary"
)

// keyWord is the word that a reply is built around. Its text is empty if none won.
type keyWord struct {
	text string
	sure bool
}

const (
	userWords = "{user}"
	// The most frequent words say nothing of a message's subject.
	functionWords = 150
)

func (r *reply) pickKeyWord(ctx context.Context, g goal) (keyWord, error) {
	var answer sayso.Answer
	var err error
	switch {
	case !g.needsKey:
	case !r.wholeWords:
		answer, err = r.tournament(ctx, r.talk.state("Your goal is to "+g.aim),
			"Which is the key word of your reply? For a question it is the answer itself", named(candidates(r.talk)))
	case g.name == answerGoal:
		answer, err = r.answerByKind(ctx)
	case g.name == chatGoal:
		answer, err = r.among(ctx, sayso.Text(r.talk.message), "What is this message about?", subjects(wordsOf(r.talk.message)))
	}
	if errors.Is(err, errNoneFits) {
		return keyWord{}, nil
	}
	return keyWord{answer.Label(), answer.Sure}, err
}

// candidates returns the user's words, small numbers, recent years, common short answers and frequent words.
func candidates(talk conversation) []string {
	words := talk.words()
	for n := range 256 {
		words = append(words, strconv.Itoa(n))
	}
	for year := 1900; year <= 2100; year++ {
		words = append(words, strconv.Itoa(year))
	}
	return distinct(append(words, commonWords()...))
}

// commonWords returns the frequent words, then the short answers that are not among them.
func commonWords() []string {
	words := slices.Clone(vocabulary.Words())
	for _, k := range kinds() {
		if !slices.Contains(k.words, userWords) {
			words = append(words, k.words...)
		}
	}
	return words
}

// answerByKind is the tournament of a slow model: one request picks a group, and only that group is read.
func (r *reply) answerByKind(ctx context.Context) (sayso.Answer, error) {
	options := make([]cued, len(kinds()))
	for i, k := range kinds() {
		options[i] = k.cued
	}
	picked, err := r.ask(ctx, Heat, sayso.Text(r.talk.message), cuedChoice(options, r.info.Learns).WithEscape(), nil)
	if err != nil || picked.NothingFits() {
		return sayso.Answer{}, err
	}
	words := kinds()[slices.IndexFunc(options, func(o cued) bool { return o.name == picked.Label() })].words
	var earlier []string
	if slices.Contains(words, userWords) {
		words = subjects(r.talk.words())
		for _, turn := range r.talk.earlier {
			earlier = append(earlier, turn.Message)
		}
	} else {
		said := wordsOf(strings.ToLower(r.talk.message))
		words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(said, strings.ToLower(word)) })
	}
	return r.among(ctx, sayso.Text(strings.Join(earlier, "\n")), clipped(r.talk.message, 300), words)
}

func (r *reply) among(ctx context.Context, state sayso.Content, question string, words []string) (sayso.Answer, error) {
	return r.tournament(ctx, state, question, named(words))
}

func subjects(words []string) []string {
	common := vocabulary.Words()[:functionWords]
	return slices.DeleteFunc(distinct(words), func(word string) bool { return slices.Contains(common, strings.ToLower(word)) })
}

func named(words []string) []protocol.Option { return sayso.Choice("", words...).Options }
