// Package measure compares answers with the right ones: accuracy, calibration,
// confusions and the confidence floor that reaches a target. It only computes;
// the surfaces draw.
package measure

import (
	"cmp"
	"math"
	"slices"

	"sayso/protocol"
)

// Sample is a valid answer with the index of the outcome that was right.
type Sample struct {
	Answer protocol.Answer
	Truth  int
}

// Right reports whether the answer picked the right outcome.
func (s Sample) Right() bool { return s.Answer.Best == s.Truth }

// Brier returns half the squared distance between the probabilities and the
// truth. It runs from 0 to 1 for every type, and is (p-y)² for a noul.
func (s Sample) Brier() float64 {
	var sum float64
	for i, outcome := range s.Answer.Outcomes {
		miss := outcome.Probability
		if i == s.Truth {
			miss--
		}
		sum += miss * miss
	}
	return sum / 2
}

// Accuracy is the share of answers that were right, with its 95% Wilson interval.
type Accuracy struct {
	Count int     `json:"count"`
	Right int     `json:"right"`
	Value float64 `json:"accuracy"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// z95 is the normal quantile of a two-sided 95% interval.
const z95 = 1.959964

// NewAccuracy returns the accuracy of right answers out of count.
func NewAccuracy(right, count int) Accuracy {
	if count == 0 {
		return Accuracy{High: 1}
	}
	n := float64(count)
	p := float64(right) / n
	centre := p + z95*z95/(2*n)
	spread := z95 * math.Sqrt(p*(1-p)/n+z95*z95/(4*n*n))
	scale := 1 + z95*z95/n
	return Accuracy{
		Count: count, Right: right, Value: p,
		Low:  min(max((centre-spread)/scale, 0), p),
		High: max(min((centre+spread)/scale, 1), p),
	}
}

// Report holds the figures for one set of samples.
type Report struct {
	Accuracy
	Brier float64  `json:"brier"`
	ECE   float64  `json:"ece"` // the gap between stated and observed, weighted over Bins
	Sure  Coverage `json:"sure"`
	Bins  []Bin    `json:"bins"`
}

// Coverage describes the answers that clear a floor.
type Coverage struct {
	Share float64 `json:"share"` // of all answers
	Accuracy
}

// Summarize measures the samples. Sure covers the answers that the gate marked so.
func Summarize(samples []Sample) Report {
	report := Report{
		Accuracy: cover(samples, func(Sample) bool { return true }).Accuracy,
		Sure:     cover(samples, func(s Sample) bool { return s.Answer.Sure }),
		Bins:     reliability(samples),
	}
	n := float64(len(samples))
	for _, sample := range samples {
		report.Brier += sample.Brier() / n
	}
	for _, bin := range report.Bins {
		report.ECE += float64(bin.Count) / n * math.Abs(bin.Stated-bin.Observed)
	}
	return report
}

func cover(samples []Sample, include func(Sample) bool) Coverage {
	var count, right int
	for _, sample := range samples {
		if include(sample) {
			count++
			if sample.Right() {
				right++
			}
		}
	}
	return Coverage{Share: float64(count) / float64(max(len(samples), 1)), Accuracy: NewAccuracy(right, count)}
}

// Bin gathers the answers whose probability is above From and at most To.
type Bin struct {
	From     float64 `json:"from"`
	To       float64 `json:"to"`
	Count    int     `json:"count"`
	Stated   float64 `json:"stated"`   // their mean probability
	Observed float64 `json:"observed"` // the share that were right
}

const binCount = 10

// reliability sorts the samples into equal bins and returns those that are not empty.
func reliability(samples []Sample) []Bin {
	var sums [binCount]Bin
	for _, sample := range samples {
		p := sample.Answer.Outcomes[sample.Answer.Best].Probability
		// The margin keeps float noise from moving 1-0.3 over the edge at 0.7.
		bin := &sums[min(max(int(math.Ceil(p*binCount-1e-9))-1, 0), binCount-1)]
		bin.Count++
		bin.Stated += p
		if sample.Right() {
			bin.Observed++
		}
	}
	var bins []Bin
	for i, sum := range sums {
		if n := float64(sum.Count); n > 0 {
			bins = append(bins, Bin{
				From: float64(i) / binCount, To: float64(i+1) / binCount,
				Count: sum.Count, Stated: sum.Stated / n, Observed: sum.Observed / n,
			})
		}
	}
	return bins
}

// Floor is a confidence floor with the answers that clear it.
type Floor struct {
	Floor float64 `json:"floor"`
	Coverage
}

// FloorFor returns the floor, in hundredths, that lets the most answers through
// while at least the target share of them is right. It is nil if none does.
func FloorFor(samples []Sample, target float64) *Floor {
	// Index i counts the answers whose confidence rounds down to i hundredths.
	var counts, rights [101]int
	for _, sample := range samples {
		step := int(math.Round(sample.Answer.Confidence()*1e9) / 1e7)
		counts[step]++
		if sample.Right() {
			rights[step]++
		}
	}
	var best *Floor
	var count, right int
	for step := len(counts) - 1; step >= 0; step-- {
		count, right = count+counts[step], right+rights[step]
		if accuracy := NewAccuracy(right, count); counts[step] > 0 && accuracy.Value >= target {
			best = &Floor{float64(step) / 100, Coverage{float64(count) / float64(len(samples)), accuracy}}
		}
	}
	return best
}

// Confusion counts how often one answer was given where another was right.
type Confusion struct {
	Truth  string `json:"gold"`
	Answer string `json:"answer"`
	Count  int    `json:"count"`
}

// Confusions lists the mistakes, most frequent first.
func Confusions(samples []Sample) []Confusion {
	counts := make(map[Confusion]int)
	for _, sample := range samples {
		if !sample.Right() {
			counts[Confusion{Truth: sample.Answer.Outcomes[sample.Truth].Label, Answer: sample.Answer.Label()}]++
		}
	}
	confusions := make([]Confusion, 0, len(counts))
	for confusion, count := range counts {
		confusion.Count = count
		confusions = append(confusions, confusion)
	}
	slices.SortFunc(confusions, func(a, b Confusion) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Truth, b.Truth), cmp.Compare(a.Answer, b.Answer))
	})
	return confusions
}

// MeanAccuracy returns the unweighted mean of several accuracies. Its interval
// combines their Wilson intervals, taking the sets as independent.
func MeanAccuracy(sets []Accuracy) Accuracy {
	var mean Accuracy
	var below, above float64
	for _, set := range sets {
		mean.Count += set.Count
		mean.Right += set.Right
		mean.Value += set.Value
		below = math.Hypot(below, set.Value-set.Low)
		above = math.Hypot(above, set.High-set.Value)
	}
	n := float64(max(len(sets), 1))
	mean.Value /= n
	mean.Low, mean.High = mean.Value-below/n, mean.Value+above/n
	return mean
}
