package calibrate

import (
	"math"
	"slices"

	"sayso/internal/measure"
	"sayso/protocol"
)

// Fit maps raw probabilities p to softmax(Scale*log(p) + Bias). With two
// outcomes that is Platt scaling; with no bias, a temperature.
type Fit struct {
	Scale float64   `json:"scale"`
	Bias  []float64 `json:"bias"` // one for each outcome
}

// smoothing keeps a probability that a server rounded to 0 from being beyond
// correction. Stored fits depend on it.
const smoothing = 1e-4

// Apply returns the calibrated answer. An invalid answer is unchanged.
func (f Fit) Apply(raw protocol.Answer) protocol.Answer {
	if raw.Err != nil || len(raw.Outcomes) != len(f.Bias) {
		return raw
	}
	probabilities := logProbabilities(raw)
	f.softmax(probabilities, probabilities)
	question := protocol.Question{ID: raw.ID, Type: raw.Type, Levels: raw.Legend}
	if raw.Type == protocol.TypeChoice {
		for _, outcome := range raw.Outcomes {
			question.Options = append(question.Options, protocol.Option{Name: outcome.Label})
		}
	}
	return protocol.NewAnswer(question, probabilities)
}

func logProbabilities(answer protocol.Answer) []float64 {
	logs := answer.Probabilities()
	for i, p := range logs {
		logs[i] = math.Log(p + smoothing)
	}
	return logs
}

func (f Fit) softmax(dst, logs []float64) {
	for i, logP := range logs {
		dst[i] = f.Scale*logP + f.Bias[i]
	}
	top, sum := slices.Max(dst), 0.0
	for i := range dst {
		dst[i] = math.Exp(dst[i] - top)
		sum += dst[i]
	}
	for i := range dst {
		dst[i] /= sum
	}
}

// point is a sample in the form that training reads.
type point struct {
	logs  []float64
	truth int
}

func newPoint(sample measure.Sample) point {
	return point{logProbabilities(sample.Answer), sample.Truth}
}

// train minimises the log loss plus a pull towards the fit that changes
// nothing, so that few labels move little. The loss is convex: Newton steps on
// the Hessian's diagonal, halved until they descend, reach its minimum.
func train(points []point, outcomes int) Fit {
	const maxSteps, tolerance = 200, 1e-7
	fit := Fit{Scale: 1, Bias: make([]float64, outcomes)}
	loss, step := fit.assess(points)
	for range maxSteps {
		next, nextLoss, nextStep := fit, math.Inf(1), step
		for size := 1.0; nextLoss > loss && size > tolerance; size /= 2 {
			next = fit.moved(step, size)
			nextLoss, nextStep = next.assess(points)
		}
		if loss-nextLoss < tolerance*loss {
			break
		}
		fit, loss, step = next, nextLoss, nextStep
	}
	return fit
}

// assess returns the penalised loss and the step that would lower it.
func (f Fit) assess(points []point) (float64, Fit) {
	loss := (f.Scale - 1) * (f.Scale - 1) / 2
	slope := Fit{Scale: f.Scale - 1, Bias: slices.Clone(f.Bias)}
	curve := Fit{Scale: 1, Bias: slices.Repeat([]float64{1}, len(f.Bias))}
	for _, bias := range f.Bias {
		loss += bias * bias / 2
	}
	q := make([]float64, len(f.Bias))
	for _, point := range points {
		f.softmax(q, point.logs)
		loss -= math.Log(q[point.truth])
		var mean, meanSquare float64
		for i, logP := range point.logs {
			mean += q[i] * logP
			meanSquare += q[i] * logP * logP
			slope.Bias[i] += q[i]
			curve.Bias[i] += q[i] * (1 - q[i])
		}
		slope.Bias[point.truth]--
		slope.Scale += mean - point.logs[point.truth]
		curve.Scale += meanSquare - mean*mean
	}
	step := Fit{Scale: -slope.Scale / curve.Scale, Bias: slope.Bias}
	for i := range step.Bias {
		step.Bias[i] /= -curve.Bias[i]
	}
	return loss, step
}

func (f Fit) moved(step Fit, size float64) Fit {
	moved := Fit{Scale: f.Scale + size*step.Scale, Bias: make([]float64, len(f.Bias))}
	for i := range moved.Bias {
		moved.Bias[i] = f.Bias[i] + size*step.Bias[i]
	}
	return moved
}
