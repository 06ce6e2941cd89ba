package web_test

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"sayso"
	"sayso/saysotest"
)

func TestSettingsChecksAKeyBeforeSavingIt(t *testing.T) {
	const key = "the-right-key"
	model := standIn(t, &saysotest.Options{Key: key})
	t.Setenv("TYPESAFE_BASE_URL", model.URL)
	s := serve(t, sayso.Options{})
	savedProvider := func() string {
		data, _ := os.ReadFile(s.userFile())
		return string(data)
	}
	p := s.open("settings")
	p.shows("#model", "Built-in · base")
	p.counts(`[data-provider="typesafe"] :disabled`, 1)

	p.paste("#key", "a-wrong-key")
	p.click("#key-save")
	p.shows("#key-outcome", "refused the key, so it was not saved")
	if saved := savedProvider(); saved != "" {
		t.Errorf("a refused key saved %s", saved)
	}

	p.paste("#key", key)
	p.click("#key-save")
	p.shows("#model", "TypeSafe")
	p.shows(".offer:has(:checked)", "The key is saved in")
	seen := p.eval(`document.documentElement.outerHTML + document.querySelector("#key").value + JSON.stringify(localStorage)`) +
		s.call("settings", "{}", "saved_in") + s.call("status", "{}", "typesafe") + s.call("ask", oneQuestion, "stand-in")
	if strings.Contains(seen, key) {
		t.Error("the key came back to the page")
	}
	p.isSound()

	p.click(`[data-provider="local"] input`)
	p.shows("#model", "Built-in · base")
	if saved := savedProvider(); !strings.Contains(saved, "typesafe") {
		t.Errorf("a choice for this run changed the default: %s", saved)
	}
	p.click("#make-default")
	p.shows(".offer:has(:checked) .badge", "default")
	if saved := savedProvider(); !strings.Contains(saved, "local") {
		t.Errorf("the default was not saved: %s", saved)
	}

	p.click(`[data-provider="typesafe"] input`)
	p.shows(".offer:has(:checked)", "TypeSafe")
	p.click(`[data-provider="typesafe"] button`)
	p.shows(`[data-provider="typesafe"]`, "Add a key")
	p.shows("#model", "Built-in · base")
}

func TestTheThemeIsRemembered(t *testing.T) {
	p := serve(t, sayso.Options{BaseURL: standIn(t, nil).URL}).open("settings")
	const background = "getComputedStyle(document.body).backgroundColor"
	p.shows(".offer", "Built-in")
	p.click(`#theme label:has([value="light"])`)
	light := p.eval(background)
	p.click(`#theme label:has([value="dark"])`)
	p.do("reloading", chromedp.Reload())
	p.until(background + ` !== "` + light + `"`)
}
