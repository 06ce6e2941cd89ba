// Package fingerprint derives keyed digests of texts and questions. Stored
// files hold these digests, so what goes into one must never change.
package fingerprint

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"

	"sayso/protocol"
)

// Hasher digests a sequence of values, and can be used again after each Sum.
// It is not safe for concurrent use.
type Hasher struct {
	mac     hash.Hash
	pending []byte
}

// New returns a hasher whose digests cannot be recomputed without the key.
func New(key []byte) *Hasher { return &Hasher{mac: hmac.New(sha256.New, key)} }

// Strings adds texts. Each goes in with its length, so that no two sequences run together.
func (h *Hasher) Strings(texts ...string) *Hasher {
	for _, text := range texts {
		h.count(len(text))
		h.pending = append(h.pending, text...)
	}
	return h
}

// Contents adds contents; a JSON object differs from a text that spells it.
func (h *Hasher) Contents(contents ...protocol.Content) *Hasher {
	for _, content := range contents {
		form := byte('t')
		if content.IsJSON() {
			form = 'j'
		}
		h.pending = append(h.pending, form)
		h.Strings(content.String())
	}
	return h
}

// Question adds all that a model sees of a question, with its options in order
// and its examples. The id and the gate are left out.
func (h *Hasher) Question(q protocol.Question) *Hasher {
	h.Strings(string(q.Type), q.Examples.Digest()).Contents(q.Instructions, q.True, q.False)
	h.count(len(q.Options))
	for _, option := range q.Options {
		h.Strings(option.Name).Contents(option.Description)
	}
	h.count(len(q.Levels))
	return h.Contents(q.Levels...)
}

// Sum returns 128 bits of the digest, in hexadecimal, and starts afresh.
func (h *Hasher) Sum() string {
	h.mac.Reset()
	h.mac.Write(h.pending)
	sum := h.mac.Sum(h.pending[:0])
	h.pending = sum[:0]
	return hex.EncodeToString(sum[:16])
}

func (h *Hasher) count(n int) { h.pending = binary.AppendUvarint(h.pending, uint64(n)) }
