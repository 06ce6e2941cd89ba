package laugh

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sayso"
	"sayso/internal/sentence"
	"sayso/protocol"
)

const (
	paragraphChars = 280 // a longer line of a script is played sentence by sentence
	wrappedChars   = 50  // a line that was broken by wrapping is at least this long

	pauseSeconds = 0.8 // a silence this long ends a line
	fewestWords  = 3   // unless it follows fewer words than this, as in "So... anyway"
	commaWords   = 20  // after so many words a comma ends a line
	mostWords    = 50

	wordSeconds, letterSeconds, figureSeconds = 0.3, 0.06, 0.4 // of slow speech
)

// Cue is a line as it is played to the room.
type Cue struct {
	Text     string    `json:"text"`
	Delivery *Delivery `json:"delivery,omitempty"`
}

// Delivery is how a line of a recording was spoken. Times are in seconds.
type Delivery struct {
	Start          float64      `json:"start"`
	End            float64      `json:"end"`
	WordsPerMinute int          `json:"words_per_minute"`
	Pause          float64      `json:"pause" jsonschema:"the silence since the line before"`
	Words          []sayso.Word `json:"words"`
}

// Transcribe turns a recording into lines, split at sentence ends, pauses and long comma runs.
func Transcribe(ctx context.Context, client *sayso.Client, recording sayso.Recording) ([]Cue, error) {
	transcript, err := client.Transcribe(ctx, recording)
	if err != nil {
		return nil, err
	}
	cues := spokenCues(transcript.Words)
	if len(cues) == 0 {
		cues = appendSentences(nil, transcript.Text)
	}
	if len(cues) == 0 {
		return nil, protocol.Errorf(sayso.ErrInvalid, "no speech was heard in the recording; check that it plays")
	}
	return cues, nil
}

func spokenCues(words []sayso.Word) (cues []Cue) {
	words, first := withoutSilence(words), 0
	for i, word := range words {
		if length := i + 1 - first; i+1 < len(words) && !endsLine(word, words[i+1], length) {
			continue
		}
		delivery := &Delivery{Start: words[first].Start, End: word.End, Words: words[first : i+1 : i+1]}
		if first > 0 {
			delivery.Pause = math.Round((delivery.Start-words[first-1].End)*100) / 100
		}
		var texts []string
		for _, w := range delivery.Words {
			texts = append(texts, strings.Fields(w.Text)...)
		}
		if seconds := delivery.End - delivery.Start; seconds > 0 {
			delivery.WordsPerMinute = round(float64(len(texts)) / seconds * 60)
		}
		cues, first = append(cues, Cue{strings.Join(texts, " "), delivery}), i+1
	}
	return cues
}

// withoutSilence shortens words to the longest that they could take. Some servers stretch a word over the pause after it.
func withoutSilence(words []sayso.Word) []sayso.Word {
	words = slices.Clone(words)
	for i, word := range words {
		seconds := wordSeconds
		for _, r := range word.Text {
			if unicode.IsDigit(r) || unicode.Is(unicode.Han, r) {
				seconds += figureSeconds
			} else if unicode.IsLetter(r) {
				seconds += letterSeconds
			}
		}
		words[i].End = min(word.End, word.Start+seconds)
	}
	return words
}

func endsLine(word, next sayso.Word, length int) bool {
	return sentence.Ends(word.Text, next.Text) ||
		length >= fewestWords && next.Start-word.End >= pauseSeconds ||
		length >= commaWords && strings.HasSuffix(word.Text, ",") ||
		length >= mostWords
}

// scriptCues keeps the writer's own lines, since a joke often takes two sentences.
func scriptCues(script string) (cues []Cue) {
	lines := strings.Split(strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n", "\u2028", "\n").Replace(script), "\n")
	var words []string
	for i, line := range lines {
		if words = append(words, strings.Fields(line)...); i+1 < len(lines) && wraps(line, lines[i+1]) {
			continue
		}
		text := strings.Join(words, " ")
		switch {
		case !hasWords(text), strings.Trim(words[0], "#") == "": // a heading is not spoken
		case utf8.RuneCountInString(text) > paragraphChars:
			cues = appendSentences(cues, text)
		default:
			cues = append(cues, Cue{Text: text})
		}
		words = words[:0]
	}
	return cues
}

// wraps reports whether a line stops in the middle of a sentence that the next one goes on with.
func wraps(line, next string) bool {
	words, following := strings.Fields(line), strings.Fields(next)
	if len(line) < wrappedChars || len(words) == 0 || len(following) == 0 || sentence.Ends(words[len(words)-1], following[0]) {
		return false
	}
	opening, _ := utf8.DecodeRuneInString(line)
	first, _ := utf8.DecodeRuneInString(following[0])
	// Notes with no full stops at all, one to a line, are not wrapped.
	return opening != '#' && (unicode.IsLower(first) || unicode.IsUpper(first) && strings.ContainsAny(next, ".!?") && len(line) <= 100) &&
		strings.ContainsAny(line+next, ".!?,")
}

func appendSentences(cues []Cue, text string) []Cue {
	for _, s := range sentence.Split(text) {
		cues = append(cues, Cue{Text: s.Text})
	}
	return cues
}

// redacted returns the cues as the model may see them. A secret may span several.
func redacted(client *sayso.Client, cues []Cue) []Cue {
	var whole strings.Builder
	for _, cue := range cues {
		whole.WriteString(strings.ReplaceAll(cue.Text, "\n", " ") + "\n")
	}
	sent, rest := slices.Clone(cues), client.Redact(whole.String())
	for i := range sent {
		sent[i].Text, rest, _ = strings.Cut(rest, "\n")
	}
	return sent
}

func hasWords(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
