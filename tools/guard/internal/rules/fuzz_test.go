package rules

import "testing"

// FuzzParse holds that a file which parses has only whole rules, and that they can be tried on their examples.
func FuzzParse(f *testing.F) {
	f.Add(gitRules)
	f.Add("version 1\nset $tools a|b\nrule my.rule ask\nwhy it deletes\nsafer do not\nmatch $tools ... rm --force|-f\nunless a --dry-run\nhit a x rm -f\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse("fuzz", text)
		if err != nil {
			return
		}
		for _, rule := range file.Rules() {
			if rule.ID == "" || rule.Verdict != Allow && rule.Verdict != Ask && rule.Verdict != Block {
				t.Errorf("rule %q has the verdict %q", rule.ID, rule.Verdict)
			}
			rule.Verify(t.Context())
		}
	})
}
