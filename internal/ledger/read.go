package ledger

import (
	"bytes"
	"encoding/json/v2"
	"iter"
	"maps"
	"slices"
	"strings"

	"sayso/protocol"
)

// Entries yields the decisions in brief, newest first.
func (l *Ledger) Entries() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for line, err := range l.newestFirst(l.decisions) {
			var entry Entry
			if err == nil && (kindOf(line) != kindDecision || json.Unmarshal(line, &entry) != nil) {
				continue
			}
			if !yield(entry, err) {
				return
			}
		}
	}
}

// Recent returns up to limit decisions with their labels, newest first.
func (l *Ledger) Recent(limit int) ([]Record, error) {
	return l.recent(limit, nil, func(Record) bool { return true })
}

// Unsure returns up to limit decisions that hold an escalated answer with no
// label, newest first, with their text where it was kept.
func (l *Ledger) Unsure(limit int) ([]Record, error) {
	records, err := l.recent(limit, []byte(`{"action":"escalate"`), func(r Record) bool { return len(r.Unsure()) > 0 })
	if err != nil {
		return nil, err
	}
	return records, l.attachTexts(records)
}

// UnsureWithText is like [Ledger.Unsure] for only the decisions whose text is at hand.
func (l *Ledger) UnsureWithText(limit int) ([]Record, error) {
	records, err := l.recent(limit, []byte(`"text_kept":true`), func(r Record) bool { return r.TextKept && len(r.Unsure()) > 0 })
	if err == nil {
		err = l.attachTexts(records)
	}
	return slices.DeleteFunc(records, func(r Record) bool { return r.Text == nil }), err
}

// Unsure returns the indexes of the valid answers that escalated and have no label.
func (r Record) Unsure() []int {
	var unsure []int
	for i, answer := range r.Answers {
		if _, labelled := r.Label(i); !labelled && answer.Err == nil && answer.Action == protocol.Escalate {
			unsure = append(unsure, i)
		}
	}
	return unsure
}

// recent decodes only the lines that contain the hint.
func (l *Ledger) recent(limit int, hint []byte, wanted func(Record) bool) ([]Record, error) {
	labelled, err := l.labelled(anyID)
	if err != nil {
		return nil, err
	}
	var records []Record
	for line, err := range l.newestFirst(l.decisions) {
		if err != nil || len(records) >= limit {
			return records, err
		}
		if !bytes.Contains(line, hint) {
			continue
		}
		if record, ok := readRecord(line); ok {
			if record.Labels = labelled[record.ID].Labels; wanted(record) {
				records = append(records, record)
			}
		}
	}
	return records, nil
}

// Find returns the one decision whose id starts with the prefix, with its labels and kept text.
func (l *Ledger) Find(prefix string) (Record, error) {
	prefix = strings.ToLower(strings.TrimSpace(prefix))
	if prefix == "" {
		return Record{}, protocol.Errorf(protocol.ErrInvalid, "the id is empty; sayso ledger lists the recent ones")
	}
	// A second match settles it, and a whole id has no second.
	enough := 2
	if len(prefix) >= idLength {
		enough = 1
	}
	found, err := l.collect(enough, func(id []byte) bool { return bytes.HasPrefix(id, []byte(prefix)) })
	switch ids := slices.Sorted(maps.Keys(found)); {
	case err != nil:
		return Record{}, err
	case len(ids) == 0:
		return Record{}, protocol.Errorf(protocol.ErrInvalid, "no decision has an id that starts with %.40q; sayso ledger lists the recent ones", prefix)
	case len(ids) > 1:
		return Record{}, protocol.Errorf(protocol.ErrInvalid, "several ids start with %q, such as %s and %s; give more of the id", prefix, ids[0], ids[1])
	default:
		records := []Record{found[ids[0]]}
		err := l.attachTexts(records)
		return records[0], err
	}
}

// FindAll returns the decisions that have these whole ids, with their labels, in one pass.
func (l *Ledger) FindAll(ids []string) (map[string]Record, error) {
	wanted := make(map[string]bool, len(ids))
	for _, id := range ids {
		wanted[id] = true
	}
	return l.collect(len(wanted), func(id []byte) bool { return wanted[string(id)] })
}

// collect looks among the labelled decisions first, since those outlive their segments.
func (l *Ledger) collect(enough int, matches func(id []byte) bool) (map[string]Record, error) {
	found, err := l.labelled(matches)
	if err != nil {
		return nil, err
	}
	for line, err := range l.newestFirst(l.decisions) {
		if err != nil || len(found) >= enough {
			return found, err
		}
		if id := idOf(line); matches(id) && found[string(id)].ID == "" {
			if record, ok := readRecord(line); ok {
				found[record.ID] = record
			}
		}
	}
	return found, nil
}
