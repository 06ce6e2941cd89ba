package ledger

import (
	"bufio"
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Verification is the state of both chains.
type Verification struct {
	Intact   bool      `json:"intact"`
	Records  int64     `json:"records"`
	Labels   int64     `json:"labels"`
	Dropped  int64     `json:"dropped"` // the oldest records, deleted to stay under the size bound
	Bytes    int64     `json:"bytes"`
	Head     string    `json:"head"` // the hash of the last record
	Problems []Problem `json:"problems"`
}

// Problem is one place where a chain is broken.
type Problem struct {
	Kind    Damage `json:"kind"`
	Record  int64  `json:"record"` // the first record concerned, counted from 1
	File    string `json:"file"`
	Line    int64  `json:"line,omitzero"`
	Message string `json:"message"`
}

// Damage is the kind of a [Problem].
type Damage string

// The kinds of damage.
const (
	Edited    Damage = "edited"
	Removed   Damage = "removed"
	Reordered Damage = "reordered"
	Cut       Damage = "cut"
)

// maxProblems keeps the report on a ruined file short.
const maxProblems = 20

// Err returns the first problem as an error, or nil if the chains are intact.
func (v Verification) Err() error {
	if v.Intact {
		return nil
	}
	return broken(v.Problems[0])
}

func broken(p Problem) error {
	chain, _, _ := strings.Cut(strings.ReplaceAll(p.File, "-", "."), ".")
	return fmt.Errorf("the ledger is broken: %s; restore it from a backup, or move the files %s* away to start afresh", p, chain)
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s line %d: %s", p.File, p.Line, p.Message)
}

// Verify checks every record against its hash, its neighbours and the head.
// The error is for a ledger that cannot be read; damage is in the result.
func (l *Ledger) Verify() (Verification, error) {
	decisions, err := l.verify(l.decisions)
	if err != nil {
		return Verification{}, err
	}
	labels, err := l.verify(l.labels)
	if err != nil {
		return Verification{}, err
	}
	result := Verification{
		Records: decisions.records, Labels: labels.records, Dropped: decisions.dropped,
		Bytes: decisions.bytes + labels.bytes, Head: decisions.last.Hash,
	}
	for _, problem := range append(decisions.problems, labels.problems...) {
		result.Problems = append(result.Problems, *problem)
	}
	result.Intact = len(result.Problems) == 0
	return result, nil
}

// walk is the state of one pass over a chain.
type walk struct {
	head     link
	file     string
	line     int64
	last     link  // the highest intact record so far
	damaged  int64 // lines since then that could not be trusted
	gaps     []*gap
	through  link // the latest note's account of what was dropped
	problems []*Problem

	records, dropped, bytes int64
}

// gap is a run of records that were not where they belong.
type gap struct {
	first, last int64
	found       int64 // how many turned up later
	problem     *Problem
}

func (l *Ledger) verify(c chain) (*walk, error) {
	s, err := l.snapshot(c)
	if err != nil {
		return nil, err
	}
	defer s.close()
	w := &walk{head: s.head, last: link{Hash: noHash}}
	for _, part := range s.parts {
		w.file, w.line = filepath.Base(part.Name()), 0
		w.bytes += part.size
		lines := bufio.NewReaderSize(io.NewSectionReader(part, 0, part.size), 256<<10)
		var err error
		for err == nil {
			var line []byte
			if line, err = lines.ReadBytes('\n'); len(line) > 0 {
				w.line++
				w.visit(line)
			}
		}
		if !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("cannot read the ledger: %w", err)
		}
	}
	w.explainGaps()
	w.file, w.line = filepath.Base(c.activePath()), 0
	if reached := w.last.Seq + w.damaged; reached < w.head.Seq {
		w.report(Cut, reached+1, "the end was cut off: "+span(reached+1, w.head.Seq)+" lost")
	}
	if s.headErr != nil && w.records > 0 {
		state := "damaged"
		if errors.Is(s.headErr, fs.ErrNotExist) {
			state = "missing"
		}
		w.file = filepath.Base(c.headPath())
		w.report(Cut, w.last.Seq+1, "the head file is "+state+", so the end may have been cut off")
	}
	return w, nil
}

func (w *walk) visit(line []byte) {
	w.records++
	s, ok := unseal(line)
	expected := w.last.Seq + w.damaged + 1
	if !ok || !s.intact() {
		if ok && w.records == 1 {
			expected = s.Seq // older records may have been dropped
		}
		w.report(Edited, expected, fmt.Sprintf("record %d%s was edited after it was written", expected, named(line)))
		w.damaged++
		return
	}
	if s.Seq <= w.last.Seq {
		w.visitLate(s, line)
		return
	}
	switch {
	case s.Seq > expected:
		g := &gap{first: expected, last: s.Seq - 1}
		if w.last.Seq == 0 {
			g.first, g.last = 1, g.last-w.damaged
		}
		if g.problem = w.report(Removed, g.first, ""); g.problem != nil {
			w.gaps = append(w.gaps, g)
		}
	case s.Seq == w.last.Seq+1 && s.prev != w.last.Hash:
		w.report(Edited, w.last.Seq, fmt.Sprintf("record %d was replaced: record %d was written after another", w.last.Seq, s.Seq))
	case s.Seq == w.head.Seq && s.Hash != w.head.Hash:
		w.report(Edited, s.Seq, fmt.Sprintf("record %d%s was replaced: the head has another hash for it", s.Seq, named(line)))
	}
	w.last, w.damaged = s.link, 0
	w.readNote(s, line)
}

// visitLate handles a record that stands after one with a higher number.
func (w *walk) visitLate(s sealed, line []byte) {
	for _, g := range w.gaps {
		if s.Seq >= g.first && s.Seq <= g.last && g.found <= g.last-g.first {
			g.found++
			return
		}
	}
	w.report(Reordered, s.Seq, fmt.Sprintf("record %d%s stands here a second time", s.Seq, named(line)))
}

func (w *walk) readNote(s sealed, line []byte) {
	switch kindOf(line) {
	case kindDropped:
		var note struct {
			Through link `json:"through"`
		}
		if json.Unmarshal(line, &note) == nil {
			w.through = note.Through
		}
	case kindHeadLost:
		w.report(Cut, s.Seq, fmt.Sprintf("the head file was lost before record %d, so records may have been cut off there", s.Seq))
	}
}

// explainGaps runs last, since a record may turn up later and the note on a drop follows it.
func (w *walk) explainGaps() {
	for _, g := range w.gaps {
		if g.first == 1 && g.found == 0 {
			w.dropped = min(w.through.Seq, g.last)
			g.first += w.dropped
		}
		g.problem.Record = g.first
		switch missing := g.last - g.first + 1 - g.found; {
		case g.found > 0:
			g.problem.Kind = Reordered
			g.problem.Message = fmt.Sprintf("out of order: %s written before record %d, which now stands first", span(g.first, g.last), g.last+1)
			if missing > 0 {
				g.problem.Message += fmt.Sprintf(", and %d of them removed", missing)
			}
		case missing > 0:
			g.problem.Message = span(g.first, g.last) + " removed before this line"
		default:
			w.forget(g.problem)
		}
	}
}

func (w *walk) report(kind Damage, record int64, message string) *Problem {
	if len(w.problems) >= maxProblems {
		return nil
	}
	problem := &Problem{Kind: kind, Record: record, File: w.file, Line: w.line, Message: message}
	w.problems = append(w.problems, problem)
	return problem
}

func (w *walk) forget(problem *Problem) {
	w.problems = slices.DeleteFunc(w.problems, func(p *Problem) bool { return p == problem })
}

func span(first, last int64) string {
	if first == last {
		return fmt.Sprintf("record %d was", first)
	}
	return fmt.Sprintf("records %d to %d were", first, last)
}

// named returns a line's id in brackets, if it still has one that is safe to print.
func named(line []byte) string {
	id := idOf(line)
	if len(id) == 0 || len(bytes.Trim(id, idAlphabet)) > 0 {
		return ""
	}
	return " (" + string(id) + ")"
}
