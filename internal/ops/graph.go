// Package ops is a small set of fused Gorgonia ops, with their gradients, over any kernel.Device.
// Gorgonia holds the graph, derives the backward pass and orders the ops. Its stock ops are not used,
// since they are ten times slower and some of their gradients are wrong. Nor is its tape machine, which
// changes threads twice in a run: that took a sixth of the time to encode a sentence.
//
// An op takes what changes from batch to batch (tokens, masks, targets) by pointer and reads it
// when it runs, and a value has as many rows as the batch needs. So one compiled graph serves
// every batch.
package ops

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"gorgonia.org/gorgonia"

	"metatrain/internal/kernel"
)

// Graph is a computation that is built once and run for each batch.
type Graph struct {
	dev   kernel.Device
	arena *Arena
	train bool

	expr     *gorgonia.ExprGraph
	nodes    map[*gorgonia.Node]*Node
	params   []*Node
	deriving *Node        // the op whose backward pass is being added
	order    []*Node      // of the ops
	operands []kernel.Mat // of the op that is running
	err      error        // the first mistake in building, which Build reports

	turns map[*[]int32]kernel.Mat // of Rotate, by positions, once the run has needed them
	host  []float32               // where those are computed
}

// Build returns the compiled graph that define describes. If define returns a loss, each Run adds
// that loss's gradient to the parameters' Grad. Graphs that share an arena must not run at once.
func Build(arena *Arena, define func(g *Graph) (loss *Node)) (*Graph, error) {
	building.Lock()
	defer building.Unlock()
	g := &Graph{dev: arena.dev, arena: arena, expr: gorgonia.NewGraph(), nodes: map[*gorgonia.Node]*Node{}, turns: map[*[]int32]kernel.Mat{}}
	if loss := define(g); loss != nil && g.err == nil {
		g.train = true
		_, err := gorgonia.Grad(loss.node, unwrap(g.params)...)
		g.err = cmp.Or(g.err, err)
	}
	if err := cmp.Or(g.err, g.schedule()); err != nil {
		return nil, fmt.Errorf("building the graph: %w", err)
	}
	return g, nil
}

// building is held while a graph is built, since Gorgonia does that through shared state.
var building sync.Mutex

// schedule puts each op after its inputs. Grad may have inserted stock ops, which cannot read our values.
func (g *Graph) schedule() error {
	sorted, err := gorgonia.Sort(g.expr)
	for _, inner := range slices.Backward(sorted) {
		if n := g.nodes[inner]; n != nil && n.param == nil {
			g.order = append(g.order, n)
		} else if n == nil && inner.Op() != nil && inner.Op().Arity() > 0 {
			return fmt.Errorf("stock op %v in the graph", inner.Op())
		}
	}
	return err
}

// Run computes the graph on the current batch. Results stay valid until the arena's next Run.
func (g *Graph) Run() (err error) {
	g.arena.reset()
	clear(g.turns)
	for _, p := range g.params {
		p.value, p.trains = p.param.Value, !p.param.Frozen
	}
	var running *Node
	defer func() {
		g.arena.loan = slab{}
		clear(g.operands[:cap(g.operands)])
		for _, p := range g.params {
			p.value.Buf = nil // the graph may outlive these weights
		}
		cause := recover()
		if failure, ok := cause.(kernel.Failure); ok {
			err = failure
		} else if cause != nil {
			err = fmt.Errorf("%s: %v", running.name, cause)
		}
	}()
	for _, running = range g.order {
		running.execute()
	}
	return nil
}

// use makes a parameter an input of the graph. Each use is a node of its own, and all add to the
// one gradient, so tied weights need no sum.
func (g *Graph) use(p *Param) *Node {
	n := &Node{graph: g, name: fmt.Sprintf("%s#%d", p.Name, len(g.nodes)), param: p, cols: p.Value.Cols}
	n.node = gorgonia.NewMatrix(g.expr, gorgonia.Float32,
		gorgonia.WithShape(n.shape()...), gorgonia.WithName(n.name))
	g.nodes[n.node], g.params = n, append(g.params, n)
	return n
}

// apply adds an op whose result has that many columns, or is a scalar if there are none.
func (g *Graph) apply(name string, cols int, run func(in []kernel.Mat) kernel.Mat, inputs ...*Node) *Node {
	n := &Node{graph: g, name: fmt.Sprintf("%s#%d", name, len(g.nodes)), inputs: inputs, run: run, serves: g.deriving, cols: cols}
	if g.err != nil {
		return n
	}
	for _, in := range inputs {
		n.firstReader = append(n.firstReader, in.readers == 0)
		in.readers++
		if !g.train { // set once the forward pass is complete
			in.forwardReaders++
		}
	}
	n.node, g.err = gorgonia.ApplyOp(op{n}, unwrap(inputs)...)
	g.nodes[n.node] = n
	return n
}

// rowwise is apply for an op whose result y has a row for each of its first input's.
func (g *Graph) rowwise(name string, cols int, run func(y kernel.Mat, in []kernel.Mat), inputs ...*Node) *Node {
	return g.apply(name, cols, func(in []kernel.Mat) kernel.Mat {
		y := g.matrix(in[0].Rows, cols)
		run(y, in)
		return y
	}, inputs...)
}

// backward gives a rowwise op its gradient by its first input. run gets dy, and then the values of reads.
func (n *Node) backward(run func(dx kernel.Mat, in []kernel.Mat), reads ...*Node) *Node {
	n.derive = func(dy *Node) []*Node {
		return []*Node{n.graph.rowwise(n.name+"'", n.inputs[0].cols, run, append([]*Node{dy}, reads...)...)}
	}
	return n
}

// matrix returns uninitialised memory for an op's result or scratch.
func (g *Graph) matrix(rows, cols int) kernel.Mat {
	return kernel.NewMat(g.arena.take(rows*cols), rows, cols)
}

func (g *Graph) zeros(rows, cols int) kernel.Mat {
	m := g.matrix(rows, cols)
	g.dev.Zero(m.Buf)
	return m
}

func (g *Graph) like(m kernel.Mat) kernel.Mat { return g.matrix(m.Rows, m.Cols) }

// over returns memory of an input's shape: its own, if the running op is the last to read it.
func (g *Graph) over(input *Node) kernel.Mat {
	m := input.value
	if input.unread > 1 || input.kept || input.param != nil {
		return g.like(m)
	}
	input.value.Buf = nil
	return kernel.NewMat(m.Buf, m.Rows, m.Cols)
}

func unwrap(nodes []*Node) (inner gorgonia.Nodes) {
	for _, n := range nodes {
		inner = append(inner, n.node)
	}
	return inner
}
