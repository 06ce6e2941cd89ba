package collide

import (
	"cmp"
	"context"

	"sayso"
	"sayso/internal/chunk"
	"sayso/internal/odds"
	"sayso/protocol"
)

// judge is how a model is asked about a pair.
type judge interface {
	request(first, second Note) sayso.Request
	read(ctx context.Context, first, second Note, response sayso.Response) (Pair, error)
}

func newJudge(client *sayso.Client, info protocol.Info, lens string) judge {
	if info.Learns {
		return byDistance{client, lens, map[string]merit{}}
	}
	purpose := ""
	if lens != "" {
		purpose = " for " + lens
	}
	return direct{
		sayso.Noul("Is combining these two notes promising"+purpose+"?").WithID("promising").
			WithCriteria("Together these are a useful idea"+purpose+".", "Together these are useless"+purpose+"."),
		sayso.Noul("Are the two notes about the same topic?").WithID("obvious").
			WithCriteria("Both notes are about the same topic.", "The two notes are about different topics."),
		sayso.Noul("Does the combination suggest something concrete to make or do?").WithID("concrete").
			WithCriteria("This suggests something to make or do.", "This is only a vague thought."),
	}
}

func originOf(first, second Note) protocol.Origin {
	return protocol.Origin{Tool: "collide", Source: first.Path + " + " + second.Path, Private: true}
}

func yes(response sayso.Response, id string) float64 {
	return response.Answer(id).Probability(protocol.Yes)
}

// direct asks the three questions as they stand.
type direct []sayso.Question

func (questions direct) request(first, second Note) sayso.Request {
	state := sayso.Text("First note: " + first.Excerpt + "\nSecond note: " + second.Excerpt)
	return sayso.Request{State: state, Questions: questions, Origin: originOf(first, second)}
}

func (direct) read(_ context.Context, first, second Note, r sayso.Response) (Pair, error) {
	return Pair{First: first, Second: second, Promising: yes(r, "promising"), Obvious: yes(r, "obvious"), Concrete: yes(r, "concrete")}, nil
}

const (
	gistBytes = 220 // the built-in model compares the subjects of short texts only

	// The log-odds of being related at which two notes have something to say to each other, and at which they share a topic.
	connected, sameTopic, steepness = -0.6, 1.2, 2.0
)

// byDistance suits the built-in model, which cannot imagine a combination. It looks for
// notes that are related without sharing a topic, and that are each concrete and fit the lens.
type byDistance struct {
	client *sayso.Client
	lens   string
	merits map[string]merit // by path
}

type merit struct{ concrete, fits float64 }

func gist(text string) string { return chunk.Split(text, gistBytes)[0] }

func relatedTo(subject string) sayso.Question {
	return sayso.Noul("Is this related?").WithID("related").WithCriteria("This is related to: "+gist(subject), "This is unrelated to: "+gist(subject))
}

func (byDistance) request(first, second Note) sayso.Request {
	return sayso.Request{State: sayso.Text(gist(first.Excerpt)), Questions: []sayso.Question{relatedTo(second.Excerpt)}, Origin: originOf(first, second)}
}

func (b byDistance) read(ctx context.Context, first, second Note, response sayso.Response) (Pair, error) {
	one, firstErr := b.meritOf(ctx, first)
	other, secondErr := b.meritOf(ctx, second)
	related := odds.Log(yes(response, "related"))
	return Pair{
		First: first, Second: second, Concrete: (one.concrete + other.concrete) / 2,
		Promising: odds.Probability(steepness*(related-connected)) * (1 + max(one.fits, other.fits)) / 2,
		Obvious:   odds.Probability(steepness * (related - sameTopic)),
	}, cmp.Or(firstErr, secondErr)
}

func (b byDistance) meritOf(ctx context.Context, note Note) (merit, error) {
	if known, ok := b.merits[note.Path]; ok {
		return known, nil
	}
	questions := []sayso.Question{sayso.Noul("Is this concrete?").WithID("concrete").
		WithCriteria("This is about a practical thing or problem.", "This is an abstract reflection.")}
	if b.lens != "" {
		questions = append(questions, relatedTo(b.lens))
	}
	origin := protocol.Origin{Tool: "collide", Source: note.Path, Private: true}
	response, err := b.client.Do(ctx, sayso.Request{State: sayso.Text(gist(note.Excerpt)), Questions: questions, Origin: origin})
	m := merit{concrete: yes(response, "concrete"), fits: 1}
	if b.lens != "" {
		m.fits = yes(response, "related")
	}
	b.merits[note.Path] = m
	return m, cmp.Or(err, response.Err())
}
