package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sayso"
	"sayso/internal/config"
	"sayso/internal/plain"
	"sayso/internal/render"
	"sayso/protocol"
)

// session is what lasts from line to line. Only the goroutine that reads lines touches it.
type session struct {
	options  Options
	style    render.Style
	client   *sayso.Client
	info     protocol.Info
	state    state
	spent    protocol.Usage // by the models before this one
	trusted  []string       // programs that run unasked
	redacted []string       // kinds of text that the user has been told were replaced
}

// step is what a line leads to.
type step struct {
	text    string        // to show
	confirm *shellCommand // to ask about before it runs
	doing   string        // what work does, for the status line
	work    work
	exit    bool
}

// work is something slow. It runs aside, and must leave the session to the outcome that it returns.
type work func(context.Context) outcome

// outcome changes the session and returns what to show.
type outcome func() string

func newSession(options Options, style render.Style) (*session, error) {
	s := &session{options: options, style: style, client: sayso.New(&options.Client)}
	if origin := options.Loaded.Origin; !options.Loaded.State.IsZero() {
		s.state = state{text: options.Loaded.State.String(), name: origin.Source, source: origin.Source, files: origin.Files}
	}
	var err error
	if s.info, err = s.client.Info(); err != nil {
		return nil, errors.Join(err, s.client.Close())
	}
	return s, nil
}

func (s *session) greeting() string {
	return s.style.Wrap(s.style.Bold("sayso")+s.style.Dim(" · ask a question, or type /help"), 0)
}

func (s *session) note(format string, args ...any) string {
	return s.style.Dim(s.style.Wrap(render.Line(fmt.Sprintf(format, args...)), 2))
}

func (s *session) warning(message string) string {
	return s.style.Yellow(s.style.Wrap("warning: "+render.Line(message), 0))
}

func (s *session) failure(err error) string {
	if errors.Is(err, context.Canceled) {
		return s.note("cancelled")
	}
	return s.style.Red(s.style.Wrap("✗ "+render.Block(err.Error()), 0))
}

func (s *session) failed(err error) outcome { return func() string { return s.failure(err) } }

func (s *session) ask(line string) step {
	client, judged := s.client, s.state
	return step{doing: "asking", work: func(ctx context.Context) outcome {
		started := time.Now()
		line, mentioned, err := pullFiles(line)
		if err != nil {
			return s.failed(err)
		}
		if mentioned.text != "" {
			judged = mentioned
		}
		readings, err := plain.Read(ctx, client, line)
		if err != nil {
			return s.failed(err)
		}
		request := judged.request()
		for _, question := range plain.Questions(readings) {
			if s.options.Settings.Escape {
				question = question.WithEscape()
			}
			request.Questions = append(request.Questions, question)
		}
		response, err := client.Do(ctx, request)
		if err != nil {
			return s.failed(err)
		}
		took := time.Since(started)
		return func() string { return s.answers(readings, response, took, judged) }
	}}
}

func (s *session) answers(readings []plain.Reading, response protocol.Response, took time.Duration, judged state) string {
	var parts []string
	for i, reading := range readings {
		answer := response.Answers[i]
		parts = append(parts, s.style.Reading(reading.Heading(), reading.String(), answer, reading.Hint(answer)))
	}
	if kinds := s.client.Redacted(); !slices.Equal(kinds, s.redacted) {
		s.redacted = kinds
		parts = append(parts, s.note("redacted before sending: %s", strings.Join(kinds, ", ")))
	}
	return strings.Join(append(parts, s.style.Footer(response, took, judged.String())), "\n")
}

func (s *session) cost(string) step {
	return step{text: s.note("%s", render.Usage(s.spent.Add(s.client.Usage())))}
}

func (s *session) describeModel() string {
	if s.info.Remote() {
		return s.note("%s from %s, at %s", s.info.Name, s.info.Provider, s.info.Endpoint)
	}
	return s.note("%s from %s, in this process", s.info.Name, s.info.Provider)
}

// model shows the model, or changes it once the new one has proved usable.
func (s *session) model(argument string) step {
	if argument == "" {
		return step{text: s.describeModel() + "\n" + s.note("/model [PROVIDER] [NAME] changes it; providers: %s", strings.Join(config.Providers(), ", "))}
	}
	options, err := s.optionsFor(strings.Fields(argument))
	if err != nil {
		return step{text: s.failure(err)}
	}
	return step{doing: "loading the model", work: func(ctx context.Context) outcome {
		client := sayso.New(&options)
		info, err := client.Info()
		if err == nil {
			err = client.Warm(ctx)
		}
		if err != nil {
			return s.failed(errors.Join(err, client.Close()))
		}
		return func() string {
			s.spent = s.spent.Add(s.client.Usage())
			err := s.client.Close()
			if s.client, s.info, s.redacted = client, info, nil; err != nil {
				return s.warning(err.Error()) + "\n" + s.describeModel()
			}
			return s.describeModel()
		}
	}}
}

func (s *session) optionsFor(words []string) (sayso.Options, error) {
	options := s.options.Client
	options.Provider, options.Model = s.info.Provider, ""
	switch {
	case slices.Contains(config.Providers(), words[0]):
		options.Provider, words = words[0], words[1:]
	case words[0] == "base" || words[0] == "large":
		options.Provider = config.Local
	}
	if len(words) > 1 {
		return options, errors.New("too many words; use /model [PROVIDER] [NAME]")
	}
	if options.RecordTape != "" {
		return options, errors.New("a tape is being recorded from this model; start sayso again to use another")
	}
	options.Model = strings.Join(words, "")
	// The cap is for the run, so the next client gets only what is left of it.
	if spent := s.spent.Add(s.client.Usage()).USD; spent > 0 {
		limit := *cmp.Or(options.MaxUSD, s.options.Settings.MaxUSD, new(config.DefaultMaxUSD))
		options.MaxUSD = new(max(limit-spent, 0))
	}
	return options, nil
}
