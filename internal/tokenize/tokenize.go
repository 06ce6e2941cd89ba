// Package tokenize turns text into the token ids of a DeBERTa-v3 (Unigram) or
// BERT (WordPiece) model, as described by the model's tokenizer.json.
//
// The ids are those of Hugging Face's tokenizers library, with one deliberate
// difference: a special token such as [SEP] that occurs in the text is plain text.
package tokenize

import (
	"context"
	"encoding/binary"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"sayso/internal/prepared"
)

// layoutVersion must rise with any change to settings, tables or how they are filled.
const layoutVersion = 1

// Tokenizer is safe for concurrent use, until Close.
type Tokenizer struct {
	CLS, SEP, UNK int32

	settings settings
	vocab    trie
	scores   []byte // a float64 for each id; Unigram only
	charmap  charmap
	file     *prepared.File
}

// settings is what tokenizer.json says apart from its large tables.
type settings struct {
	CLS, SEP, UNK int32
	Steps         []step

	WordPiece    bool
	Continuation string // the prefix of a piece that does not start a word
	MaxWordRunes int

	SpaceMark string // what Unigram pieces write for a space
	UNKScore  float64
}

// The sections of a prepared file, in order. Each follows its length.
const (
	settingsSection = iota
	nodesSection
	labelsSection
	scoresSection
	charmapSection
	sectionCount
)

type sections [sectionCount][]byte

// Open loads the tokenizer of the model in dir. The first call for a digest
// converts tokenizer.json into a file in preparedDir, which later calls map.
func Open(ctx context.Context, dir, digest, preparedDir string) (*Tokenizer, error) {
	key := prepared.Key{Kind: "tokenizer", Version: layoutVersion, Digest: digest}
	file, err := prepared.Open(ctx, preparedDir, key, func(w io.Writer) error {
		path := filepath.Join(dir, "tokenizer.json")
		parts, err := convert(path)
		if err != nil {
			return fmt.Errorf("cannot use %s: %w; choose a model with a standard DeBERTa-v3 or BERT tokenizer", path, err)
		}
		return parts.write(w)
	})
	if err != nil {
		return nil, err
	}
	parts := readSections(file.Data)
	t := &Tokenizer{
		vocab:   trie{parts[nodesSection], parts[labelsSection]},
		scores:  parts[scoresSection],
		charmap: newCharmap(parts[charmapSection]),
		file:    file,
	}
	if json.Unmarshal(parts[settingsSection], &t.settings) != nil {
		return nil, errors.Join(fmt.Errorf("the prepared tokenizer is damaged; delete %s", preparedDir), file.Close())
	}
	t.CLS, t.SEP, t.UNK = t.settings.CLS, t.settings.SEP, t.settings.UNK
	return t, nil
}

// Encode returns the ids of all of text, with no special tokens around them.
// Invalid UTF-8 is read as U+FFFD. Time is linear in the length of text.
func (t *Tokenizer) Encode(text string) []int32 {
	text = strings.ToValidUTF8(text, "\uFFFD")
	for _, step := range t.settings.Steps {
		text = step.apply(text, t.charmap)
	}
	ids := make([]int32, 0, len(text)/4+2)
	if t.settings.WordPiece {
		return t.appendWordPiece(ids, text)
	}
	return t.appendUnigram(ids, text)
}

// Close releases the tables. No call of Encode may be running, or follow.
func (t *Tokenizer) Close() error {
	return t.file.Close()
}

func (s *sections) write(w io.Writer) error {
	for _, section := range s {
		if _, err := w.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(section))), section...)); err != nil {
			return err
		}
	}
	return nil
}

// readSections returns empty sections for data that write did not produce.
func readSections(data []byte) sections {
	var s sections
	for i := range s {
		if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
			return sections{}
		}
		end := 4 + int(binary.LittleEndian.Uint32(data))
		s[i], data = data[4:end], data[end:]
	}
	return s
}
