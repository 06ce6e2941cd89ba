package chat

import (
	_ "embed"
	"iter"
	"strings"
	"sync"

	"sayso"
)

//go:embed phrases.txt
var phrasesFile string

//go:embed kinds.txt
var kindsFile string

// cued is an option that a model can pick by what the message is about.
type cued struct {
	name     string
	about    string
	examples []string
}

// phrase is a key of the whole-word keyboard.
type phrase struct {
	cued
	next string // the section that follows
}

// kind is a class of short answers.
type kind struct {
	cued
	form  string // of the questions that it can answer
	words []string
}

// The sections of kinds.txt.
const (
	openQuestion   = "open"
	closedQuestion = "yes or no"
	eitherQuestion = "either"
	hardQuestion   = "hard"
)

var phrases = sync.OnceValue(func() map[string][]phrase {
	sections := make(map[string][]phrase)
	for section, row := range rows(phrasesFile) {
		words, next, _ := strings.Cut(row[0], " > ")
		sections[section] = append(sections[section], phrase{cued{words, row[1], examplesIn(row[2])}, next})
	}
	return sections
})

var kinds = sync.OnceValue(func() (all []kind) {
	for form, row := range rows(kindsFile) {
		all = append(all, kind{cued{name: row[0], examples: examplesIn(row[1])}, form, strings.Fields(row[2])})
	}
	return all
})

// rows yields each line's three cells, with the [section] that it stands in.
func rows(file string) iter.Seq2[string, [3]string] {
	return func(yield func(string, [3]string) bool) {
		section := ""
		for line := range strings.Lines(file) {
			var row [3]string
			for i, cell := range strings.SplitN(line, "|", len(row)) {
				row[i] = strings.TrimSpace(cell)
			}
			if strings.HasPrefix(line, "[") {
				section = strings.Trim(row[0], "[]")
			} else if row[0] != "" && row[0][0] != '#' && !yield(section, row) {
				return
			}
		}
	}
}

func examplesIn(cell string) []string {
	if cell == "" {
		return nil
	}
	return strings.Split(cell, "; ")
}

// aboutWhat is the wording that the built-in model reads best.
const aboutWhat = "What is this message about?"

// cuedChoice asks which option a message calls for.
func cuedChoice(options []cued, learns bool) sayso.Question {
	question := sayso.Choice(aboutWhat)
	var examples []sayso.Example
	for _, option := range options {
		question = question.WithOption(option.name, option.about)
		for _, text := range option.examples {
			examples = append(examples, sayso.Example{Text: text, Label: option.name})
		}
	}
	if learns && len(options) > 1 && len(examples) > 0 {
		question.Examples = sayso.NewExamples(examples)
	}
	return question
}
