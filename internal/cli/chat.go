package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sayso"
	"sayso/internal/lines"
	"sayso/internal/render"
	"sayso/internal/statetext"
	"sayso/protocol"
	"sayso/tools/chat"
)

// chatSession is one run of sayso chat.
type chatSession struct {
	*app
	input      chat.Input
	unfinished bool // a reply was declined or cut short
}

func (a *app) chatCommand() *cobra.Command {
	s := &chatSession{app: a}
	var replies string
	var exitCode bool
	cmd := &cobra.Command{
		Use:   "chat [MESSAGE]",
		Short: "Talk to a chatbot that types by choosing",
		Long: `Talk to a chatbot that types by choosing: the model plans each reply, then picks it one key a request.
With no message, each line of stdin is one, and gets one line in reply.`,
		Example: `  sayso chat
  sayso chat "what is the capital of France?"
  sayso chat --replies replies.txt < messages.txt`,
		Args: argsBetween(0, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if s.input.Settings, err = chat.LoadSettings(&a.options); err != nil {
				return err
			}
			if cmd.Flags().Changed("replies") {
				if err := s.readReplies(cmd, replies); err != nil {
					return err
				}
			}
			switch {
			case len(args) > 0:
				err = s.answer(cmd.Context(), args[0])
			case a.stdinIsTerminal():
				err = s.converse(cmd.Context())
			default:
				err = s.answerLines(cmd.Context())
			}
			if err == nil || a.client().Usage().Calls > 0 {
				a.noteUsage()
			}
			if err == nil && exitCode && s.unfinished {
				return statusUnsure
			}
			return err
		},
	}
	cmd.Flags().StringVar(&replies, "replies", "", "pick among the canned replies in this `file`, one a line")
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit 3 if no canned reply fits, or a cap cuts a reply short")
	cmd.PersistentFlags().BoolVar(&s.input.WholeWords, "whole-words", false, "offer words in place of letters, as to the built-in model")
	cmd.AddCommand(a.chatEvalCommand(&s.input))
	return cmd
}

func (s *chatSession) readReplies(cmd *cobra.Command, path string) error {
	if path == "" {
		return errors.New("--replies is empty; give it a file with one reply a line")
	}
	if err := s.client().MaySend(path); err != nil {
		return err
	}
	text, err := s.readText(cmd, path, maxToolInputMB)
	if err != nil {
		return err
	}
	if s.input.Replies, err = chat.ParseReplies(text); err != nil {
		return fmt.Errorf("%s: %w", inputName(path), err)
	}
	return nil
}

// converse prompts for messages until ctrl-d or ctrl-c.
func (s *chatSession) converse(ctx context.Context) error {
	info, err := s.client().Info()
	if err != nil {
		return err
	}
	fmt.Fprintln(s.stderr, s.err.Dim(render.Line(info.Name)+" replies by choosing keys. ctrl-d leaves."))
	for {
		message, err := s.promptLine(ctx, s.err.Bold("you")+"    ")
		if errors.Is(err, io.EOF) || ctx.Err() != nil {
			return nil
		}
		if err == nil && message != "" {
			err = s.answer(ctx, message)
		}
		passing := []protocol.Kind{protocol.ErrTooLarge, protocol.ErrBlocked, protocol.ErrBadAnswer, protocol.ErrOutage, protocol.ErrTimeout}
		if slices.Contains(passing, protocol.KindOf(err)) {
			s.notef("%s", render.Block(err.Error()))
		} else if err != nil {
			return err
		}
	}
}

// answerLines replies to each line as it arrives, so that another program can hold the conversation.
func (s *chatSession) answerLines(ctx context.Context) error {
	decoded, _ := lines.Decode(statetext.Patient(ctx, s.stdin, 0))
	for line, err := range lines.Split(decoded, '\n') {
		if err != nil {
			return err
		}
		if strings.TrimSpace(line.Text) == "" {
			continue
		}
		if err := s.answer(ctx, line.Text); err != nil {
			return fmt.Errorf("line %d: %w", line.Number, err)
		}
	}
	if len(s.input.History) == 0 {
		return errors.New("no message given; pipe in one a line, or see sayso chat --help")
	}
	return nil
}

func (s *chatSession) answer(ctx context.Context, message string) error {
	s.input.Message = message
	s.showProgress(s.err.Bold("sayso") + "  " + s.err.Dim("planning"))
	result, err := chat.Run(ctx, s.client(), s.input, s.showTyping)
	if err != nil {
		return err
	}
	s.input.History = append(s.input.History, chat.Turn{Message: message, Reply: result.Reply})
	s.unfinished = s.unfinished || result.Ended != chat.Sent
	if s.out.Terminal && !s.json {
		return s.printf("%s\n", s.drawReply(result))
	}
	if s.json {
		err = s.printJSON(result)
	} else {
		err = s.printf("%s\n", render.Line(result.Reply))
	}
	if result.Note != "" {
		s.notef("%s", result.Note)
	}
	return err
}

func (s *chatSession) showTyping(event chat.Event) {
	doing := "choosing a word"
	if event.Key != "" {
		doing = "[" + render.Line(strings.TrimPrefix(event.Key, chat.WordKey)) + "]"
	}
	s.showProgress(s.err.Bold("sayso") + "  " + render.Line(event.Text) + "▌ " + s.err.Dim(doing+" · "+chatTotals(event.Totals)))
}

func (s *chatSession) drawReply(result chat.Result) string {
	const indent = len("sayso  ")
	said := s.out.Wrap(render.Line(result.Reply), indent)
	if result.Note != "" {
		said += "\n" + s.out.Yellow(s.out.Wrap(result.Note, indent))
	}
	facts := slices.DeleteFunc([]string{result.Goal, chatTotals(result.Totals)}, func(fact string) bool { return fact == "" })
	return s.out.Bold("sayso") + "  " + strings.TrimSpace(said) + "\n" + s.out.Dim(s.out.Wrap(strings.Join(facts, " · "), indent))
}

func chatTotals(totals chat.Totals) string {
	return strings.Join([]string{
		render.Duration(time.Duration(totals.Seconds * float64(time.Second))), render.Count(totals.Keys, "key"), render.Count(totals.Requests, "request"),
		render.Cost(sayso.Usage{USD: totals.USD, CostUnknown: totals.CostUnknown}),
	}, " · ")
}
