package bisect

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sayso/internal/git"
)

// worktree is a temporary checkout. Its HEAD, index and bisection are its own, so the user's stay as they are.
type worktree struct {
	repo, dir string
	entry     string // git's record of it, inside the repository
	prefix    string // where the user stands inside the repository
}

func newWorktree(ctx context.Context, repo, commit string) (worktree, error) {
	prefix, err := git.Run(ctx, repo, "rev-parse", "--show-prefix")
	if err != nil {
		return worktree{}, err
	}
	dir, err := os.MkdirTemp("", "sayso-bisect-")
	if err != nil {
		return worktree{}, err
	}
	w := worktree{repo: repo, dir: dir, prefix: prefix}
	// Killing git half-way would leave an entry that only a prune removes.
	if _, err := git.Run(context.WithoutCancel(ctx), repo, "worktree", "add", "--detach", "--no-checkout", dir, commit); err != nil {
		return worktree{}, errors.Join(err, os.Remove(dir))
	}
	if w.entry, err = w.git(context.WithoutCancel(ctx), "rev-parse", "--absolute-git-dir"); err != nil {
		return worktree{}, errors.Join(err, w.remove(ctx))
	}
	return w, nil
}

// remove works after ctx has ended, too.
func (w worktree) remove(ctx context.Context) error {
	// A build may leave read-only folders, whose contents could not be deleted.
	_ = filepath.WalkDir(w.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	removeErr := os.RemoveAll(w.dir)
	_, err := git.Run(context.WithoutCancel(ctx), w.repo, "worktree", "remove", "--force", "--force", w.dir)
	if err != nil && filepath.Base(w.entry) == filepath.Base(w.dir) { // a ctrl-c can still catch git as it starts
		err = os.RemoveAll(w.entry)
	}
	if err = errors.Join(removeErr, err); err != nil {
		return fmt.Errorf("cannot remove the temporary worktree: %w; delete %s and run git worktree prune", err, w.dir)
	}
	return nil
}

func (w worktree) git(ctx context.Context, args ...string) (string, error) {
	return git.Run(ctx, w.dir, args...)
}

// checkOut leaves nothing of the last commit's run behind, and returns the folder to run in.
func (w worktree) checkOut(ctx context.Context, hash string) (string, error) {
	if _, err := w.git(ctx, "checkout", "--quiet", "--force", "--detach", hash); err != nil {
		return "", err
	}
	if _, err := w.git(ctx, "clean", "-ffdxq"); err != nil {
		return "", err
	}
	dir := filepath.Join(w.dir, w.prefix)
	return dir, os.MkdirAll(dir, 0o700)
}

// commits lists what git log selects.
func commits(ctx context.Context, dir string, selection ...string) ([]Commit, error) {
	log, err := git.Run(ctx, dir, append([]string{"log", "--no-show-signature", "--format=%H %s"}, append(selection, "--")...)...)
	var found []Commit
	for line := range strings.Lines(log) {
		hash, subject, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		found = append(found, Commit{hash, subject})
	}
	return found, err
}

func resolve(ctx context.Context, repo, name string) (Commit, error) {
	hash, err := git.Run(ctx, repo, "rev-parse", "--verify", "--end-of-options", name+"^{commit}")
	if err != nil {
		return Commit{}, fmt.Errorf("cannot find the commit %q: %w; run this inside the repository, and name a commit, tag or branch", name, err)
	}
	found, err := commits(ctx, repo, "-1", hash)
	if err != nil {
		return Commit{}, err
	}
	return found[0], nil
}
