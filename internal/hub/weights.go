package hub

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"unsafe"

	"github.com/nlpodyssey/safetensors"
	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/blas/blas32"
)

// Weights are a model's tensors by name, without the prefix "transformer.", "model." or "bert.". They
// stay on the disk, to be read in pieces: the safetensors library needs a whole file in memory.
type Weights map[string]Tensor

var prefixPattern = regexp.MustCompile(`^(transformer|model|bert)\.`)

// Tensor is one array in a safetensors file.
type Tensor struct {
	Shape []int

	name, path string
	dtype      safetensors.DType
	start, end int64
}

// Weights reads the headers of the model's files.
func (m *Model) Weights() (Weights, error) {
	w := Weights{}
	for _, path := range m.shards {
		if err := w.add(path); err != nil {
			return nil, fmt.Errorf("%s is not a whole safetensors file (%w): get it again", filepath.Base(path), err)
		}
	}
	return w, nil
}

func (w Weights) add(path string) error {
	const maxHeaderBytes = 4 << 20
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	var length uint64
	if err := binary.Read(in, binary.LittleEndian, &length); err != nil || length > maxHeaderBytes {
		return errors.New("it has no header; a clone of a model needs 'git lfs pull'")
	}
	var header safetensors.Metadata
	if err := json.NewDecoder(io.LimitReader(in, int64(length))).Decode(&header); err != nil {
		return fmt.Errorf("its header: %.120s", err.Error())
	}
	size, err := in.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	data := 8 + int64(length)
	for name, info := range header.Tensors() {
		start, end := info.DataOffsets[0], info.DataOffsets[1]
		t := Tensor{name: name, path: path, dtype: info.DType, start: data + int64(start), end: data + int64(end)}
		bytes := float64(info.DType.Size()) // a float cannot wrap around
		for _, n := range info.Shape {
			t.Shape, bytes = append(t.Shape, int(n)), bytes*float64(n)
		}
		if start > end || end > uint64(max(size-data, 0)) || bytes != float64(end-start) {
			return fmt.Errorf("the tensor %.80q is cut short", name)
		}
		w[prefixPattern.ReplaceAllString(name, "")] = t
	}
	return nil
}

// Read fills values from the tensor, starting at an offset that is counted in values.
func (t Tensor) Read(values []float32, offset int) error {
	widen, size := widenings[t.dtype], int(t.dtype.Size())
	if widen == nil {
		return fmt.Errorf("the tensor %s is %v, and only F32, F16 and BF16 are read: choose a model that is not quantised", t.name, t.dtype)
	}
	in, err := os.Open(t.path)
	if err != nil {
		return err
	}
	defer in.Close()
	// The file's bytes go into the end of values, where widening has read each before it writes over it.
	raw := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))[(4-size)*len(values):]
	if _, err := io.NewSectionReader(in, t.start, t.end-t.start).ReadAt(raw, int64(size*offset)); err != nil {
		return fmt.Errorf("the tensor %s: %w", t.name, err)
	}
	widen(values, raw)
	if square := blas32.Implementation().Sdot(len(values), values, 1, values, 1); square-square == 0 { // all are finite
		return nil
	}
	if i := slices.IndexFunc(values, func(x float32) bool { return x-x != 0 }); i >= 0 {
		return fmt.Errorf("the tensor %s holds %v, so the model is broken: choose another", t.name, values[i])
	}
	return nil
}

var widenings = map[safetensors.DType]func(values []float32, raw []byte){
	safetensors.F32: func(values []float32, raw []byte) {
		if !cpu.IsBigEndian {
			return
		}
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i : 4*i+4]))
		}
	},
	safetensors.BF16: func(values []float32, raw []byte) {
		for i := range values {
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:2*i+2])) << 16)
		}
	},
	safetensors.F16: func(values []float32, raw []byte) {
		for i := range values {
			values[i] = fromHalf(binary.LittleEndian.Uint16(raw[2*i : 2*i+2]))
		}
	},
}

// fromHalf widens an IEEE half. Moved into a float32's fields it is 2¹¹² times too small, subnormals
// included.
func fromHalf(h uint16) float32 {
	sign, rest := uint32(h>>15)<<31, uint32(h&0x7fff)<<13
	if h&0x7c00 == 0x7c00 { // infinite, or not a number
		return math.Float32frombits(sign | 0x7f800000 | rest)
	}
	return math.Float32frombits(sign|rest) * 0x1p112
}
