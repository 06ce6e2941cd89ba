package recipe

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"sayso/internal/claim"
	"sayso/internal/local/lazy"
	"sayso/protocol"
)

// plan is all that can be worked out from a question alone. Rows that ask the same question share one.
type plan struct {
	asked
	kind     protocol.Type // how it is answered: a choice between yes and no is a noul
	order    []int         // the place in the question of each outcome below
	reach    claim.Reach
	english  bool
	question string // the sentence that asks

	pair    claim.Pair // noul; for a score, whether the text has the quality at all
	options []option   // choice, by name, so that the order they came in cannot matter
	claims  []string   // score: one a level
	neutral int        // score: the level that leans neither way, or -1

	longestClaim lazy.Value[int]
	embedded     lazy.Value[[]embeddedOption]
	lesson       lazy.Value[lesson]
}

type option struct {
	name, meaning string
	spaced        string // the name as it would stand in a text
	claim         string
	catchAll      bool // it stands for whatever the others leave out
	unread        bool // a catch-all that says nothing which could be judged
}

type planKey [sha256.Size]byte

func (r *Recipe) planFor(a asked) *plan {
	key := a.key()
	if known, ok := r.plans.Get(key); ok {
		return known
	}
	fresh := newPlan(a)
	if known, ok, _ := r.plans.PeekOrAdd(key, fresh); ok {
		return known
	}
	return fresh
}

func (a asked) key() planKey {
	data := make([]byte, 0, 256+48*len(a.Options))
	add := func(texts ...string) {
		for _, text := range texts {
			data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
		}
	}
	if a.stated {
		add("stated")
	}
	add(string(a.Type), a.instructions, a.True.String(), a.False.String(), a.Examples.Digest())
	for _, o := range a.Options {
		add(o.Name, o.Description.String())
	}
	for _, level := range a.Levels {
		add(level.String())
	}
	return sha256.Sum256(data)
}

func newPlan(a asked) *plan {
	labels := a.Labels()
	p := &plan{asked: a, kind: a.Type, english: claim.English(a.instructions), question: claim.Question(a.instructions), reach: claim.NewReach(a.instructions, labels)}
	for i := range labels {
		p.order = append(p.order, i)
	}
	yes, no := slices.IndexFunc(labels, claim.MeansYes), slices.IndexFunc(labels, claim.MeansNo)
	outcome, passed, failed, isOutcome := claim.Outcome(a.instructions, labels)
	switch {
	case a.Type == protocol.TypeNoul:
		p.pair = noulClaims(a, plain(a.True), plain(a.False))
	case len(labels) == 2 && yes >= 0 && no >= 0:
		p.kind, p.order = protocol.TypeNoul, []int{yes, no}
		p.pair = noulClaims(a, "", "")
		if a.Type == protocol.TypeChoice {
			p.pair = noulClaims(a, plain(a.Options[yes].Description), plain(a.Options[no].Description))
		}
	case isOutcome && !slices.ContainsFunc(a.Options, func(o protocol.Option) bool { return meaning(o.Description) != "" }):
		p.kind, p.order, p.pair = protocol.TypeNoul, []int{passed, failed}, outcome
	case a.Type == protocol.TypeChoice:
		slices.SortFunc(p.order, func(i, j int) int { return strings.Compare(labels[i], labels[j]) })
		p.options = choiceOptions(a, p.order)
	default:
		levels := make([]string, len(a.Levels))
		for i, level := range a.Levels {
			levels[i] = meaning(level)
		}
		p.claims, p.neutral = claim.Levels(a.instructions, levels), slices.IndexFunc(levels, claim.IsNeutral)
		p.pair.Claim, p.pair.Denial = claim.Quality(a.instructions, levels[0])
	}
	return p
}

func noulClaims(a asked, yes, no string) claim.Pair {
	if a.stated {
		return claim.Statement(a.instructions)
	}
	return claim.WithCriteria(a.instructions, yes, no)
}

func choiceOptions(a asked, order []int) []option {
	frame := claim.Choice(a.instructions)
	options := make([]option, len(order))
	for i, at := range order {
		name, description := a.Options[at].Name, meaning(a.Options[at].Description)
		o := option{name: claim.Phrase(name), catchAll: claim.IsCatchAll(name, description)}
		o.unread = o.catchAll && (description == "" || claim.IsCatchAll("", description))
		o.meaning = cmp.Or(description, o.name)
		o.spaced = spaced(o.name)
		o.claim = frame.Fill(o.meaning)
		options[i] = o
	}
	if !slices.ContainsFunc(options, func(o option) bool { return !o.catchAll }) {
		for i := range options {
			options[i].catchAll, options[i].unread = false, false
		}
	}
	return options
}

// meaning returns the words of a description, without the labels of a structured one.
func meaning(content protocol.Content) string { return joined(flatten(content), "; ") }

// allClaims lists what the judge may be asked.
func (p *plan) allClaims() []string {
	claims := append([]string{p.pair.Claim, p.pair.Denial}, p.claims...)
	for _, o := range p.options {
		claims = append(claims, o.claim)
	}
	return claims
}
