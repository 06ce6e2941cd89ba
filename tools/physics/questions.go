package physics

import (
	"fmt"

	"sayso"
)

// The outcomes.
const (
	nothing         = "nothing"
	bounce          = "bounce"
	firstDestroyed  = "first destroyed"
	secondDestroyed = "second destroyed"
	bothDestroyed   = "both destroyed"
	merge           = "merge"
	transform       = "transform"
	passThrough     = "pass through"
)

// The intensities.
const gentle, mild, strong, violent, catastrophic = "gentle", "mild", "strong", "violent", "catastrophic"

// questions returns the outcome, the intensity, then the effects.
func questions(first, second string) []sayso.Question {
	outcome := sayso.Choice("What is the result?").WithID("outcome").
		WithOption(nothing, fmt.Sprintf("%s and %s are unchanged", first, second)).
		WithOption(bounce, fmt.Sprintf("%s and %s bounce apart", first, second)).
		WithOption(firstDestroyed, fmt.Sprintf("%s is destroyed by %s", first, second)).
		WithOption(secondDestroyed, fmt.Sprintf("%s is destroyed by %s", second, first)).
		WithOption(bothDestroyed, fmt.Sprintf("%s and %s are both destroyed", first, second)).
		WithOption(merge, fmt.Sprintf("%s and %s mix into one", first, second)).
		WithOption(transform, fmt.Sprintf("%s and %s turn into something new", first, second)).
		WithOption(passThrough, fmt.Sprintf("%s and %s pass through each other", first, second))
	asked := []sayso.Question{outcome, sayso.Score("How violent is this?", gentle, mild, strong, violent, catastrophic).WithID("intensity")}
	for _, effect := range []struct{ name, happens, not string }{
		{"breaks", "something breaks", "nothing breaks"},
		{"fire", "something catches fire", "nothing catches fire"},
		{"explosion", "something explodes", "nothing explodes"},
		{"flees", "a person or an animal runs away", "nobody runs away"},
		{"stuck", "something gets stuck", "nothing gets stuck"},
		{"wet", "something gets wet", "everything stays dry"},
		{"noise", "there is a loud noise", "it is quiet"},
		{"melts", "something melts", "nothing melts"},
		{"electrifies", "something gets an electric shock", "nothing gets an electric shock"},
		{"injures", "a person or an animal is hurt", "nobody is hurt"},
		{"launched", "something is sent flying", "nothing is sent flying"},
	} {
		asked = append(asked, sayso.Noul("By common sense, is it likely that "+effect.happens+"?").WithID(effect.name).
			WithCriteria("As a result "+effect.happens+".", "As a result "+effect.not+"."))
	}
	return asked
}
