package physics

import (
	"fmt"

	"sayso"
)

// questions returns the outcome, the intensity, then the effects.
func questions(first, second string) []sayso.Question {
	outcome := sayso.Choice("What is the result?").WithID("outcome").
		WithOption("nothing", fmt.Sprintf("%s and %s are unchanged", first, second)).
		WithOption("bounce", fmt.Sprintf("%s and %s bounce apart", first, second)).
		WithOption("first destroyed", fmt.Sprintf("%s is destroyed by %s", first, second)).
		WithOption("second destroyed", fmt.Sprintf("%s is destroyed by %s", second, first)).
		WithOption("both destroyed", fmt.Sprintf("%s and %s are both destroyed", first, second)).
		WithOption("merge", fmt.Sprintf("%s and %s mix into one", first, second)).
		WithOption("transform", fmt.Sprintf("%s and %s turn into something new", first, second)).
		WithOption("pass through", fmt.Sprintf("%s and %s pass through each other", first, second))
	asked := []sayso.Question{outcome, sayso.Score("How violent is this?", "gentle", "mild", "strong", "violent", "catastrophic").WithID("intensity")}
	for _, effect := range []struct{ name, question, involves string }{
		{"breaks", "Does something break?", "something fragile breaking"},
		{"fire", "Does something catch fire?", "fire"},
		{"explosion", "Does something explode?", "an explosion"},
		{"flees", "Does someone run away?", "a frightened animal or person"},
		{"stuck", "Does something get stuck?", "something sticky"},
		{"wet", "Does something get wet?", "water or another liquid"},
		{"noise", "Is there a loud noise?", "a loud noise"},
		{"melts", "Does something melt?", "melting"},
		{"electrifies", "Does something get an electric shock?", "electricity"},
		{"injures", "Does someone get hurt?", "an injured person or animal"},
		{"launched", "Is something sent flying?", "something thrown through the air"},
	} {
		asked = append(asked, sayso.Noul(effect.question).WithID(effect.name).
			WithCriteria("This involves "+effect.involves+".", "This does not involve "+effect.involves+"."))
	}
	return asked
}
