package backbone

import (
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// Tensor is one of transformers' tensors, as some columns of one of our parameters. We join layers
// that read the same input, so that they are one product.
type Tensor struct {
	Name       string // without the prefix that transformers gives to all but the output layer
	Param      *ops.Param
	columns    kernel.Span
	transposed bool // PyTorch's Linear is [out, in]
}

func whole(name string, p *ops.Param) Tensor {
	return Tensor{Name: name, Param: p, columns: kernel.Span{Hi: p.Value.Cols}}
}

// part is one of PyTorch's Linear layers, and its number of outputs.
type part struct {
	name    string
	outputs int
}

// appendLinear appends the tensors of the parts that lie side by side in a layer.
func appendLinear(tensors []Tensor, layer ops.Affine, prefix string, parts ...part) []Tensor {
	var columns kernel.Span
	for _, p := range parts {
		columns = kernel.Span{Lo: columns.Hi, Hi: columns.Hi + p.outputs}
		tensors = append(tensors, Tensor{prefix + p.name + ".weight", layer.Weight, columns, true})
		if layer.Bias != nil {
			tensors = append(tensors, Tensor{prefix + p.name + ".bias", layer.Bias, columns, false})
		}
	}
	return tensors
}

// Shape returns the tensor's shape in transformers.
func (t Tensor) Shape() []int {
	switch {
	case len(t.Param.Shape) == 1:
		return []int{t.columns.Len()}
	case t.transposed:
		return []int{t.columns.Len(), t.Param.Value.Rows}
	}
	return t.Param.Shape
}

// band is how many columns are transposed at a time: a cache line of them.
const band = 16

// Load reads the tensor into its place among the parameter's values. Of a table it reads as many
// rows as those have.
func (t Tensor) Load(values []float32, read func(into []float32, offset int) error) error {
	rows, cols := t.Param.Value.Rows, t.Param.Value.Cols
	if !t.transposed {
		return read(values[t.columns.Lo:len(values)-cols+t.columns.Hi], 0)
	}
	piece := make([]float32, 16*band*rows)
	for lo := 0; lo < t.columns.Len(); lo += 16 * band {
		n := min(16*band, t.columns.Len()-lo)
		if err := read(piece[:n*rows], lo*rows); err != nil {
			return err
		}
		for first := 0; first < n; first += band {
			for i := range rows {
				line, at := values[i*cols+t.columns.Lo+lo+first:][:min(band, n-first)], first*rows+i
				for j := range line {
					line[j] = piece[at+j*rows]
				}
			}
		}
	}
	return nil
}

// From returns the tensor's data, given the parameter's values.
func (t Tensor) From(values []float32) []float32 {
	rows, cols := t.Param.Value.Rows, t.Param.Value.Cols
	if !t.transposed {
		return values[t.columns.Lo : len(values)-cols+t.columns.Hi]
	}
	data := make([]float32, 0, rows*t.columns.Len())
	for j := t.columns.Lo; j < t.columns.Hi; j++ {
		for i := range rows {
			data = append(data, values[i*cols+j])
		}
	}
	return data
}
