package curate

import (
	"strings"
	"testing"
)

func TestRules(t *testing.T) {
	var seen duplicates
	for i, c := range []struct{ record, want string }{
		{`{"text": "Tie the boat to the ring, then tie the oars to the boat."}`, ""},
		{`"tie the boat to the ring then tie the oars to the boat"`, "near-duplicate of line 1"},
		{`"write to kim@example.com"`, "personal data or a credential: email"},
		{`{"text": "Send it to 18 Mill Road, Leeds."}`, "a street address"},
		{`{"source": "Good morning to you", "target": "Bonjour"}`, ""},
		{`{"source": "Good day to you", "target": "Bonjour"}`, ""},
		{`{"text": "春になると川の水が増えるので、古い家はどれも高い柱の上に建てられているのだと祖母から聞いたことがあります"}`, ""},
		{`{"text": "春になると川の水が増えるので、古い家はどれも高い柱の上に建てられているのだと祖母から聞いたことがあった"}`, "near-duplicate of line 7"},
		{`{"q": "2+2", "a": "4"}`, "only figures"},
		{`{"text": "!!!"}`, "no words"},
		{`{"text": "N/A"}`, "placeholder text"},
		{`{"text": "Lorem ipsum dolor sit amet"}`, "placeholder text"},
		{`{"text": "` + strings.Repeat("buy it now ", 9) + `"}`, "the same words over and over"},
		{`{"text": "sdfg hjkl xxxxx"}`, "gibberish"},
		{`{"text": "Serve HTML over HTTP with nginx"}`, ""},
	} {
		record := Record{Line: i + 1, Verdict: Keep, Text: c.record}
		text, err := textOf(c.record, nil)
		record.screen(text, &seen)
		if got := strings.Join(record.Reasons, "; "); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v", c.record, got, err)
		}
	}
}
