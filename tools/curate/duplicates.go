package curate

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"
)

const (
	shingleWords = 5
	nearEnough   = 0.85 // Jaccard similarity of two texts' shingles

	// MinHash with these bands finds a pair at 0.85 with a probability of 99.99%.
	bands, bandRows = 20, 6
	// Records made from one template crowd the same buckets. The bound keeps the work linear.
	bucketSize = 8
)

// duplicates finds texts that are nearly the same as an earlier one.
type duplicates struct {
	shingles [][]uint32 // of each text that was no duplicate, sorted
	lines    []int
	buckets  map[uint64][]int32
}

// add returns the line of an earlier text that this one repeats, or else remembers it and returns 0.
func (d *duplicates) add(line int, words []string) int {
	shingles := shinglesOf(words)
	keys := bandKeys(shingles)
	var candidates []int32
	for _, key := range keys {
		candidates = append(candidates, d.buckets[key]...)
	}
	slices.Sort(candidates)
	for _, earlier := range slices.Compact(candidates) {
		if jaccard(shingles, d.shingles[earlier]) >= nearEnough {
			return d.lines[earlier]
		}
	}
	if d.buckets == nil {
		d.buckets = map[uint64][]int32{}
	}
	for _, key := range keys {
		if len(d.buckets[key]) < bucketSize {
			d.buckets[key] = append(d.buckets[key], int32(len(d.lines)))
		}
	}
	d.shingles, d.lines = append(d.shingles, shingles), append(d.lines, line)
	return 0
}

func shinglesOf(words []string) []uint32 {
	shingles := make([]uint32, max(len(words)-shingleWords+1, 1))
	for i := range shingles {
		hash := fnv.New64a()
		hash.Write([]byte(strings.Join(words[i:min(i+shingleWords, len(words))], " ")))
		shingles[i] = uint32(mix(hash.Sum64()))
	}
	slices.Sort(shingles)
	return slices.Compact(shingles)
}

// bandKeys returns a key for each band, and one for the whole text, so that an exact copy is found however full the bands' buckets are.
func bandKeys(shingles []uint32) (keys [bands + 1]uint64) {
	for band := range bands {
		for row := range bandRows {
			seed, least := uint64(band*bandRows+row)<<32, uint64(math.MaxUint64)
			for _, shingle := range shingles {
				least = min(least, mix(seed|uint64(shingle)))
			}
			keys[band] = mix(keys[band] ^ least)
		}
	}
	for _, shingle := range shingles {
		keys[bands] = mix(keys[bands] ^ uint64(shingle))
	}
	return keys
}

// mix is SplitMix64's finaliser. A seeded library hash would make runs differ.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func jaccard(a, b []uint32) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}
