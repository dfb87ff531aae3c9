package ops

import (
	"cmp"
	"fmt"
	"hash"
	"hash/crc32"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"metatrain/internal/kernel"
)

// Node is a matrix in a graph: a parameter, or the result of an op.
type Node struct {
	graph *Graph
	node  *gorgonia.Node
	name  string // unique in the graph
	param *Param

	value           kernel.Mat
	cols            int // known before the first run; 0 for a scalar
	readers, unread int
	kept            bool

	inputs []*Node
	run    func(in []kernel.Mat) kernel.Mat
	// derive adds the op's backward pass to the graph. It returns the gradients of the leading
	// inputs; the rest are parameters, whose gradients the first of those nodes accumulates.
	derive func(dy *Node) []*Node
	cheap  bool // its inputs are kept for its gradient anyway, and it takes little time

	// Which parameters are frozen may change from run to run, so the backward pass is whole, and a run
	// skips the ops that lead to no gradient.
	trains bool  // it depends on a parameter that is not frozen
	serves *Node // of a backward op: it is needed only if this one trains

	// Where a value has several readers, Grad would sum their gradients with its stock Add. So only
	// the first reader tells Grad of its input, and the others leave their gradients in late.
	firstReader    []bool
	late           []lateGradient
	forwardReaders int
}

type lateGradient struct{ reader, gradient *Node }

// Keep makes the node a result of the graph, which Read can then fetch.
func (n *Node) Keep() *Node {
	n.kept = true
	return n
}

// Mat returns a kept node's value on the device.
func (n *Node) Mat() kernel.Mat { return n.value }

// Read downloads a kept node's value, into dst if that has room.
func (n *Node) Read(dst []float32) []float32 {
	dst = slices.Grow(dst[:0], len(n.value.Buf))[:len(n.value.Buf)]
	n.graph.dev.Download(dst, n.value.Buf)
	return dst
}

// again returns n's value for the gradient of a weight, which must also read after. A cheap op is run
// a second time, since holding on to those results would be over a third of a step's memory.
func (n *Node) again(weight, after *Node) *Node {
	if !n.cheap || !n.graph.dev.SavesMemory() {
		return n
	}
	again := n.graph.apply(n.name+" again", n.cols, n.run, append(slices.Clip(n.inputs), after)...)
	again.serves = weight
	return again
}

// execute runs the op, and returns to the arena the inputs that nothing else will read.
func (n *Node) execute() {
	in := n.graph.operands[:0]
	for _, input := range n.inputs {
		in = append(in, input.value)
	}
	n.graph.operands = in
	n.trains = slices.ContainsFunc(n.inputs, func(input *Node) bool { return input.trains })
	n.value, n.unread = kernel.Mat{}, n.readers
	if n.serves == nil || n.serves.trains {
		n.value = n.run(in)
	}
	for _, input := range n.inputs {
		if input.unread--; input.unread == 0 && input.param == nil && !input.kept {
			n.graph.arena.give(input.value.Buf)
			input.value.Buf = nil // which may be a model's gradients, and must not keep those alive
		}
	}
}

// op presents a Node to Gorgonia.
type op struct{ *Node }

var _ gorgonia.SDOp = op{}

// Do implements gorgonia.Op. The operands and the result are in the nodes.
func (o op) Do(...gorgonia.Value) (gorgonia.Value, error) {
	o.execute()
	return nil, nil
}

// DiffWRT implements gorgonia.SDOp.
func (o op) DiffWRT(int) []bool { return o.firstReader }

// SymDiff implements gorgonia.SDOp.
func (o op) SymDiff(_ gorgonia.Nodes, _, grad *gorgonia.Node) (gorgonia.Nodes, error) {
	if o.derive == nil {
		return nil, fmt.Errorf("%s has no gradient", o.name)
	}
	if 1+len(o.late) < o.forwardReaders {
		return nil, fmt.Errorf("a reader of %s was not differentiated: it must be the first reader of some input", o.name)
	}
	o.graph.deriving = o.Node
	dy := o.graph.nodes[grad] // nil for a loss, whose gradient is Gorgonia's constant 1
	slices.SortFunc(o.late, func(a, b lateGradient) int { return cmp.Compare(a.reader.name, b.reader.name) })
	for _, late := range o.late {
		dy = o.graph.Add(dy, late.gradient)
	}
	grads, result := o.derive(dy), make(gorgonia.Nodes, len(o.inputs))
	for i, input := range o.inputs {
		switch {
		case len(grads) == 0:
			result[i] = grad
		case input.param != nil:
			result[i] = grads[0].node
		case o.firstReader[i]:
			result[i] = grads[i].node
		default:
			input.late = append(input.late, lateGradient{o.Node, grads[i]})
		}
	}
	return result, o.graph.err
}

func (o op) Arity() int { return len(o.inputs) }

// Type returns a fresh type on each call, since Gorgonia recycles it.
func (o op) Type() hm.Type {
	var types []hm.Type
	for _, n := range append(slices.Clip(o.inputs), o.Node) {
		if n.cols == 0 {
			types = append(types, tensor.Float32)
		} else {
			types = append(types, gorgonia.TensorType{Dims: 2, Of: tensor.Float32})
		}
	}
	return hm.NewFnType(types...)
}

func (o op) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) { return o.shape(), nil }
func (o op) ReturnsPtr() bool                                      { return false }
func (o op) CallsExtern() bool                                     { return false }
func (o op) OverwritesInput() int                                  { return -1 }
func (o op) String() string                                        { return o.name }
func (o op) WriteHash(h hash.Hash)                                 { fmt.Fprint(h, o.name) }
func (o op) Hashcode() uint32                                      { return crc32.ChecksumIEEE([]byte(o.name)) }

// shape gives a nominal number of rows: Gorgonia's shapes are static, and batches are not.
func (n *Node) shape() tensor.Shape {
	const nominalRows = 2
	if n.cols == 0 {
		return tensor.ScalarShape()
	}
	return tensor.Shape{nominalRows, n.cols}
}
