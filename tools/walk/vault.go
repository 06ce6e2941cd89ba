package walk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"sayso/internal/bm25"
	"sayso/internal/chunk"
	"sayso/internal/folder"
)

const passageBytes = 600

// page is a note, reduced to what a walk needs.
type page struct {
	path    string
	passage string  // the part that is most like the question
	match   float64 // how like the question the note's words are
	targets []string
	links   []*page
}

func (p *page) title() string { return strings.TrimSuffix(path.Base(p.path), path.Ext(p.path)) }

type vault struct {
	pages  []*page
	byName map[string]*page // by path and by file name, in lower case and without the extension
}

// readVault reads the notes that readable allows, and resolves their links among themselves.
func readVault(ctx context.Context, files fs.FS, question string, readable func(path string) bool) (vault, error) {
	paths, err := folder.List(ctx, files)
	if err != nil {
		return vault{}, err
	}
	v, query := vault{byName: map[string]*page{}}, bm25.NewQuery(question)
	link := regexp.MustCompile(`\[\[([^\]|#\n]+)(?:#[^\]|\n]*)?(?:\|([^\]\n]*))?\]\]|\[([^\]\n]*)\]\((?:<([^>\n]+)>|([^)\s]+))[^)\n]*\)|(?m:^\[[^\]\n]+\]: +(\S+))`)
	var counts []bm25.Counts
	for _, name := range paths {
		if !folder.IsNote(name) || !readable(name) {
			continue
		}
		text, err := folder.Read(files, name)
		if err != nil || ctx.Err() != nil {
			continue
		}
		p := &page{path: name}
		text = link.ReplaceAllStringFunc(text, func(markup string) string {
			m := link.FindStringSubmatch(markup)
			p.targets = append(p.targets, m[1]+m[4]+m[5]+m[6])
			return strings.TrimSpace(m[1] + " " + m[2] + m[3])
		})
		p.passage = strings.Clone(strings.TrimSpace(query.Best(chunk.Split(text, passageBytes))))
		v.pages, counts = append(v.pages, p), append(counts, query.Count(p.title()+" "+text))
		v.byName[key(name)] = p
	}
	for i, match := range query.Scores(counts) {
		p := v.pages[i]
		if p.match = match; v.byName[key(path.Base(p.path))] == nil {
			v.byName[key(path.Base(p.path))] = p
		}
	}
	for _, p := range v.pages {
		for _, target := range p.targets {
			if to := v.resolve(path.Dir(p.path), target); to != nil && to != p && !slices.Contains(p.links, to) {
				p.links = append(p.links, to)
			}
		}
	}
	return v, context.Cause(ctx)
}

func key(name string) string {
	if folder.IsNote(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.ToLower(strings.ReplaceAll(name, " ", "-"))
}

// resolve finds a link's note: beside the linking one, else from the root or by name. It never leaves the vault.
func (v vault) resolve(dir, target string) *page {
	target, _, _ = strings.Cut(strings.TrimSpace(target), "#")
	if plain, err := url.PathUnescape(target); err == nil {
		target = plain
	}
	if p := v.byName[key(path.Join(dir, target))]; p != nil {
		return p
	}
	return v.byName[key(strings.TrimPrefix(target, "/"))]
}

// start returns the named note, else the vault's front page, else the note most like the question.
func (v vault) start(name string) (*page, error) {
	if len(v.pages) == 0 {
		return nil, errors.New("the folder has no .md or .txt notes that may be read; point --vault at your notes")
	}
	if name != "" {
		if p := v.resolve(".", name); p != nil {
			return p, nil
		}
		return nil, fmt.Errorf("the vault has no note %q; give --start a note's name, or its path inside the vault", name)
	}
	for _, front := range []string{"index", "home", "readme"} {
		if p := v.byName[front]; p != nil && len(p.links) > 0 {
			return p, nil
		}
	}
	return slices.MaxFunc(v.pages, byMatch), nil
}
