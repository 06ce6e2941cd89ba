package rules

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sayso/tools/guard/internal/place"
	"sayso/tools/guard/internal/shell"
)

// Book is the rules in force. It is not safe for concurrent use.
type Book struct {
	Builtin []*File
	User    []*File // may add rules, and exempt commands from built-in rules that ask
	Project []*File // may only add rules

	byProgram map[string][]*Rule
}

// Finding is a rule's objection to a piece of a script.
type Finding struct {
	Rule   *Rule
	Source string
}

// Files returns every file of the book.
func (b *Book) Files() []*File { return slices.Concat(b.Builtin, b.User, b.Project) }

// Check returns each rule's first objection to the steps. With an error, the steps were not all checked.
func (b *Book) Check(ctx context.Context, steps []shell.Step, places place.Map) ([]Finding, error) {
	var findings []Finding
	for _, step := range steps {
		matched, err := b.matching(ctx, step, places)
		for _, r := range b.objections(matched) {
			if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule.ID == r.ID && f.Rule.file == r.file }) {
				findings = append(findings, Finding{r, step.Source})
			}
		}
		if err != nil {
			return findings, err
		}
	}
	return findings, nil
}

func (b *Book) matching(ctx context.Context, step shell.Step, places place.Map) (matched []*Rule, err error) {
	for _, cmd := range step.Commands {
		s := newSubject(cmd, step.Dir, places)
		for _, r := range b.about(cmd.Name) {
			if err := ctx.Err(); err != nil {
				return matched, err
			}
			if !slices.Contains(matched, r) && r.applies(s) {
				matched = append(matched, r)
			}
		}
	}
	return matched, nil
}

// objections drops, from the rules that match one step, those that the user has lifted or that say nothing new.
func (b *Book) objections(matched []*Rule) []*Rule {
	exempt := slices.ContainsFunc(matched, func(r *Rule) bool { return r.Verdict == Allow && slices.Contains(b.User, r.file) })
	matched = slices.DeleteFunc(matched, func(r *Rule) bool {
		return r.Verdict == Allow || exempt && r.Verdict == Ask && slices.Contains(b.Builtin, r.file) && !strings.HasPrefix(r.ID, "guard.")
	})
	general := func(r *Rule) bool { return strings.HasPrefix(r.ID, "general.") && r.Verdict == Ask }
	if slices.ContainsFunc(matched, func(r *Rule) bool { return !general(r) }) {
		return slices.DeleteFunc(matched, general)
	}
	return matched
}

func (b *Book) about(program string) []*Rule {
	rules, ok := b.byProgram[program]
	if ok {
		return rules
	}
	for _, f := range b.Files() {
		rules = append(rules, f.about(program)...)
	}
	if b.byProgram == nil {
		b.byProgram = map[string][]*Rule{}
	}
	b.byProgram[program] = rules
	return rules
}

func (r *Rule) applies(s *subject) bool {
	if r.Verdict == Ask && s.rehearsal() {
		return false
	}
	return slices.ContainsFunc(r.match, func(pattern string) bool { return r.file.matches(pattern, s, r.Verdict != Allow) }) &&
		!slices.ContainsFunc(r.unless, func(pattern string) bool { return r.file.matches(pattern, s, false) })
}

// Verify runs a rule's own examples, in an imagined project, and describes those that fail.
func (r *Rule) Verify(ctx context.Context) (failures []string) {
	places := place.Map{Project: "/home/me/app", Home: "/home/me"}
	for i, example := range slices.Concat(r.Hits, r.Misses) {
		analysis := shell.Analyse(ctx, example, places)
		got := slices.ContainsFunc(analysis.Steps, func(step shell.Step) bool {
			return slices.ContainsFunc(step.Commands, func(cmd shell.Command) bool { return r.applies(newSubject(cmd, step.Dir, places)) })
		})
		switch want := i < len(r.Hits); {
		case analysis.Err != nil:
			failures = append(failures, fmt.Sprintf("%s cannot check %q: %v", r.ID, example, analysis.Err))
		case want && !got:
			failures = append(failures, fmt.Sprintf("%s does not match its hit %q", r.ID, example))
		case got && !want:
			failures = append(failures, fmt.Sprintf("%s matches its miss %q", r.ID, example))
		}
	}
	return failures
}
