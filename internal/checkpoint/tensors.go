package checkpoint

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/nlpodyssey/safetensors"
	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/blas/blas32"
)

const (
	maxHeaderBytes = 4 << 20 // some 40,000 tensors
	maxRank        = 8
	maxDimension   = math.MaxInt32
)

// Tensor is a named array in row-major order.
type Tensor struct {
	Name  string
	Shape []int
	Data  []float32
}

// checkedShape returns a shape in another type, with its number of values as a float, which cannot wrap around.
func checkedShape[To, From int | uint64](name string, shape []From) (_ []To, count float64, _ error) {
	if len(shape) > maxRank {
		return nil, 0, fmt.Errorf("tensor %.120q has %d dimensions, and the limit is %d", name, len(shape), maxRank)
	}
	converted, count := make([]To, len(shape)), 1.0
	for i, n := range shape {
		if uint64(n) > maxDimension {
			return nil, 0, fmt.Errorf("tensor %.120q has a dimension outside 0 to %d", name, maxDimension)
		}
		converted[i], count = To(n), count*float64(n)
	}
	return converted, count, nil
}

// EncodeTensors returns a safetensors file as pieces that share the tensors' memory. The notes may be nil.
// The library's writer is not used because it sorts the tensors by name.
func EncodeTensors(tensors []Tensor, notes map[string]string) ([][]byte, error) {
	infos, pieces, offset := map[string]any{}, make([][]byte, 1), uint64(0)
	if notes != nil {
		infos["__metadata__"] = notes
	}
	for _, t := range tensors {
		shape, count, err := checkedShape[uint64](t.Name, t.Shape)
		switch {
		case err != nil:
			return nil, err
		case infos[t.Name] != nil || t.Name == "__metadata__" || !utf8.ValidString(t.Name):
			return nil, fmt.Errorf("the tensor name %.120q is taken or not allowed", t.Name)
		case count != float64(len(t.Data)):
			return nil, fmt.Errorf("tensor %.120q has shape %v but %d values", t.Name, t.Shape, len(t.Data))
		}
		end := offset + 4*uint64(len(t.Data))
		infos[t.Name] = safetensors.TensorInfo{DType: safetensors.F32, Shape: shape, DataOffsets: [2]uint64{offset, end}}
		pieces, offset = append(pieces, bytesOf(t.Data)), end
	}
	header, err := json.Marshal(infos)
	header = append(header, strings.Repeat(" ", -len(header)&7)...) // aligns the values
	if len(header) > maxHeaderBytes {
		return nil, fmt.Errorf("its header has %d bytes, and the limit is %d", len(header), maxHeaderBytes)
	}
	pieces[0] = append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	return pieces, err
}

// Stored is a tensor whose values stay on the disk, to be read in pieces. The safetensors library
// needs a whole file in memory.
type Stored struct {
	Name  string
	Shape []int

	path       string
	dtype      safetensors.DType
	start, end int64
}

// readHeader returns the tensors of a safetensors file, which must lie end to end and fill it.
func readHeader(file io.Reader, size int64, path string) (tensors []Stored, _ error) {
	var length uint64
	var header safetensors.Metadata
	if err := binary.Read(file, binary.LittleEndian, &length); err != nil || length > maxHeaderBytes {
		return nil, fmt.Errorf("it has no header within the limit of %d bytes; a clone of a model needs 'git lfs pull'", maxHeaderBytes)
	} else if err := json.NewDecoder(io.LimitReader(file, int64(length))).Decode(&header); err != nil {
		return nil, fmt.Errorf("its header: %.120q", err.Error())
	}
	at := 8 + int64(length)
	for name, info := range header.Tensors() {
		shape, count, err := checkedShape[int](name, info.Shape)
		start, end := info.DataOffsets[0], info.DataOffsets[1]
		if err != nil || start > end || end > uint64(max(size-at, 0)) || count*float64(info.DType.Size()) != float64(end-start) {
			return nil, cmp.Or(err, fmt.Errorf("tensor %.120q is cut short", name))
		}
		tensors = append(tensors, Stored{name, shape, path, info.DType, at + int64(start), at + int64(end)})
	}
	slices.SortFunc(tensors, func(a, b Stored) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	for _, t := range append(tensors, Stored{start: size}) {
		if t.start != at {
			return nil, errors.New("its tensors overlap, or leave a gap")
		}
		at = t.end
	}
	return tensors, nil
}

// DecodeTensors returns the tensors of a safetensors file. They share its memory.
func DecodeTensors(file []byte) (tensors []Tensor, _ error) {
	stored, err := readHeader(bytes.NewReader(file), int64(len(file)), "")
	for _, t := range stored {
		if t.dtype != safetensors.F32 {
			return nil, fmt.Errorf("tensor %.120q is %v, and only F32 is read", t.Name, t.dtype)
		}
		tensors = append(tensors, Tensor{t.Name, t.Shape, floatsOf(file[t.start:t.end])})
	}
	return tensors, err
}

// OpenTensors reads the header of a safetensors file.
func OpenTensors(path string) ([]Stored, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	return readHeader(in, info.Size(), path)
}

// Read fills values from the tensor, starting at an offset that is counted in values.
func (t Stored) Read(values []float32, offset int) error {
	in, err := os.Open(t.path)
	if err != nil {
		return err
	}
	defer in.Close()
	// The file's bytes go into the end of values, where widening has read each before it writes over it.
	size := min(int(t.dtype.Size()), 4)
	raw := memoryOf(values)[(4-size)*len(values):]
	if _, err := io.NewSectionReader(in, t.start, t.end-t.start).ReadAt(raw, int64(size*offset)); err != nil {
		return fmt.Errorf("the tensor %s: %w", t.Name, err)
	}
	switch t.dtype {
	case safetensors.F32:
		copy(values, floatsOf(raw)) // onto itself, on most processors
	case safetensors.BF16:
		for i := range values {
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:2*i+2])) << 16)
		}
	case safetensors.F16:
		for i := range values {
			values[i] = fromHalf(binary.LittleEndian.Uint16(raw[2*i : 2*i+2]))
		}
	default:
		return fmt.Errorf("the tensor %s is %v, and only F32, F16 and BF16 are read: choose a model that is not quantised", t.Name, t.dtype)
	}
	if square := blas32.Implementation().Sdot(len(values), values, 1, values, 1); square-square == 0 { // all are finite
		return nil
	}
	if i := slices.IndexFunc(values, func(x float32) bool { return x-x != 0 }); i >= 0 {
		return fmt.Errorf("the tensor %s holds %v, so the model is broken: choose another", t.Name, values[i])
	}
	return nil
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

func memoryOf(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}

// bytesOf returns values as the file stores them, without a copy where it can.
func bytesOf(values []float32) []byte {
	if !cpu.IsBigEndian {
		return memoryOf(values)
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
