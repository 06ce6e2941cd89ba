package chat

import (
	"cmp"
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
const cannedChars = 300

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
	options, texts := r.cannedOptions(replies)
	var answer sayso.Answer
	var err error
	if r.info.Learns {
		answer, err = r.pickAndCheck(ctx, options)
	} else {
		answer, err = r.tournament(ctx, r.talk.state(), sayso.Choice("Which reply answers the last message?").WithEscape(), options)
	}
	r.result.Reply = texts[answer.Label()]
	return err
}

// cannedOptions returns an option for each distinct reply, and the reply that each option's name stands for.
func (r *reply) cannedOptions(replies []Canned) (options []protocol.Option, texts map[string]string) {
	texts = map[string]string{protocol.NoneOfThese: ""}
	seen := make(map[Canned]bool)
	for i, canned := range replies {
		if seen[canned] {
			continue
		}
		seen[canned] = true
		// Redacted before they are clipped, which could leave half a secret.
		name, when := clipped(r.screenText(canned.Text), cannedChars), clipped(r.screenText(canned.When), cannedChars)
		if _, taken := texts[name]; taken {
			name = fmt.Sprintf("%s (%d)", name, i+1)
		}
		texts[name], options = canned.Text, append(options, protocol.Option{Name: name, Description: sayso.Text(when)})
	}
	return options, texts
}

// pickAndCheck is for the built-in model, which ranks replies well but cannot tell when "none of these"
// is right. So its best reply must also beat, by a wide margin, sentences that answer nothing.
func (r *reply) pickAndCheck(ctx context.Context, options []protocol.Option) (sayso.Answer, error) {
	const question, margin = "What is the best reply to this message?", 2.0 / 3
	state := sayso.Text(r.talk.message)
	best, err := r.tournament(ctx, state, sayso.Choice(question), options)
	if err != nil {
		return sayso.Answer{}, err
	}
	check := sayso.Choice(question, "That is not a subject I cover.", "The river runs past the old farm.",
		"Chemistry is taught in most schools.", "The band played until midnight.")
	isBest := func(o protocol.Option) bool { return o.Name == best.Label() }
	check.Options = append(slices.DeleteFunc(check.Options, isBest), options[slices.IndexFunc(options, isBest)])
	checked, err := r.ask(ctx, Final, state, check, nil)
	if err != nil || checked.Probability(best.Label()) < margin {
		return sayso.Answer{}, cmp.Or(err, errNoneFits)
	}
	return best, nil
}
