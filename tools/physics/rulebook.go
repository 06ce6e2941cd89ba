package physics

import (
	"slices"
	"strings"
)

// rule says what happens between two kinds of thing, whichever of them comes first in the scene.
type rule struct {
	first, second string // kinds, or * for any
	force         bool   // it takes a blow, not just a touch
	outcome       string
	intensity     string
	effects       string
}

const (
	touch, blow = false, true

	living    = "creature predator"
	breakable = "fragile device food meltable"
	striking  = "blunt sharp vehicle solid predator"
)

// rulebook returns the rules, of which the first that fits decides.
func rulebook() []rule {
	return []rule{
		{"airy", "*", touch, passThrough, gentle, ""},
		{"explosive fuel", "heat current", touch, bothDestroyed, catastrophic, "explosion fire noise"},
		{"explosive", "liquid", touch, nothing, gentle, "wet"},
		{"explosive", living, blow, bothDestroyed, catastrophic, "explosion noise injures launched"},
		{"explosive", "*", blow, bothDestroyed, catastrophic, "explosion noise breaks launched"},
		{"fuel", "vehicle", blow, bothDestroyed, catastrophic, "explosion fire noise breaks"},

		{"heat", "liquid", touch, firstDestroyed, mild, "wet"},
		{"heat", "heat", touch, merge, strong, "fire"},
		{"meltable", "heat", touch, firstDestroyed, strong, "melts wet"},
		{"rubber sticky", "heat", touch, firstDestroyed, strong, "melts"},
		{"paper soft", "heat current", touch, firstDestroyed, strong, "fire"},
		{"inflated", "heat sharp current", touch, firstDestroyed, mild, "breaks noise"},
		{"device vehicle", "heat", touch, firstDestroyed, violent, "fire melts"},
		{living, "heat", touch, bounce, violent, "fire injures flees"},
		{"food", "heat", touch, transform, mild, ""},
		{"fragile", "heat current", touch, firstDestroyed, strong, "breaks"},

		{living, "current", touch, passThrough, violent, "electrifies injures"},
		{"device", "current", touch, firstDestroyed, violent, "electrifies breaks"},
		{"liquid", "current", touch, passThrough, strong, "electrifies wet"},
		{"*", "current", touch, nothing, strong, "electrifies"},
		{"*", "heat", touch, nothing, mild, ""},

		{"device", "liquid", touch, firstDestroyed, strong, "wet electrifies"},
		{"meltable", "liquid", touch, merge, gentle, "wet melts"},
		{"liquid fuel soft food sticky", "liquid fuel", touch, merge, gentle, "wet"},
		{"paper", "liquid fuel", touch, transform, gentle, "wet"},
		{living, "liquid fuel", blow, nothing, mild, "wet flees"},
		{"*", "liquid fuel", touch, nothing, gentle, "wet"},
		{"*", "sticky", touch, merge, gentle, "stuck"},

		{"creature", "predator", touch, firstDestroyed, violent, "flees injures"},
		{"predator", "predator", touch, bounce, violent, "injures noise"},
		{"food", living, touch, firstDestroyed, mild, ""},
		{living, "vehicle", blow, firstDestroyed, violent, "injures launched noise"},
		{living, "blunt sharp solid", blow, bounce, strong, "injures"},
		{"vehicle", "vehicle", blow, bothDestroyed, catastrophic, "breaks noise injures"},
		{"vehicle", "solid", blow, firstDestroyed, violent, "breaks noise injures"},
		{"soft paper rubber", "sharp", blow, firstDestroyed, mild, "breaks"},
		{"soft", "*", blow, nothing, gentle, ""},
		{"inflated", striking, blow, firstDestroyed, mild, "breaks noise"},
		{"inflated", "*", blow, bounce, gentle, ""},
		{"fragile", "fragile", blow, bothDestroyed, strong, "breaks noise"},
		{"food", striking + " device", blow, firstDestroyed, strong, "breaks"},
		{"fragile", "rubber creature device", blow, firstDestroyed, strong, "breaks noise"},
		{breakable, striking, blow, firstDestroyed, violent, "breaks noise"},
		{"paper", "blunt vehicle predator", blow, firstDestroyed, strong, "breaks"},
		{"rubber", "blunt vehicle", blow, bounce, mild, "launched"},
		{"blunt sharp", "vehicle", blow, bounce, strong, "noise breaks"},
		{"blunt sharp solid", "blunt sharp solid", blow, bounce, strong, "noise"},
		{"creature", "device rubber meltable", blow, bounce, mild, "flees"},
		{"*", "*", blow, bounce, mild, ""},
		{"*", "*", touch, nothing, gentle, ""},
	}
}

// ruleFor returns what happens, told from the side of the first kind.
func ruleFor(rules []rule, first, second string, force bool) rule {
	among := func(kinds, kind string) bool { return kinds == "*" || strings.Contains(" "+kinds+" ", " "+kind+" ") }
	fits := func(r rule, a, b string) bool { return (force || !r.force) && among(r.first, a) && among(r.second, b) }
	r := rules[slices.IndexFunc(rules, func(r rule) bool { return fits(r, first, second) || fits(r, second, first) })]
	if r.outcome == firstDestroyed && !fits(r, first, second) {
		r.outcome = secondDestroyed
	}
	return r
}
