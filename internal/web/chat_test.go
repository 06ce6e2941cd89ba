package web_test

import (
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"sayso"
	"sayso/protocol"
	"sayso/saysotest"
	"sayso/tools/chat"
)

func TestChatTypesAReplyAndShowsItsRequests(t *testing.T) {
	var pressed atomic.Int32
	model := standIn(t, &saysotest.Options{Answer: func(_ protocol.Content, question protocol.Question) []float64 {
		if question.ID == string(chat.Planning) {
			return saysotest.Pick(question, "greet", 0.9)
		}
		return saysotest.Pick(question, []string{"H", "i", chat.Send}[(pressed.Add(1)-1)%3], 0.9)
	}})
	p := serve(t, sayso.Options{BaseURL: model.URL, NoCache: true}).open("chat")
	p.paste("#message", "hello "+markup)
	p.keys("#message", kb.Enter)
	p.shows(`.bubble.theirs[aria-busy="false"]`, "Hi")
	p.shows(".bubble.mine", markup)
	p.shows(".meter", "3 keys · 4 requests · cost unknown")
	p.shows("kbd.pressed", "send")
	p.until(all("kbd.used") + `.map(key => key.dataset.key).join() === "i,h,SEND"`)

	p.counts("#calls button", 4)
	p.click("#calls button:nth-of-type(3)")
	p.shows("#call .best", "i90%")
	p.shows("#call details[open] pre", `"criteria"`)
	p.click("#call details:not([open]) summary")
	p.shows("#call details[open] pre", `"probabilities"`)

	p.keys("#message", "hey"+kb.Enter)
	p.counts("#calls button", 8)
	p.click("#calls fieldset:last-child button")
	p.shows("#call pre", "bold") // the earlier turn
	p.isSound()
}

func TestChatStops(t *testing.T) {
	model := newStalling(t)
	p := serve(t, sayso.Options{BaseURL: model.url}).open("chat")
	p.click("#openers button")
	await(t, model.asked, "the first request")
	p.click("#chat-stop")
	await(t, model.hungUp, "the request to end")
	p.shows(".meter", "stopped")
	p.shows("#send", "Send")
	p.counts("#chat-error *", 0)
}
