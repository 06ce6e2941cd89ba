package flow

import (
	"crypto/sha256"
	"encoding/binary"

	"sayso/protocol"
)

// Key identifies everything in a request that can change its answers. Question ids cannot.
type Key [sha256.Size]byte

func keyOf(request protocol.Request) Key {
	data := make([]byte, 0, 512)
	add := func(text string) {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	addContent := func(contents ...protocol.Content) {
		for _, content := range contents {
			kind := byte('t')
			if content.IsJSON() {
				kind = 'j'
			}
			data = append(data, kind)
			add(content.String())
		}
	}
	addContent(request.State, request.About)
	for _, question := range request.Questions {
		add(string(question.Type))
		add(question.Examples.Digest())
		addContent(question.Instructions, question.True, question.False)
		data = binary.AppendUvarint(data, uint64(len(question.Options)))
		for _, option := range question.Options {
			add(option.Name)
			addContent(option.Description)
		}
		data = binary.AppendUvarint(data, uint64(len(question.Levels)))
		addContent(question.Levels...)
	}
	return sha256.Sum256(data)
}

const maxMemoBytes = 6 << 20

// memo remembers the outcomes of recent rows in bounded memory: when the newer
// half is full, the older half goes.
type memo struct {
	newer, older map[Key]*outcome
	bytes        int
}

func (m *memo) find(key Key) *outcome {
	found := m.newer[key]
	if found == nil {
		found = m.older[key]
	}
	if found != nil && found.ready() && (found.result.Err != nil || found.result.Response.Err() != nil) {
		return nil // the failure may have passed
	}
	return found
}

func (m *memo) add(key Key, o *outcome, weight int) {
	if m.newer == nil || m.bytes > maxMemoBytes {
		m.newer, m.older, m.bytes = map[Key]*outcome{}, m.newer, 0
	}
	m.newer[key] = o
	m.bytes += 300 + weight
}
