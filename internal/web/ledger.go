package web

import (
	"context"
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"sync"
	"time"

	"sayso/internal/config"
	"sayso/internal/ledger"
	"sayso/internal/outcomes"
	"sayso/internal/render"
	"sayso/protocol"
)

const (
	recentShown = 10
	unsureShown = 12
)

func (s *session) ledger() (*ledger.Ledger, error) {
	home, err := config.FindHome(s.now().options.Home)
	if err != nil {
		return nil, err
	}
	return ledger.Open(ledger.Options{Dir: home.State, Secret: sync.OnceValues(home.Secret)}), nil
}

type dashboard struct {
	Summary outcomes.Summary `json:"summary"`
	Grades  outcomes.Grades  `json:"grades"`
	Recent  []decision       `json:"recent"`
}

// decision is one question of a record.
type decision struct {
	ID       string          `json:"id"`
	Index    int             `json:"index"` // of the question
	Time     time.Time       `json:"time"`
	Tool     string          `json:"tool"`
	Action   protocol.Action `json:"action"`
	Answer   shownAnswer     `json:"answer"`
	Text     string          `json:"text,omitzero"`
	About    string          `json:"about,omitzero"`
	Siblings int             `json:"siblings"` // the record's other questions
}

func decisionOf(record ledger.Record, i int) decision {
	d := decision{ID: record.ID, Index: i, Time: record.Time, Tool: record.Tool, Action: record.Action, Siblings: max(len(record.Questions)-1, 0)}
	if i < len(record.Questions) {
		d.Answer.Question = render.Wording(record.Question(i))
	}
	if record.Error != nil {
		d.Answer.Error = record.Error.Kind
	} else if i < len(record.Answers) {
		d.Answer = show(d.Answer.Question, record.Answer(i), "")
	}
	if record.Text != nil {
		d.Text = readable(record.Text.State)
		d.About = readable(record.Text.About)
	}
	return d
}

func readable(content protocol.Content) string {
	if value := jsontext.Value(content.String()); content.IsJSON() && value.Indent(jsontext.WithIndent("  ")) == nil {
		return string(value)
	}
	return content.String()
}

func (s *session) dashboard(context.Context, none) (board dashboard, err error) {
	book, err := s.ledger()
	if err != nil {
		return board, err
	}
	if board.Summary, err = outcomes.Summarize(book); err != nil {
		return board, err
	}
	// On a broken chain the summary says what is wrong, and the page shows what can still be read.
	intact := board.Summary.Chain.Intact
	labelled, err := book.Labelled()
	if err != nil && intact {
		return board, err
	}
	recent, err := book.Recent(recentShown)
	if err != nil && intact {
		return board, err
	}
	board.Grades = outcomes.Grade(labelled)
	for _, record := range recent {
		// Of several questions, the one to show is the one that explains the gate's action.
		deciding := slices.IndexFunc(record.Answers, func(answer protocol.Answer) bool { return answer.Action == record.Action })
		board.Recent = append(board.Recent, decisionOf(record, max(deciding, 0)))
	}
	return board, nil
}

type paging struct {
	Skip uint16 `json:"skip"` // how many the person has passed over
}

// unsure returns the newest questions that wait for a label and whose text a person can read.
func (s *session) unsure(_ context.Context, page paging) (waiting []decision, err error) {
	book, err := s.ledger()
	if err != nil {
		return nil, err
	}
	from, to := int(page.Skip), int(page.Skip)+unsureShown
	records, err := book.UnsureWithText(to)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		for _, i := range record.Unsure() {
			waiting = append(waiting, decisionOf(record, i))
		}
	}
	return waiting[min(from, len(waiting)):min(to, len(waiting))], nil
}

type labelling struct {
	ID      string `json:"id"`
	Index   uint16 `json:"index"`
	Outcome uint16 `json:"outcome"`
}

func (s *session) label(_ context.Context, input labelling) (none, error) {
	book, err := s.ledger()
	if err != nil {
		return none{}, err
	}
	record, err := book.Find(input.ID)
	if err != nil {
		return none{}, err
	}
	if int(input.Index) >= len(record.Questions) || int(input.Outcome) >= len(record.Questions[input.Index].Labels()) {
		return none{}, fmt.Errorf("decision %s has no such answer; reload the page", record.ID)
	}
	correction, err := record.Correct(int(input.Index), int(input.Outcome))
	if err == nil {
		_, err = book.Label([]ledger.Correction{correction})
	}
	return none{}, err
}
