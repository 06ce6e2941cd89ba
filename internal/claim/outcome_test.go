package claim

import "testing"

func TestPassOrFailIsAskedAsAnyFailure(t *testing.T) {
	pair, passed, failed, ok := Outcome("how did the tests go?", []string{"failed", "passed"})
	if !ok || passed != 1 || failed != 0 || pair != YesNo("did all tests pass?") {
		t.Errorf("got %+v, %d, %d, %v", pair, passed, failed, ok)
	}
	if _, _, _, ok := Outcome("how did the lint step go?", []string{"pass", "fail"}); ok {
		t.Error("a question about one step was taken for the whole run")
	}
}

func TestIsTrouble(t *testing.T) {
	for claim, want := range map[string]bool{
		"A test failed.": true, "There are errors in this log.": true, "Something went wrong.": true,
		"A login failed.": false, "No test failed.": false, "There is a test.": false,
	} {
		if IsTrouble(claim) != want {
			t.Errorf("IsTrouble(%q) is not %v", claim, want)
		}
	}
}

func TestSigns(t *testing.T) {
	for question, want := range map[string]bool{
		"did it compile?":                    true,
		"did the deploy go well?":            true,
		"should someone be paged?":           true,
		"should I be worried about this?":    true,
		"should this be escalated to legal?": false,
		"is this an emergency?":              true,
		"was someone paged?":                 false,
		"did it go to Spain?":                false,
	} {
		if got := YesNo(question).Sign != ""; got != want {
			t.Errorf("%q has a sign: %v", question, got)
		}
	}
}
