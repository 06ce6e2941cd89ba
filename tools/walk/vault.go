package walk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sayso/internal/bm25"
	"sayso/internal/folder"
)

// page is a note, reduced to what a walk needs.
type page struct {
	path    string
	text    string
	match   float64 // how like the question the note's words are
	targets []string
	links   []*page
}

func (p *page) title() string { return strings.TrimSuffix(path.Base(p.path), path.Ext(p.path)) }

type vault struct {
	pages  []*page
	byName map[string]*page // by path and by each ending of it, in lower case and without the extension
}

// link matches a wikilink (target, alias), a Markdown link (text, target in two forms) or a reference's target.
var link = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[\[([^\]|#^\\\n]+)[^\]|\n]*(?:\|([^\]\n]*))?\]\]|` +
		`\[([^\]\n]*)\]\((?:<([^>\n]+)>|((?:[^()"\n]|\([^()\n]*\))+))[^)\n]*\)|(?m:^\[[^\]^\n]+\]: +(\S+))`)
})

// unlinked returns a note's text with words in place of its links, and the links' targets.
func unlinked(text string) (plain string, targets []string) {
	plain = link().ReplaceAllStringFunc(text, func(markup string) string {
		m := link().FindStringSubmatch(markup)
		targets = append(targets, m[1]+m[4]+m[5]+m[6])
		return cmp.Or(m[2], m[1], m[3])
	})
	return plain, targets
}

// readVault reads the notes that readable allows, and resolves their links among themselves.
func readVault(ctx context.Context, input Input, query bm25.Query, readable func(path string) bool) (vault, error) {
	paths, err := folder.ListAt(ctx, input.Files, input.Root)
	if err != nil {
		return vault{}, err
	}
	v := vault{byName: map[string]*page{}}
	var counts []bm25.Counts
	for _, name := range paths {
		if ctx.Err() != nil || !folder.IsNote(name) || strings.HasPrefix(name, ".trash/") || !readable(name) {
			continue
		}
		text, err := folder.Read(input.Files, name)
		if err != nil {
			continue
		}
		plain, targets := unlinked(text)
		p := &page{path: name, text: text, targets: targets}
		v.pages, counts = append(v.pages, p), append(counts, query.Count(p.title()+" "+plain))
		v.byName[key(name)] = p
	}
	for i, match := range query.Scores(counts) {
		v.pages[i].match = match
		v.addShortNames(v.pages[i])
	}
	for _, p := range v.pages {
		linked := map[*page]bool{nil: true, p: true}
		for _, target := range p.targets {
			if to := v.resolve(path.Dir(p.path), target); !linked[to] {
				linked[to], p.links = true, append(p.links, to)
			}
		}
	}
	return v, context.Cause(ctx)
}

// addShortNames lets a link leave out a note's upper folders, unless that names another note.
func (v vault) addShortNames(p *page) {
	for _, name, nested := strings.Cut(key(p.path), "/"); nested; _, name, nested = strings.Cut(name, "/") {
		v.byName[name] = cmp.Or(v.byName[name], p)
	}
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
	if target == "" {
		return nil
	}
	for _, name := range []string{path.Join(dir, target), strings.TrimPrefix(target, "/")} {
		// A link to a folder means its front page.
		if p := cmp.Or(v.byName[key(name)], v.byName[key(path.Join(name, "index"))], v.byName[key(path.Join(name, "readme"))]); p != nil {
			return p
		}
	}
	return nil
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
