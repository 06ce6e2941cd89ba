package claim

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestYesNoClaims(t *testing.T) {
	for _, c := range []struct{ question, claim, denial string }{
		// Auxiliaries.
		{"is this urgent?", "This is urgent.", "This is not urgent."},
		{"does the customer want a refund", "The customer wants a refund.", "The customer does not want a refund."},
		{"did it run out of memory?", "It ran out of memory.", "It did not run out of memory."},
		{"do they want to cancel", "They want to cancel.", "They do not want to cancel."},
		{"has the problem been solved?", "The problem has been solved.", "The problem has not been solved."},
		{"can it fly", "It can fly.", "It cannot fly."},
		{"should this ticket go to billing", "This ticket should go to billing.", "This ticket should not go to billing."},
		{"was there a timeout?", "There was a timeout.", "There was no timeout."},
		{"does the app frobnicate the cache", "The app does frobnicate the cache.", "The app does not frobnicate the cache."},
		// Where the subject ends.
		{"is this text message spam", "This text message is spam.", "This text message is not spam."},
		{"is the user unable to use the app", "The user is unable to use the app.", "The user is able to use the app."},
		{"is this good news", "This is good news.", "This is not good news."},
		{"is the email from the bank a scam", "The email from the bank is a scam.", "The email from the bank is not a scam."},
		{"is the error in this log caused by DNS", "The error in this log is caused by DNS.", "The error in this log is not caused by DNS."},
		{"is this commit security related?", "This commit is security related.", "This commit is not security related."},
		{"does this commit add a test", "This commit adds a test.", "This commit does not add a test."},
		{"does this update a dependency", "This updates a dependency.", "This does not update a dependency."},
		{"Was the driver who brought the order rude?", "The driver who brought the order was rude.", "The driver who brought the order was not rude."},
		{"does the person who wrote this want help", "The person who wrote this wants help.", "The person who wrote this does not want help."},
		{"is `rm -rf /` dangerous?", `"rm -rf /" is dangerous.`, `"rm -rf /" is not dangerous.`},
		{"is this hate speech?", "This is hate speech.", "This is not hate speech."},
		{"is this message spam?", "This message is spam.", "This message is not spam."},
		{"is this worth reading?", "This is worth reading.", "This is not worth reading."},
		{"is the user locked out?", "The user is locked out.", "The user is not locked out."},
		{"is the disk almost full?", "The disk is almost full.", "The disk is not almost full."},
		// Statements and fragments.
		{"build broken?", "The build is broken.", "The build is not broken."},
		{"any errors in this log?", "There are errors in this log.", "There are no errors in this log."},
		{"The customer included a screenshot.", "The customer included a screenshot.", "The customer did not include a screenshot."},
		{"It's urgent.", "It is urgent.", "It is not urgent."},
		{"urgent?", "This is urgent.", "This is not urgent."},
		{"errors?", "There are errors.", "There are no errors."},
		{"any errors?", "There are errors.", "There are no errors."},
		{"mentions pricing", "This mentions pricing.", "This does not mention pricing."},
		{"has a stack trace?", "This has a stack trace.", "This does not have a stack trace."},
		{"customer angry?", "The customer is angry.", "The customer is not angry."},
		// What stands around the question.
		{"Isn't this rude?", "This is rude.", "This is not rude."},
		{"IS THIS URGENT", "This is urgent.", "This is not urgent."},
		{"is this spam or not", "This is spam.", "This is not spam."},
		{"The build broke, didn't it?", "The build broke.", "The build did not break."},
		{"Can you tell me if this is spam?", "This is spam.", "This is not spam."},
		{"check whether the product is defective", "The product is defective.", "The product is not defective."},
		{"Based on the log, did the job finish?", "The job finished.", "The job did not finish."},
		{"We run a shop. Is this about a payment? Use the text only.", "This is about a payment.", "This is not about a payment."},
		{`is this spam: "win a cruise. now?"`, "This is spam.", "This is not spam."},
		{"does the text say that the order shipped", "The order shipped.", "The order did not ship."},
	} {
		if got := YesNo(c.question); got.Claim != c.claim || got.Denial != c.denial || got.Flipped {
			t.Errorf("YesNo(%q) = %+v, want %q and %q", c.question, got, c.claim, c.denial)
		}
	}
}

func TestOppositeQuestionsShareTheirClaims(t *testing.T) {
	for plain, opposites := range map[string][]string{
		"did any test fail?": {
			"did all tests pass?", "did the tests pass", "have all the tests passed", "did every test succeed",
			"are all tests passing?", "tests passed?", "did none of the tests fail", "did no tests fail?",
		},
		"did at least one test fail": {"Did all the tests pass?"},
		"did anything fail":          {"is everything ok?", "all green?", "did nothing fail"},
		"are there errors":           {"are there no errors?", "no errors?"},
		"is this review positive?":   {"Is this review not positive?", "This review isn't positive."},
	} {
		want := YesNo(plain)
		want.Flipped = true
		for _, opposite := range opposites {
			if got := YesNo(opposite); got != want {
				t.Errorf("YesNo(%q) = %+v, want %+v", opposite, got, want)
			}
		}
	}
}

func TestAllLooksForACounterExample(t *testing.T) {
	got := YesNo("are all the reviews positive")
	want := Pair{Claim: "Some reviews are not positive.", Denial: "All the reviews are positive.", Scope: Anywhere, Flipped: true}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestScope(t *testing.T) {
	for question, want := range map[string]Scope{
		"does anyone want a refund?":           Anywhere,
		"does this mention a deadline?":        Anywhere,
		"is there a merge conflict":            Anywhere,
		"is the customer asking about prices?": Anywhere,
		"is the disk full?":                    Passage,
		"is this mostly about sport?":          Gist,
		"is the tone polite?":                  Gist,
	} {
		if got := YesNo(question).Scope; got != want {
			t.Errorf("YesNo(%q) has scope %d, want %d", question, got, want)
		}
	}
}

func TestCriteria(t *testing.T) {
	for _, c := range []struct {
		question, yes, no string
		want              Pair
	}{
		{"urgent?", "The sender needs help today", "It can wait", Pair{Claim: "The sender needs help today.", Denial: "It can wait."}},
		{"spam?", "unsolicited advertising", "a personal message", Pair{Claim: "This is unsolicited advertising.", Denial: "This is a personal message."}},
		{"is this urgent?", "yes", "no", YesNo("is this urgent?")},
		{"", "The disk is full", "", YesNo("is the disk full?")},
		{"", "", "The disk is full", Pair{Claim: "The disk is full.", Denial: "The disk is not full.", Flipped: true}},
	} {
		if got := WithCriteria(c.question, c.yes, c.no); got != c.want {
			t.Errorf("WithCriteria(%q, %q, %q) = %+v, want %+v", c.question, c.yes, c.no, got, c.want)
		}
	}
}

func TestChecked(t *testing.T) {
	fields := []string{"source", "statement", "question"}
	for question, want := range map[string]int{
		"Is the `statement` supported by the source?":                1,
		"According to the source, is the answer to the question yes": 2,
		"Is the statement polite?":                                   -1,
		"Is the statement about billing correct?":                    -1,
		"Is the source accurate?":                                    -1,
	} {
		if got := Checked(question, fields); got != want {
			t.Errorf("Checked(%q) = %d, want %d", question, got, want)
		}
	}
	if got := Checked("Is the answer to the question correct?", []string{"question", "answer"}); got != -1 {
		t.Errorf("a question about the answer field was taken for a check of field %d", got)
	}
}

func TestContextAndQuestion(t *testing.T) {
	const instructions = "Dr. Lee is furious. Is this person angry? Be strict."
	if got := Question(instructions); got != "Is this person angry?" {
		t.Errorf("Question = %q", got)
	}
	if got := Context(instructions); got != "Dr. Lee is furious. Be strict." {
		t.Errorf("Context = %q", got)
	}
}

func TestAnyWordsGiveAClaim(t *testing.T) {
	vocabulary := phrase(string(functionWords+adverbs+indefinites+commands+degrees) +
		` fail passed tests many much whether if please isn't what's ? . , : " ' é 日本 3 rate no none nothing at least one or not`)
	words := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(vocabulary), 0, 7), func(words []string) string { return strings.Join(words, " ") })
	text := rapid.OneOf(words, words, words, rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			question, answer := text.Draw(t, "question"), text.Draw(t, "answer")
			claims := append(Levels(question, []string{answer, "2"}), Choice(question).Fill(answer),
				YesNo(question).Denial, WithCriteria(question, answer, "").Claim, Context(question))
			if YesNo(question).Claim == "" || !utf8.ValidString(strings.Join(claims, "")) {
				t.Fatalf("claims %q", claims)
			}
			NewReach(question, []string{answer}).Covers(answer)
			Checked(question, []string{answer})
			IsCatchAll(question, answer)
			BareProse(question)
			Quality(question, answer)
		}
	})
}
