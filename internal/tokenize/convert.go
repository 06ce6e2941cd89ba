package tokenize

import (
	"encoding/binary"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
)

// unknownPenalty is how far below the least likely piece an unknown character scores.
const unknownPenalty = 10

// description is the part of tokenizer.json that decides the ids.
type description struct {
	AddedTokens []struct {
		ID      int32  `json:"id"`
		Content string `json:"content"`
		Special bool   `json:"special"`
	} `json:"added_tokens"`
	Normalizer   normalizer   `json:"normalizer"`
	PreTokenizer preTokenizer `json:"pre_tokenizer"`
	Model        struct {
		Type         string         `json:"type"`
		Vocab        jsontext.Value `json:"vocab"`
		UnkID        int32          `json:"unk_id"`
		ByteFallback bool           `json:"byte_fallback"`
		UnkToken     string         `json:"unk_token"`
		Continuation string         `json:"continuing_subword_prefix"`
		MaxWordRunes int            `json:"max_input_chars_per_word"`
	} `json:"model"`
}

type normalizer struct {
	Type       string       `json:"type"`
	Sequence   []normalizer `json:"normalizers"`
	StripLeft  bool         `json:"strip_left"`
	StripRight bool         `json:"strip_right"`
	Charmap    []byte       `json:"precompiled_charsmap"`
	Pattern    struct {
		Regex string `json:"Regex"`
	} `json:"pattern"`
	Content      string `json:"content"`
	CleanText    bool   `json:"clean_text"`
	Chinese      bool   `json:"handle_chinese_chars"`
	StripAccents *bool  `json:"strip_accents"`
	Lowercase    bool   `json:"lowercase"`
}

type preTokenizer struct {
	Type           string         `json:"type"`
	Sequence       []preTokenizer `json:"pretokenizers"`
	Replacement    string         `json:"replacement"`
	PrependScheme  string         `json:"prepend_scheme"`
	AddPrefixSpace *bool          `json:"add_prefix_space"`
	Split          *bool          `json:"split"`
}

// converter gathers the contents of a prepared file.
type converter struct {
	settings settings
	ids      map[string]int32
	parts    sections
}

func convert(path string) (*sections, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var d description
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, err
	}
	for d.PreTokenizer.Type == "Sequence" && len(d.PreTokenizer.Sequence) == 1 {
		d.PreTokenizer = d.PreTokenizer.Sequence[0]
	}
	c := converter{ids: map[string]int32{}}
	switch d.Model.Type {
	case "Unigram":
		err = c.readUnigram(d)
	case "WordPiece":
		err = c.readWordPiece(d)
	default:
		err = unsupported("the model type", d.Model.Type)
	}
	if err != nil {
		return nil, err
	}
	if err := c.readNormalizer(d.Normalizer); err != nil {
		return nil, err
	}
	if err := c.setAsideSpecialTokens(d); err != nil {
		return nil, err
	}
	vocab := buildTrie(c.ids)
	c.parts[nodesSection], c.parts[labelsSection] = vocab.nodes, vocab.labels
	c.parts[settingsSection], err = json.Marshal(c.settings)
	return &c.parts, err
}

func unsupported(what, value string) error {
	return fmt.Errorf("%s %q is not supported", what, value)
}

func isOff(option *bool) bool { return option != nil && !*option }

func (c *converter) readUnigram(d description) error {
	pre := d.PreTokenizer
	if pre.Type != "Metaspace" || pre.Replacement == "" || pre.PrependScheme == "never" || isOff(pre.AddPrefixSpace) || isOff(pre.Split) {
		return unsupported("this use of the pre-tokenizer", pre.Type)
	}
	if d.Model.ByteFallback {
		return unsupported("the option", "byte_fallback")
	}
	var entries [][2]jsontext.Value
	if err := json.Unmarshal(d.Model.Vocab, &entries); err != nil {
		return err
	}
	var lowest float64
	for id, entry := range entries {
		var piece string
		var score float64
		if err := errors.Join(json.Unmarshal(entry[0], &piece), json.Unmarshal(entry[1], &score)); err != nil {
			return fmt.Errorf("piece %d is not a text and a score", id)
		}
		score = asTokenizersReads(string(entry[1]), score)
		c.ids[piece] = int32(id)
		c.parts[scoresSection] = binary.LittleEndian.AppendUint64(c.parts[scoresSection], math.Float64bits(score))
		lowest = min(lowest, score)
	}
	c.settings = settings{UNK: d.Model.UnkID, SpaceMark: pre.Replacement, UNKScore: lowest - unknownPenalty}
	return nil
}

// asTokenizersReads rounds a decimal twice, as that library's JSON parser does.
// The last bit decides ties, such as which end of "aaa" gets the longer piece.
func asTokenizersReads(literal string, exact float64) float64 {
	whole, fraction, _ := strings.Cut(literal, ".")
	digits, err := strconv.ParseInt(whole+fraction, 10, 64)
	if err != nil {
		return exact
	}
	return float64(digits) / math.Pow10(len(fraction))
}

func (c *converter) readWordPiece(d description) error {
	if d.PreTokenizer.Type != "BertPreTokenizer" {
		return unsupported("the pre-tokenizer", d.PreTokenizer.Type)
	}
	if err := json.Unmarshal(d.Model.Vocab, &c.ids); err != nil {
		return err
	}
	unknown, ok := c.ids[d.Model.UnkToken]
	if !ok {
		return errors.New("it has no unknown token")
	}
	c.settings = settings{UNK: unknown, WordPiece: true, Continuation: d.Model.Continuation, MaxWordRunes: d.Model.MaxWordRunes}
	return nil
}

func (c *converter) readNormalizer(n normalizer) error {
	add := func(s step, wanted bool) {
		if wanted {
			c.settings.Steps = append(c.settings.Steps, s)
		}
	}
	switch n.Type {
	case "":
	case "Sequence":
		for _, inner := range n.Sequence {
			if err := c.readNormalizer(inner); err != nil {
				return err
			}
		}
	case "Strip":
		add(trimLeft, n.StripLeft)
		add(trimRight, n.StripRight)
	case "Precompiled":
		if c.parts[charmapSection] != nil || len(newCharmap(n.Charmap).units) == 0 {
			return unsupported("this use of the normalizer", n.Type)
		}
		c.parts[charmapSection] = n.Charmap
		add(applyCharmap, true)
	case "Replace":
		spaces, whitespace := n.Pattern.Regex == ` {2,}`, n.Pattern.Regex == `\s{2,}|[\n\r\t]`
		if n.Content != " " || !spaces && !whitespace {
			return unsupported("this use of the normalizer", n.Type)
		}
		add(squeezeSpaces, spaces)
		add(squeezeWhitespace, whitespace)
	case "NFC":
		add(composeNFC, true)
	case "Lowercase":
		add(lowercase, true)
	case "BertNormalizer":
		add(dropControls, n.CleanText)
		add(spaceIdeographs, n.Chinese)
		add(dropAccents, n.StripAccents == nil && n.Lowercase || n.StripAccents != nil && *n.StripAccents)
		add(lowercase, n.Lowercase)
	default:
		return unsupported("the normalizer", n.Type)
	}
	return nil
}

// setAsideSpecialTokens takes them out of the vocabulary, so that no text can produce one.
func (c *converter) setAsideSpecialTokens(d description) error {
	special := map[string]int32{}
	for _, token := range d.AddedTokens {
		if !token.Special {
			return unsupported("the added token", token.Content)
		}
		special[token.Content] = token.ID
		delete(c.ids, token.Content)
	}
	var hasCLS, hasSEP bool
	c.settings.CLS, hasCLS = special["[CLS]"]
	c.settings.SEP, hasSEP = special["[SEP]"]
	if !hasCLS || !hasSEP {
		return errors.New("it has no [CLS] and [SEP] tokens")
	}
	return nil
}
