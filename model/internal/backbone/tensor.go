package backbone

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"metatrain/internal/checkpoint"
	"metatrain/internal/hub"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// Tensor is one of transformers' tensors, as some columns of one of our parameters.
type Tensor struct {
	Name       string // without the prefix that transformers gives to all but the output layer
	Param      *ops.Param
	columns    kernel.Span
	transposed bool // PyTorch's Linear is [out, in]
}

// Shape returns the tensor's shape in transformers.
func (t Tensor) Shape() []int {
	switch {
	case len(t.Param.Shape) == 1:
		return []int{t.columns.Len()}
	case t.transposed:
		return []int{t.columns.Len(), t.Param.Value.Rows}
	}
	return slices.Clone(t.Param.Shape)
}

// Load allocates the parameters that the transformer's are among, and reads those from a model's files.
// The files may have more positions, and other tokens after the known ones.
func (t *Transformer) Load(ctx context.Context, params *ops.Params, files *hub.Model) error {
	weights, err := files.Weights()
	if err != nil {
		return err
	}
	embeddings := t.Tensors[0].Name
	output, twice := weights[OutputLayer]
	if twice = twice && t.Output == t.Tokens; twice && weights[embeddings].Name == "" { // some writers keep only this one of the pair
		weights[embeddings], twice = output, false
	}
	for _, tensor := range t.Tensors { // before any memory is taken on the strength of the shapes
		want := tensor.Shape()
		if tensor.Param.Role == ops.Table {
			want[0] = files.Config.Vocabulary
		} else if tensor.Param == t.Positions {
			want[0] = files.Config.Context
		}
		if stored, ok := weights[tensor.Name]; !ok {
			return fmt.Errorf("the tensor %s is missing", tensor.Name)
		} else if !slices.Equal(stored.Shape, want) {
			return fmt.Errorf("the tensor %s has the shape %v, but config.json calls for %v", tensor.Name, stored.Shape, want)
		}
	}
	size := max(pieceValues, 3*t.Width, t.Hidden, t.Heads*t.HeadSize)
	l := loader{params.Device, make([]float32, size), make([]float32, size), params.Device.Alloc(size)}
	if twice {
		if err := l.checkTied(weights[embeddings], output, files.Known*t.Width); err != nil {
			return err
		}
	}
	params.Allocate()
	defer params.Changed()
	for _, tensor := range t.Tensors {
		if err := cmp.Or(ctx.Err(), l.load(tensor, weights[tensor.Name], files.Known)); err != nil {
			return err
		}
	}
	for i, row := range files.Config.Speakers {
		if err := weights[embeddings].Read(l.piece[:t.Width], row*t.Width); err != nil {
			return err
		}
		l.dev.Upload(t.Speakers.Value.Buf[i*t.Width:][:t.Width], l.piece[:t.Width])
	}
	return nil
}

// loader reads tensors a piece at a time, so that it holds no copy of a whole one. A piece is at least a row.
type loader struct {
	dev           kernel.Device
	piece, turned []float32
	staged        kernel.Buf
}

// pieceValues fit the second-level cache.
const pieceValues = 1 << 16

// load fills a tensor's share of its parameter. Of a table it reads that many tokens.
func (l loader) load(t Tensor, from checkpoint.Stored, tokens int) error {
	p, rows, length := t.Param, t.Param.Value.Rows, t.columns.Len()
	if t.transposed {
		rows, length = length, rows
	} else if p.Role == ops.Table {
		rows = tokens
	}
	for first, step := 0, len(l.piece)/length; first < rows; first += step {
		piece := kernel.NewMat(l.piece, min(step, rows-first), length)
		switch err := from.Read(piece.Buf, first*length); {
		case err != nil:
			return err
		case p.Quantized():
			p.SetOutputs(l.dev, t.columns.Lo+first, piece)
		case t.transposed:
			staged := kernel.NewMat(l.staged, piece.Cols, piece.Rows)
			l.dev.Upload(staged.Buf, transpose(l.turned, piece))
			l.dev.CopyColumns(p.Value, t.columns.Lo+first, staged, 0, piece.Rows)
		default:
			l.dev.Upload(p.Value.Buf[t.columns.Lo+first*length:][:len(piece.Buf)], piece.Buf)
		}
	}
	return nil
}

// checkTied compares that many values of the embeddings and of an output layer that is stored too.
func (l loader) checkTied(input, output checkpoint.Stored, count int) error {
	for at := 0; at < count; at += pieceValues {
		a, b := l.piece[:min(pieceValues, count-at)], l.turned[:min(pieceValues, count-at)]
		if err := cmp.Or(input.Read(a, at), output.Read(b, at)); err != nil {
			return err
		} else if !slices.Equal(a, b) {
			return fmt.Errorf("%s differs from the embeddings, and only tied embeddings are supported in this model: choose another", OutputLayer)
		}
	}
	return nil
}

// transpose returns the values of m's transpose, in room.
func transpose(room []float32, m kernel.Mat) []float32 {
	const band = 16 // a cache line of the result
	for first := 0; first < m.Rows; first += band {
		for j := range m.Cols {
			line, at := room[j*m.Rows+first:][:min(band, m.Rows-first)], first*m.Cols+j
			for i := range line {
				line[i] = m.Buf[at+i*m.Cols]
			}
		}
	}
	return room[:len(m.Buf)]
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
