package laugh

import (
	"cmp"
	"slices"
	"strings"

	"sayso"
	"sayso/protocol"
)

// RoomSize is how many people listen.
const RoomSize = 200

const (
	maxGroups = 20
	maxWeight = 1e9
)

// Group is one kind of listener.
type Group struct {
	Name   string  `json:"name" jsonschema:"one listener, such as: night-shift nurse"`
	Weight float64 `json:"weight,omitempty" jsonschema:"its share of the room beside the other groups; 1 by default"`
}

// Section is a group with its seats.
type Section struct {
	Name  string `json:"name"`
	Seats int    `json:"seats"`
}

// DefaultAudience returns the mixed crowd that listens unless another is given.
func DefaultAudience() []Group {
	return []Group{
		{Name: "office worker"}, {Name: "student"}, {Name: "tired parent"}, {Name: "engineer"},
		{Name: "three-pints punter"}, {Name: "retiree"}, {Name: "comedy nerd"}, {Name: "tourist"},
	}
}

func seat(audience []Group) ([]Section, error) {
	if len(audience) == 0 {
		audience = DefaultAudience()
	}
	if len(audience) > maxGroups {
		return nil, protocol.Errorf(sayso.ErrTooLarge, "the audience has %d groups and the limit is 20; merge some", len(audience))
	}
	sections, weights := make([]Section, len(audience)), make([]float64, len(audience))
	for i, group := range audience {
		sections[i].Name, weights[i] = strings.Join(strings.Fields(group.Name), " "), cmp.Or(group.Weight, 1)
		switch {
		case sections[i].Name == "":
			return nil, protocol.Errorf(sayso.ErrInvalid, "group %d of the audience has no name; say who they are, such as \"nurse\"", i+1)
		case !(weights[i] > 0 && weights[i] <= maxWeight):
			return nil, protocol.Errorf(sayso.ErrInvalid, "the weight of %q is %v; give a number above 0, such as 2", group.Name, group.Weight)
		}
	}
	for i, seats := range apportion(RoomSize, weights) {
		sections[i].Seats = seats
	}
	return sections, nil
}

// apportion shares out whole seats by the largest remainder, so that they always add up.
func apportion(seats int, weights []float64) []int {
	var sum float64
	for _, weight := range weights {
		sum += weight
	}
	counts, remainders, order := make([]int, len(weights)), make([]float64, len(weights)), make([]int, len(weights))
	left := seats
	for i, weight := range weights {
		share := weight / sum * float64(seats)
		counts[i], order[i] = int(share), i
		remainders[i], left = share-float64(counts[i]), left-counts[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(remainders[b], remainders[a]) })
	for _, i := range order[:left] {
		counts[i]++
	}
	return counts
}

// Reaction is what one listener does.
type Reaction string

// The reactions.
const (
	Laugh    Reaction = "laugh"
	Chuckle  Reaction = "chuckle"
	Moved    Reaction = "moved"
	Groan    Reaction = "groan"
	Gasp     Reaction = "gasp"
	Applause Reaction = "applause"
	Silence  Reaction = "silence"
)

func reactions() []Reaction { return []Reaction{Laugh, Chuckle, Moved, Groan, Gasp, Applause, Silence} }

// Seats counts listeners by their reaction.
type Seats struct {
	Laugh    int `json:"laugh"`
	Chuckle  int `json:"chuckle"`
	Moved    int `json:"moved"`
	Groan    int `json:"groan"`
	Gasp     int `json:"gasp"`
	Applause int `json:"applause"`
	Silence  int `json:"silence"`
}

// counts are in the order of reactions.
func (s *Seats) counts() []*int {
	return []*int{&s.Laugh, &s.Chuckle, &s.Moved, &s.Groan, &s.Gasp, &s.Applause, &s.Silence}
}

// seatsOf takes shares in the order of reactions.
func seatsOf(shares []float64, size int) (seats Seats) {
	for i, count := range apportion(size, shares) {
		*seats.counts()[i] = count
	}
	return seats
}

func (s *Seats) add(other Seats) {
	for i, count := range other.counts() {
		*s.counts()[i] += *count
	}
}

func (s *Seats) commonest() Reaction {
	counts := s.counts()
	return reactions()[slices.Index(counts, slices.MaxFunc(counts, func(a, b *int) int { return *a - *b }))]
}

func (s *Seats) laughScore() float64 {
	return (float64(s.Laugh) + float64(s.Chuckle+s.Applause)/2) * 100 / RoomSize
}

func (s *Seats) warmthScore() float64 {
	return (float64(s.Moved) + float64(s.Applause)/2 + float64(s.Chuckle)/4) * 100 / RoomSize
}
