package claim

import (
	"slices"
	"strings"
	"testing"
)

func TestChoiceFrames(t *testing.T) {
	for _, c := range []struct{ question, answer, want string }{
		{"which team?", "billing", "This text is about billing."},
		{"which colour?", "red", "The colour is red."},
		{"sentiment", "positive", "The sentiment is positive."},
		{"who fixed the bug?", "Bob", "Bob fixed the bug."},
		{"Which team should handle this?", "sales", "This text is about sales."},
		{"which team won?", "Ajax", "Ajax won."},
		{"which one is a fruit", "apple", "Apple is a fruit."},
		{"what's the cause", "memory", "The cause is memory."},
		{"what kind of ticket is this?", "a bug", "This is a bug."},
		{"what does the reviewer like?", "the screen", "The reviewer likes the screen."},
		{"where are they flying from?", "Rome", "They are flying from Rome."},
		{"where to?", "Rome", "This is going to Rome."},
		{"where is the meeting", "Rome", "The meeting is in Rome."},
		{"To which city should this be sent?", "Rome", "This should be sent to Rome."},
		{"why did the test fail?", "a timeout", "The test failed because of a timeout."},
		{"how did they pay", "card", "They paid by card."},
		{"how does the writer feel?", "sad", "The writer feels sad."},
		{"how urgent is this ticket", "high", "This ticket is very urgent."},
		{"how many people are coming", "3", "The number of people is 3."},
		{"What priority should this get?", "low", "The priority is low."},
		{"is the review positive or negative", "negative", "The review is negative."},
		{"did the build pass or fail?", "fail", "The build did fail."},
		{"is this urgent?", "maybe", "This is possibly urgent."},
		{"Select the main request. Ignore asides.", "a refund", "The main request is a refund."},
		{"what is this about?", "sport", "This text is about sport."},
		{"classify this commit", "docs", "This text is about docs."},
		{"", "docs", "This text is about docs."},
	} {
		if got := Choice(c.question).Fill(c.answer); got != c.want {
			t.Errorf("Choice(%q).Fill(%q) = %q, want %q", c.question, c.answer, got, c.want)
		}
	}
}

func TestLevels(t *testing.T) {
	for _, c := range []struct{ question, levels, want string }{
		{"how angry is this person?", "calm|furious", "This person is calm.|This person is furious."},
		{"how angry does the customer sound", "calm|furious", "The customer sounds calm.|The customer sounds furious."},
		{"how urgent?", "low|medium|high", "This is not urgent.|This is moderately urgent.|This is extremely urgent."},
		{"On a scale of 1 to 2, how rude is it?", "1|2", "It is not rude.|It is extremely rude."},
		{"how likely is she to leave?", "unlikely|very likely", "She is not likely to leave.|She is extremely likely to leave."},
		{"rate the urgency from 1 to 3", "1|2|3", "The urgency is very low.|The urgency is medium.|The urgency is very high."},
		{"rate the product", "1|2|3", "The product is terrible.|The product is okay.|The product is excellent."},
		{"how many stars?", "1|2", "This is terrible.|This is excellent."},
		{"how many errors are there", "0|1", "The number of errors is 0.|The number of errors is 1."},
		{"impact", "Nobody is affected at all|Many users are blocked", "Nobody is affected at all.|Many users are blocked."},
	} {
		if got := Levels(c.question, strings.Split(c.levels, "|")); !slices.Equal(got, strings.Split(c.want, "|")) {
			t.Errorf("Levels(%q, %q) = %q, want %q", c.question, c.levels, got, c.want)
		}
	}
}

func TestQuality(t *testing.T) {
	if has, lacks := Quality("how angry is the writer?", "calm"); has != "The writer is angry." || lacks != "The writer is not angry." {
		t.Errorf("got %q and %q", has, lacks)
	}
	if has, _ := Quality("how safe is this?", "safe"); has != "" {
		t.Errorf("a scale that runs against its question got %q", has)
	}
}

func TestPhrase(t *testing.T) {
	for name, want := range map[string]string{
		"card_not_working": "card not working", "cardNotWorking": "card not working", "iPhone": "iPhone", "PayPal": "PayPal",
	} {
		if got := Phrase(name); got != want {
			t.Errorf("Phrase(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestIsCatchAll(t *testing.T) {
	for _, c := range []struct {
		name, description string
		want              bool
	}{
		{"none of these", "", true},
		{"Other", "", true},
		{"something_else", "", true},
		{"general", "None of the categories above", true},
		{"other people's data", "", false},
		{"general", "small talk", false},
	} {
		if got := IsCatchAll(c.name, c.description); got != c.want {
			t.Errorf("IsCatchAll(%q, %q) = %v", c.name, c.description, got)
		}
	}
}
