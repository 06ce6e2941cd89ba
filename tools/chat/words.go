package chat

import (
	"strings"

	"sayso"
)

// wordboard is the typist of a model that cannot spell. Its keys are the words that
// keep the reply a sentence of phrases.txt; words that have no rival share a key.
type wordboard struct {
	message string
	slots   map[string]string // only those that have a value
	learns  bool

	text    string
	section string
	leadsTo map[string]string // the section after each key on offer
}

func (r *reply) newWordboard(g goal, word keyWord) *wordboard {
	slots := make(map[string]string)
	switch {
	case word.text == "":
		slots["{nothing}"] = ""
	case word.sure:
		slots["{word}"], slots["{topic}"] = capitalised(word.text), capitalised(word.text)
	default:
		slots["{guess}"], slots["{topic}"] = word.text, capitalised(word.text)
	}
	if said := dictated(r.talk.message); said != "" {
		slots["{said}"] = said
	} else {
		slots["{silent}"] = ""
	}
	if n := len(r.talk.earlier); n > 0 && r.talk.earlier[n-1].Reply != "" {
		slots["{last}"] = r.talk.earlier[n-1].Reply
	}
	return &wordboard{message: r.talk.gist(), slots: slots, learns: r.info.Learns, section: g.name}
}

func (w *wordboard) next() (sayso.Content, sayso.Question) {
	var options []cued
	w.leadsTo = make(map[string]string)
	for _, p := range phrases()[w.section] {
		key, filled := w.keyOf(p.name)
		if _, taken := w.leadsTo[key]; filled && !taken {
			w.leadsTo[key], options = p.next, append(options, cued{key, p.about, p.examples})
		}
	}
	if len(options) == 0 {
		options = []cued{{name: Send}}
	}
	return sayso.Text(w.message), cuedChoice(options, w.learns)
}

// keyOf returns the key that types a phrase, and whether its slot, if it has one, has a value.
func (w *wordboard) keyOf(words string) (string, bool) {
	if words == Send {
		return Send, true
	}
	start, end := strings.Index(words, "{"), strings.Index(words, "}")+1
	if start < 0 {
		return WordKey + words, true
	}
	value, filled := w.slots[words[start:end]]
	return WordKey + words[:start] + value + words[end:], filled
}

func (w *wordboard) press(key string) string {
	if words, typed := strings.CutPrefix(key, WordKey); typed {
		if w.text != "" && !strings.ContainsAny(words[:1], ".,!?") {
			w.text += " "
		}
		w.text, w.section = w.text+words, w.leadsTo[key]
	}
	return w.text
}
