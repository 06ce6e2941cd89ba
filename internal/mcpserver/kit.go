package mcpserver

import (
	"context"
	"errors"
	"fmt"

	"sayso"
	"sayso/internal/render"
	"sayso/tools/bisect"
	"sayso/tools/collide"
	"sayso/tools/laugh"
	"sayso/tools/physics"
	"sayso/tools/steer"
)

func (s *Server) addKit() {
	add(s, tool{
		name: "laugh", title: "Laugh Track",
		description: "Laugh Track: play a speech, stand-up set or pitch to a simulated room of 200 people. Use it when the user is rehearsing one. " +
			"Each line gets laugh, warmth and landed scores from 0 to 100, and rework names the three to rewrite first. The scores are a model's judgment, not a measured audience. " +
			"A recording goes to the user's transcription server and cannot be redacted: tell the user so before you pass one.",
	}, runLaugh)
	add(s, tool{
		name: "steer", title: "Steering Wheel", optional: []string{"text"},
		description: "Steering Wheel: judge each sentence of a draft, and flag those that are off-goal, filler, a repetition, or hold a specific that looks invented. " +
			"Use it on a draft before it goes out, yours included, then rewrite only the flagged sentences. Give the goal and the sources if you have them.",
	}, runSteer)
	add(s, tool{
		name: "physics", title: "Anything-vs-Anything Physics",
		description: "Physics: say what happens when any things meet, by common sense: an outcome, an intensity and eleven effects for every pair. " +
			"Use it to settle a collision in a game, sandbox or story, then narrate it yourself. It is not a simulation.",
	}, runPhysics)
	add(s, tool{
		name: "collide", title: "Collision Engine",
		description: "Collision Engine: score pairs of notes in a folder for being surprising and useful if combined. Use it to find ideas in the user's notes, " +
			"then turn the best pairs into proposals yourself. Above 500 pairs it stops with an estimate: show the user that before you set yes.",
	}, runCollide)
	if !s.options.Trusted {
		s.withhold("bisect", "bisect runs commands, so it is off over HTTP; the user can turn it on by starting `sayso mcp --http` with --allow-run")
		return
	}
	add(s, tool{
		name: "bisect", title: "Semantic Bisect", runs: true,
		description: "Semantic Bisect: find the commit where a command's output went wrong in a way that no test catches, such as a message that turned rude. " +
			"Use it when you know a commit that was good. It RUNS the command at old commits, in a temporary worktree that leaves the checkout alone. It returns first_bad, or a range if skipped commits hide the culprit.",
	}, runBisect)
}

type laughInput struct {
	laugh.Input
	File  string `json:"file,omitempty" jsonschema:"a text file that holds the speech, in place of script"`
	Audio string `json:"audio,omitempty" jsonschema:"the path of a recording of the speech (MP3, M4A, WAV or WebM, up to 24 MB), in place of script"`

	Detail bool `json:"detail,omitempty" jsonschema:"also fill each line's groups and word times, which more than doubles the result"`
}

func runLaugh(ctx context.Context, c *call, in laughInput) (result laugh.Result, err error) {
	switch written := in.Script != "" || in.File != ""; {
	case written == (in.Audio != ""):
		err = errors.New(`give one of "script", "file" and "audio"`)
	case written:
		var path string
		path, err = c.fill(ctx, &in.Script, "script", in.File)
		in.Files = paths(path)
	default:
		in.Recording.Data, in.Recording.Name, err = c.readFile(ctx, in.Audio, sayso.MaxRecordingBytes)
	}
	if err != nil {
		return result, err
	}
	result, err = laugh.Run(ctx, c.client, in.Input, func(p laugh.Progress) {
		c.progress(p.Done, p.Total, fmt.Sprintf("%s, %d: %s", p.Line.Reaction, p.Line.Landed, p.Line.Text))
	})
	for i := 0; i < len(result.Lines) && !in.Detail; i++ {
		line := &result.Lines[i]
		if line.Groups = nil; line.Delivery != nil {
			line.Delivery.Words = nil
		}
	}
	return result, err
}

type steerInput struct {
	steer.Input
	File        string `json:"file,omitempty" jsonschema:"a file that holds the draft, in place of text"`
	SourcesFile string `json:"sources_file,omitempty" jsonschema:"a file that holds the sources, in place of sources"`
}

func runSteer(ctx context.Context, c *call, in steerInput) (steer.Result, error) {
	draft, err := c.require(ctx, &in.Text, "text", in.File)
	if err != nil {
		return steer.Result{}, err
	}
	sources, err := c.fill(ctx, &in.Sources, "sources", in.SourcesFile)
	if err != nil {
		return steer.Result{}, err
	}
	in.Files = paths(draft, sources)
	return steer.Run(ctx, c.client, in.Input, func(p steer.Progress) { c.progress(p.Done, p.Total, p.Sentence.Text) })
}

func runPhysics(ctx context.Context, c *call, in physics.Input) (physics.Result, error) {
	return physics.Run(ctx, c.client, in, func(p physics.Progress) {
		c.progress(p.Done, p.Total, fmt.Sprintf("%s, %s: %s", p.Collision.First, p.Collision.Second, p.Collision.Outcome))
	})
}

type collideInput struct {
	Folder string `json:"folder" jsonschema:"the folder of Markdown or text notes"`
	collide.Input
}

func runCollide(ctx context.Context, c *call, in collideInput) (collide.Result, error) {
	notes, err := c.openFolder(ctx, in.Folder)
	if err != nil {
		return collide.Result{}, err
	}
	defer notes.Close()
	in.Files, in.Root = notes.files, notes.path
	return collide.Run(ctx, c.client, in.Input, func(p collide.Progress) {
		c.progress(p.Done, p.Total, fmt.Sprintf("%s, estimated at %s", render.Count(p.Estimate.Pairs, "pair"), render.Cost(p.Estimate.Usage)))
	})
}

func runBisect(ctx context.Context, c *call, in bisect.Input) (bisect.Result, error) {
	repo, err := c.locateFolder(ctx, in.Repo)
	if err != nil {
		return bisect.Result{}, err
	}
	in.Repo = repo.path
	return bisect.Run(ctx, c.client, in, func(p bisect.Progress) {
		c.progress(p.Done, 0, fmt.Sprintf("%s %.10s %s", p.Step.Verdict, p.Step.Commit.Hash, p.Step.Commit.Subject))
	})
}
