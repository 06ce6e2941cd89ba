package chat

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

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
	// In kinds.txt these stand for the user's words.
	rivalWords   = "{rivals}"
	earlierWords = "{earlier}"

	// The most frequent words say nothing of a message's subject.
	functionWords = 100
	// The built-in model takes a question of at most 256 tokens.
	questionChars = 150
)

func (r *reply) pickKeyWord(ctx context.Context, g goal) (keyWord, error) {
	var answer sayso.Answer
	var err error
	switch {
	case !g.needsKey:
	case !r.wholeWords:
		answer, err = r.tournament(ctx, r.talk.state("Your goal is to "+g.aim),
			sayso.Choice("Which is the key word of your reply? For a question it is the answer itself").WithEscape(), named(candidates(r.talk)))
	case g.name == answerGoal:
		answer, err = r.answerByKind(ctx)
	case g.name == chatGoal:
		answer, err = r.tournament(ctx, sayso.Text(r.talk.gist()), sayso.Choice(aboutWhat).WithEscape(), named(subjects(wordsOf(r.talk.gist()))))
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
		if !slices.Contains(k.words, rivalWords) && !slices.Contains(k.words, earlierWords) {
			words = append(words, k.words...)
		}
	}
	return words
}

// answerByKind is the tournament of a slow model: one request picks a group, and only that group is read.
func (r *reply) answerByKind(ctx context.Context) (sayso.Answer, error) {
	message := r.talk.gist()
	best, err := r.pickKind(ctx, message)
	if err != nil {
		return sayso.Answer{}, err
	}
	state, question, words := message, sayso.Choice(clipped(message, questionChars)).WithEscape(), best.words
	switch {
	case slices.Contains(words, rivalWords):
		words = rivalsIn(message)
	case slices.Contains(words, earlierWords):
		state, question.Options = r.talk.recall(), nil
		words = without(subjects(wordsOf(state)), message)
	default:
		words = without(words, message)
	}
	return r.tournament(ctx, sayso.Text(state), question, named(words))
}

func (r *reply) pickKind(ctx context.Context, message string) (kind, error) {
	offered := kindsFor(message)
	if len(offered) == 1 {
		return offered[0], nil
	}
	options := make([]cued, len(offered))
	for i, k := range offered {
		options[i] = k.cued
	}
	picked, err := r.ask(ctx, Heat, sayso.Text(message), cuedChoice(options, r.info.Learns), nil)
	if err != nil {
		return kind{}, err
	}
	return offered[slices.IndexFunc(options, func(o cued) bool { return o.name == picked.Label() })], nil
}

// recall returns the latest earlier statement that shares a subject with the message, or "".
func (c conversation) recall() string {
	wanted := subjects(wordsOf(c.message))
	for _, turn := range slices.Backward(c.earlier) {
		if !strings.HasSuffix(turn.Message, "?") && len(without(wanted, turn.Message)) < len(wanted) {
			return clipped(turn.Message, gistChars)
		}
	}
	return ""
}

// kindsFor returns the kinds of answer that a question's form allows, since the built-in model goes by its subject.
func kindsFor(question string) []kind {
	words := wordsOf(strings.ToLower(question))
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(list, " "+strings.TrimSuffix(word, "'s")+" ") })
	}
	form := openQuestion
	switch {
	case len(rivalsIn(question)) > 1:
		form = eitherQuestion
	case has(" why how when explain "):
		form = hardQuestion
	case len(words) > 0 && slices.Contains(strings.Fields("is are was were do does did can could will would has have"), words[0]) && !has(" what which who where tell name "):
		form = closedQuestion
	}
	return slices.DeleteFunc(slices.Clone(kinds()), func(k kind) bool {
		return k.form != form && (k.form != hardQuestion || form != openQuestion)
	})
}

// rivalsIn returns the words on each side of "or".
func rivalsIn(question string) []string {
	words := slices.DeleteFunc(wordsOf(question), func(word string) bool { return word == "a" || word == "an" || word == "the" })
	var rivals []string
	for i := 1; i < len(words)-1; i++ {
		if strings.EqualFold(words[i], "or") && !strings.EqualFold(words[i+1], "not") {
			rivals = append(rivals, words[i-1], words[i+1])
		}
	}
	return distinct(rivals)
}

// without leaves out the words that stand in a text.
func without(words []string, text string) []string {
	said := wordsOf(strings.ToLower(text))
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(said, strings.ToLower(word)) })
}

func subjects(words []string) []string {
	return without(distinct(words), strings.Join(vocabulary.Words()[:functionWords], " "))
}

// named returns the words as options, less any that is too long to be a word.
func named(words []string) []protocol.Option {
	return slices.DeleteFunc(sayso.Choice("", words...).Options, func(o protocol.Option) bool { return utf8.RuneCountInString(o.Name) > maxWordChars })
}
