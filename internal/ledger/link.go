package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
)

// Every line ends with these members, in this order. Its hash is the SHA-256
// of all that stands before hashMember.
const (
	seqMember  = `,"seq":`
	prevMember = `,"prev":"`
	hashMember = `,"hash":"`
	lineEnd    = "\"}\n"

	hashLength = 2 * sha256.Size
	noHash     = "0000000000000000000000000000000000000000000000000000000000000000"

	// sealLength is the most that sealing adds to a body.
	sealLength = len(seqMember) + 20 + len(prevMember) + hashLength + 1 + len(hashMember) + hashLength + len(lineEnd)
)

// link is a record's place in a chain.
type link struct {
	Seq  int64  `json:"seq"`
	Hash string `json:"hash"`
}

// seal appends the line that follows previous. A body is a JSON object without its closing brace.
func seal(dst, body []byte, previous link) ([]byte, link) {
	start := len(dst)
	dst = append(dst, body...)
	dst = strconv.AppendInt(append(dst, seqMember...), previous.Seq+1, 10)
	dst = append(append(append(dst, prevMember...), previous.Hash...), '"')
	sum := sha256.Sum256(dst[start:])
	dst = hex.AppendEncode(append(dst, hashMember...), sum[:])
	next := link{previous.Seq + 1, string(dst[len(dst)-hashLength:])}
	return append(dst, lineEnd...), next
}

// sealed is what the end of a line claims.
type sealed struct {
	link
	prev   string
	hashed []byte // the part of the line that the hash covers
}

// unseal reads the end of a line, with or without its line break.
func unseal(line []byte) (s sealed, ok bool) {
	s.hashed, s.Hash, ok = cutHash(bytes.TrimSuffix(line, []byte("\n")), hashMember, `"}`)
	if !ok {
		return s, false
	}
	rest, prev, ok := cutHash(s.hashed, prevMember, `"`)
	_, number, numbered := bytes.CutLast(rest, []byte(seqMember))
	if !ok || !numbered {
		return s, false
	}
	seq, err := strconv.ParseInt(string(number), 10, 62)
	s.Seq, s.prev = seq, prev
	return s, err == nil && seq > 0
}

func cutHash(text []byte, before, after string) (rest []byte, hash string, ok bool) {
	text, ok = bytes.CutSuffix(text, []byte(after))
	if !ok || len(text) < hashLength {
		return nil, "", false
	}
	hash = string(text[len(text)-hashLength:])
	rest, ok = bytes.CutSuffix(text[:len(text)-hashLength], []byte(before))
	return rest, hash, ok && isHash(hash)
}

func isHash(text string) bool {
	sum, err := hex.DecodeString(text)
	return err == nil && len(sum) == sha256.Size
}

// intact reports whether the line still has the hash that it claims.
func (s sealed) intact() bool {
	sum := sha256.Sum256(s.hashed)
	return hex.EncodeToString(sum[:]) == s.Hash
}
