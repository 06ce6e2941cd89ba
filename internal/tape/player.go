package tape

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"sayso/internal/fingerprint"
	"sayso/protocol"
)

// Player is a [protocol.Model] that answers from a tape.
type Player struct {
	path string
	info protocol.Info

	mu   sync.Mutex
	runs []*run // in the order of recording
}

// run holds what one recording got from one model.
type run struct {
	provider, model string
	hasher          *fingerprint.Hasher
	lines           map[string][]line // by key, in the order asked
}

// Open reads a tape. The model may be empty if the tape holds only one.
func Open(path, model string) (*Player, error) {
	lines, err := readLines(path)
	if err != nil {
		return nil, err
	}
	if lines, err = ofModel(path, lines, model); err != nil {
		return nil, err
	}
	last := lines[len(lines)-1]
	player := &Player{path: path, info: protocol.Info{
		Provider: "replay", Name: last.Asked, Revision: last.Run,
		MaxOptions: last.MaxOptions, MaxLevels: last.MaxLevels, Learns: last.Learns, BatchRows: 256,
	}}
	runs := make(map[[3]string]*run)
	for _, l := range lines {
		name := [3]string{l.Run, l.Provider, l.Asked}
		if runs[name] == nil {
			runs[name] = &run{l.Provider, l.Asked, fingerprint.New([]byte(l.Run)), make(map[string][]line)}
			player.runs = append(player.runs, runs[name])
		}
		runs[name].lines[l.Key] = append(runs[name].lines[l.Key], l)
	}
	return player, nil
}

func readLines(path string) ([]line, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, protocol.Errorf(protocol.ErrSetup, "cannot read the tape: %w; record one with --record-tape", err)
	}
	var lines []line
	number := 0
	for text := range bytes.Lines(data) {
		number++
		var l line
		switch err := json.Unmarshal(bytes.TrimSpace(text), &l); {
		case l.Version > version:
			return nil, protocol.Errorf(protocol.ErrSetup, "the tape %s was recorded by a newer sayso; upgrade, or record it again", path)
		case errors.Is(err, io.ErrUnexpectedEOF):
			// A blank line, or one that a killed run left unfinished.
		case err != nil || l.Version < 1:
			return nil, protocol.Errorf(protocol.ErrSetup, "line %d of %s is not part of a tape; record one with --record-tape", number, path)
		default:
			lines = append(lines, l)
		}
	}
	if len(lines) == 0 {
		return nil, protocol.Errorf(protocol.ErrSetup, "the tape %s holds no answers; record it again with --record-tape", path)
	}
	return lines, nil
}

// ofModel keeps the lines of one model, named as it was asked for or as it answered.
func ofModel(path string, lines []line, model string) ([]line, error) {
	var models []string
	for _, l := range lines {
		if !slices.Contains(models, l.Asked) {
			models = append(models, l.Asked)
		}
	}
	if model == "" && len(models) == 1 {
		return lines, nil
	}
	lines = slices.DeleteFunc(lines, func(l line) bool { return model == "" || l.Asked != model && l.Model != model })
	if len(lines) == 0 {
		return nil, protocol.Errorf(protocol.ErrSetup, "the tape %s holds answers from %s; give --model one of those names", path, strings.Join(models, ", "))
	}
	return lines, nil
}

// Info describes the recorded model, under the provider "replay".
func (p *Player) Info() protocol.Info { return p.info }

// Answer replays each row from the latest run that holds it. A row that the run
// asked several times gets those answers in turn, and then the last again.
func (p *Player) Answer(_ context.Context, rows []protocol.Request) []protocol.Result {
	p.mu.Lock()
	defer p.mu.Unlock()
	results := make([]protocol.Result, len(rows))
	for i, row := range rows {
		results[i].Response, results[i].Err = p.replay(row)
	}
	return results
}

func (p *Player) replay(request protocol.Request) (protocol.Response, error) {
	for _, run := range slices.Backward(p.runs) {
		key := key(run.hasher, run.provider, run.model, request)
		lines := run.lines[key]
		if len(lines) > 1 {
			run.lines[key] = lines[1:]
		}
		if len(lines) > 0 && len(lines[0].Answers) == len(request.Questions) {
			return lines[0].response(request.Questions), nil
		}
	}
	return protocol.Response{}, protocol.Errorf(protocol.ErrInvalid,
		"the tape %s has no answer from %s for this text and question, with the options in this order; record it with --record-tape", p.path, p.info.Name)
}

func (l line) response(questions []protocol.Question) protocol.Response {
	response := protocol.Response{
		Model:   l.Model,
		Answers: make(protocol.Answers, len(questions)),
		Usage:   protocol.Usage{InputTokens: l.InputTokens, OutputTokens: l.OutputTokens},
	}
	for i, question := range questions {
		recorded := l.Answers[i]
		if recorded == nil {
			response.Answers[i] = protocol.Answer{ID: question.ID, Type: question.Type,
				Err: protocol.Errorf(protocol.ErrBadAnswer, "invalid answer: the one for %q was invalid when it was recorded; record it again", question.ID)}
			continue
		}
		replayed := protocol.NewAnswer(question, recorded.Probabilities)
		replayed.Best, replayed.Score = recorded.Best, recorded.Score
		response.Answers[i] = replayed.Conform(question)
	}
	return response
}
