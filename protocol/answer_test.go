package protocol

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func questionWith(kind Type, outcomes int) Question {
	names := make([]string, outcomes)
	for i := range names {
		names[i] = "o" + strconv.Itoa(i)
	}
	switch kind {
	case TypeChoice:
		return Choice("which?", names...)
	case TypeScore:
		return Score("how much?", names...)
	default:
		return Noul("is it?")
	}
}

func TestConfidence(t *testing.T) {
	for _, c := range []struct {
		kind          Type
		probabilities []float64
		want          float64
	}{
		{TypeNoul, []float64{0.85, 0.15}, 0.7},
		{TypeNoul, []float64{0.1, 0.9}, 0.8},
		{TypeChoice, []float64{1}, 1},
		{TypeChoice, []float64{0.1, 0.7, 0.1, 0.1}, 0.6},
		{TypeScore, []float64{0.1, 0.7, 0.1, 0.1}, 0.6},
		{TypeScore, []float64{0.7, 0.1, 0.1, 0.1}, 0.4},
		{TypeScore, []float64{0.5, 0, 0.5}, 0},
	} {
		if got := NewAnswer(questionWith(c.kind, len(c.probabilities)), c.probabilities).Confidence(); got != c.want {
			t.Errorf("%s %v: confidence %v, want %v", c.kind, c.probabilities, got, c.want)
		}
	}
}

func TestRoundedAnswersSurviveTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom([]Type{TypeChoice, TypeScore}).Draw(t, "type")
		weights := rapid.SliceOfN(rapid.Float64Range(0.001, 1), 2, 100).Draw(t, "weights")
		var total float64
		for _, weight := range weights {
			total += weight
		}
		for i := range weights {
			weights[i] /= total
		}
		question := questionWith(kind, len(weights))
		sent := NewAnswer(question, weights)
		for i := range sent.Outcomes {
			sent.Outcomes[i].Probability = math.Round(weights[i]*100) / 100
		}
		encoded, err := json.Marshal(sent)
		var got Answer
		if err := errors.Join(err, json.Unmarshal(encoded, &got)); err != nil {
			t.Fatal(err)
		}
		if got = got.Conform(question); got.Err != nil || got.Confidence() != sent.Confidence() || got.Score != sent.Score {
			t.Fatalf("%s came back as %+v", encoded, got)
		}
	})
}

func TestInvalidAnswersFailAloneAndEscalate(t *testing.T) {
	choice := func(fields string) string { return `{"type":"choice",` + fields + `}` }
	score := func(fields string) string {
		return `{"type":"score","confidence":1,"probabilities":{"0":1,"1":0},` + fields + `}`
	}
	for _, c := range []struct {
		kind         Type
		answer, want string
	}{
		{TypeNoul, `null`, `lacks "type"`},
		{TypeNoul, `0.9`, `cannot be read`},
		{TypeNoul, `{"type":"noul"}`, `lacks "noul"`},
		{TypeNoul, `{"type":"noul","noul":"definitely"}`, `wrong JSON type`},
		{TypeNoul, `{"type":"noul","noul":1.5}`, `outside 0 to 1`},
		{TypeNoul, `{"type":"refusal"}`, `"refusal"`},
		{TypeChoice, `{"type":"noul","noul":1}`, `not a choice`},
		{TypeChoice, choice(`"choice":"o0","probabilities":{"o0":1,"o1":0}`), `lacks "confidence"`},
		{TypeChoice, choice(`"choice":"o0","confidence":7,"probabilities":{"o0":1,"o1":0}`), `outside 0 to 1`},
		{TypeChoice, choice(`"confidence":1,"probabilities":{"o0":1,"o1":0}`), `lacks "choice"`},
		{TypeChoice, choice(`"choice":"o0","confidence":0,"probabilities":{}`), `lacks "probabilities"`},
		{TypeChoice, choice(`"choice":"o0","confidence":1,"probabilities":{"o0":1,"o1":null}`), `lacks "probabilities"`},
		{TypeChoice, choice(`"choice":"o0","confidence":1,"probabilities":{"o0":1}`), `no probability for "o1"`},
		{TypeChoice, choice(`"choice":"x","confidence":1,"probabilities":{"o0":1,"o1":0}`), `not among the options`},
		{TypeChoice, choice(`"choice":"x","confidence":1,"probabilities":{"x":1,"o0":0,"o1":0}`), `never offered`},
		{TypeChoice, choice(`"choice":"o0","confidence":1,"probabilities":{"o0":0.9,"o1":0.9}`), `add up to 1.80`},
		{TypeChoice, choice(`"choice":"o0","confidence":1,"probabilities":{"o0":0,"o1":0}`), `add up to 0.00`},
		{TypeChoice, choice(`"choice":"o1","confidence":1,"probabilities":{"o0":0.9,"o1":0.1}`), `is likelier`},
		{TypeScore, score(`"score":0`), `lacks "legend"`},
		{TypeScore, score(`"legend":{"0":"a","1":"b"}`), `lacks "score"`},
		{TypeScore, score(`"score":3,"legend":{"0":"a","1":"b"}`), `outside 0 to 1`},
		{TypeScore, score(`"score":0,"legend":{"1":"a","2":"b"}`), `numbered from 0`},
	} {
		var response Response
		if err := json.Unmarshal(fmt.Appendf(nil, `{"answers":{"answer":%s,"other":{"type":"noul","noul":1}}}`, c.answer), &response); err != nil {
			t.Fatal(err)
		}
		response = response.Conform([]Question{Noul("fine?").WithID("other"), questionWith(c.kind, 2)})
		bad := Gate{}.Apply(response.Answers[1], 0)
		if !errors.Is(bad.Err, ErrBadAnswer) || !strings.Contains(bad.Err.Error(), c.want) || bad.Action != Escalate {
			t.Errorf("%s: got %v and %s, want %q and escalate", c.answer, bad.Err, bad.Action, c.want)
		}
		if response.Answers[0].Label() != Yes {
			t.Errorf("%s spoiled the other answer", c.answer)
		}
	}
}

func TestNearTieKeepsTheServersChoice(t *testing.T) {
	var answer Answer
	if err := json.Unmarshal([]byte(`{"type":"choice","choice":"o1","confidence":0,"probabilities":{"o1":0.49,"o0":0.5}}`), &answer); err != nil {
		t.Fatal(err)
	}
	if got := answer.Conform(questionWith(TypeChoice, 2)); got.Label() != "o1" || got.Outcomes[0].Label != "o0" {
		t.Errorf("got %+v", got)
	}
}

func TestGate(t *testing.T) {
	route := Choice("route?", "skip", "model", "human").WithEscape()
	gate := Gate{Hold: []string{"skip"}, Escalate: []string{"human"}}
	for _, c := range []struct {
		gate   Gate
		answer Answer
		want   Action
	}{
		{Gate{}, NewAnswer(Noul("?"), []float64{0.85, 0.15}), Act},
		{Gate{}, NewAnswer(Noul("?"), []float64{0.15, 0.85}), Hold},
		{Gate{}, NewAnswer(Noul("?"), []float64{0.84, 0.16}), Escalate},
		{Gate{Floor: new(0.0)}, NewAnswer(Noul("?"), []float64{0.6, 0.4}), Act},
		{gate, NewAnswer(route, []float64{1, 0, 0, 0}), Hold},
		{gate, NewAnswer(route, []float64{0, 1, 0, 0}), Act},
		{gate, NewAnswer(route, []float64{0, 0, 1, 0}), Escalate},
		{gate, NewAnswer(route, []float64{0, 0, 0, 1}), Escalate},
	} {
		if got := c.gate.Apply(c.answer, DefaultFloor).Action; got != c.want {
			t.Errorf("%v: %s, want %s", c.answer.Outcomes, got, c.want)
		}
	}
}
