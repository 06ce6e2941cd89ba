package web_test

import (
	"strings"
	"testing"

	"sayso"
	"sayso/saysotest"
)

func TestLedgerLabelsUnsureDecisionsWhoseTextWasKept(t *testing.T) {
	s := serve(t, sayso.Options{BaseURL: standIn(t, &saysotest.Options{Answer: byWords}).URL})
	ask := func(state string) {
		s.call("ask", strings.Replace(oneQuestion, "the disk is full", state, 1), "answers")
	}
	ask("unsure, and not kept")
	p := s.open("ledger")
	p.shows("#tiles", "1Decisions")
	p.shows("#unsure", "Text is kept only with --keep-text")

	p.goTo("settings")
	p.shows("#keep-note", "but not the text")
	p.click("#keep-text")
	p.shows("#keep-note", "is being kept")
	ask("a refund, which is sure")
	ask("unsure <img id=injected>")
	p.goTo("ledger")
	p.shows("#tiles", "3Decisions")
	p.shows("#gate-actions", "escalate 67%")
	p.counts("#recent tbody tr", 3)
	p.shows(".case blockquote", "unsure <img id=injected>")
	p.counts(".case", 1)

	p.click(".case button:last-child")
	p.shows(".plot figcaption", "0% right on 1 label")
	p.click(".case button:first-child") // a slip is mended in place
	p.shows(".plot figcaption", "100% right on 1 label")
	p.shows(`.case [aria-pressed="true"]`, "yes")
	p.counts(".plot circle", 1)
	p.isSound()
	p.click("#unsure > button")
	p.counts(".case", 0)
}

func TestLedgerMovesPastCasesThatGetNoLabel(t *testing.T) {
	s := serve(t, sayso.Options{BaseURL: standIn(t, &saysotest.Options{Answer: byWords}).URL, KeepText: true})
	rows := "text\n"
	for letter := 'a'; letter <= 'n'; letter++ {
		rows += "case " + string(letter) + "\n"
	}
	s.call("table/answer", tableJob("cases.csv", rows), `"unsure":14`)
	p := s.open("ledger")
	p.counts(".case", 12)
	p.click(".case button")
	p.shows("#tiles", "1 label")
	p.click("#unsure > button")
	p.counts(".case", 2)
	p.shows(".case", "case a")
	p.shows(".case", "case b")
}
