package web_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"sayso"
	"sayso/saysotest"
)

func TestThePageAsksForTheLinkAndThenKeepsItsToken(t *testing.T) {
	s := serve(t, sayso.Options{BaseURL: standIn(t, nil).URL})
	p := openTab(t, s.url)
	p.shows("#gate", "Open the link")
	p.paste("#gate-link", s.url+"/#token=STALE")
	p.click("#gate button")
	p.shows("#frame-error", "lacks the token")
	p.paste("#gate-link", s.link)
	p.click("#gate button")
	p.shows("#model", "Your own server")

	p.do("reloading", chromedp.Reload())
	p.shows("#laugh h1", "Laugh Track")
	p.close()
	if address := s.open("ask").eval("location.href"); strings.Contains(address, s.token) {
		t.Errorf("the token stays in the address bar: %s", address)
	}
}

func TestWorkStopsWithTheTabTheSettingsOrTheServer(t *testing.T) {
	model := newStalling(t)
	s := serve(t, sayso.Options{BaseURL: model.url})
	start := func(p *tab) {
		p.paste("#script", "One line.")
		p.click("#play")
		await(t, model.asked, "the question")
	}
	p := s.open("laugh")
	start(p)
	p.close()
	await(t, model.hungUp, "the work to stop with its tab")

	p = s.open("laugh")
	start(p)
	p.click("#laugh-stop")
	await(t, model.hungUp, "the work to stop at the button")

	start(p)
	s.call("settings/keep", `{"keep_text": true}`, `"result"`)
	await(t, model.hungUp, "the work to stop at a change of settings")
	p.shows("#laugh-error", "a change in Settings")

	start(p)
	s.stop()
	await(t, model.hungUp, "the work to stop with the server")
	p.shows("#laugh-error", "sayso ui")
	p.click("#play")
	p.shows("#laugh-error", "run sayso ui again")
}

func TestARefusedKeyLeadsToSettings(t *testing.T) {
	model := standIn(t, &saysotest.Options{Key: "right"})
	p := serve(t, sayso.Options{BaseURL: model.URL, APIKey: "wrong"}).open("ask")
	p.click("#ask-examples button")
	p.shows("#ask-error [role=alert]", "key")
	p.click("#ask-error a")
	p.shows("#settings h1", "Settings")
}

func TestTheFirstUseShowsTheDownload(t *testing.T) {
	isolate(t)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte("{"))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	t.Cleanup(hub.Close)
	t.Setenv("HF_ENDPOINT", hub.URL)
	p := serve(t, sayso.Options{}).open("settings")
	p.shows(".offer:has(:checked)", "MB on first use")
	p.goTo("chat")
	p.click("#openers button")
	p.shows("#download", "Downloading the")
	p.click("#chat-stop")
	p.until(`document.querySelector("#download").hidden`)
}
