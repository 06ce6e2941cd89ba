package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sayso"
	"sayso/protocol"
)

// MaxReplies is the most canned replies that one message is matched against.
const MaxReplies = 5000

// cannedChars is how much of a canned reply the model reads.
const cannedChars = 400

// ParseReplies reads canned replies, one a line. A line may first say what it answers, followed by a tab.
func ParseReplies(text string) ([]Canned, error) {
	var replies []Canned
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		when, reply, described := strings.Cut(strings.TrimSpace(line), "\t")
		if !described {
			when, reply = "", when
		}
		if reply != "" {
			replies = append(replies, Canned{Text: strings.TrimSpace(reply), When: strings.TrimSpace(when)})
		}
	}
	if len(replies) == 0 {
		return nil, errors.New("there are no replies; write one a line")
	}
	return replies, checkReplies(replies)
}

func checkReplies(replies []Canned) error {
	if len(replies) > MaxReplies {
		return protocol.Errorf(protocol.ErrTooLarge, "there are %d replies and chat takes %d; keep fewer", len(replies), MaxReplies)
	}
	if slices.ContainsFunc(replies, func(c Canned) bool { return strings.TrimSpace(c.Text) == "" }) {
		return errors.New("a canned reply is empty; remove it")
	}
	return nil
}

func (r *reply) pickCanned(ctx context.Context, replies []Canned) error {
	var options []protocol.Option
	texts := map[string]string{protocol.NoneOfThese: ""}
	for i, canned := range slices.Compact(slices.Clone(replies)) {
		// Redacted before it is clipped, which could leave half a secret.
		name, err := r.screenText(canned.Text)
		if err != nil {
			return err
		}
		name = clipped(name, cannedChars)
		if known, taken := texts[name]; taken && known == canned.Text && canned.When == "" {
			continue
		} else if taken {
			name = fmt.Sprintf("%s (%d)", name, i+1)
		}
		texts[name], options = canned.Text, append(options, protocol.Option{Name: name, Description: sayso.Text(canned.When)})
	}
	state, instructions := r.talk.state(), "Which reply answers the last message?"
	if r.wholeWords {
		state, instructions = sayso.Text(r.talk.message), "What is this message about?"
	}
	answer, err := r.tournament(ctx, state, instructions, options)
	r.result.Reply = texts[answer.Label()]
	return err
}
