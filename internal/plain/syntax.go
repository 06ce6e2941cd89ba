package plain

import (
	"slices"
	"strings"

	"sayso/protocol"
)

// form is one way to read a question.
type form struct {
	kind    protocol.Type
	asks    phrase
	options []protocol.Option // or a score's levels
	bare    bool
}

func (f form) question() protocol.Question {
	question := protocol.Question{ID: protocol.DefaultID, Type: f.kind, Instructions: protocol.Text(f.asks.String())}
	if f.kind != protocol.TypeScore {
		question.Options = f.options
		return question
	}
	for _, level := range f.options {
		question.Levels = append(question.Levels, protocol.Text(level.Name))
	}
	return question
}

func yesNo(asks phrase) []form { return []form{{kind: protocol.TypeNoul, asks: asks}} }

func scale(asks phrase, levels []string) []form {
	f := form{kind: protocol.TypeScore, asks: asks}
	for _, level := range levels {
		f.options = append(f.options, protocol.Option{Name: level})
	}
	return []form{f}
}

// reader reads one question.
type reader struct {
	text  phrase
	given protocol.Type // the type that the line names, if it does
}

// read returns the plausible forms of one question, the likeliest first.
func read(text phrase) ([]form, error) {
	r := newReader(text)
	forms := r.forms()
	if len(forms) == 0 {
		return nil, protocol.Errorf(protocol.ErrInvalid, `%q names no options to pick from; list them after it, as in "which team? billing, support", or ask for a yes or no`, text)
	}
	if name, found := repeated(forms[0].options); found {
		return nil, protocol.Errorf(protocol.ErrInvalid, "%q is a duplicate in the list; give each entry once", name)
	}
	return slices.DeleteFunc(forms, func(f form) bool { _, found := repeated(f.options); return found }), nil
}

func repeated(options []protocol.Option) (string, bool) {
	seen := make(map[string]bool, len(options))
	for _, option := range options {
		if seen[option.Name] {
			return option.Name, true
		}
		seen[option.Name] = true
	}
	return "", false
}

func newReader(text phrase) reader {
	first, rest := text[0], text[1:].trimLeft(" : ")
	if !set(" noul choice score ").has(first) || len(rest.trim(punctuation)) == 0 || (alternators + " , ? of between ").has(rest[0]) {
		return reader{text: text}
	}
	given := protocol.Type(first.key)
	switch {
	case given != protocol.TypeNoul && beVerbs.has(rest[0]) && !(pronouns + pointers + determiners).has(rest.at(1)):
		return reader{text: text} // "score is above 5"
	case given == protocol.TypeScore && (pointers + determiners + " it ").has(rest[0]):
		return reader{text, given} // the word is the verb too: "score this essay"
	}
	return reader{rest, given}
}

// forms tries the ways to give options from the most explicit to the least.
func (r reader) forms() []form {
	if r.given == protocol.TypeNoul {
		return yesNo(r.text)
	}
	if marked := markedList(r.text); len(marked.items) > 0 {
		return r.listed(marked.head, marked.items)
	}
	if head, tail := divide(r.text); len(tail) > 0 {
		if forms := r.divided(head, tail); forms != nil {
			return forms
		}
	}
	if head, tail := bracketedList(r.text); len(tail) > 0 && (tail.has(" | ") || clauseOf(head).mood != statement) {
		if forms := r.divided(head, tail); forms != nil {
			return forms
		}
	}
	if bars := closingBars(r.text); len(bars.items) > 1 {
		return r.barred(bars.head, bars.items)
	}
	return r.sentence()
}

// divided reads a question followed by a list. It returns nil if the tail is no list.
func (r reader) divided(head, tail phrase) []form {
	mood, listed := clauseOf(head).mood, unannounced(tail)
	announced := len(listed) < len(tail) && !opening.has(tail[0]) || r.given != ""
	if items := listed.split(" | "); len(items) > 1 && (mood != polar || announced || !looksLikeCommand(listed)) {
		return r.barred(head, items)
	}
	if isYesNo(head.trim(punctuation).split(" or / ")) && r.given == "" {
		return yesNo(r.text[len(head):].trimLeft(punctuation))
	}
	if levels := scaleIn(listed); levels != nil && r.given != protocol.TypeChoice && (mood == rating || !listed.has(alternators+" , ")) {
		return scale(head, levels)
	}
	if c := clauseOf(listed); c.mood < command && c.start == 0 && len(listed.split(alternators + " , ")[0]) > 2 && !announced || listed.at(0).key == "or" {
		return nil // the tail is the question, or goes on with it
	}
	ways := separated(listed)
	if words := byWord(listed); len(ways[0]) < 2 && (mood == open || r.given != "" || areLevels(words)) {
		ways[0] = words
	}
	switch {
	case len(ways[0]) < 2:
		return nil
	case isYesNo(ways[0]) && r.given == "":
		return yesNo(head)
	case !announced && !isList(head, mood, ways[0]):
		return nil
	}
	var forms []form
	for _, items := range ways {
		forms = append(forms, r.listed(head, items)...)
	}
	return forms
}

// looksLikeCommand tells "cat log | grep -v x" from levels.
func looksLikeCommand(p phrase) bool {
	return slices.ContainsFunc(p, func(w word) bool { return len(w.raw) > 1 && (w.raw[0] == '-' || strings.ContainsAny(w.raw, "/.$")) })
}

// isList tells options from a remark or a quotation that has commas in it.
func isList(head phrase, mood mood, items []phrase) bool {
	wordy := slices.ContainsFunc(items, func(item phrase) bool { return isStatement(item) || len(item) > 5 })
	switch mood {
	case open, command:
		return true
	case rating:
		return !slices.ContainsFunc(items, isStatement)
	case polar, embedded:
		leadsIn := (prepositions + determiners + pointers + " it be ").has(head.at(len(head) - 1))
		return !head.has(anyWords+containing+" all ") && !head.says("one of") && (leadsIn || !wordy && !head.has(alternators))
	case statement:
		return !wordy && !head.has(containing)
	default:
		return !wordy || head.at(len(head)-1).key == "?"
	}
}

func (r reader) barred(head phrase, items []phrase) []form {
	if r.given == "" {
		r.given = protocol.TypeScore
	}
	return r.listed(head, items)
}

// listed returns the form that asks head about the items.
func (r reader) listed(head phrase, items []phrase) []form {
	f := form{kind: r.given, asks: head.trim(pauses)}
	if len(f.asks) == 0 {
		f.asks, f.bare = r.text, true
	}
	if f.kind == "" {
		f.kind = protocol.TypeChoice
		if isScale(head, items) {
			f.kind = protocol.TypeScore
		}
	}
	for _, item := range items {
		f.options = append(f.options, option(item, f.kind))
	}
	return []form{f}
}

func isScale(head phrase, items []phrase) bool {
	c := clauseOf(head)
	if c.mood == rating && head[c.start].key != "what" {
		return true
	}
	return len(items) > 2 && areLevels(items) && head.has(ratingNouns) && !head.has(" which ")
}

func option(item phrase, kind protocol.Type) protocol.Option {
	if trimmed := item.trim(punctuation); len(trimmed) > 0 {
		item = trimmed
	}
	text := item.String()
	if runes := []rune(text); len(item) == 1 && item[0].quoted() && len(runes) > 2 {
		return protocol.Option{Name: string(runes[1 : len(runes)-1])}
	}
	name, meaning, _ := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); kind != protocol.TypeChoice || name == "" || meaning == "" || meaning[0] == '=' || hasSuffix(name, "<", ">", "!") {
		return protocol.Option{Name: text}
	}
	return protocol.Option{Name: name, Description: protocol.Text(strings.TrimSpace(meaning))}
}
