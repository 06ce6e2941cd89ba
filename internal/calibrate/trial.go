package calibrate

import (
	"math"

	"sayso/internal/measure"
)

// Label is a raw answer with its truth and the fingerprint of the text that was judged.
type Label struct {
	measure.Sample
	Text string
}

// Trial is a fit with the evidence for it.
type Trial struct {
	Fit     Fit              // trained on all the labels
	HeldOut []measure.Sample // each label's answer, calibrated by a fit that never saw its text
	Helps   bool             // the held-out Brier score fell by more than chance explains
}

const folds = 5

// Try fits the labels of one question and tests the fit by cross-validation.
// It needs at least two labels, all with the same outcomes.
func Try(labels []Label) Trial {
	outcomes := len(labels[0].Answer.Outcomes)
	points := make([]point, len(labels))
	// A text that was judged twice stays in one fold, or it would vouch for itself.
	// Each right answer is dealt out over all the folds, so that a table's order cannot put one in a fold of its own.
	foldOf, dealt := make(map[string]int), make([]int, outcomes)
	for i, label := range labels {
		points[i] = newPoint(label.Sample)
		if _, seen := foldOf[label.Text]; !seen {
			foldOf[label.Text] = (label.Truth + dealt[label.Truth]) % folds
			dealt[label.Truth]++
		}
	}
	var fits [folds]Fit
	for fold := range fits {
		var others []point
		for i, label := range labels {
			if foldOf[label.Text] != fold {
				others = append(others, points[i])
			}
		}
		fits[fold] = train(others, outcomes)
	}
	trial := Trial{Fit: train(points, outcomes), HeldOut: make([]measure.Sample, len(labels))}
	gains := make([]float64, len(labels))
	for i, label := range labels {
		trial.HeldOut[i] = measure.Sample{Answer: fits[foldOf[label.Text]].Apply(label.Answer), Truth: label.Truth}
		gains[i] = label.Brier() - trial.HeldOut[i].Brier()
	}
	trial.Helps = clearlyPositive(gains)
	return trial
}

// clearlyPositive reports whether the mean gain is worth having and over one standard error.
func clearlyPositive(gains []float64) bool {
	const worthwhile = 0.001
	n := float64(len(gains))
	var mean, variance float64
	for _, gain := range gains {
		mean += gain / n
	}
	for _, gain := range gains {
		variance += (gain - mean) * (gain - mean) / (n - 1)
	}
	return mean > max(worthwhile, math.Sqrt(variance/n))
}
