package recipe

import (
	"testing"

	"sayso/protocol"
)

func TestBind(t *testing.T) {
	content := func(json string) protocol.Content {
		c, err := protocol.JSON([]byte(json))
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	const ticket = `{"user_name":"Ann","ticket":{"body":"It broke down.","tags":["a",null,7]},"reply":"So sorry."}`
	for _, c := range []struct{ state, about, instructions, wantQuestion, wantText string }{
		{ticket, "", `"is it bad?"`, "is it bad?", "user name: Ann\nbody: It broke down.\ntags: a\ntags: 7\nreply: So sorry."},
		{ticket, "", "\"is `ticket.body` urgent?\"", "is the body urgent?", "It broke down."},
		{ticket, "", "\"does the reply address `ticket.body`?\"", "does the reply address the body?", "body: It broke down.\nreply: So sorry."},
		{`"ls"`, "", "\"is `rm` used?\"", "is `rm` used?", "ls"},
		{`["one thing","another thing"]`, "", "\"is `[1]` big?\"", "is this big?", "another thing"},
		{`{"text":"Ann left.","claim":"Ann went away."}`, "", `"Is the claim true?"`, "Ann went away.", "Ann left."},
		{`"a shop"`, "", `{"text":"It broke.","question":"is it bad?"}`, "is it bad?", "It broke."},
		{`"It broke."`, "a shop", `"is it bad?"`, "is it bad?", "It broke."},
		{`"(none)"`, "a shop", `"is it a business?"`, "is it a business?", "a shop"},
		{`"(none)"`, "", `"It broke. Is it bad?"`, "It broke. Is it bad?", "It broke."},
		{`"(none)"`, "", `"is ice cold?"`, "is ice cold?", ""},
	} {
		r := newRow(protocol.Request{State: content(c.state), About: protocol.Text(c.about)})
		asked, text := r.bind(protocol.Question{Type: protocol.TypeNoul, Instructions: content(c.instructions)})
		if asked.instructions != c.wantQuestion || text.whole != c.wantText {
			t.Errorf("%s of %s: asks %q of %q, want %q of %q", c.instructions, c.state, asked.instructions, text.whole, c.wantQuestion, c.wantText)
		}
	}
}
