package ops

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"metatrain/internal/kernel"
	"metatrain/internal/kernel/cpu"
	"metatrain/internal/kernel/kerneltest"
)

const (
	testRows  = 13 // trees with trunks of 3 and 6
	testWidth = 6
)

func init() { chunkFloats, chunkRows = 1, 4 }

// fixture is a little network around the op under test: an embedding before it, and after it a
// projection to scores that a ChoiceLoss turns into a number.
type fixture struct {
	*Graph
	params Params
	rng    *rand.Rand
	extra  func() float64 // a further loss
	total  []*Node
}

func (f *fixture) param(shape ...int) *Param { return f.params.Declare("p", shape...) }

func (f *fixture) input(cols int) *Node {
	return f.Embed(Lookup{f.param(testRows, cols), &[]int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}})
}

func (f *fixture) affine(in int) Affine {
	return Affine{Weight: f.param(in, testWidth), Bias: f.param(testWidth)}
}

func (f *fixture) norm() Affine { return Affine{Weight: f.param(testWidth), Bias: f.param(testWidth)} }

var opCases = map[string]func(f *fixture) *Node{
	"embed": func(f *fixture) *Node {
		tied := f.param(3, testWidth)
		return f.Embed(Lookup{tied, &[]int32{0, 2, 2, 1}}, Lookup{tied, &[]int32{1, 1, 2, 0}})
	},
	"linear":     func(f *fixture) *Node { return f.Linear(f.input(4), f.affine(4), f.input(testWidth)) },
	"layer norm": func(f *fixture) *Node { return f.LayerNorm(f.input(testWidth), f.norm()) },
	"gelu":       func(f *fixture) *Node { return f.GELU(f.input(testWidth)) },
	"normalize":  func(f *fixture) *Node { return f.Normalize(f.input(testWidth)) },
	"add":        func(f *fixture) *Node { return f.Add(f.input(2), f.input(2)) },
	"dropout":    func(f *fixture) *Node { return f.Dropout(f.input(testWidth), 0.3, new(uint64(5))) },
	"gather":     func(f *fixture) *Node { return f.Gather(f.input(3), &[]int32{4, 0, 4, 7}) },
	"columns":    func(f *fixture) *Node { return f.Columns(f.input(testWidth), 2, 3) },
	"attention": func(f *fixture) *Node {
		return f.Attention(f.input(3*testWidth), Heads{Query: 2, KeyValue: 2}, kerneltest.RandomForest(f.rng, 3, 6), nil)
	},
	"grouped attention": func(f *fixture) *Node {
		return f.Attention(f.input(16), Heads{Query: 4, KeyValue: 2}, kerneltest.RandomForest(f.rng, 3, 6), nil)
	},
	"rotate": func(f *fixture) *Node {
		return f.Rotate(f.input(16), Heads{Query: 2, KeyValue: 1}, []float32{1, 0.1}, &[]int32{0, 1, 2, 2, 0, 1, 2, 3, 4, 5, 3, 4, 900})
	},
	"rms norm": func(f *fixture) *Node { return f.RMSNorm(f.input(testWidth), f.param(testWidth), 0.01) },
	"swiglu":   func(f *fixture) *Node { return f.SwiGLU(f.input(testWidth)) },
	"gelu erf": func(f *fixture) *Node { return f.GELUErf(f.input(testWidth)) },
	"a value read three times": func(f *fixture) *Node {
		x := f.input(testWidth)
		return f.Linear(x, f.affine(testWidth), f.Linear(f.LayerNorm(x, f.norm()), f.affine(testWidth), x))
	},
	"recall": func(f *fixture) *Node {
		memory := &Memory{Targets: []int32{0, 1, 0, 1, 2, 2, 0, 1, 1, 1, 0, 0, 3}}
		for _, rows := range []kernel.Span{{Hi: 7}, {Lo: 7, Hi: 12}, {Lo: 12, Hi: 13}} {
			memory.Groups = append(memory.Groups, Group{Rows: rows, Live: rows, Tokens: memory.Targets[rows.Lo:rows.Hi]})
			for i := range rows.Len() {
				memory.Hidden = append(memory.Hidden, kernel.Span{Lo: i / 2 * 2, Hi: min(i/2*2+2, rows.Len())})
			}
		}
		keys := f.Normalize(f.input(testWidth))
		return f.Recall(f.Gather(keys, &[]int32{1, 0, 2, 3, 3, 5, 6, 7, 8, 9, 11, 10, 12}), keys, f.param(1), memory)
	},
	"token loss": func(f *fixture) *Node {
		tokens := &Tokens{LMShare: 0.3}
		for i := range testRows {
			tokens.Targets, tokens.Weights = append(tokens.Targets, f.rng.Int32N(5)), append(tokens.Weights, f.rng.Float32())
			tokens.Recalls = append(tokens.Recalls, i%4 != 0)
		}
		recalled := f.Embed(Lookup{f.params.Declare("probability", 1, kernel.RecallWidth), new(make([]int32, testRows))})
		loss := f.TokenLoss(f.input(testWidth), f.input(1), recalled, f.param(5, testWidth), tokens)
		f.total = append(f.total, loss)
		f.extra = func() (sum float64) {
			terms := loss.Read(nil)
			for i, w := range tokens.Weights {
				sum += float64(w) * (0.7*float64(terms[2*i]) + 0.3*float64(terms[2*i+1]))
			}
			return sum
		}
		return f.input(1)
	},
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	fast, err := cpu.New(2)
	if err != nil {
		t.Fatal(err)
	}
	for name, define := range opCases {
		for _, dev := range []kernel.Device{kernel.Plain{}, fast} {
			t.Run(name, func(t *testing.T) { checkGradient(t, dev, define) })
		}
	}
}

func checkGradient(t *testing.T, dev kernel.Device, define func(*fixture) *Node) {
	f := &fixture{params: Params{Device: dev}, rng: rand.New(rand.NewPCG(3, 4)), extra: func() float64 { return 0 }}
	var scores, choice *Node
	choices := &Choices{Weight: 0.5}
	graph, err := Build(NewArena(dev), func(g *Graph) *Node {
		f.Graph = g
		y := define(f)
		scores = g.Linear(y, Affine{Weight: f.param(y.cols, 1)}, nil).Keep()
		choice = g.ChoiceLoss(scores, choices)
		return g.Total(append(f.total, choice)...)
	})
	if err != nil {
		t.Fatal(err)
	}
	f.params.Allocate()
	for _, p := range f.params.List {
		for i := range p.Value.Buf {
			if p.Value.Buf[i] = float32(0.6 * f.rng.NormFloat64()); p.Name == "probability" {
				p.Value.Buf[i] = 0.3
			}
		}
	}
	loss := func() float64 {
		f.params.ZeroGrad()
		if err := graph.Run(); err != nil {
			t.Fatal(err)
		}
		sum := f.extra()
		for _, term := range choice.Read(nil) {
			sum += 0.5 * float64(term)
		}
		return sum
	}
	loss()
	choices.Groups = []kernel.Span{{Hi: scores.Mat().Rows}}
	loss()
	analytic := append([]float32(nil), f.params.Grads...)
	if size := dev.Dot(analytic, analytic); !(size > 0.01) {
		t.Fatalf("the gradient's squared length is %g, too small to check", size)
	}
	const h = 2e-3
	for n, p := range f.params.List {
		for i, old := range p.Value.Buf {
			p.Value.Buf[i] = old + h
			up := loss()
			p.Value.Buf[i] = old - h
			down := loss()
			p.Value.Buf[i] = old
			got, want := float64(p.In(analytic)[i]), (up-down)/(2*h)
			if !(math.Abs(got-want) <= 1e-3+5e-3*math.Abs(want)) {
				t.Errorf("parameter %d[%d]: gradient %g, finite difference %g", n, i, got, want)
			}
		}
	}
}

func TestALostGradientIsAnError(t *testing.T) {
	_, err := Build(NewArena(kernel.Plain{}), func(g *Graph) *Node {
		f := &fixture{Graph: g}
		x := f.input(1)
		return g.Total(g.ChoiceLoss(g.Add(g.GELU(x), g.GELU(x)), new(Choices)))
	})
	if err == nil || !strings.Contains(err.Error(), "was not differentiated") {
		t.Errorf("got %v, want a complaint about the second GELU", err)
	}
}

func TestArenaReusesMemoryWithoutOverlap(t *testing.T) {
	arena, rng := NewArena(kernel.Plain{}), rand.New(rand.NewPCG(1, 1))
	var live []kernel.Buf
	for round := range 2000 {
		if len(live) == 20 {
			i := rng.IntN(len(live))
			for _, v := range live[i] {
				if v != live[i][0] {
					t.Fatal("two live buffers overlap")
				}
			}
			arena.give(live[i])
			live = append(live[:i], live[i+1:]...)
		}
		buf := arena.take(1 + rng.IntN(10000))
		for i := range buf {
			buf[i] = float32(round)
		}
		live = append(live, buf)
	}
	if arena.Bytes() > 4*slabFloats {
		t.Errorf("the arena grew to %d bytes for at most 800 kB in use", arena.Bytes())
	}
}

// counting is a device that counts its products.
type counting struct {
	kernel.Plain
	products int
}

func (c *counting) MatMul(y, a, b kernel.Mat, bias, addend kernel.Buf) {
	c.products++
	c.Plain.MatMul(y, a, b, bias, addend)
}

func TestFreezingSkipsWorkAndChangesNoOtherGradient(t *testing.T) {
	dev := new(counting)
	f := &fixture{params: Params{Device: dev}, rng: rand.New(rand.NewPCG(3, 4))}
	graph, err := Build(NewArena(dev), func(g *Graph) *Node {
		f.Graph = g
		x := f.input(testWidth)
		for range 2 { // each has a gain and a matrix
			x = g.Linear(g.RMSNorm(x, f.param(testWidth), 0.01), Affine{Weight: f.param(testWidth, testWidth)}, x)
		}
		scores := g.Linear(x, Affine{Weight: f.param(testWidth, 1)}, nil)
		return g.Total(g.ChoiceLoss(scores, &Choices{Groups: []kernel.Span{{Hi: testRows}}, Weight: 1}))
	})
	if err != nil {
		t.Fatal(err)
	}
	f.params.Allocate()
	for i := range f.params.Values {
		f.params.Values[i] = float32(f.rng.NormFloat64())
	}
	var whole []float32
	// A letter for each parameter in order, t if it is trained.
	for _, c := range []struct {
		trained  string
		products int
	}{{"tttttt", 9}, {"-----t", 4}, {"----t-", 5}, {"--t-t-", 7}, {"t-----", 6}} {
		for i, p := range f.params.List {
			p.Frozen = c.trained[i] != 't'
		}
		dev.products = 0
		f.params.ZeroGrad()
		if err := graph.Run(); err != nil || dev.products != c.products {
			t.Fatalf("%s: %d products, want %d (%v)", c.trained, dev.products, c.products, err)
		}
		if whole == nil {
			whole = slices.Clone(f.params.Grads)
		}
		for p := range f.params.Trainable() {
			if !slices.Equal(p.Grad.Buf, p.In(whole)) {
				t.Errorf("%s: gradient %v, but %v with nothing frozen", c.trained, p.Grad.Buf, p.In(whole))
			}
		}
	}
}
