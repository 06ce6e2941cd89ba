package render

import "sayso/protocol"

// Reading draws the answer to a plain-language question under how it was read,
// and under the question itself unless that is empty.
func (s Style) Reading(question, readAs string, answer protocol.Answer, hint string) string {
	text := s.Dim(s.Wrap("read as "+Line(readAs), 0)) + "\n" + s.Answer(answer, hint)
	if question == "" {
		return text
	}
	return s.Bold(s.Wrap(Line(question), 0)) + "\n" + text
}
