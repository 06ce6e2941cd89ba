// Package audio recognises recordings, and reads what transcription servers say of them.
package audio

import (
	"bytes"
	"encoding/binary"
)

// Format is a kind of recording.
type Format struct{ Extension, MediaType string }

// headBytes is how much of a file [Detect] looks at.
const headBytes = 12

// Detect goes by a file's first bytes and not by its name, so that a text is never sent as audio, unredacted.
func Detect(data []byte) (Format, bool) {
	at := func(offset int, magic string) bool { return bytes.HasPrefix(data[offset:], []byte(magic)) }
	switch {
	case len(data) < headBytes:
		return Format{}, false
	case at(0, "RIFF") && at(8, "WAVE"):
		return Format{".wav", "audio/wav"}, true
	case at(0, "\x00\x00") && at(4, "ftyp"):
		return Format{".m4a", "audio/mp4"}, true
	case at(0, "\x1a\x45\xdf\xa3"):
		return Format{".webm", "audio/webm"}, true
	case at(0, "ID3") && data[3] <= 4, data[0] == 0xff && data[1]&0xe6 == 0xe2: // a tag, or a layer III frame
		return Format{".mp3", "audio/mpeg"}, true
	default:
		return Format{}, false
	}
}

// leanByteRate is 32 kbit/s, about the least that speech is recorded at.
const leanByteRate = 4000

// LongestSeconds bounds a recording's length, so that its cost is known before it is sent.
func LongestSeconds(data []byte) float64 {
	rate := uint32(leanByteRate)
	if len(data) >= 32 && string(data[8:16]) == "WAVEfmt " {
		rate = max(rate, binary.LittleEndian.Uint32(data[28:]))
	}
	return float64(len(data)) / float64(rate)
}
