package ops

import (
	"sync"

	"metatrain/internal/kernel"
)

// operand returns a view of p as the right operand of a product. Where the weights stand still, the
// device's preparation is kept. In training that is worth a copy for each view only if those are small.
func (g *Graph) operand(p *Param, view kernel.Mat) kernel.Mat {
	low, _ := g.dev.(kernel.Quantizer)
	quantized := p.Large && quantizes(g.dev)
	if small := quantized || low != nil && low.BF16(); g.train && (!p.Frozen || !small) {
		view.Rounded = g.arena.roundedWeights(p)
		return view
	}
	f := p.forms()
	f.Lock()
	defer f.Unlock()
	form := f.view(view.Transposed)
	switch {
	case form.Rows > 0:
	case quantized && view.Buf == nil: // the other view is all that there is
		view.Buf = f.dequantize(low)
		fallthrough
	case quantized:
		*form = low.Quantize(view)
	default:
		*form = g.dev.Prepare(view)
	}
	return *form
}

func quantizes(dev kernel.Device) bool {
	q, ok := dev.(kernel.Quantizer)
	return ok && q.Quantizes()
}

// forms holds a parameter as the device's products read it, in the views that have been asked for.
type forms struct {
	sync.Mutex
	plain, transposed kernel.Mat
	table             bool // of a compact parameter: whether Allocate made the transposed one
}

func (p *Param) forms() *forms { return &p.Owner().prepared }

func (f *forms) view(transposed bool) *kernel.Mat {
	if transposed {
		return &f.transposed
	}
	return &f.plain
}

// dequantize returns the values of a parameter that exists in 8 bits only.
func (f *forms) dequantize(q kernel.Quantizer) []float32 {
	b := *f.view(f.table)
	values, all := make([]float32, b.Rows*b.Cols), make([]int32, b.Cols)
	for i := range all {
		all[i] = int32(i)
	}
	q.AddColumns(kernel.Mat{Buf: values, Rows: b.Cols, Cols: b.Rows, Transposed: !f.table}, b, all)
	return values
}

// addRows adds some rows of a table to those of y.
func (g *Graph) addRows(y kernel.Mat, table *Param, rows []int32) {
	if table.Quantized() {
		g.dev.(kernel.Quantizer).AddColumns(y, g.operand(table, table.Value.T()), rows)
	} else {
		g.dev.AddGathered(y, table.Value, rows)
	}
}

// roundedCopy is a parameter as the device's products want it, if they do.
type roundedCopy struct {
	room, values kernel.Buf
	current      bool
}

// BeginBatch must come before the training runs of each batch. They share one rounding of the
// weights, which must not change until the next call.
func (a *Arena) BeginBatch() {
	for _, r := range a.rounded {
		r.current = false
	}
}

func (a *Arena) roundedWeights(p *Param) kernel.Buf {
	r := a.rounded[p.Name]
	if r == nil {
		r = new(roundedCopy)
		a.rounded[p.Name] = r
	}
	if !r.current {
		r.current, r.values = true, a.dev.Round(p.Value, func(n int) kernel.Buf {
			if len(r.room) < n { // another model's vocabulary may be larger
				r.room = a.dev.Alloc(n)
			}
			return r.room[:n]
		}).Rounded
	}
	return r.values
}

// shared returns an activation that training multiplies twice. Its Rounded must go back to the arena.
func (g *Graph) shared(m kernel.Mat) kernel.Mat {
	if !g.train {
		return m
	}
	return g.dev.Round(m, g.arena.take)
}
