// Command navigate compares sayso navigate with plain BM25 on the Go standard library's tree.
//
//	go run ./bench/navigate "$(go env GOROOT)/src"
//
// Each line of queries.tsv is an issue and the file that it is about (model-labelled).
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"slices"
	"strings"

	"sayso"
	"sayso/internal/bm25"
	"sayso/internal/folder"
	"sayso/tools/navigate"
)

//go:embed queries.tsv
var queries string

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) != 1 {
		return errors.New("give the folder of the standard library's source")
	}
	files := os.DirFS(args[0])
	paths, texts, err := readAll(ctx, files)
	if err != nil {
		return err
	}
	client := sayso.New(&sayso.Options{NoCache: true, NoRecord: true})
	defer client.Close()
	var plain, searched, ours []int
	for line := range strings.Lines(queries) {
		issue, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		plain = append(plain, rankOf(bm25.NewQuery(issue).Rank(texts), slices.Index(paths, want)))
		result, err := navigate.Run(ctx, client, navigate.Input{Issue: issue, Files: files, Top: len(paths)}, nil)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(result.Files, func(f navigate.File) bool { return f.Path == want })
		scores := make([]float64, len(result.Files))
		for i, file := range result.Files {
			scores[i] = file.Search
		}
		searched, ours = append(searched, rankOf(scores, at)), append(ours, at+1)
	}
	fmt.Printf("%d files\n\n| | First | In the first 5 | Mean reciprocal rank |\n|---|---|---|---|\n", len(paths))
	report("Plain BM25", plain)
	report("navigate's search alone", searched)
	report("navigate", ours)
	return nil
}

func readAll(ctx context.Context, files fs.FS) (paths, texts []string, err error) {
	all, err := folder.List(ctx, files)
	for _, path := range all {
		if text, err := folder.Read(files, path); err == nil {
			paths, texts = append(paths, path), append(texts, path+"\n"+text)
		}
	}
	return paths, texts, err
}

func rankOf(scores []float64, at int) int {
	rank := 1
	for _, score := range scores {
		if score > scores[at] {
			rank++
		}
	}
	return rank
}

func report(name string, ranks []int) {
	first, five, reciprocal := 0, 0, 0.0
	for _, rank := range ranks {
		if rank == 1 {
			first++
		}
		if rank <= 5 {
			five++
		}
		reciprocal += 1 / float64(rank) / float64(len(ranks))
	}
	fmt.Printf("| %s | %d of %d | %d | %.2f |\n", name, first, len(ranks), five, reciprocal)
}
