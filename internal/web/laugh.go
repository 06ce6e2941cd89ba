package web

import (
	"context"

	"sayso"
	"sayso/tools/laugh"
)

type laughChoices struct {
	Examples []laugh.Example `json:"examples"`
	Audience []laugh.Group   `json:"audience"`
}

func laughExamples(context.Context, none) (laughChoices, error) {
	return laughChoices{laugh.Examples(), laugh.DefaultAudience()}, nil
}

// upload is a file from the page, which knows its name but not its folder.
type upload struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

func (s *session) transcribe(ctx context.Context, file upload) ([]laugh.Cue, error) {
	return laugh.Transcribe(ctx, s.now().client, sayso.Recording(file))
}

type speech struct {
	Script   string        `json:"script"`
	Cues     []laugh.Cue   `json:"cues"`
	Files    []string      `json:"files"`
	Occasion string        `json:"occasion"`
	Audience []laugh.Group `json:"audience"`
}

type playedLine struct {
	Line  laugh.Line `json:"line"`
	Total int        `json:"total"`
}

type verdict struct {
	laugh.Result
	Byline string `json:"byline"`
}

func (s *session) play(ctx context.Context, given speech, emit func(playedLine)) (verdict, error) {
	ctx, byline := meter(ctx)
	input := laugh.Input{Script: given.Script, Cues: given.Cues, Files: given.Files, Occasion: given.Occasion, Audience: given.Audience}
	result, err := laugh.Run(ctx, s.now().client, input, func(p laugh.Progress) { emit(playedLine{p.Line, p.Total}) })
	return verdict{result, byline(result.Model)}, err
}
