package protocol

import (
	"encoding/json/v2"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
)

const everyShape = `{"model":"m","state":{"z":12345678901234567890,"a":[1.50]},"questions":{` +
	`"z":{"type":"choice","instructions":["which?"],"criteria":{"zebra":null,"apple":{"is":"fruit"}}},` +
	`"a":{"type":"noul","criteria":{"true":"it is"}},` +
	`"m":{"type":"score","instructions":"<how>?","criteria":["low",{"label":"high"}]}}}`

func TestRequestKeepsOrderAndNumbers(t *testing.T) {
	request, model, err := UnmarshalRequest([]byte(everyShape))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := MarshalRequest(request, model); err != nil || string(got) != everyShape {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBadRequestsNameTheCause(t *testing.T) {
	question := func(q string) string { return `{"state":"s","questions":{"q":` + q + `}}` }
	for body, want := range map[string]string{
		`{"state":`:                    "bad JSON at byte",
		`{"questions":{}}`:             `"state" must be`,
		`{"state":7,"questions":{}}`:   `"state" must be`,
		`{"state":"s","questions":{}}`: "no questions",
		`{"state":"s","questions":[]}`: "must be an object",

		`{"state":"` + strings.Repeat("é", 24_001) + `"}`: "24001 characters",

		question(`{"type":"noul"}`):                                 "asks nothing",
		question(`{"type":"box"}`):                                  "use noul, choice or score",
		question(`{"type":"noul","instructions":5}`):                `"q/instructions" must be a string`,
		question(`{"type":"noul","instructions":"?","floor":2}`):    "from 0 to 1",
		question(`{"type":"choice","criteria":["a","b"]}`):          "must be an object",
		question(`{"type":"choice","criteria":{"a":"1","a":null}}`): "duplicate",
		question(`{"type":"score","criteria":["a",null]}`):          "a level is null",
	} {
		request, _, err := UnmarshalRequest([]byte(body))
		if err == nil {
			err = request.Validate()
		}
		if KindOf(err) == "" || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %q", body, err, want)
		}
	}
}

func TestExamplesMustUseTheQuestionsLabels(t *testing.T) {
	question := Choice("which?", "a", "b")
	question.Examples = NewExamples([]Example{{"one", "a"}, {"two", "c"}})
	if err := question.Validate(); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), `"c"`) {
		t.Errorf("got %v", err)
	}
}

func FuzzRequest(f *testing.F) {
	f.Add([]byte(everyShape))
	f.Fuzz(func(t *testing.T, body []byte) {
		request, model, err := UnmarshalRequest(body)
		if err != nil || request.Validate() != nil {
			return
		}
		once, err := MarshalRequest(request, model)
		if err != nil {
			t.Fatal(err)
		}
		again, _, err := UnmarshalRequest(once)
		if err != nil || again.State != request.State || len(again.Questions) != len(request.Questions) {
			t.Fatalf("%s came back as %+v, %v", once, again, err)
		}
	})
}

// FuzzAnswers holds that whatever a server says, an answer is an error or a distribution over the question's own labels.
func FuzzAnswers(f *testing.F) {
	request, _, err := UnmarshalRequest([]byte(everyShape))
	if err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(`{"a":{"type":"noul","noul":0.2},` +
		`"z":{"type":"choice","choice":"apple","confidence":0.8,"probabilities":{"zebra":0.1,"apple":0.9}},` +
		`"m":{"type":"score","score":0.7,"confidence":0.4,"probabilities":{"0":0.3,"1":0.7}}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		var response Response
		if json.Unmarshal(body, &response.Answers) != nil {
			return
		}
		for i, answer := range response.Conform(request.Questions).Answers {
			if answer.Err != nil {
				continue
			}
			sum := 0.0
			for _, p := range answer.Probabilities() {
				sum += math.Abs(p)
			}
			if confidence := answer.Confidence(); !(math.Abs(sum-1) < 0.05 && confidence >= 0 && confidence <= 1) ||
				!slices.Contains(request.Questions[i].Labels(), answer.Label()) {
				t.Fatalf("%s gave %+v", body, answer)
			}
		}
	})
}

func TestHalfAnEmojiIsStillText(t *testing.T) {
	request, _, err := UnmarshalRequest([]byte(`{"state":"refund \ud83d","questions":{"a":{"type":"noul","instructions":"is it?"}}}`))
	if err != nil || request.State != Text("refund \uFFFD") {
		t.Errorf("got %q, %v", request.State, err)
	}
}
