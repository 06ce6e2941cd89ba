package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"sayso"
	"sayso/protocol"
	"sayso/tools/bisect"
	"sayso/tools/canny"
	"sayso/tools/collide"
	"sayso/tools/compact"
	"sayso/tools/curate"
	"sayso/tools/guard"
	"sayso/tools/laugh"
	"sayso/tools/navigate"
	"sayso/tools/physics"
	"sayso/tools/review"
	"sayso/tools/route"
	"sayso/tools/steer"
	"sayso/tools/walk"
)

// job is one piece of work in the form that each surface takes.
type job struct {
	name, size string

	args      []string
	stdin     string
	call      func(context.Context, *sayso.Client) error
	tool      string
	arguments any // whatever the MCP SDK can encode
	request   protocol.Request
}

// toolJob is a job whose MCP arguments are the tool's own Input.
func toolJob[Input, Event, Result any](
	size string, run func(context.Context, *sayso.Client, Input, func(Event)) (Result, error), input Input, stdin string, args ...string,
) job {
	return job{
		name: args[0], size: size, args: args, stdin: stdin, tool: args[0], arguments: input,
		call: func(ctx context.Context, client *sayso.Client) error {
			_, err := run(ctx, client, input, nil)
			return err
		},
	}
}

// with replaces a job's MCP arguments, for a tool that is given a folder by name.
func (j job) with(arguments map[string]string) job {
	j.arguments = arguments
	return j
}

type questionArguments struct {
	Questions protocol.Questions `json:"questions"`
	State     string             `json:"state,omitempty"`
	Items     []string           `json:"items,omitempty"`
}

func oneShot(state string, question sayso.Question, args ...string) job {
	request := sayso.Request{State: sayso.Text(state), Questions: []sayso.Question{question}}
	return job{
		name: args[0], size: "5 sentences", args: args, stdin: state, request: request,
		tool: "jev_ask", arguments: questionArguments{Questions: request.Questions, State: state},
		call: func(ctx context.Context, client *sayso.Client) error {
			_, err := client.Do(ctx, request)
			return err
		},
	}
}

func mapJob(lines, question string) job {
	questions, items := []sayso.Question{sayso.Noul(question)}, strings.Split(strings.TrimSpace(lines), "\n")
	rows := func(yield func(sayso.Request) bool) {
		for _, item := range items {
			if !yield(sayso.Request{State: sayso.Text(item), Questions: questions}) {
				return
			}
		}
	}
	return job{
		name: "map", size: "30 lines", args: []string{"map", "noul", question}, stdin: lines,
		tool: "map", arguments: questionArguments{Questions: questions, Items: items},
		call: func(ctx context.Context, client *sayso.Client) error {
			for _, err := range client.Stream(ctx, rows) {
				if err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func jobs(in inputs) []job {
	const money, team, urgent = "is this about money?", "which team?", "how urgent is this?"
	state, lines := in.prose(5), in.lines(30)
	return slices.Concat([]job{
		oneShot(state, sayso.Noul(money), "noul", money),
		oneShot(state, sayso.Choice(team, "billing", "repairs", "delivery"), "choice", team, "billing,repairs,delivery"),
		oneShot(state, sayso.Score(urgent, "low", "medium", "high"), "score", urgent, "low|medium|high"),
		{name: "plain language", size: "5 sentences", args: []string{"is this a complaint or a question?"}, stdin: state},
		mapJob(lines, money),
		{name: "filter", size: "30 lines", args: []string{"filter", money}, stdin: lines},
		{name: "rank", size: "30 lines", args: []string{"rank", money}, stdin: lines},
	}, skillJobs(in), kitJobs(in))
}

func skillJobs(in inputs) []job {
	const claim, task = "all tests pass", "who lost the spare key?"
	script := strings.Repeat("git status && go test ./... | tail -n 20\n", in.times)
	diff, tests, records, log, brief, notes := in.diff(3), in.testRun(50), in.records(10), in.lines(40), in.prose(2), in.notes(50)
	return []job{
		toolJob("1 line", guard.Run, guard.Input{Command: script}, script, "guard"),
		toolJob("3 hunks", review.Run, review.Input{Diff: diff}, diff, "review"),
		toolJob("2 sentences", route.Run, route.Input{Task: brief}, brief, "route"),
		toolJob("50 tests", canny.Run, canny.Input{Claim: claim, Tests: tests}, tests, "canny", "--claim", claim, "--tests", "-"),
		toolJob("10 records", curate.Run, curate.Input{Records: records}, records, "curate"),
		toolJob("40 lines", compact.Run, compact.Input{Task: task, Text: log}, log, "compact", task),
		toolJob("50 files", navigate.Run, navigate.Input{Issue: task, Files: os.DirFS(notes)}, "", "navigate", task, "--repo", notes).
			with(map[string]string{"issue": task, "repo": notes}),
		toolJob("50 notes", walk.Run, walk.Input{Question: task, Files: os.DirFS(notes)}, "", "walk", task, "--vault", notes).
			with(map[string]string{"question": task, "vault": notes}),
	}
}

func kitJobs(in inputs) []job {
	const goal, command, symptom = "Explain what went wrong at the shop", "cat message.txt", "the message is rude"
	speech, draft, notes := in.lines(6), in.prose(6), in.notes(2)
	repo, good := in.repository(30)
	things := strings.Split("a snowman,a flamethrower,a rubber duck,a piano,a magnet", ",")
	if in.times == 1 {
		things = things[:2]
	}
	return []job{
		toolJob("6 lines", laugh.Run, laugh.Input{Script: speech}, speech, "laugh"),
		toolJob("6 sentences", steer.Run, steer.Input{Text: draft, Goal: goal}, draft, "steer", "--goal", goal),
		toolJob("30 commits", bisect.Run, bisect.Input{Repo: repo, Good: good, Command: command, Symptom: symptom}, "",
			"bisect", "--repo", repo, "--good", good, "--cmd", command, "--symptom", symptom),
		toolJob("1 pair", physics.Run, physics.Input{Things: things}, "", append([]string{"physics"}, things...)...),
		toolJob("2 notes", collide.Run, collide.Input{Files: os.DirFS(notes)}, "", "collide", notes).with(map[string]string{"folder": notes}),
	}
}
