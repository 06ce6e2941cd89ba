package encoder

import (
	"encoding/binary"
	"encoding/json/v2"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const (
	toyWidth, toyFeedWidth, toyVocabulary, toyBuckets = 128, 256, 32, 16

	toyConfig = `{"model_type": "deberta-v2", "hidden_size": 128, "intermediate_size": 256, "num_attention_heads": 2,
		"num_hidden_layers": 2, "vocab_size": 32, "max_position_embeddings": 512, "relative_attention": true,
		"pos_att_type": "p2c|c2p", "position_buckets": 16, "norm_rel_ebd": "layer_norm", "share_att_key": true,
		"position_biased_input": false, "id2label": {"0": "CONTRADICTION", "1": "NEUTRAL", "2": "ENTAILMENT"}}`
	toyTokenizer = `{"added_tokens": [{"id": 0, "content": "[UNK]", "special": true},
			{"id": 1, "content": "[CLS]", "special": true}, {"id": 2, "content": "[SEP]", "special": true}],
		"normalizer": {"type": "BertNormalizer", "lowercase": true}, "pre_tokenizer": {"type": "BertPreTokenizer"},
		"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
			"vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "the": 3, "is": 4, ".": 5, "a": 6, "this": 7, "and": 8, "my": 9}}}`
)

func toyShapes() map[string][]int {
	shapes := map[string][]int{
		"embeddings.word_embeddings.weight": {toyVocabulary, toyWidth},
		"encoder.rel_embeddings.weight":     {2 * toyBuckets, toyWidth},
	}
	add := func(name string, shape ...int) { shapes[name+".weight"], shapes[name+".bias"] = shape, shape[:1] }
	add("embeddings.LayerNorm", toyWidth)
	add("encoder.LayerNorm", toyWidth)
	add("pooler.dense", toyWidth, toyWidth)
	add("classifier", 3, toyWidth)
	for i := range 2 {
		prefix := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query_proj", "self.key_proj", "self.value_proj", "output.dense"} {
			add(prefix+"attention."+name, toyWidth, toyWidth)
		}
		add(prefix+"attention.output.LayerNorm", toyWidth)
		add(prefix+"intermediate.dense", toyFeedWidth, toyWidth)
		add(prefix+"output.dense", toyWidth, toyFeedWidth)
		add(prefix+"output.LayerNorm", toyWidth)
	}
	return shapes
}

// toyJudge writes a small judge with three labels. Its random weights are exact in each of the three types.
func toyJudge(t *testing.T, dtype string) Source {
	t.Helper()
	random, shapes := rand.New(rand.NewPCG(1, 2)), toyShapes()
	index, data := map[string]tensor{}, []byte{}
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		entry, start := tensor{Type: dtype, Shape: shapes[name]}, len(data)
		exponent := uint32(127 - 4)
		if len(entry.Shape) == 1 {
			exponent = 127 - 1
		}
		for range entry.count() {
			sign, fraction := random.Uint32N(2), random.Uint32N(128)
			switch bits := sign<<31 | exponent<<23 | fraction<<16; dtype {
			case "F16":
				data = binary.LittleEndian.AppendUint16(data, uint16(sign<<15|(exponent-127+15)<<10|fraction<<3))
			case "BF16":
				data = binary.LittleEndian.AppendUint16(data, uint16(bits>>16))
			default:
				data = binary.LittleEndian.AppendUint32(data, bits)
			}
		}
		entry.Range = []int64{int64(start), int64(len(data))}
		index[name] = entry
	}
	header, err := json.Marshal(index, json.Deterministic(true))
	must(t, err)
	src := Source{Dir: t.TempDir(), Digest: "toy", PreparedDir: t.TempDir()}
	for name, content := range map[string][]byte{
		"config.json":       []byte(toyConfig),
		"tokenizer.json":    []byte(toyTokenizer),
		"model.safetensors": slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, data),
	} {
		must(t, os.WriteFile(filepath.Join(src.Dir, name), content, 0o600))
	}
	return src
}

func randomSequences(vocabulary int32, lengths ...int) [][]int32 {
	random := rand.New(rand.NewPCG(3, 4))
	sequences := make([][]int32, len(lengths))
	for i, length := range lengths {
		for range length {
			sequences[i] = append(sequences[i], random.Int32N(vocabulary))
		}
	}
	return sequences
}

func openJudge(t testing.TB, src Source, precision Precision) *Judge {
	t.Helper()
	judge, err := OpenJudge(t.Context(), src, precision)
	must(t, err)
	t.Cleanup(func() { must(t, judge.Close()) })
	return judge
}

func judged(t testing.TB, judge *Judge, pairs [][]int32) []Logits {
	t.Helper()
	logits, err := judge.Logits(t.Context(), pairs)
	must(t, err)
	return logits
}

func wantSame(t *testing.T, what string, got, want []Logits, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d results, want %d", what, len(got), len(want))
	}
	for i := range want {
		if max(math.Abs(float64(got[i].Follows-want[i].Follows)), math.Abs(float64(got[i].NotFollows-want[i].NotFollows))) > tolerance {
			t.Errorf("%s, pair %d: got %v, want %v", what, i, got[i], want[i])
		}
	}
}
