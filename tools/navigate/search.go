package navigate

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"sayso"
	"sayso/internal/bm25"
	"sayso/internal/chunk"
	"sayso/internal/diff"
	"sayso/internal/folder"
)

const (
	pathWeight       = 0.6 // of a match in the path, beside one in the text
	progressEvery    = 256
	descriptionBytes = 100 // for each of a description's three parts, which keeps it within the built-in model's limit on a claim
)

// search returns every text file, the best match first.
func search(ctx context.Context, input Input, emit func(Progress)) ([]File, error) {
	paths, err := folder.ListAt(ctx, input.Files, input.Root)
	if err != nil {
		return nil, err
	}
	query := bm25.NewQuery(input.Issue)
	counts, isText := make([]bm25.Counts, len(paths)), make([]bool, len(paths))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(paths) && ctx.Err() == nil; i++ {
		readers.Go(func() error {
			text, err := folder.Read(input.Files, paths[i])
			counts[i], isText[i] = query.Count(text), err == nil
			return nil
		})
		if emit != nil && i%progressEvery == 0 {
			emit(Progress{i, len(paths)})
		}
	}
	if err := cmp.Or(readers.Wait(), context.Cause(ctx)); err != nil {
		return nil, err
	}
	var files []File
	byText, byPath := query.Scores(counts), query.Rank(paths)
	for i, name := range paths {
		if isText[i] {
			files = append(files, File{Path: name, Search: (byText[i] + pathWeight*byPath[i]) * prior(name, input.Issue)})
		}
	}
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(b.Search, a.Search) })
	for i := len(files) - 1; i >= 0 && files[0].Search > 0; i-- {
		files[i].Search /= files[0].Search
	}
	return files, nil
}

// prior favours the project's own code over what surrounds it, unless the issue names the file.
func prior(name, issue string) float64 {
	within := func(dir string) bool { return strings.Contains("/"+name, "/"+dir+"/") }
	switch {
	case strings.Contains(name, ".") && strings.Contains(issue, name):
		return 1.5
	case within("testdata"), within("node_modules"), within("fixtures"), within("dist"), isGenerated(name):
		return 0.5
	case diff.IsProse(name):
		return 0.6
	case diff.IsTest(name), within("vendor"):
		return 0.7
	default:
		return 1
	}
}

func isGenerated(name string) bool {
	return slices.ContainsFunc([]string{".min.js", ".map", ".lock", "-lock.json", "-lock.yaml", ".sum", ".log"}, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// describe gives the model a file in a few words: its path, and its two lines that are most like the issue.
// Splitting names into words helps the built-in model, and would hide a secret from redaction, so that comes first.
func describe(client *sayso.Client, files fs.FS, query bm25.Query, name string) string {
	text, _ := folder.Read(files, name) // it was just read, and the path alone will do
	lines := chunk.Lines(client.Redact(text))
	first := query.Best(lines)
	second := query.Best(slices.DeleteFunc(lines, func(line string) bool { return line == first }))
	words := func(text string) string {
		return strings.TrimSpace(chunk.Head(strings.Join(diff.Words(text), " "), descriptionBytes))
	}
	name = client.Redact(name)
	return words(strings.TrimSuffix(name, path.Ext(name))) + ": " + words(first) + "; " + words(second)
}
