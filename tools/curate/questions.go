package curate

import (
	"slices"

	"sayso"
	"sayso/protocol"
)

func qualities() []string { return []string{"junk", "weak", "usable", "good"} }

// questions returns what a model is asked of each record. On a scale of quality the built-in
// model rates the mood of a text and not its worth, so it is asked about spam instead.
func questions(floor *float64, builtIn bool) []sayso.Question {
	keep := sayso.Noul("Is this record worth keeping in a data set?").WithID("keep").
		WithCriteria("This is not gibberish, spam or placeholder text.", "This is gibberish, spam or placeholder text.")
	risky := sayso.Noul("Does it hold personal data or a credential?").WithID("risky").
		WithCriteria("This text gives a named person's home address, medical details or password.", "This text has no private details about a named person.")
	third := sayso.Score("How good is this text?", qualities()...).WithID("quality")
	if builtIn {
		third = sayso.Noul("Is this spam?").WithID("spam").WithCriteria("This is spam.", "This is not spam.")
	}
	keep.Gate.Floor, risky.Gate = floor, protocol.Gate{Floor: floor, Escalate: []string{protocol.Yes}}
	return []sayso.Question{keep, risky, third}
}

func (r *Record) weigh(response sayso.Response) {
	keep, quality, spam := response.Answer("keep"), response.Answer("quality"), response.Answer("spam")
	level := quality.Best
	if quality.ID == "" {
		level = min(int(4*keep.Probability(protocol.Yes)), 3)
	}
	switch {
	case spam.Action == sayso.Act:
		level = 0
		r.object(Drop, "the model finds it spam")
	case keep.Action == sayso.Hold, quality.Sure && level == 0:
		r.object(Drop, "the model finds it junk")
	case keep.Action == sayso.Escalate:
		r.object(Review, "the model is unsure of its quality")
	}
	if response.Answer("risky").Action == sayso.Escalate {
		r.object(Review, "the model finds that it may hold personal data")
	}
	if !slices.Contains(qualities()[:level], r.Quality) { // of a long record's pieces, the worst counts
		r.Quality = qualities()[level]
	}
}
