package protocol

import (
	"slices"
	"unicode/utf8"
)

// Type is the type of a question and of its answer.
type Type string

// The three question types.
const (
	TypeNoul   Type = "noul"   // yes or no
	TypeChoice Type = "choice" // one of the options
	TypeScore  Type = "score"  // a level on an ordered scale
)

// Names that answers use.
const (
	Yes         = "yes"
	No          = "no"
	NoneOfThese = "none of these" // the option that [Question.WithEscape] adds
)

// DefaultID is the id that the constructors give a question.
const DefaultID = "answer"

// Question is one typed question about a request's state.
type Question struct {
	ID           string // unique within a request; never shown to the model
	Type         Type
	Instructions Content

	True, False Content   // noul: what yes and no mean; optional
	Options     []Option  // choice
	Levels      []Content // score, lowest first

	Examples *Examples // teaches the built-in model; never sent
	Gate     Gate      // never sent
}

// Option is one possible answer to a choice.
type Option struct {
	Name        string
	Description Content
}

// Noul returns a yes/no question.
func Noul(instructions string) Question {
	return Question{ID: DefaultID, Type: TypeNoul, Instructions: Text(instructions)}
}

// Choice returns a question that picks one of the named options.
func Choice(instructions string, names ...string) Question {
	question := Question{ID: DefaultID, Type: TypeChoice, Instructions: Text(instructions)}
	for _, name := range names {
		question.Options = append(question.Options, Option{Name: name})
	}
	return question
}

// Score returns a question that picks a level; the lowest comes first.
func Score(instructions string, levels ...string) Question {
	question := Question{ID: DefaultID, Type: TypeScore, Instructions: Text(instructions)}
	for _, level := range levels {
		question.Levels = append(question.Levels, Text(level))
	}
	return question
}

// WithID returns the question under another id.
func (q Question) WithID(id string) Question {
	q.ID = id
	return q
}

// WithOption returns a choice with one more, described, option.
func (q Question) WithOption(name, description string) Question {
	q.Options = append(slices.Clip(q.Options), Option{Name: name, Description: Text(description)})
	return q
}

// WithCriteria returns a noul that says what yes and what no mean.
func (q Question) WithCriteria(yes, no string) Question {
	q.True, q.False = Text(yes), Text(no)
	return q
}

// WithEscape returns a choice that also offers [NoneOfThese]. Other types are unchanged.
func (q Question) WithEscape() Question {
	if q.Type != TypeChoice || slices.Contains(q.Labels(), NoneOfThese) {
		return q
	}
	return q.WithOption(NoneOfThese, "")
}

// Labels returns the possible answers in order: yes and no, the options' names, or the levels' texts.
func (q Question) Labels() []string {
	switch q.Type {
	case TypeChoice:
		labels := make([]string, len(q.Options))
		for i, option := range q.Options {
			labels[i] = option.Name
		}
		return labels
	case TypeScore:
		labels := make([]string, len(q.Levels))
		for i, level := range q.Levels {
			labels[i] = level.String()
		}
		return labels
	default:
		return []string{Yes, No}
	}
}

// Validate reports what no model would accept.
func (q Question) Validate() error {
	if q.ID == "" || !utf8.ValidString(q.ID) {
		return Errorf(ErrInvalid, "a question's id is empty or not UTF-8; give each question a name")
	}
	if floor := q.Gate.Floor; floor != nil && !isProbability(*floor) {
		return Errorf(ErrInvalid, "the floor of question %q is %v; give a number from 0 to 1", q.ID, *floor)
	}
	if err := q.validateCriteria(); err != nil {
		return err
	}
	return q.Examples.validate(q)
}

func (q Question) validateCriteria() error {
	switch q.Type {
	case TypeNoul:
		if q.Instructions.IsZero() && q.True.IsZero() && q.False.IsZero() {
			return Errorf(ErrInvalid, "question %q asks nothing; give it instructions or criteria", q.ID)
		}
	case TypeChoice:
		return q.validateOptions()
	case TypeScore:
		if len(q.Levels) == 0 {
			return Errorf(ErrInvalid, "question %q has no levels; list them, lowest first", q.ID)
		}
	default:
		return Errorf(ErrInvalid, "question %q has the type %q; use noul, choice or score", q.ID, q.Type)
	}
	return nil
}

func (q Question) validateOptions() error {
	if len(q.Options) == 0 {
		return Errorf(ErrInvalid, "question %q has no options; list what it picks from", q.ID)
	}
	seen := make(map[string]bool, len(q.Options))
	for _, option := range q.Options {
		switch {
		case option.Name == "" || !utf8.ValidString(option.Name):
			return Errorf(ErrInvalid, "an option's name is empty or not UTF-8; give each option a name")
		case seen[option.Name]:
			return Errorf(ErrInvalid, "the option %q is given twice; name each option once", option.Name)
		}
		seen[option.Name] = true
	}
	return nil
}
