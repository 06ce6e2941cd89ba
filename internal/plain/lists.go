package plain

import (
	"slices"
	"strconv"
	"strings"
)

// list is options that stand apart from their question.
type list struct {
	head  phrase
	items []phrase
}

// markedList finds "A. x B. y", "1) x 2) y", "(a) x (b) y" and "- x - y".
func markedList(p phrase) list {
	for _, from := range []int{p.index(" ? ") + 1, 0} {
		for _, label := range []func(int) string{letter, number, roman, bullet} {
			i := from
			for i < len(p) && markerAt(p, i, label(0)) == 0 {
				i++
			}
			if items := markedItems(p, i+markerAt(p, i, label(0)), label); len(items) > 1 {
				return list{p[:i], items}
			}
		}
	}
	return list{}
}

func letter(n int) string { return string(rune('a' + n)) }
func number(n int) string { return strconv.Itoa(n + 1) }
func bullet(int) string   { return "" }
func roman(n int) string {
	return []string{"i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"}[min(n, 9)]
}

func markedItems(p phrase, start int, label func(int) string) []phrase {
	var items []phrase
	for i := start + 1; i <= len(p); i++ {
		if width := markerAt(p, i, label(len(items)+1)); width > 0 || i == len(p) {
			item := p[start:i].trim(punctuation + alternators + " and | ")
			if len(item) == 0 {
				return nil
			}
			items, start = append(items, item), i+width
			i = start
		}
	}
	return items
}

// markerAt returns how many words the marker with that label takes up at i, or 0. A bullet has no label.
func markerAt(p phrase, i int, label string) int {
	switch w, next := p.at(i), p.at(i+1); {
	case label == "":
		if set(" - * • ").has(w) && (w.newline || p[:i].has(" ? : ") && set(" - * • ").has(p.at(p.index(" ? : ")+1))) {
			return 1
		}
	case opening.has(w) && next.key == label && closing.has(p.at(i+2)):
		return 3
	case w.key == label && set(" . ) : ").has(next) && !next.spaced && !opening.has(p.at(i-1)):
		return 2
	case set(" option choice ").has(w) && next.key == label && set(" . ) : ").has(p.at(i+2)):
		return 3
	}
	return 0
}

// bracketedList finds a list in brackets at the end of a question: "how bad is it (low, high)?".
func bracketedList(p phrase) (head, tail phrase) {
	inner := p.trim(punctuation)
	open := inner.lastIndex(opening)
	if open < 1 || !closing.has(inner[len(inner)-1]) || inner[open+1:len(inner)-1].has(closing) {
		return nil, nil
	}
	return inner[:open], inner[open+1 : len(inner)-1]
}

// closingBars finds "low|mid|high" at the end of a question that has no divider.
func closingBars(p phrase) list {
	inner := p.trim(punctuation)
	bar := inner.index(" | ")
	if bar < 1 {
		return list{}
	}
	start := inner[:bar].lastIndex(" , ") + 1
	if start == 0 {
		start = bar - 1
	}
	head, items := inner[:start].trim(pauses), inner[start:].split(" | ")
	if mood := clauseOf(head).mood; mood == statement || (mood == polar || auxiliaries.has(head.at(0))) && (len(items) < 3 || len(items[len(items)-1]) > 1) {
		return list{} // a pipeline or a pattern that the question is about
	}
	return list{head, items}
}

// unannounced drops "options:" or "choose from" from before a list, and brackets from around it.
func unannounced(tail phrase) phrase {
	rest := tail.trimLeft(listWords)
	if n := len(tail) - len(rest); n > 0 && len(rest) > 0 {
		if rest[0].key == ":" {
			tail = rest[1:]
		} else if last := tail[:n].lastIndex(" from between among of either are with pick choose answer "); last >= 0 && (last > 0 || set(" either between ").has(tail[0])) {
			tail = tail[last+1:]
		}
	}
	if last := len(tail) - 1; last > 0 && opening.has(tail[0]) && tail.index(closing) == last {
		return tail[1:last]
	}
	return tail
}

// separated returns the ways to divide a list that has nothing else in it, the likeliest first.
func separated(tail phrase) [][]phrase {
	const commas set = " , ? "
	if len(tail) == 1 && !tail[0].quoted() && !strings.ContainsAny(tail[0].raw, ".:") {
		tail = scan(strings.ReplaceAll(tail[0].raw, "/", " / "))
	}
	items := tail.split(commas)
	if len(items) < 2 {
		for _, separator := range []set{" / ", versus, " or "} {
			if items = tail.split(separator); len(items) > 1 {
				return [][]phrase{items}
			}
		}
		return [][]phrase{byLine(tail)}
	}
	last, conjoined := items[len(items)-1], false
	for i := 1; i < len(items); i++ {
		if rest := items[i].trimLeft(alternators + " and "); len(rest) > 0 && len(rest) < len(items[i]) {
			items[i], conjoined = rest, true
		}
	}
	others := items[: len(items)-1 : len(items)-1]
	switch {
	case conjoined || strings.Contains(last.String(), "="):
	case last.has(alternators):
		return [][]phrase{append(others, last.split(alternators)...)}
	case last.has(" and ") && !isFixedPair(last) && !slices.ContainsFunc(others, func(item phrase) bool { return item.has(" and & ") }):
		return [][]phrase{append(others, last.split(" and ")...), items}
	}
	return [][]phrase{items}
}

func byLine(tail phrase) []phrase {
	var items []phrase
	for i, start := 1, 0; i <= len(tail); i++ {
		if i == len(tail) || tail[i].newline {
			items, start = append(items, tail[start:i]), i
		}
	}
	return items
}

// byWord divides "billing support infra", which nothing but spaces separate.
func byWord(tail phrase) []phrase {
	var items []phrase
	for i, w := range tail {
		if !isPlainWord(w) {
			return nil
		}
		items = append(items, tail[i:i+1])
	}
	return items
}

func isYesNo(items []phrase) bool {
	return len(items) == 2 && slices.Contains([]string{"yes no", "no yes", "y n", "true false", "true not", "yea nay"}, items[0].keys()+" "+items[1].keys())
}
