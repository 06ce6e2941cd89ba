package encoder

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"sayso/internal/kernel"
)

// An architecture is a model_type of config.json.
type architecture string

const (
	deberta architecture = "deberta-v2" // which v3 shares
	bert    architecture = "bert"
)

// shape is what the engine needs from config.json.
type shape struct {
	kind                           architecture
	width, feedWidth, heads, depth int
	vocabulary, positions, longest int
	epsilon                        float32
	tokenTypes                     int // BERT
	buckets, labels, entailment    int // DeBERTa
}

func (s *shape) headWidth() int { return s.width / s.heads }

type config struct {
	ModelType  architecture `json:"model_type"`
	Width      int          `json:"hidden_size"`
	FeedWidth  int          `json:"intermediate_size"`
	Heads      int          `json:"num_attention_heads"`
	Depth      int          `json:"num_hidden_layers"`
	Vocabulary int          `json:"vocab_size"`
	Positions  int          `json:"max_position_embeddings"`
	TokenTypes int          `json:"type_vocab_size"`
	Epsilon    float32      `json:"layer_norm_eps"`
	Activation string       `json:"hidden_act"`

	PositionType string `json:"position_embedding_type"`

	Labels           map[int]string `json:"id2label"`
	Relative         bool           `json:"relative_attention"`
	RelativeTerms    jsontext.Value `json:"pos_att_type"` // a list, or one string with bars
	RelativeReach    int            `json:"max_relative_positions"`
	RelativeNorm     string         `json:"norm_rel_ebd"`
	Buckets          int            `json:"position_buckets"`
	SharedKeys       bool           `json:"share_att_key"`
	AbsolutePosition bool           `json:"position_biased_input"`
	Convolution      int            `json:"conv_kernel_size"`
	PoolerActivation string         `json:"pooler_hidden_act"`
}

func readShape(dir string, kind architecture) (shape, error) {
	path := filepath.Join(dir, "config.json")
	text, err := os.ReadFile(path)
	if err != nil {
		return shape{}, fmt.Errorf("cannot read the model: %w; download or copy it again", err)
	}
	c := config{Activation: "gelu", PoolerActivation: "gelu", PositionType: "absolute", AbsolutePosition: true, Epsilon: 1e-7}
	if kind == bert {
		c.Epsilon = 1e-12
	}
	if err := json.Unmarshal(text, &c); err != nil {
		return shape{}, fmt.Errorf("%s is damaged: %w; download or copy the model again", path, err)
	}
	s, err := c.shape(kind)
	if err != nil {
		wanted := "a DeBERTa-v3 model trained for entailment"
		if kind == bert {
			wanted = "a BERT sentence encoder"
		}
		return shape{}, fmt.Errorf("cannot run the model in %s: %w; use %s", dir, err, wanted)
	}
	return s, nil
}

// A rule is a condition on one setting of config.json.
type rule struct {
	setting string
	holds   bool
}

func firstBroken(rules ...rule) error {
	for _, r := range rules {
		if !r.holds {
			return fmt.Errorf("its %s is not supported", r.setting)
		}
	}
	return nil
}

func within(n, low, high int) bool { return low <= n && n <= high }

func (c *config) shape(kind architecture) (shape, error) {
	s := shape{
		kind: kind, width: c.Width, feedWidth: c.FeedWidth, heads: c.Heads, depth: c.Depth, vocabulary: c.Vocabulary,
		positions: c.Positions, longest: min(c.Positions, MaxTokens), epsilon: c.Epsilon, tokenTypes: c.TokenTypes,
	}
	// The upper bounds keep sums of 8-bit products within 32 bits, and a wrong number from claiming all memory.
	err := firstBroken(
		rule{"model_type " + strconv.Quote(string(c.ModelType)), c.ModelType == kind},
		rule{"hidden_size", within(c.Width, 1, 1<<12) && c.Width%kernel.Block == 0},
		rule{"intermediate_size", within(c.FeedWidth, 1, 1<<14) && c.FeedWidth%kernel.Block == 0},
		rule{"num_attention_heads", within(c.Heads, 1, c.Width) && c.Width%(c.Heads*panel) == 0},
		rule{"num_hidden_layers", within(c.Depth, 1, 96)},
		rule{"vocab_size", within(c.Vocabulary, 1, 1<<24)},
		rule{"max_position_embeddings", within(c.Positions, 1, 1<<16)},
		rule{"hidden_act", c.Activation == "gelu"},
	)
	if err != nil {
		return s, err
	}
	if kind == bert {
		return s, firstBroken(
			rule{"position_embedding_type", c.PositionType == "absolute"},
			rule{"type_vocab_size", within(c.TokenTypes, 1, 1<<8)},
		)
	}
	return c.withRelativePositions(s)
}

func (c *config) withRelativePositions(s shape) (shape, error) {
	s.buckets, s.labels, s.longest = c.Buckets, len(c.Labels), MaxTokens
	if c.RelativeReach > 0 {
		s.positions = c.RelativeReach
	}
	terms := strings.ToLower(string(c.RelativeTerms))
	err := firstBroken(
		rule{"relative_attention", c.Relative},
		rule{"pos_att_type", strings.Contains(terms, "c2p") && strings.Contains(terms, "p2c")},
		rule{"position_buckets", within(c.Buckets, 4, min(s.positions, 1<<12))},
		rule{"norm_rel_ebd", c.RelativeNorm == "layer_norm"},
		rule{"share_att_key", c.SharedKeys},
		rule{"position_biased_input", !c.AbsolutePosition},
		rule{"type_vocab_size", c.TokenTypes == 0},
		rule{"conv_kernel_size", c.Convolution == 0},
		rule{"pooler_hidden_act", c.PoolerActivation == "gelu"},
		rule{"id2label", within(s.labels, 2, panel)},
	)
	if err != nil {
		return s, err
	}
	for s.entailment = range s.labels {
		if strings.HasPrefix(strings.ToLower(c.Labels[s.entailment]), "entail") {
			return s, nil
		}
	}
	return s, errors.New("its id2label has no entailment label")
}
