package audio

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Transcript is what was said in a recording.
type Transcript struct {
	Text    string
	Words   []Word // empty if the server gave no times
	Seconds float64
}

// Word is a word with its punctuation, and when it was said, in seconds.
type Word struct {
	Text  string  `json:"text"`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

// span is a word or a segment, under OpenAI's names or the gateway's.
type span struct {
	Word        string  `json:"word"`
	Text        string  `json:"text"`
	Start       float64 `json:"start"`
	End         float64 `json:"end"`
	StartSecond float64 `json:"startSecond"`
	EndSecond   float64 `json:"endSecond"`
	Words       []span  `json:"words"`
}

// ParseTranscript reads a server's reply, and reports whether it is a transcript.
func ParseTranscript(reply []byte) (Transcript, bool) {
	var wire struct {
		Text              *string        `json:"text"`
		Words             []span         `json:"words"`
		Segments          []span         `json:"segments"`
		Duration          jsontext.Value `json:"duration"` // a number, or one in a string
		DurationInSeconds float64        `json:"durationInSeconds"`
	}
	if json.Unmarshal(reply, &wire, jsontext.AllowInvalidUTF8(true)) != nil || wire.Text == nil {
		return Transcript{}, false
	}
	if len(wire.Words) == 0 {
		wire.Words = wire.Segments
	}
	transcript := Transcript{Text: strings.TrimSpace(*wire.Text), Seconds: max(wire.DurationInSeconds, 0)}
	if seconds, err := strconv.ParseFloat(strings.Trim(string(wire.Duration), `"`), 32); err == nil && seconds > 0 && seconds < 1e6 {
		transcript.Seconds = seconds
	}
	transcript.Words = punctuated(appendWords(nil, wire.Words), strings.Fields(transcript.Text))
	if n := len(transcript.Words); n > 0 {
		transcript.Seconds = cmp.Or(transcript.Seconds, transcript.Words[n-1].End)
	}
	return transcript, true
}

// appendWords shares a segment's time evenly among its words, unless they have their own.
func appendWords(words []Word, spans []span) []Word {
	for _, s := range spans {
		if len(s.Words) > 0 {
			words = appendWords(words, s.Words)
			continue
		}
		texts, start := strings.Fields(cmp.Or(s.Word, s.Text)), max(s.Start, s.StartSecond, 0)
		if len(words) > 0 {
			start = max(start, words[len(words)-1].End)
		}
		each := (max(s.End, s.EndSecond, start) - start) / float64(len(texts))
		for i, text := range texts {
			words = append(words, Word{text, start + each*float64(i), start + each*float64(i+1)})
		}
	}
	return words
}

// punctuated spells timed words as the text does. Whisper's have no punctuation, and "$3.50" comes as two.
func punctuated(timed []Word, written []string) []Word {
	const lookAhead = 4
	var words []Word
	unspoken := "" // the rest of the last written word
	for _, word := range timed {
		key := letters(word.Text)
		if rest, continues := strings.CutPrefix(unspoken, key); continues {
			if len(words) > 0 {
				words[len(words)-1].End, unspoken = word.End, rest
			}
			continue
		}
		unspoken = ""
		near := written[:min(len(written), lookAhead)]
		if at := slices.IndexFunc(near, func(w string) bool { return strings.HasPrefix(letters(w), key) }); at >= 0 {
			word.Text, unspoken = strings.Join(written[:at+1], " "), letters(written[at])[len(key):]
			written = written[at+1:]
		} else if len(written) > 0 {
			word.Text, written = written[0], written[1:] // spelt another way, as "2" is "two"
		}
		words = append(words, word)
	}
	if len(words) > 0 && len(written) > 0 {
		words[len(words)-1].Text += " " + strings.Join(written, " ")
	}
	return words
}

func letters(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, word)
}
