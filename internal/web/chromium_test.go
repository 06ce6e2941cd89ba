package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// chromium is the one browser that all the tests share.
var chromium struct {
	once sync.Once
	ctx  context.Context
	err  error
	stop func()
}

func TestMain(m *testing.M) {
	status := m.Run()
	if chromium.stop != nil {
		chromium.stop()
	}
	os.Exit(status)
}

func browser(t *testing.T) context.Context {
	var path string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, _ = exec.LookPath(name); path != "" {
			break
		}
	}
	if path == "" {
		t.Skip("the browser tests need chromium on PATH")
	}
	chromium.once.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(path), chromedp.WindowSize(1280, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		for _, flag := range []string{
			"disable-gpu", "disable-quic", "disable-background-networking", "disable-component-update", "disable-sync",
			"use-fake-device-for-media-stream", "use-fake-ui-for-media-stream", "mute-audio", "force-prefers-reduced-motion",
		} {
			options = append(options, chromedp.Flag(flag, true))
		}
		allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, closeBrowser := chromedp.NewContext(allocator)
		chromium.ctx, chromium.err = ctx, chromedp.Do(ctx)
		chromium.stop = func() { closeBrowser(); release() }
	})
	if chromium.err != nil {
		t.Fatal(chromium.err)
	}
	return chromium.ctx
}

// tab drives a page as a person would. A script error, or a breach of the content policy, fails the test.
type tab struct {
	*testing.T
	ctx   context.Context
	close func()
}

func openTab(t *testing.T, link string) *tab {
	ctx, closeTab := chromedp.NewContext(browser(t))
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	var watching sync.WaitGroup
	messages := chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.IsException() || message.Type == "error" && message.Source != "network" {
				t.Errorf("the page reported: %s", message)
			}
		}
	})
	p := &tab{t, ctx, sync.OnceFunc(func() { closeTab(); watching.Wait() })}
	t.Cleanup(p.close)
	p.do("opening the page", chromedp.Navigate(link))
	return p
}

// open opens the site's link, and goes to a page.
func (s *site) open(page string) *tab {
	p := openTab(s.T, s.link)
	p.until(`!document.querySelector("#laugh").hidden`)
	p.goTo(page)
	return p
}

func (p *tab) goTo(page string) {
	p.Helper()
	p.click(`nav a[href="#/` + page + `"]`)
	p.shows("#"+page+" h1", "")
}

func (p *tab) do(what string, steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.Fatalf("%s: %v; the page reads %q", what, err, p.eval("document.body.innerText"))
	}
}

// eval returns the value of a script, which may be a promise, as a string.
func (p *tab) eval(script string) string {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("(async () => String(await ("+script+")))()", chromedp.EvalAwaitPromise, asPerson))
	if err != nil {
		p.Fatalf("%s: %v", script, err)
	}
	return value
}

// asPerson allows what a browser allows only after a gesture: sound, and the clipboard.
func asPerson(params *runtime.EvaluateParams) { params.UserGesture = new(true) }

func (p *tab) until(condition string) {
	p.Helper()
	for deadline := time.Now().Add(patience); p.eval("Boolean("+condition+")") != "true"; time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("gave up waiting for %s; the page reads %q", condition, p.eval("document.body.innerText"))
		}
	}
}

func all(selector string) string { return fmt.Sprintf("[...document.querySelectorAll(%q)]", selector) }

// shows waits for a visible element that holds the text.
func (p *tab) shows(selector, text string) {
	p.Helper()
	p.until(fmt.Sprintf("%s.some(e => e.checkVisibility() && e.textContent.includes(%q))", all(selector), text))
}

func (p *tab) counts(selector string, want int) {
	p.Helper()
	p.until(fmt.Sprintf("%s.length === %d", all(selector), want))
}

// click waits until a pointer could reach the element, and presses it in the same step, so that no redraw comes between.
func (p *tab) click(selector string) {
	p.Helper()
	p.until(all(selector) + `.slice(0, 1).some(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		if (e.disabled || !e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))) return false;
		e.focus();
		e.click();
		return true;
	})`)
}

func (p *tab) keys(selector, keys string) {
	p.Helper()
	p.do("typing in "+selector, chromedp.SendKeys(chromedp.CSS(selector), keys))
}

// paste replaces a field's value at once, which is quicker than typing it.
func (p *tab) paste(selector, text string) {
	p.Helper()
	p.shows(selector, "")
	p.eval(fmt.Sprintf(`%s.slice(0, 1).map(e => {
		e.value = %q;
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true}));
	})`, all(selector), text))
}

// drop drops a file on an element. Its content is a script for one part of a Blob.
func (p *tab) drop(selector, name, content string) {
	p.Helper()
	p.eval(fmt.Sprintf(`%s.map(e => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%s], %q));
		e.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	})`, all(selector), content, name))
}

// isSound checks what must hold on every page: no text became markup, and a phone need not scroll sideways.
func (p *tab) isSound() {
	p.Helper()
	p.counts("#injected", 0)
	p.do("shrinking to a phone", chromedp.EmulateViewport(360, 740))
	p.until("innerWidth === 360 && document.documentElement.scrollWidth <= 360")
	p.do("growing again", chromedp.EmulateViewport(1280, 900))
}
