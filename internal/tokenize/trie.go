package tokenize

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
)

const (
	nodeSize = 8
	root     = 0
	none     = -1 // in place of a node or an id
)

// trie finds the pieces of a vocabulary, straight from a mapped file. Nodes are
// in breadth-first order, so a node's children end where the next node's begin.
type trie struct {
	nodes  []byte // for each node, and one more: its first child, then its piece's id
	labels []byte // for each node, the byte that leads to it
}

func (t trie) child(node int, label byte) int {
	record := t.nodes[node*nodeSize:]
	first, end := binary.LittleEndian.Uint32(record), binary.LittleEndian.Uint32(record[nodeSize:])
	i := bytes.IndexByte(t.labels[first:end], label)
	if i < 0 {
		return none
	}
	return int(first) + i
}

func (t trie) id(node int) int32 {
	return int32(binary.LittleEndian.Uint32(t.nodes[node*nodeSize+4:]))
}

// walk follows all of text from node.
func (t trie) walk(node int, text string) int {
	for i := 0; i < len(text) && node != none; i++ {
		node = t.child(node, text[i])
	}
	return node
}

// longest returns the longest prefix of text that completes a piece from node.
func (t trie) longest(node int, text string) (id int32, length int) {
	for i := 0; i < len(text) && node != none; i++ {
		if node = t.child(node, text[i]); node != none && t.id(node) != none {
			id, length = t.id(node), i+1
		}
	}
	return id, length
}

func buildTrie(ids map[string]int32) trie {
	// A node stands for the sorted pieces that share their first depth bytes.
	type span struct {
		pieces []string
		depth  int
	}
	t := trie{labels: []byte{0}}
	addNode := func(id int32) {
		t.nodes = binary.LittleEndian.AppendUint32(t.nodes, uint32(len(t.labels)))
		t.nodes = binary.LittleEndian.AppendUint32(t.nodes, uint32(id))
	}
	for queue := []span{{pieces: slices.Sorted(maps.Keys(ids))}}; len(queue) > 0; queue = queue[1:] {
		pieces, depth := queue[0].pieces, queue[0].depth
		id := int32(none)
		if len(pieces) > 0 && len(pieces[0]) == depth {
			id, pieces = ids[pieces[0]], pieces[1:]
		}
		addNode(id)
		for len(pieces) > 0 {
			label, n := pieces[0][depth], 1
			for n < len(pieces) && pieces[n][depth] == label {
				n++
			}
			t.labels = append(t.labels, label)
			queue = append(queue, span{pieces[:n], depth + 1})
			pieces = pieces[n:]
		}
	}
	addNode(none)
	return t
}
