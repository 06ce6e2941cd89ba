// Package sentence splits prose and Markdown into sentences as the text arrives, and leaves code out.
//
// Unicode's sentence rules would not do: they wait for the next sentence to begin, split
// after "Dr.", and join a sentence that opens with a figure to the one before it.
package sentence

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxBytes  = 1000 // text with no sentence end is cut about here
	shortLine = 40   // a line of fewer bytes was not broken by wrapping
)

// Sentence is one sentence, with single spaces and without its list or heading mark.
type Sentence struct {
	Text  string
	Line  int  // where it starts, from 1
	Label bool // a heading or a table's row, not running prose
}

// Split returns the sentences of a text.
func Split(text string) []Sentence {
	var all []Sentence
	for s, err := range Scan(strings.NewReader(strings.ReplaceAll(text, "\x00", " "))) {
		if err == nil { // only a NUL could have failed
			all = append(all, s)
		}
	}
	return all
}

// Scan yields each sentence of UTF-8 text as soon as it is known to have ended.
func Scan(r io.Reader) iter.Seq2[Sentence, error] {
	return func(yield func(Sentence, error) bool) {
		source, s := bufio.NewReader(r), splitter{line: 1, afterBlank: true}
		for ended := false; !ended; s.ready = s.ready[:0] {
			switch char, _, err := source.ReadRune(); {
			case errors.Is(err, io.EOF):
				s.endWord()
				s.endSentence()
				ended = true
			case err != nil:
				yield(Sentence{}, err)
				return
			case char == 0:
				yield(Sentence{}, errors.New("the input holds binary data, not text; convert it to UTF-8 text first"))
				return
			default:
				s.read(char)
			}
			for _, sentence := range s.ready {
				if !yield(sentence, nil) {
					return
				}
			}
		}
	}
}

type splitter struct {
	ready []Sentence

	word, text []byte
	startLine  int
	ending     ending // of the last word of text
	inCode     bool   // between backticks

	line, indent, width, lastWidth int
	begun                          bool // the line has had a word that is not a mark
	marked                         bool // the line has had a mark
	skip, label                    bool // of the rest of the line
	afterBlank, inList, inIndented bool
	fence                          string // that opened the block of code, or the front matter
}

func (s *splitter) read(char rune) {
	switch {
	case char == '\n':
		s.endWord()
		s.endLine()
	case unicode.IsSpace(char) || char == '\ufeff':
		if s.endWord(); s.width == 0 && char == '\t' {
			s.indent += 4
		} else if s.width == 0 && char == ' ' {
			s.indent++
		}
	default:
		if s.word = utf8.AppendRune(s.word, char); len(s.word) >= maxBytes || strings.ContainsRune(wideStops, char) {
			s.endWord()
		}
	}
}

func (s *splitter) endLine() {
	blank := !s.begun && !s.marked
	if !s.begun || s.label {
		s.endSentence()
	}
	if blank && s.line == 2 && s.fence == frontMatter {
		s.fence = "" // it was a rule
	}
	s.line, s.lastWidth, s.afterBlank = s.line+1, s.width, blank || s.label
	s.indent, s.width, s.begun, s.marked, s.skip, s.label = 0, 0, false, false, false, false
}

func (s *splitter) endWord() {
	word := string(s.word)
	if s.word = s.word[:0]; word == "" {
		return
	}
	s.width += len(word) + 1
	if !s.begun {
		if s.readMark(word) {
			s.marked = true
			return
		}
		s.begun = true
		if s.lastWidth < shortLine && s.ending == goesOn && endsBeforeCapital.before(word) && !s.endsInPunctuation() {
			s.endSentence()
		}
	}
	if s.skip {
		return
	}
	if s.ending.before(word) || len(s.text) >= maxBytes {
		s.endSentence()
	}
	if len(s.text) == 0 {
		s.startLine = s.line
	} else {
		s.text = append(s.text, ' ')
	}
	s.text, s.ending = append(s.text, word...), goesOn
	if s.inCode = s.inCode != (strings.Count(word, "`")%2 == 1); !s.inCode && !s.label {
		s.ending = endingOf(word)
	}
	if s.ending == ends {
		s.endSentence()
	}
}

func (s *splitter) endsInPunctuation() bool {
	return len(s.text) > 0 && strings.ContainsRune(".,;", rune(s.text[len(s.text)-1]))
}

func (s *splitter) endSentence() {
	if text := string(s.text); strings.ContainsFunc(WithoutCode(text), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		s.ready = append(s.ready, Sentence{Text: text, Line: s.startLine, Label: s.label})
	}
	s.text, s.ending, s.inCode = s.text[:0], goesOn, false
}
