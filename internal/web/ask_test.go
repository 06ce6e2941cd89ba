package web_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"sayso"
	"sayso/protocol"
	"sayso/saysotest"
)

// byWords gives the first answer about a refund, the last about a crash, and is unsure of the rest.
func byWords(state protocol.Content, question protocol.Question) []float64 {
	switch labels := question.Labels(); {
	case strings.Contains(state.String(), "refund"):
		return saysotest.Pick(question, labels[0], 0.96)
	case strings.Contains(state.String(), "crash"):
		return saysotest.Pick(question, labels[len(labels)-1], 0.92)
	default:
		return saysotest.Pick(question, labels[0], 0.6)
	}
}

func TestAskDrawsBarsAndOffersCopies(t *testing.T) {
	model := standIn(t, &saysotest.Options{Answer: byWords})
	p := serve(t, sayso.Options{BaseURL: model.URL}).open("ask")
	p.counts("#live:checked", 0) // the model is remote
	p.paste("#state", "I want a refund")
	p.paste(".question .text", "is it about money?")
	p.click("#add-question")
	p.paste(".question:last-child select", "choice")
	p.paste(".question:last-child .text", "which team?")
	p.paste(".question:last-child .list", "billing=payments, <b>technical</b>")
	p.click("#ask-go")
	p.shows(".answer:first-child .best", "yes96%")
	p.shows(".answer:last-child .badge", "✓ billing")
	p.shows(".answer:last-child li", "<b>technical</b>4%")

	p.shows("#snippet", "sayso ask -")
	p.click("#as-curl")
	p.shows("#snippet", "curl "+model.URL+"/v1/systemone")
	p.click("#as-go")
	p.shows("#snippet", `WithOption("billing", "payments")`)
	p.click("#copy")
	p.shows("#copy", "Copied")

	p.click("#live")
	p.paste("#state", markup)
	p.shows(".answer:last-child .badge", "billing? unsure")
	p.isSound()
}

func TestAskGivesADroppedTableBackAnswered(t *testing.T) {
	model := standIn(t, &saysotest.Options{Answer: byWords})
	p := serve(t, sayso.Options{BaseURL: model.URL, NoRecord: true}).open("ask")
	p.drop("#state", "notes.docx", `"hello"`)
	p.shows("#table-error", "give a .csv")

	p.paste(".question .text", "is it about money?")
	p.drop("#state", "tickets.csv", strconv.Quote("\ufeffwho,body\r\nChloé,a refund please\r\nBen,it crashes\r\nCy,<img id=injected>\r\n"))
	p.shows("#table-name", "tickets.csv · 3 rows")
	p.click(`#table-columns [value="who"]`)
	p.click("#table-go")
	p.shows("#table-summary", "3 rows · 1 unsure")
	p.counts("#table-preview tbody tr", 3)
	if model.Received("Chloé") {
		t.Error("a column that was not ticked reached the model")
	}

	folder := t.TempDir()
	if _, err := chromedp.CallBrowser(p.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder}); err != nil {
		t.Fatal(err)
	}
	p.click("#table-save")
	const want = "\ufeffwho,body,answer,confidence,needs_review,label,sayso_id\r\n" +
		"Chloé,a refund please,yes,0.92,no,,\r\nBen,it crashes,no,0.84,no,,\r\nCy,<img id=injected>,yes,0.20,yes,,\r\n"
	var saved []byte
	for deadline := time.Now().Add(patience); len(saved) == 0 && time.Now().Before(deadline); time.Sleep(15 * time.Millisecond) {
		saved, _ = os.ReadFile(filepath.Join(folder, "tickets-answered.csv"))
	}
	if string(saved) != want {
		t.Errorf("the saved table is %q, want %q", saved, want)
	}
	p.isSound()
}
