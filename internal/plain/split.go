package plain

import "slices"

// splitQuestions divides a line at its semicolons, and between two whole questions in a row.
func splitQuestions(line phrase) []phrase {
	var questions []phrase
	inList := false
	for _, part := range line.split(" ; ") {
		if len(part.trim(punctuation)) == 0 {
			continue
		}
		if last := len(questions) - 1; inList && !part.has(" ? | ") && clauseOf(part).mood == fragment {
			questions[last] = append(slices.Clip(questions[last]), word{raw: ";", key: ","})
			questions[last] = append(questions[last], part...)
			continue
		}
		questions = append(questions, sentences(part)...)
		inList = opensList(questions[len(questions)-1])
	}
	return questions
}

// opensList reports whether a question stops after one option, as "which team? billing" does in a list with semicolons.
func opensList(question phrase) bool {
	head, tail := divide(question)
	mood := clauseOf(head).mood
	return len(tail) > 0 && !tail.has(alternators+" , | ") && len(markedList(question).items) == 0 &&
		(mood == open || mood == command || mood == rating && !tail[0].numeric() || head.at(0).key == "choice")
}

func sentences(part phrase) []phrase {
	var whole []phrase
	for {
		end := part.index(" ? ") + 1
		first, rest := part[:end], part[end:]
		if end == 0 || !rest.has(" ? ") || !standsAlone(first) || !standsAlone(rest) && !whWords.has(rest[0]) {
			return append(whole, part)
		}
		whole, part = append(whole, first), rest
	}
}

func standsAlone(question phrase) bool {
	c := clauseOf(question[:question.index(" ? ")])
	return c.start == 0 && (c.mood == polar || c.mood == rating)
}

// divide returns the question and what follows it. A question mark outranks a colon.
func divide(p phrase) (head, tail phrase) {
	inner := p.trim(punctuation)
	for i, w := range slices.Backward(inner) {
		// "which? a? b?" divides at its first mark, and "why? which one? a, b" at its second.
		if w.key == "?" && w.depth == 0 && (head == nil || clauseOf(head[i+1:]).mood == fragment) {
			head, tail = inner[:i+1], inner[i+1:]
		}
	}
	if head != nil {
		return head, tail.trim(punctuation)
	}
	for _, divider := range []set{" : ", " - -- -> => ", " . ! "} {
		// In "note: which team: a, b" the divider is the one after the question.
		start, i := 0, inner.index(divider)
		for i > 0 && clauseOf(inner[start:i]).mood >= statement && inner[i+1:].has(divider) {
			start, i = i+1, i+1+inner[i+1:].index(divider)
		}
		if i > 0 {
			return inner[:i], inner[i+1:].trim(punctuation)
		}
	}
	return p, nil
}
