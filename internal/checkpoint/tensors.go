package checkpoint

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/nlpodyssey/safetensors"
	"golang.org/x/sys/cpu"
)

const (
	maxHeaderBytes = 4 << 20 // some 40,000 tensors
	maxRank        = 8
	maxDimension   = math.MaxInt32
)

// EncodeTensors returns a safetensors file as pieces that share the tensors' memory. The notes may be nil.
// The library's writer is not used because it sorts the tensors by name.
func EncodeTensors(tensors []Tensor, notes map[string]string) ([][]byte, error) {
	infos := make(map[string]any, len(tensors))
	if notes != nil {
		infos["__metadata__"] = notes
	}
	pieces := make([][]byte, 1, 1+len(tensors))
	var offset uint64
	for _, t := range tensors {
		if _, taken := infos[t.Name]; taken || t.Name == "__metadata__" || !utf8.ValidString(t.Name) {
			return nil, fmt.Errorf("the tensor name %.120q is taken or not allowed", t.Name)
		}
		shape, count := make([]uint64, len(t.Shape)), 1.0 // a float cannot wrap around
		for i, n := range t.Shape {
			shape[i], count = uint64(n), count*float64(n)
		}
		if err := checkShape(t.Name, shape); err != nil {
			return nil, err
		}
		if count != float64(len(t.Data)) {
			return nil, fmt.Errorf("tensor %.120q has shape %v but %d values", t.Name, t.Shape, len(t.Data))
		}
		end := offset + 4*uint64(len(t.Data))
		infos[t.Name] = safetensors.TensorInfo{DType: safetensors.F32, Shape: shape, DataOffsets: [2]uint64{offset, end}}
		pieces, offset = append(pieces, bytesOf(t.Data)), end
	}
	header, err := json.Marshal(infos)
	if err != nil {
		return nil, err
	}
	header = append(header, strings.Repeat(" ", -len(header)&7)...) // aligns the values
	pieces[0] = append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	return pieces, checkHeaderSize(pieces[0])
}

// DecodeTensors returns the tensors of a safetensors file. They share its memory.
func DecodeTensors(file []byte) ([]Tensor, error) {
	if err := checkHeaderSize(file); err != nil {
		return nil, err
	}
	parsed, err := safetensors.Deserialize(file)
	if err != nil {
		return nil, fmt.Errorf("it is not a safetensors file: %.200q", err.Error())
	}
	tensors := make([]Tensor, 0, parsed.Len())
	for _, named := range parsed.Tensors() {
		view := named.TensorView
		if view.DType() != safetensors.F32 {
			return nil, fmt.Errorf("tensor %.120q is %v, and only F32 is read", named.Name, view.DType())
		}
		if err := checkShape(named.Name, view.Shape()); err != nil {
			return nil, err
		}
		shape := make([]int, len(view.Shape()))
		for i, n := range view.Shape() {
			shape[i] = int(n)
		}
		tensors = append(tensors, Tensor{named.Name, shape, floatsOf(view.Data())})
	}
	return tensors, nil
}

func checkHeaderSize(file []byte) error {
	if len(file) < 8 {
		return errors.New("it is too short for a safetensors file")
	}
	if n := binary.LittleEndian.Uint64(file); n > maxHeaderBytes {
		return fmt.Errorf("its header has %d bytes, and the limit is %d", n, maxHeaderBytes)
	}
	return nil
}

func checkShape(name string, shape []uint64) error {
	if len(shape) > maxRank {
		return fmt.Errorf("tensor %.120q has %d dimensions, and the limit is %d", name, len(shape), maxRank)
	}
	for _, n := range shape {
		if n > maxDimension {
			return fmt.Errorf("tensor %.120q has a dimension outside 0 to %d", name, maxDimension)
		}
	}
	return nil
}

// bytesOf returns values as the file stores them, without a copy where it can.
func bytesOf(values []float32) []byte {
	if !cpu.IsBigEndian {
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
	}
	data, _ := binary.Append(nil, binary.LittleEndian, values) // floats always encode
	return data
}

// floatsOf is the inverse of bytesOf.
func floatsOf(data []byte) []float32 {
	if start := unsafe.Pointer(unsafe.SliceData(data)); !cpu.IsBigEndian && len(data) > 0 && uintptr(start)%4 == 0 {
		return unsafe.Slice((*float32)(start), len(data)/4)
	}
	values := make([]float32, len(data)/4)
	_, _ = binary.Decode(data, binary.LittleEndian, values) // the lengths agree
	return values
}
