package encoder

import (
	"encoding/binary"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
)

// tensors is an open safetensors file. It is read and never mapped, since its owner may change it.
type tensors struct {
	file       *os.File
	index      map[string]tensor
	start, end int64 // of the data
}

type tensor struct {
	Type  string  `json:"dtype"`
	Shape []int   `json:"shape"`
	Range []int64 `json:"data_offsets"`
}

// valueSize is the size of one value in bytes, or zero for a type that is not supported.
func (t tensor) valueSize() int {
	switch t.Type {
	case "F16", "BF16":
		return 2
	case "F32":
		return 4
	}
	return 0
}

func (t tensor) count() int64 {
	count := int64(1)
	for _, size := range t.Shape {
		count *= int64(size)
	}
	return count
}

func openTensors(dir string) (*tensors, error) {
	file, err := os.Open(filepath.Join(dir, "model.safetensors"))
	if err != nil {
		return nil, fmt.Errorf("cannot read the model: %w; download or copy it again", err)
	}
	t := &tensors{file: file}
	if err := t.readIndex(); err != nil {
		return nil, errors.Join(t.damaged(err), file.Close())
	}
	return t, nil
}

func (t *tensors) damaged(cause error) error {
	return fmt.Errorf("%s is damaged or is not this model's: %w; download or copy the model again", t.file.Name(), cause)
}

func (t *tensors) readIndex() error {
	info, err := t.file.Stat()
	if err != nil {
		return err
	}
	var prefix [8]byte
	if _, err := t.file.ReadAt(prefix[:], 0); err != nil {
		return fmt.Errorf("reading its header: %w", err)
	}
	const longestHeader = 16 << 20
	size := binary.LittleEndian.Uint64(prefix[:])
	if size > longestHeader {
		return errors.New("it has no safetensors header")
	}
	header := make([]byte, size)
	if _, err := t.file.ReadAt(header, int64(len(prefix))); err != nil {
		return fmt.Errorf("reading its header: %w", err)
	}
	t.start, t.end = int64(len(prefix)+len(header)), info.Size()
	return json.Unmarshal(header, &t.index)
}

// find looks a tensor up, with or without its architecture's prefix, and checks it against the shape and the file.
func (t *tensors) find(name string, shape ...int) (tensor, error) {
	for _, prefix := range []string{"", "deberta.", "bert."} {
		found, ok := t.index[prefix+name]
		switch {
		case !ok:
			continue
		case found.valueSize() == 0:
			return found, fmt.Errorf("%s holds %s as %q; save the model as F32, F16 or BF16", t.file.Name(), name, found.Type)
		case !slices.Equal(found.Shape, shape):
			return found, t.damaged(fmt.Errorf("%s has shape %v where config.json gives %v", name, found.Shape, shape))
		case len(found.Range) != 2 || found.Range[0] < 0 || found.Range[1] < found.Range[0] || found.Range[1] > t.end-t.start,
			found.Range[1]-found.Range[0] != found.count()*int64(found.valueSize()):
			return found, t.damaged(fmt.Errorf("part of %s is missing", name))
		}
		return found, nil
	}
	return tensor{}, t.damaged(fmt.Errorf("it has no %s", name))
}

// read fills dst with a tensor's values, from the given one on.
func (t *tensors) read(dst []float32, from tensor, first int64) error {
	// The raw values go to the end of dst, and are widened in place from the front.
	size := from.valueSize()
	raw := bytesOf(dst)[len(dst)*(4-size):]
	if _, err := t.file.ReadAt(raw, t.start+from.Range[0]+first*int64(size)); err != nil {
		return t.damaged(err)
	}
	switch from.Type {
	case "F32":
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		}
	case "BF16":
		for i := range dst {
			dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
		}
	case "F16":
		for i := range dst {
			dst[i] = fromHalf(binary.LittleEndian.Uint16(raw[2*i:]))
		}
	}
	return nil
}

// fromHalf widens an IEEE 754 16-bit float.
func fromHalf(half uint16) float32 {
	sign, magnitude := uint32(half&0x8000)<<16, uint32(half&0x7fff)
	switch {
	case magnitude < 0x0400: // subnormal
		return math.Float32frombits(sign | math.Float32bits(float32(magnitude)*0x1p-24))
	case magnitude >= 0x7c00: // infinite or not a number
		return math.Float32frombits(sign | magnitude<<13 | 0xff<<23)
	}
	return math.Float32frombits(sign | (magnitude<<13 + (127-15)<<23))
}
