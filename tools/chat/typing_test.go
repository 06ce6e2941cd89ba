package chat

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sayso/protocol"
)

func TestAnyKeysLeaveAWayToSend(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		talk := conversation{message: rapid.SampledFrom([]string{"hi", "say bye bye", "say café 3.5 <email-1>", "???"}).Draw(t, "message")}
		k := newKeyboard(talk, rapid.SampledFrom(goals()).Draw(t, "goal"), rapid.SampledFrom([]string{"", "blue", "12"}).Draw(t, "word"))
		k.known = k.known[:300]
		for range 60 {
			_, question := k.next()
			if err := question.Validate(); err != nil || len(question.Options) > maxOptions || slices.Contains(question.Labels(), Send) == (k.text == "") {
				t.Fatalf("after %q: %v, with %v", k.text, err, question.Labels())
			}
			text := k.press(rapid.SampledFrom(question.Labels()).Draw(t, "key"))
			if strings.Contains(text, "  ") || len(strings.Fields(text)) > maxWords || k.backspaces > maxBackspaces {
				t.Fatalf("typed %q", text)
			}
		}
	})
}

func TestLoopsAreNotOffered(t *testing.T) {
	for _, test := range []struct {
		keys, key string
		allowed   bool
	}{
		{"", Space, false}, {"", Send, false}, {"H i SPACE", Space, false}, {"H i SPACE", Backspace, false},
		{"H i BACKSPACE", Backspace, false}, {"H i BACKSPACE", "i", false}, {"H i BACKSPACE", "e", true},
		{"H", "I", false}, {"S e e", "e", false}, {"2 0 0", "0", true}, {"1 .", "5", true}, {"H i !", "!", false},
		{"I '", "m", true}, {"I '", "x", false}, {"I ' l", "l", true},
		{"word:No SPACE", "word:no", false}, {"word:No SPACE word:way SPACE n o", Space, false},
		{"word:Bye SPACE", "word:bye", true}, // the user said it twice
		{"1 SPACE 2 SPACE 3 SPACE 4 SPACE 5 SPACE 6 SPACE 7 SPACE 8 SPACE 9 SPACE a SPACE b SPACE c", Space, false},
	} {
		d := draft{wordLimit: maxWords, quoted: " say bye bye "}
		for key := range strings.FieldsSeq(test.keys) {
			d = d.after(key)
		}
		if d.allows(test.key) != test.allowed {
			t.Errorf("after %q, %s is allowed: %v", d.text, test.key, !test.allowed)
		}
	}
}

func TestKeysShowPreviewsAndHints(t *testing.T) {
	k := newKeyboard(conversation{message: "who invented it?"}, goals()[2], "")
	for _, key := range []string{"I", "n", "v"} {
		k.press(key)
	}
	_, question := k.next()
	for key, start := range map[string]string{"e": "Inve (invented ", "word:Invented": "Invented", Space: "Inv (go on to another word though Inv is no known word)"} {
		at := slices.IndexFunc(question.Options, func(o protocol.Option) bool { return o.Name == key })
		if at < 0 || !strings.HasPrefix(question.Options[at].Description.String(), start) {
			t.Errorf("%s is not offered as %q in %v", key, start, question.Options)
		}
	}
}

func TestEveryPathOfWholeWordsReachesSend(t *testing.T) {
	for _, g := range goals() {
		for _, word := range []keyWord{{}, {"blue", true}, {"blue", false}} {
			var walk func(w wordboard, depth int)
			walk = func(w wordboard, depth int) {
				_, question := w.next()
				if err := question.Validate(); err != nil || depth > 5 || w.section != "" && phrases()[w.section] == nil {
					t.Fatalf("after %q, in [%s]: %v", w.text, w.section, err)
				}
				if question.Examples != nil && len(question.Examples.Rows()) >= 5*len(question.Options) {
					t.Errorf("[%s] has five examples a key", w.section)
				}
				for _, key := range question.Labels() {
					if next := w; key != Send {
						next.press(key)
						walk(next, depth+1)
					} else if w.text == "" || strings.Contains(w.text, "{") {
						t.Errorf("%s sends %q", g.name, w.text)
					}
				}
			}
			r := &reply{info: protocol.Info{Learns: true}, talk: conversation{message: "hello"}}
			walk(*r.newWordboard(g, word), 0)
		}
	}
}

func TestDictated(t *testing.T) {
	for message, want := range map[string]string{
		"say boom": "boom", "Say boom, please.": "boom", `Hello! Can you say "a, b"?`: "a, b", "say 'it's on'": "it's on",
		"repeat after me: I am Sam": "I am Sam", "repeat this sentence: it works": "it works", "just say no": "no",
		"say it is fine": "it is fine", "type the word 42": "42", "say thank you": "thank you", "say please": "please",
		"say that again": "", "repeat": "", "say something funny": "", "what does a cat say?": "", "what type of dog is it": "",
	} {
		if got := dictated(message); got != want {
			t.Errorf("%q dictates %q, want %q", message, got, want)
		}
	}
}
