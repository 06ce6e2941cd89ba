// Package navigate ranks the files of a repository that an issue is about.
//
// Code searches every file's path and text for the issue's words. The model then
// chooses among the best, which reorders them but cannot bury a strong match.
package navigate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"sayso"
	"sayso/internal/bm25"
	"sayso/internal/chunk"
	"sayso/protocol"
)

const (
	defaultTop = 10
	shortlist  = 20 // within every known server's limit on options
	issueBytes = 8000
	// The built-in model reads the issue once for each file. The search reads all of it.
	builtInIssueBytes = 600

	// A file's weight is exp(searchWeight * its share of the best search score) * (the model's probability + modelFloor).
	searchWeight, modelFloor = 8.0, 0.05
)

// Input is an issue and the repository to search.
type Input struct {
	Issue string `json:"issue" jsonschema:"the bug report or task"`
	Top   int    `json:"top,omitempty" jsonschema:"how many files to return; 10 by default"`

	Files fs.FS  `json:"-"`
	Root  string `json:"-"` // where Files is on disk, for never_send
}

// Result holds the files, the likeliest first.
type Result struct {
	Files    []File `json:"files"`
	Sure     bool   `json:"sure"` // the model's pick cleared the gate and came first; if not, look past the first file
	Searched int    `json:"searched"`
	Model    string `json:"model"`
}

// File is one ranked file.
type File struct {
	Path        string  `json:"path"`
	Probability float64 `json:"p"`      // its share of the weight; not calibrated
	Search      float64 `json:"search"` // its search score, where the best file's is 1
	Chosen      float64 `json:"chosen"` // the model's probability; 0 if the model did not see it
}

// Progress counts the files that have been searched.
type Progress struct{ Done, Total int }

// Run ranks the files. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	switch {
	case strings.TrimSpace(input.Issue) == "":
		return Result{}, errors.New("the issue is empty; describe the bug or the task")
	case input.Top < 0:
		return Result{}, errors.New("top is negative; give how many files to show")
	}
	top := cmp.Or(input.Top, defaultTop)
	files, err := search(ctx, input, emit)
	if err != nil {
		return Result{}, err
	}
	if len(files) == 0 {
		return Result{}, errors.New("the folder has no text files that are not ignored; point --repo at the project")
	}
	result := Result{Searched: len(files)}
	files = files[:min(len(files), max(top, shortlist))]
	answer, err := result.choose(ctx, client, input, files[:min(len(files), shortlist)])
	if err != nil {
		return Result{}, err
	}
	var total float64
	for i := range files {
		file := &files[i]
		file.Chosen = answer.Probability(file.Path)
		file.Probability = math.Exp(searchWeight*file.Search) * (file.Chosen + modelFloor)
		total += file.Probability
	}
	for i := range files {
		files[i].Probability /= total
	}
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(b.Probability, a.Probability) })
	result.Files, result.Sure = files[:min(len(files), top)], answer.Action == sayso.Act && answer.Label() == files[0].Path
	return result, nil
}

// choose asks the model which of the files it is. Those that may not be sent keep their place by search alone.
func (r *Result) choose(ctx context.Context, client *sayso.Client, input Input, files []File) (sayso.Answer, error) {
	info, err := client.Info()
	if err != nil {
		return sayso.Answer{}, err
	}
	most := issueBytes
	if info.Learns {
		most = builtInIssueBytes
	}
	question, query := sayso.Choice("Which file is this issue about?").WithID("file"), bm25.NewQuery(input.Issue)
	for _, file := range files {
		if client.MaySend(filepath.Join(input.Root, file.Path)) == nil && file.Path == strings.ToValidUTF8(file.Path, "") {
			question = question.WithOption(file.Path, describe(client, input.Files, query, file.Path))
		}
	}
	if len(question.Options) < 2 {
		return sayso.Answer{}, nil
	}
	response, err := client.Do(ctx, sayso.Request{
		State:     sayso.Text(chunk.Head(client.Redact(input.Issue), most)),
		Questions: []sayso.Question{question},
		Origin:    protocol.Origin{Tool: "navigate", Private: true},
	})
	r.Model = response.Model
	return response.Answer(question.ID), cmp.Or(err, response.Err())
}
