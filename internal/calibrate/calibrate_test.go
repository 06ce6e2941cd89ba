package calibrate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"sayso/internal/measure"
	"sayso/protocol"
)

func secret() ([]byte, error) { return []byte("test secret"), nil }

// labelsFrom draws truths from honest probabilities, and answers with those probabilities distorted.
func labelsFrom(seed uint64, question protocol.Question, count int, distortion Fit) []Label {
	random := rand.New(rand.NewPCG(seed, 1))
	labels := make([]Label, count)
	for i := range labels {
		logs, honest, stated := make([]float64, len(distortion.Bias)), make([]float64, len(distortion.Bias)), make([]float64, len(distortion.Bias))
		for j := range logs {
			logs[j] = random.NormFloat64()
		}
		Fit{Scale: 1, Bias: make([]float64, len(logs))}.softmax(honest, logs)
		distortion.softmax(stated, logs)
		truth := 0
		for draw := random.Float64(); draw > honest[truth]; truth++ {
			draw -= honest[truth]
		}
		labels[i] = Label{measure.Sample{Answer: protocol.NewAnswer(question, stated), Truth: truth}, fmt.Sprint(i)}
	}
	return labels
}

func TestAFitUndoesADistortionOfEachType(t *testing.T) {
	for _, question := range []protocol.Question{protocol.Noul("?"), protocol.Choice("?", "a", "b", "c", "d"), protocol.Score("?", "a", "b", "c")} {
		distortion := Fit{Scale: 2, Bias: make([]float64, len(question.Labels()))}
		distortion.Bias[0] = 1
		trial := Try(labelsFrom(1, question, 3000, distortion))
		if fit := trial.Fit; !trial.Helps || math.Abs(fit.Scale-0.5) > 0.06 || math.Abs(fit.Bias[0]-fit.Bias[1]+0.5) > 0.15 {
			t.Errorf("%s: helps %v with %+v", question.Type, trial.Helps, fit)
		}
		if answer := trial.HeldOut[0].Answer.Conform(question); answer.Err != nil || measure.Summarize(trial.HeldOut).ECE > 0.04 {
			t.Errorf("%s: %v, ECE %v", question.Type, answer.Err, measure.Summarize(trial.HeldOut).ECE)
		}
	}
}

func TestAnHonestModelIsSeldomTouched(t *testing.T) {
	kept := 0
	for seed := range uint64(100) {
		if Try(labelsFrom(seed, protocol.Noul("?"), 50, Fit{Scale: 1, Bias: []float64{0, 0}})).Helps {
			kept++
		}
	}
	if kept > 10 {
		t.Errorf("%d of 100 fits were kept", kept)
	}
}

func TestOneTextCannotVouchForItself(t *testing.T) {
	labels := make([]Label, 40)
	for i := range labels {
		labels[i] = Label{measure.Sample{Answer: protocol.NewAnswer(protocol.Noul("?"), []float64{1, 0}), Truth: 1}, "same"}
	}
	if Try(labels).Helps {
		t.Error("kept a fit with nothing held out")
	}
}

// testdata/v1 was written by the first release. Never regenerate it.
func TestAStoredFitAppliesOnlyToWhatProducedIt(t *testing.T) {
	fits, err := Load("testdata/v1", secret)
	if err != nil {
		t.Fatal(err)
	}
	info, question := protocol.Info{Provider: "local", Revision: "r1"}, protocol.Noul("Is it urgent?")
	raw := protocol.NewAnswer(question, []float64{0.9, 0.1})
	if p := fits.Apply(info, "base", question.WithID("any"), raw).Probability(protocol.Yes); math.Abs(p-0.75) > 0.001 {
		t.Errorf("calibrated to %v", p)
	}
	taught := question
	taught.Examples = protocol.NewExamples([]protocol.Example{{Text: "now", Label: protocol.Yes}})
	for name, got := range map[string]protocol.Answer{
		"provider": fits.Apply(protocol.Info{Provider: "custom", Revision: "r1"}, "base", question, raw),
		"endpoint": fits.Apply(protocol.Info{Provider: "local", Revision: "r1", Endpoint: "x"}, "base", question, raw),
		"revision": fits.Apply(protocol.Info{Provider: "local", Revision: "r2"}, "base", question, raw),
		"model":    fits.Apply(info, "large", question, raw),
		"question": fits.Apply(info, "base", protocol.Noul("Is it late?"), raw),
		"examples": fits.Apply(info, "base", taught, raw),
	} {
		if got.Probability(protocol.Yes) != 0.9 {
			t.Errorf("applied under another %s", name)
		}
	}
}

func TestAnUnusableFileIsAnError(t *testing.T) {
	for content, replaceable := range map[string]bool{`{"version":1,"fits":[{`: true, `{}`: true, `{"version":2}`: false} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, fileName), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(dir, secret); err == nil {
			t.Errorf("%s loaded", content)
		}
		if err := Save(dir, nil); (err == nil) != replaceable {
			t.Errorf("saving over %s: %v", content, err)
		}
	}
}

func TestTheOrderOfTheLabelsDoesNotSpoilTheTrial(t *testing.T) {
	labels := make([]Label, 60)
	for i := range labels { // every fifth is a yes
		labels[i] = Label{measure.Sample{Answer: protocol.NewAnswer(protocol.Noul("?"), []float64{0.7, 0.3}), Truth: min(i%folds, 1)}, fmt.Sprint(i)}
	}
	if ece := measure.Summarize(Try(labels).HeldOut).ECE; ece > 0.1 {
		t.Errorf("the held-out ECE is %v", ece)
	}
}
