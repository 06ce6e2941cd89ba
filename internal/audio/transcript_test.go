package audio

import (
	"fmt"
	"math"
	"testing"
)

func TestParseTranscript(t *testing.T) {
	for reply, want := range map[string]string{
		`{"text":" It is $3.50. Fine!","duration":"9","words":[{"word":"It","end":1},{"word":"is","start":1,"end":2},` +
			`{"word":"3","start":2,"end":3},{"word":"50","start":3,"end":4},{"word":"Fine","start":6,"end":7}]}`: "[{It 0 1} {is 1 2} {$3.50. 2 4} {Fine! 6 7}] 9 true",
		`{"text":"Hi there.","segments":[{"text":"Hi there.","startSecond":1,"endSecond":3}]}`: "[{Hi 1 2} {there. 2 3}] 3 true",
		`{"text":"No times."}`: "[] 0 true",
		`{"error":"busy"}`:     "[] 0 false",
	} {
		transcript, ok := ParseTranscript([]byte(reply))
		if got := fmt.Sprint(transcript.Words, transcript.Seconds, ok); got != want {
			t.Errorf("%s: got %s, want %s", reply, got, want)
		}
	}
}

func TestTextIsNeverTakenForAudio(t *testing.T) {
	for _, text := range []string{"ID3 is a tag format.", "RIFF raff came to the wedding", "\xff\xfeH\x00e\x00l\x00l\x00o\x00!\x00", "Hi, ftyp and friends"} {
		if format, ok := Detect([]byte(text)); ok {
			t.Errorf("%q is taken for %v", text, format)
		}
	}
}

func FuzzTranscriptAndFormat(f *testing.F) {
	f.Add([]byte(`{"text":"Hi, all.","duration":"2.5","segments":[{"text":"Hi all","start":0,"end":2,"words":[{"word":"Hi","start":0,"end":1}]}]}`))
	f.Add([]byte("RIFF\x24\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x80\x3e\x00\x00\x00\x7d\x00\x00\x02\x00\x10\x00data\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		transcript, _ := ParseTranscript(data)
		Detect(data)
		// Both lengths are charged for.
		for _, seconds := range []float64{transcript.Seconds, LongestSeconds(data)} {
			if math.IsNaN(seconds) || math.IsInf(seconds, 0) || seconds < 0 {
				t.Errorf("a length of %v seconds", seconds)
			}
		}
	})
}
