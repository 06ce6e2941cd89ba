package bisect_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso"
	"sayso/internal/hub/hubtest"
	"sayso/protocol"
	"sayso/saysotest"
	"sayso/tools/bisect"
)

type repo struct {
	*testing.T
	dir, temp string
}

func newRepo(t *testing.T) repo {
	r := repo{t, t.TempDir(), t.TempDir()}
	t.Setenv("SAYSO_HOME", t.TempDir())
	t.Setenv("TMPDIR", r.temp)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	r.git("init", "-q", "-b", "main")
	return r
}

func (r repo) git(args ...string) string {
	r.Helper()
	output, err := exec.CommandContext(r.Context(), "git", append([]string{"-C", r.dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (r repo) write(name, text string) {
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(text+"\n"), 0o600); err != nil {
		r.Fatal(err)
	}
}

func (r repo) commit(subject, name, text string) {
	r.write(name, text)
	r.git("add", name)
	r.git("commit", "-q", "--allow-empty", "-m", subject)
}

// history commits each script as app.sh, with the subjects c1, c2 and so on, and tags the first as good.
func (r repo) history(scripts ...string) {
	for i, script := range scripts {
		if r.commit(fmt.Sprintf("c%d", i+1), "app.sh", script); i == 0 {
			r.git("tag", "good")
		}
	}
}

// standIn sees the symptom in "RUDE", and is unsure of "MAYBE".
func standIn(t *testing.T) sayso.Options {
	server := saysotest.NewServer(&saysotest.Options{Answer: func(state protocol.Content, q protocol.Question) []float64 {
		switch symptom := strings.Contains(q.Instructions.String(), "rude"); {
		case symptom && strings.Contains(state.String(), "RUDE"):
			return []float64{0.95, 0.05}
		case symptom && strings.Contains(state.String(), "MAYBE"):
			return []float64{0.55, 0.45}
		}
		return []float64{0.05, 0.95}
	}})
	t.Cleanup(server.Close)
	return sayso.Options{BaseURL: server.URL}
}

// run also checks that the search leaves nothing behind, however it ends.
func (r repo) run(ctx context.Context, options sayso.Options, emit func(bisect.Progress)) (bisect.Result, error) {
	options.NoRecord, options.NoCache = true, true
	client := sayso.New(&options)
	defer client.Close()
	state := func() string {
		return r.git("status", "--porcelain=v2", "--branch") + r.git("diff") + r.git("stash", "list") + r.git("worktree", "list") + r.git("for-each-ref")
	}
	before := state()
	input := bisect.Input{Repo: r.dir, Good: "good", Command: "sh app.sh", Symptom: "the message is rude", TimeoutSeconds: 2}
	result, err := bisect.Run(ctx, client, input, emit)
	if left, _ := filepath.Glob(filepath.Join(r.temp, "sayso-*")); len(left) > 0 || state() != before {
		r.Errorf("left %v; the repository was\n%s\nand is\n%s", left, before, state())
	}
	return result, err
}

func found(result bisect.Result) string {
	if result.FirstBad != nil {
		return result.FirstBad.Subject
	}
	var subjects []string
	for _, commit := range result.Range {
		subjects = append(subjects, commit.Subject)
	}
	return strings.Join(subjects, " ")
}

func TestHistories(t *testing.T) {
	const fine, rude, last = "echo sorry; exit 1", "echo RUDE; exit 1", "echo very RUDE; exit 1"
	for name, c := range map[string]struct {
		scripts       []string
		want, wantErr string
	}{
		"plain":                  {scripts: []string{fine, fine, "echo oh dear; exit 1", rude, rude, last}, want: "c4"},
		"neighbours":             {scripts: []string{fine, rude}, want: "c2"},
		"a broken build":         {scripts: []string{fine, rude, "if then (", last, last}, want: "c2"},
		"a crash":                {scripts: []string{fine, rude, "echo 'Traceback (most recent call last):'; exit 1", last, last}, want: "c2"},
		"another status":         {scripts: []string{fine, rude, "echo no database; exit 7", last, last}, want: "c2"},
		"only the status moved":  {scripts: []string{fine, "echo sorry; exit 2", rude}, want: "c3"},
		"a hang":                 {scripts: []string{fine, "sleep 600", rude}, want: "c3 c2"},
		"unsure at the boundary": {scripts: []string{fine, fine, "echo MAYBE; exit 1", rude, last}, want: "c4 c3"},
		"a good bad end":         {scripts: []string{fine, "echo oh dear"}, wantErr: "the bad end looks good"},
		"a bad good end":         {scripts: []string{rude, last}, wantErr: "the good end looks bad"},
		"no difference":          {scripts: []string{rude, rude}, wantErr: "the same at both ends"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.history(c.scripts...)
			result, err := r.run(t.Context(), standIn(t), nil)
			if found(result) != c.want || (err == nil) != (c.wantErr == "") || !strings.Contains(fmt.Sprint(err), c.wantErr) {
				t.Errorf("found %q, %v; want %q, %q", found(result), err, c.want, c.wantErr)
			}
		})
	}
}

func TestACulpritOnAMergedBranchWithWorkInProgress(t *testing.T) {
	r := newRepo(t)
	r.history("cat *.txt 2>/dev/null; rm -f app.sh; echo litter > RUDE.txt")
	r.git("checkout", "-q", "-b", "side")
	r.commit("side 1", "side.txt", "hello")
	r.commit("side 2", "side.txt", "RUDE")
	r.commit("side 3", "side.txt", "still RUDE")
	r.git("checkout", "-q", "main")
	for i := range 4 {
		r.commit("main", "main.txt", fmt.Sprint("fine ", i))
	}
	r.git("merge", "-q", "--no-edit", "side")
	r.write("main.txt", "stashed")
	r.git("stash", "-q")
	r.write("main.txt", "staged")
	r.git("add", "main.txt")
	r.write("main.txt", "edited")
	r.write("new.txt", "untracked")
	if result, err := r.run(t.Context(), standIn(t), nil); err != nil || found(result) != "side 2" {
		t.Errorf("found %q, %v", found(result), err)
	}
}

func TestAGoodEndOnAReleaseBranch(t *testing.T) {
	r := newRepo(t)
	r.history("echo fine", "echo good", "echo RUDE", "echo so RUDE")
	r.git("checkout", "-q", "-b", "release", "good")
	r.commit("fix", "app.sh", "echo fixed")
	r.git("tag", "-f", "good")
	r.git("checkout", "-q", "main")
	if result, err := r.run(t.Context(), standIn(t), nil); err != nil || found(result) != "c3" || len(result.Warnings) != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestCancelling(t *testing.T) {
	r := newRepo(t)
	r.history("echo fine", "echo good", "echo RUDE")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := r.run(ctx, standIn(t), func(bisect.Progress) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTheBuiltInModelFindsWhereAMessageTurnedRude(t *testing.T) {
	t.Setenv("SAYSO_MODELS", hubtest.Dir(t))
	r := newRepo(t)
	say := func(message string, commits int) []string {
		return slices.Repeat([]string{fmt.Sprintf("echo 'booking tool'; echo %q", message)}, commits)
	}
	r.history(slices.Concat(say("That room is taken. Please pick another.", 9), say("Sorry, the room is already booked.", 9),
		say("Room taken. Did you even look at the calendar, genius?", 6), say("It is booked, you fool.", 6))...)
	if result, err := r.run(t.Context(), sayso.Options{Provider: "local"}, nil); err != nil || found(result) != "c19" {
		t.Errorf("got %+v, %v", result, err)
	}
}
