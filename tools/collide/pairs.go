package collide

import "math/rand/v2"

// pair holds two notes' indexes, the lower first.
type pair [2]int

func allPairs(notes int) int { return notes * (notes - 1) / 2 }

// choosePairs returns every pair if there are at most limit, and otherwise a sample of that
// many. A sample reaches every note once before it uses any twice. Memory follows the limit, not the notes' square.
func choosePairs(notes, limit int, seed uint64) []pair {
	var pairs []pair
	if allPairs(notes) <= limit {
		for a := range notes {
			for b := a + 1; b < notes; b++ {
				pairs = append(pairs, pair{a, b})
			}
		}
		return pairs
	}
	random, chosen := rand.New(rand.NewPCG(seed, 0)), make(map[pair]bool, limit)
	for len(pairs) < limit {
		order := random.Perm(notes)
		for i := 0; i < notes && len(pairs) < limit; i += 2 {
			a, b := order[i], order[(i+1)%notes]
			if p := (pair{min(a, b), max(a, b)}); !chosen[p] {
				chosen[p], pairs = true, append(pairs, p)
			}
		}
	}
	return pairs
}
