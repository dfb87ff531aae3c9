package ops

import (
	"fmt"
	"slices"

	"metatrain/internal/checkpoint"
	"metatrain/internal/kernel"
)

// Export downloads a buffer that is laid out like the weights, such as an optimiser's moments, as
// one tensor a parameter that is not frozen, named by prefix and the parameter.
func (ps *Params) Export(prefix string, flat kernel.Buf) (tensors []checkpoint.Tensor) {
	for p := range ps.Trainable() {
		tensors = append(tensors, checkpoint.Tensor{Name: prefix + p.Name, Shape: p.Shape, Data: kernel.Read(ps.Device, p.In(flat))})
	}
	return tensors
}

// Import is the reverse of Export.
func (ps *Params) Import(flat kernel.Buf, prefix string, tensors []checkpoint.Tensor) error {
	params := slices.Collect(ps.Trainable())
	data, err := Match(params, prefix, tensors)
	for i := range data {
		ps.Device.Upload(params[i].In(flat), data[i])
	}
	ps.Changed()
	return err
}

// Match finds the data of each parameter among tensors.
func Match(params []*Param, prefix string, tensors []checkpoint.Tensor) (data [][]float32, err error) {
	for _, p := range params {
		i := slices.IndexFunc(tensors, func(t checkpoint.Tensor) bool { return t.Name == prefix+p.Name })
		if i < 0 {
			return nil, fmt.Errorf("the tensor %s%s is missing", prefix, p.Name)
		}
		if !slices.Equal(tensors[i].Shape, p.Shape) {
			return nil, fmt.Errorf("the tensor %s has the shape %v, but the model needs %v", tensors[i].Name, tensors[i].Shape, p.Shape)
		}
		data = append(data, tensors[i].Data)
	}
	return data, nil
}
