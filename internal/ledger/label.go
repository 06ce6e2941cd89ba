package ledger

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sayso/internal/fingerprint"
	"sayso/protocol"
)

// Label is the right answer to one question of a decision.
type Label struct {
	Question string `json:"question"` // its id
	Answer   string `json:"answer"`
	Outcome  int    `json:"outcome"` // the answer's place among the question's, from 0
}

// labelLine carries a copy of its decision, which therefore outlives its segment.
type labelLine struct {
	Version  int            `json:"v"`
	Kind     string         `json:"kind"`
	ID       string         `json:"id"`
	Time     string         `json:"time"`
	Labels   []Label        `json:"labels"`
	Decision jsontext.Value `json:"decision"`
}

// Correction is a label with the decision that it is for. [Record.Correct] makes one.
type Correction struct {
	ID string `json:"id"`
	Label
	Was string `json:"was"` // what the model had answered

	record Record
}

// Correct names the right outcome of one question. Nothing is stored until [Ledger.Label].
func (r Record) Correct(question, outcome int) (Correction, error) {
	if question >= len(r.Answers) || r.Answers[question].Err != nil || r.Raw[question].Err != nil {
		return Correction{}, protocol.Errorf(protocol.ErrInvalid, "decision %s got no valid answer to that question; ask again and label the new one", r.ID)
	}
	q := r.Questions[question]
	return Correction{ID: r.ID, Label: Label{q.ID, q.Labels()[outcome], outcome}, Was: r.Answers[question].Label(), record: r}, nil
}

// Reveal returns a decision's questions for matching a person's words against.
// An answer whose name was redacted or private gets it back if it is one of the words.
func (l *Ledger) Reveal(record Record, words ...string) ([]protocol.Question, error) {
	questions := make([]protocol.Question, len(record.Questions))
	for i := range questions {
		q := record.Question(i)
		if questions[i] = q; i >= len(record.Gates) || len(record.Gates[i].NameKeys) != len(q.Labels()) || q.Type == protocol.TypeNoul {
			continue
		}
		secret, err := l.options.Secret()
		if err != nil {
			return nil, err
		}
		q.Options, q.Levels = slices.Clone(q.Options), slices.Clone(q.Levels)
		for _, word := range words {
			switch at := slices.Index(record.Gates[i].NameKeys, nameKey(fingerprint.New(secret), word)); {
			case at < 0:
			case q.Type == protocol.TypeChoice:
				q.Options[at].Name = strings.TrimSpace(word)
			default:
				q.Levels[at] = protocol.Text(strings.TrimSpace(word))
			}
		}
		questions[i] = q
	}
	return questions, nil
}

// Label stores the corrections, and returns how many of them changed something.
// A new label on a question replaces the old one.
func (l *Ledger) Label(corrections []Correction) (changed int, err error) {
	lines := make(map[string]*labelLine)
	var order []*labelLine
	now := timestamp(time.Now())
	for _, c := range corrections {
		line := lines[c.ID]
		if line == nil {
			if c.record.Edited {
				return 0, fmt.Errorf("decision %s was edited after it was written, so it takes no label; see sayso ledger verify", c.ID)
			}
			line = &labelLine{Version: version, Kind: kindLabel, ID: c.ID, Time: now, Decision: c.record.line}
			lines[c.ID], order = line, append(order, line)
		}
		line.Labels = slices.DeleteFunc(line.Labels, func(earlier Label) bool { return earlier.Question == c.Question })
		if !slices.Contains(c.record.Labels, c.Label) {
			line.Labels = append(line.Labels, c.Label)
		}
	}
	bodies := new(batch)
	for _, line := range order {
		if len(line.Labels) == 0 {
			continue
		}
		data, err := json.Marshal(line, jsontext.PreserveRawStrings(true))
		if err != nil {
			return 0, err
		}
		bodies.end(append(bodies.bodies, data[:len(data)-1]...))
		changed += len(line.Labels)
	}
	if changed == 0 {
		return 0, nil
	}
	if err := l.locked(func() error { return l.labels.append(bodies) }); err != nil {
		return 0, fmt.Errorf("the label was not stored: %w", err)
	}
	return changed, nil
}

// Labelled returns every decision that has a label, oldest first. It refuses
// labels whose chain is broken, since figures drawn from them would mislead.
func (l *Ledger) Labelled() ([]Record, error) {
	if w, err := l.verify(l.labels); err != nil {
		return nil, err
	} else if len(w.problems) > 0 {
		return nil, broken(*w.problems[0])
	}
	byID, err := l.labelled(anyID)
	return slices.SortedFunc(maps.Values(byID), func(a, b Record) int {
		return cmp.Or(cmp.Compare(a.Seq, b.Seq), cmp.Compare(a.ID, b.ID))
	}), err
}

func anyID([]byte) bool { return true }

func (l *Ledger) labelled(matches func(id []byte) bool) (map[string]Record, error) {
	records := make(map[string]Record)
	for text, err := range l.newestFirst(l.labels) {
		if err != nil {
			return nil, err
		}
		var line labelLine
		if !matches(idOf(text)) || json.Unmarshal(text, &line) != nil {
			continue
		}
		record, known := records[line.ID]
		if !known {
			if record, known = readRecord(line.Decision); !known {
				continue
			}
		}
		for _, label := range line.Labels {
			record.addOlder(label)
		}
		records[line.ID] = record
	}
	return records, nil
}

// addOlder adds a label unless its question has a newer one.
func (r *Record) addOlder(label Label) {
	i := slices.IndexFunc(r.Answers, func(a protocol.Answer) bool { return a.ID == label.Question })
	if i < 0 || label.Outcome < 0 || label.Outcome >= min(len(r.Answers[i].Outcomes), len(r.Raw[i].Outcomes)) {
		return
	}
	if _, newer := r.Label(i); !newer {
		r.Labels = append(r.Labels, label)
	}
}
