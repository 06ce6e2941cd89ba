package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"sayso/internal/git"
	"sayso/tools/canny"
	"sayso/tools/compact"
	"sayso/tools/curate"
	"sayso/tools/guard"
	"sayso/tools/navigate"
	"sayso/tools/review"
	"sayso/tools/route"
	"sayso/tools/walk"
)

func (s *Server) addSkills() {
	add(s, tool{
		name: "guard", title: "Check a shell command",
		description: "Check a shell command without running it. Use it before one that could destroy data, leak a secret or change something outside this machine. " +
			"The verdict is allow, ask (get the user's consent first) or block (do not run it), with reasons and a safer way. Rules decide, so it is instant and free.",
	}, runGuard)
	add(s, tool{
		name: "review", title: "Triage a diff", optional: []string{"diff"},
		description: "Triage a change hunk by hunk. Use it before a commit or a review, to see where to look. Each hunk gets a risk (low, medium, high, critical) " +
			"and a route: skip, model (read it yourself) or human (show the user). Give a diff, or nothing at all for the repository's uncommitted changes to tracked files.",
	}, runReview)
	add(s, tool{
		name: "route", title: "Pick a model tier",
		description: "Say how hard a task is, and which tier of model (fast, standard, frontier) should take it with how much effort. Use it before handing a task to another model or agent.",
	}, runRoute)
	add(s, tool{
		name: "canny", title: "Check a claim of done",
		description: "Check a claim that work is done against test output and a diff. Use it before you report a task as finished, or believe another agent that does. " +
			"The verdict is trust, doubt or reject, with findings such as failing or absent tests, stubs, new skips and weakened assertions.",
	}, runCanny)
	add(s, tool{
		name: "curate", title: "Screen a data set", optional: []string{"records"},
		description: "Screen JSON Lines records for quality, personal data and near-duplicates. Use it before records become training or test data. " +
			"Each line gets keep, review or drop, with reasons. It writes no file.",
	}, runCurate)
	add(s, tool{
		name: "compact", title: "Shorten long output", optional: []string{"text"},
		description: "Keep only the lines of a long log or tool output that a task needs, unchanged, with the gaps marked. " +
			"Use it in place of reading a long log: save the output to a file and pass its path.",
	}, runCompact)
	add(s, tool{
		name: "navigate", title: "Find the files for an issue",
		description: "Rank the files of a repository that a bug report or task is about. Use it first in code that you do not know, when you have no exact name to search for.",
	}, runNavigate)
	add(s, tool{
		name: "walk", title: "Find the note that answers",
		description: "Follow the links through a folder of Markdown notes to the page that answers a question, and return the passage. " +
			"Use it on a wiki, vault or docs folder in place of reading page after page. If found is false, the page is only a guess.",
	}, runWalk)
}

func runGuard(ctx context.Context, c *call, in guard.Input) (guard.Result, error) {
	folders, err := c.readable(ctx)
	if err != nil {
		return guard.Result{}, err
	}
	if in.Dir != "" || len(folders) > 0 { // its rule files are read
		dir, err := c.locateFolder(ctx, in.Dir)
		if err != nil {
			return guard.Result{}, err
		}
		in.Dir = dir.path
	}
	return guard.Run(ctx, c.client, in, func(p guard.Progress) { c.progress(0, 0, p.Stage) })
}

type reviewInput struct {
	review.Input
	File string `json:"file,omitempty" jsonschema:"a file that holds the diff, in place of diff"`
	Repo string `json:"repo,omitempty" jsonschema:"with no diff: the git repository whose changes to take; the project's by default"`
	Base string `json:"base,omitempty" jsonschema:"with no diff: take what changed since this commit or branch, committed or not; HEAD by default"`
}

func runReview(ctx context.Context, c *call, in reviewInput) (result review.Result, err error) {
	switch given := in.Diff != "" || in.File != ""; {
	case given && in.Base != "":
		err = errors.New(`both a diff and "base" are given; use one`)
	case given:
		if err = c.fillChecked(ctx, &in.Diff, "diff", in.File); err == nil {
			in.Root, err = c.diffRoot(ctx, in.Repo)
		}
	default:
		in.Input, err = c.changes(ctx, in.Repo, cmp.Or(in.Base, "HEAD"))
	}
	if err != nil {
		return result, err
	}
	return review.Run(ctx, c.client, in.Input, func(p review.Progress) { c.progress(p.Done, p.Total, "") })
}

func (c *call) changes(ctx context.Context, repo, base string) (review.Input, error) {
	dir, err := c.locateFolder(ctx, repo)
	if err != nil {
		return review.Input{}, err
	}
	// Git shows the whole repository, which may reach above the folder.
	top, err := git.Run(ctx, dir.path, "rev-parse", "--show-toplevel")
	if err != nil {
		return review.Input{}, fmt.Errorf(`%w; check "repo", or give "diff"`, err)
	}
	if _, err := c.locateFolder(ctx, top); err != nil {
		return review.Input{}, fmt.Errorf(`give "diff", since the repository %w`, err)
	}
	return c.options.GitDiff(ctx, dir.path, base)
}

// diffRoot returns the folder that a diff's paths start from, for never_send.
func (c *call) diffRoot(ctx context.Context, repo string) (string, error) {
	if repo == "" && len(c.allowed) == 0 {
		return "", nil
	}
	dir, err := c.locateFolder(ctx, repo)
	return dir.path, err
}

// fillChecked is fill for a tool that is not told where its text came from, and so cannot check never_send itself.
func (c *call) fillChecked(ctx context.Context, text *string, argument, file string) error {
	path, err := c.fill(ctx, text, argument, file)
	if err != nil || path == "" {
		return err
	}
	return c.client.MaySend(path)
}

func runRoute(ctx context.Context, c *call, in route.Input) (route.Result, error) {
	return route.Run(ctx, c.client, in, func(p route.Progress) { c.progress(p.Done, p.Total, "") })
}

type cannyInput struct {
	canny.Input
	TestsFile string `json:"tests_file,omitempty" jsonschema:"a file that holds the test output, in place of tests"`
	DiffFile  string `json:"diff_file,omitempty" jsonschema:"a file that holds the change, in place of diff"`
}

func runCanny(ctx context.Context, c *call, in cannyInput) (result canny.Result, err error) {
	if err := c.fillChecked(ctx, &in.Tests, "tests", in.TestsFile); err != nil {
		return result, err
	}
	if err := c.fillChecked(ctx, &in.Diff, "diff", in.DiffFile); err != nil {
		return result, err
	}
	if in.Root, err = c.diffRoot(ctx, ""); err != nil {
		return result, err
	}
	return canny.Run(ctx, c.client, in.Input, func(p canny.Progress) { c.progress(p.Done, p.Total, "") })
}

type curateInput struct {
	curate.Input
	File string `json:"file,omitempty" jsonschema:"a JSON Lines file, in place of records"`
}

func runCurate(ctx context.Context, c *call, in curateInput) (result curate.Result, err error) {
	if in.Path, err = c.require(ctx, &in.Records, "records", in.File); err != nil {
		return result, err
	}
	return curate.Run(ctx, c.client, in.Input, func(p curate.Progress) { c.progress(p.Done, p.Total, "") })
}

type compactInput struct {
	compact.Input
	File string `json:"file,omitempty" jsonschema:"a file that holds the output, in place of text"`
}

func runCompact(ctx context.Context, c *call, in compactInput) (result compact.Result, err error) {
	if in.Path, err = c.require(ctx, &in.Text, "text", in.File); err != nil {
		return result, err
	}
	return compact.Run(ctx, c.client, in.Input, func(p compact.Progress) { c.progress(p.Done, p.Total, "") })
}

type navigateInput struct {
	navigate.Input
	Repo string `json:"repo,omitempty" jsonschema:"the folder to search; the project's by default"`
}

func runNavigate(ctx context.Context, c *call, in navigateInput) (navigate.Result, error) {
	repo, err := c.openFolder(ctx, in.Repo)
	if err != nil {
		return navigate.Result{}, err
	}
	defer repo.Close()
	in.Files, in.Root = repo.files, repo.path
	return navigate.Run(ctx, c.client, in.Input, func(p navigate.Progress) { c.progress(p.Done, p.Total, "") })
}

type walkInput struct {
	walk.Input
	Vault string `json:"vault,omitempty" jsonschema:"the folder of notes; the project's by default"`
}

func runWalk(ctx context.Context, c *call, in walkInput) (walk.Result, error) {
	vault, err := c.openFolder(ctx, in.Vault)
	if err != nil {
		return walk.Result{}, err
	}
	defer vault.Close()
	in.Files, in.Root = vault.files, vault.path
	return walk.Run(ctx, c.client, in.Input, func(p walk.Progress) { c.progress(p.Done, p.Total, p.Step.Page) })
}
