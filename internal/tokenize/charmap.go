package tokenize

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// charmap is SentencePiece's precompiled normaliser: a double-array trie whose
// leaves point at replacements, each ended by a zero byte.
type charmap struct {
	units, replacements []byte
}

// newCharmap returns an empty charmap if data is not one.
func newCharmap(data []byte) charmap {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return charmap{}
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return charmap{data[4:end], data[end:]}
}

// apply follows tokenizers, which differs from SentencePiece itself: a grapheme
// under six bytes is replaced whole if any prefix of it is in the map, and the
// rest is replaced a character at a time.
func (m charmap) apply(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for clusters := graphemes.FromString(text); clusters.Next(); {
		cluster := clusters.Value()
		if len(cluster) < 6 {
			if replacement, ok := m.find(cluster); ok {
				out.Write(replacement)
				continue
			}
		}
		if len(cluster) == 1 {
			out.WriteByte(cluster[0])
			continue
		}
		for char := range strings.SplitSeq(cluster, "") {
			if replacement, ok := m.find(char); ok {
				out.Write(replacement)
			} else {
				out.WriteString(char)
			}
		}
	}
	return strings.ToValidUTF8(out.String(), "\uFFFD") // the map comes from a file too
}

// find returns the replacement for the shortest prefix of key that has one.
func (m charmap) find(key string) ([]byte, bool) {
	const (
		labelMask = 1<<31 | 0xff
		valueMask = 1<<31 - 1
		hasLeaf   = 1 << 8
	)
	at := childOffset(m.unit(0))
	for i := 0; i < len(key) && key[i] != 0; i++ {
		at ^= uint32(key[i])
		unit := m.unit(at)
		if unit&labelMask != uint32(key[i]) {
			break
		}
		at ^= childOffset(unit)
		if unit&hasLeaf != 0 {
			start := min(int(m.unit(at)&valueMask), len(m.replacements))
			replacement, _, _ := bytes.Cut(m.replacements[start:], []byte{0})
			return replacement, true
		}
	}
	return nil, false
}

// unit is zero, which matches no label, outside the array.
func (m charmap) unit(index uint32) uint32 {
	if int(index) >= len(m.units)/4 {
		return 0
	}
	return binary.LittleEndian.Uint32(m.units[4*index:])
}

func childOffset(unit uint32) uint32 {
	return unit >> 10 << (unit & (1 << 9) >> 6)
}
