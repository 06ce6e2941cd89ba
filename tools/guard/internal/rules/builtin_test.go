package rules

import "testing"

func TestBuiltinRulesAreWellFormedAndPassTheirExamples(t *testing.T) {
	seen := map[string]bool{}
	for _, f := range Builtin() {
		if _, err := Parse(f.Name, f.text); err != nil {
			t.Fatal(err)
		}
		for _, r := range f.Rules() {
			if seen[r.ID] || r.Verdict == Allow || len(r.Hits) == 0 || len(r.Misses) == 0 {
				t.Errorf("%s must have a name of its own, object, and have a hit and a miss", r.ID)
			}
			seen[r.ID] = true
			for _, failure := range r.Verify(t.Context()) {
				t.Error(failure)
			}
		}
	}
	if len(seen) == 0 {
		t.Fatal("no rules are embedded")
	}
}
