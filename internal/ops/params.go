package ops

import (
	"cmp"
	"iter"

	"metatrain/internal/kernel"
)

// Param is a named matrix of weights. A vector is a matrix of one row.
type Param struct {
	Name   string
	Shape  []int
	Value  kernel.Mat
	Grad   kernel.Mat // empty until Params.ZeroGrad
	Role   Role
	Frozen bool // not to be trained: its Grad is then meaningless
	// Large marks a matrix that bears 8 bits: a backbone's own, or its embedding table. A device that
	// has such weights uses them for it, except while it is being trained.
	Large bool

	offset   int
	compact  bool
	prepared forms
	lender   *Param // of a borrowed parameter, which has no share of the flat buffers
}

// Role is what a parameter does in a network, by which optimisers and LoRA tell how to treat it.
type Role int

// The roles.
const (
	Minor      Role = iota // of the backbone: a gain, a bias, or the embeddings of positions
	Table                  // the embeddings of tokens, or the output layer
	Projection             // the matrix of a linear layer in a block
	LoRADown
	LoRAUp
	Added // what no pretrained model has: the heads, and the speakers' embeddings
)

// Owner returns the parameter whose values these are: p, or its lender.
func (p *Param) Owner() *Param { return cmp.Or(p.lender, p) }

// Borrowed reports whether the values belong to another model.
func (p *Param) Borrowed() bool { return p.lender != nil }

// Compact reports whether the parameter, or its lender, comes from Params.Compact. Its Value then
// gives its shape, but may have no Buf.
func (p *Param) Compact() bool { return p.compact }

// Quantized reports whether the values exist in 8 bits only.
func (p *Param) Quantized() bool { return p.compact && p.Value.Buf == nil }

// SetOutputs sets the weights of some outputs of a Quantized parameter, from the first on. Each has a
// row of values. A table's outputs are its rows, and a projection's are its columns.
func (p *Param) SetOutputs(dev kernel.Device, first int, values kernel.Mat) {
	dev.(kernel.Quantizer).SetColumns(*p.prepared.view(p.prepared.table), first, values.T())
}

// Download returns the values, in host memory.
func (p *Param) Download(dev kernel.Device) []float32 {
	if p.Quantized() {
		return p.forms().dequantize(dev.(kernel.Quantizer))
	}
	return kernel.Read(dev, p.Value.Buf)
}

// In returns the parameter's share of a buffer that is laid out like Params.Values.
func (p *Param) In(flat kernel.Buf) kernel.Buf {
	return flat[p.offset:][:p.Value.Rows*p.Value.Cols]
}

// Onward returns a buffer that is laid out like Params.Values, from the parameter's share on.
func (p *Param) Onward(flat kernel.Buf) kernel.Buf { return flat[p.offset:] }

// Params is a model's parameters, laid end to end so that arithmetic on all of them is one call.
type Params struct {
	Device        kernel.Device
	List          []*Param
	Values, Grads kernel.Buf
	size, version int
}

// Declare adds a parameter of one or two dimensions. Allocate must follow the last one.
func (ps *Params) Declare(name string, shape ...int) *Param {
	p := &Param{Name: name, Shape: shape, offset: ps.size, Value: kernel.Mat{Rows: 1, Cols: shape[len(shape)-1]}}
	if len(shape) == 2 {
		p.Value.Rows = shape[0]
	}
	ps.List, ps.size = append(ps.List, p), ps.size+aligned(p.Value.Rows*p.Value.Cols)
	return p
}

// Compact adds a large matrix that is never trained, and so has no share of the flat buffers.
// A device with 8-bit weights keeps nothing but those.
func (ps *Params) Compact(name string, shape ...int) *Param {
	p := &Param{Name: name, Shape: shape, Value: kernel.Mat{Rows: shape[0], Cols: shape[1]}, Frozen: true, Large: true, compact: true}
	ps.List = append(ps.List, p)
	return p
}

// Borrow adds a frozen parameter that shares another's values, which must not change from now on.
func (ps *Params) Borrow(lender *Param) *Param {
	lender = lender.Owner()
	p := &Param{Name: lender.Name, Shape: lender.Shape, Value: lender.Value, Frozen: true, Large: lender.Large, compact: lender.compact, lender: lender}
	ps.List = append(ps.List, p)
	return p
}

// Trainable yields the parameters that are not frozen.
func (ps *Params) Trainable() iter.Seq[*Param] {
	return func(yield func(*Param) bool) {
		for _, p := range ps.List {
			if !p.Frozen && !yield(p) {
				return
			}
		}
	}
}

// Joined is Trainable, but gives neighbours that are alike as one parameter, with the name and shape
// of the first. On a GPU a call costs more than a small parameter's arithmetic.
func (ps *Params) Joined(alike func(a, b *Param) bool) (runs []*Param) {
	for p := range ps.Trainable() {
		last := len(runs) - 1
		if last < 0 || p.offset != runs[last].offset+aligned(len(runs[last].Value.Buf)) || !alike(runs[last], p) {
			runs = append(runs, p)
			continue
		}
		run, size := runs[last], p.offset+len(p.Value.Buf)-runs[last].offset
		runs[last] = &Param{
			Name: run.Name, Shape: run.Shape, Role: run.Role, offset: run.offset,
			Value: kernel.NewMat(run.Onward(ps.Values), 1, size), Grad: kernel.NewMat(run.Onward(ps.Grads), 1, size),
		}
	}
	return runs
}

// StandFor makes parameters that have no memory act as others of the same shapes, until leave is
// called. A graph that was built on them then serves any such model.
func (ps *Params) StandFor(others *Params) (leave func()) {
	for i, p := range ps.List {
		o := others.List[i]
		p.Value, p.Grad, p.Frozen, p.Large, p.compact, p.lender = o.Value, o.Grad, o.Frozen, o.Large, o.compact, o.Owner()
	}
	return func() {
		for _, p := range ps.List {
			p.Value.Buf, p.Grad, p.lender = nil, kernel.Mat{}, nil
		}
	}
}

// Allocate gives the declared parameters their memory, filled with zeros.
func (ps *Params) Allocate() {
	ps.Values = ps.Device.Alloc(ps.size)
	for _, p := range ps.List {
		switch {
		case p.Borrowed():
		case !p.compact:
			p.Value.Buf = p.In(ps.Values)
		case quantizes(ps.Device):
			view := p.Value
			if p.prepared.table = p.Role == Table; p.prepared.table {
				view = view.T()
			}
			*p.prepared.view(view.Transposed) = ps.Device.(kernel.Quantizer).Quantize(view)
		default:
			p.Value.Buf = ps.Device.Alloc(p.Value.Rows * p.Value.Cols)
		}
	}
}

// Count returns the number of weights.
func (ps *Params) Count() (n int) {
	for _, p := range ps.List {
		n += p.Value.Rows * p.Value.Cols
	}
	return n
}

// ZeroGrad readies the gradients for a new batch.
func (ps *Params) ZeroGrad() {
	if ps.Grads == nil {
		ps.Grads = ps.Device.Alloc(ps.size)
	} else {
		for _, p := range ps.Joined(func(_, _ *Param) bool { return true }) {
			ps.Device.Zero(p.In(ps.Grads))
		}
	}
	for p := range ps.Trainable() {
		p.Grad = kernel.NewMat(p.In(ps.Grads), p.Value.Rows, p.Value.Cols)
	}
}

// DropGrad frees the gradients of a model whose training is over.
func (ps *Params) DropGrad() {
	ps.Grads = nil
	for _, p := range ps.List {
		p.Grad = kernel.Mat{}
	}
}

// Changed must be called after the values are written to.
func (ps *Params) Changed() {
	ps.version++
	for _, p := range ps.List {
		if !p.compact {
			p.prepared = forms{}
		}
	}
}

// Stepped is Changed for a write that has left the frozen parameters alone.
func (ps *Params) Stepped() {
	ps.version++
	for p := range ps.Trainable() {
		p.prepared = forms{}
	}
}

// Version counts the calls of Changed, so that what was computed from the values can be kept.
func (ps *Params) Version() int { return ps.version }
