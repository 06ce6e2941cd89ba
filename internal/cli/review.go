package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/diff"
	"sayso/internal/git"
	"sayso/internal/outfile"
	"sayso/internal/render"
	"sayso/tools/review"
)

func (a *app) reviewCommand() *cobra.Command {
	var repo, base, page string
	cmd := &cobra.Command{
		Use:   "review [DIFF]",
		Short: "Triage a diff by hunk; exit 3 if a person is needed",
		Example: `  git diff | sayso review
  sayso review --base main --html review.html`,
		Args: argsBetween(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var input review.Input
			var err error
			switch fromGit := repo != "" || base != ""; {
			case fromGit && len(args) > 0:
				err = errors.New("both a diff and --repo or --base are given; use one")
			case fromGit:
				if err = a.client().Restrict(repo); err == nil {
					input, err = gitDiff(cmd.Context(), repo, cmp.Or(base, "HEAD"))
				}
			default:
				input.Diff, err = a.readInput(cmd, args, "diff")
				err = cmp.Or(err, a.maySend(args...))
				input.Root = diffRoot(cmd.Context())
			}
			if err != nil {
				return err
			}
			result, err := review.Run(cmd.Context(), a.client(), input, func(p review.Progress) { a.showCount(p.Done, p.Total) })
			if err != nil {
				return err
			}
			if err := cmp.Or(a.finishTool(result, func() []string { return a.drawReview(result) }), writeReviewPage(page, result, args)); err != nil {
				return err
			}
			if result.NeedsPerson {
				return statusUnsure
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&repo, "repo", "", "review the changes in this git `folder`")
	cmd.Flags().StringVar(&base, "base", "", "review what changed since this `commit`, committed or not (default HEAD)")
	cmd.Flags().StringVar(&page, "html", "", "also write the result as a page to this `file`")
	return cmd
}

// gitDiff returns what has changed since the branch left base, new files included.
func gitDiff(ctx context.Context, repo, base string) (review.Input, error) {
	root, err := git.Run(ctx, repo, "rev-parse", "--show-toplevel")
	if err != nil {
		return review.Input{}, fmt.Errorf("%w; check --repo", err)
	}
	changes, err := git.Run(ctx, root, "diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--find-renames",
		"--src-prefix=a/", "--dst-prefix=b/", "--merge-base", "--end-of-options", base, "--")
	if err != nil {
		return review.Input{}, fmt.Errorf("%w; check --base", err)
	}
	untracked, err := git.Run(ctx, root, "ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return review.Input{}, err
	}
	parts, size := []string{changes}, len(changes)
	for name := range strings.FieldsFuncSeq(untracked, func(r rune) bool { return r == 0 }) {
		part := diff.OfNewFile(os.DirFS(root), name)
		if parts, size = append(parts, part), size+len(part); size > maxToolInputMB<<20 {
			return review.Input{}, fmt.Errorf("the changes are over the limit of %d MB; add generated files to .gitignore", maxToolInputMB)
		}
	}
	return review.Input{Diff: strings.Join(parts, "\n"), Root: root}, nil
}

// diffRoot returns the folder that the paths of git's diffs start from, wherever in a repository git runs.
func diffRoot(ctx context.Context) string {
	root, _ := git.Run(ctx, "", "rev-parse", "--show-toplevel") // outside one, the working folder will do
	return root
}

func writeReviewPage(path string, result review.Result, args []string) error {
	if path == "" {
		return nil
	}
	var inputs []fs.FileInfo
	if source, err := os.Stat(fileOf(args)); err == nil {
		inputs = append(inputs, source)
	}
	page, err := outfile.Create(path, true, inputs...)
	if err != nil {
		return err
	}
	defer page.Discard()
	if err := result.WriteHTML(page); err != nil {
		return err
	}
	return page.Commit()
}

func (a *app) drawReview(result review.Result) []string {
	var lines []string
	people := 0
	for _, hunk := range result.Hunks {
		where, why := render.Line(fmt.Sprintf("%s:%d", hunk.Path, hunk.Line)), render.Line(strings.Join(hunk.Reasons, "; "))
		if !a.out.Terminal {
			lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%s", hunk.Route, hunk.Risk, where, why))
			continue
		}
		tint := a.out.Green
		if hunk.Route == review.Human {
			tint, people = a.out.Yellow, people+1
		}
		lines = append(lines, tint(fmt.Sprintf("%-5s  %-8s", hunk.Route, hunk.Risk))+"  "+where+a.out.Dim(fmt.Sprintf("  +%d -%d", hunk.Added, hunk.Removed)))
		if why != "" {
			lines = append(lines, a.out.Dim(a.out.Wrap(why, 17)))
		}
	}
	if a.out.Terminal {
		lines = append(lines, a.out.Bold(fmt.Sprintf("%s, %d for a person", render.Count(len(result.Hunks), "hunk"), people)))
	}
	return lines
}
