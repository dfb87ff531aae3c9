package cpu

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"metatrain/internal/kernel"
	"metatrain/internal/kernel/kerneltest"
)

func TestABatchDoesNotChangeAttention(t *testing.T) {
	for _, isa := range supported() {
		kerneltest.AloneAsInABatch(t, newDevice(isa, 2))
	}
}

func TestAShortTextIsTheSameBesideALongOne(t *testing.T) {
	for _, isa := range supported() {
		for _, size := range []int{5, 32} {
			attend := func(d kernel.Device, qkv kernel.Mat, lengths ...int) []float32 {
				f := new(kernel.Forest)
				for _, n := range lengths {
					f.Trees = append(f.Trees, kernel.Tree{Start: len(f.Sees), Branches: len(f.Sees) + n, End: len(f.Sees) + n})
					f.Sees, f.Prev = append(f.Sees, slices.Repeat([]int32{int32(n)}, n)...), append(f.Prev, slices.Repeat([]int32{-1}, n)...)
				}
				rows := len(f.Sees)
				a := kernel.Attention{
					Forest: f, Heads: kernel.Heads{Query: 6, KeyValue: 3}, QKV: qkv.Slice(kernel.Span{Hi: rows}),
					Out: randomMat(rows, 6*size), LogSum: allocate(6 * rows), Answers: true,
				}
				d.Attention(a)
				return a.Out.Buf[:lengths[0]*a.Out.Cols]
			}
			qkv := randomMat(19+longestShort+1+3, 12*size)
			alone := attend(lowDevice(isa, 4, "bf16"), qkv, 19)
			if !slices.Equal(alone, attend(lowDevice(isa, 1, "bf16"), qkv, 19, longestShort+1, 3)) {
				t.Errorf("%s: heads of %d differ in a batch", isa.name, size)
			}
			for i, want := range attend(kernel.Plain{}, qkv, 19) {
				if !(math.Abs(float64(alone[i]-want)) < 1e-5) {
					t.Fatalf("%s: heads of %d give %g for %g", isa.name, size, alone[i], want)
				}
			}
		}
	}
}

func TestANaNKeyReachesTheQueriesThatSeeIt(t *testing.T) {
	const rows, size, spoiled = 40, 16, 33
	for _, isa := range supported() {
		for _, precision := range []string{"fp32", "bf16"} {
			a := kernel.Attention{
				Forest: causal(rows), Heads: kernel.Heads{Query: 1, KeyValue: 1},
				QKV: randomMat(rows, 3*size), Out: randomMat(rows, size), LogSum: allocate(rows),
			}
			a.QKV.Row(spoiled)[size] = float32(math.NaN())
			lowDevice(isa, 1, precision).Attention(a)
			for row := range rows {
				if got := a.Out.Row(row)[0]; math.IsNaN(float64(got)) != (row >= spoiled) {
					t.Errorf("%s in %s: row %d starts with %g", isa.name, precision, row, got)
				}
			}
		}
	}
}

func causal(rows int) *kernel.Forest {
	f := &kernel.Forest{Trees: []kernel.Tree{{Branches: rows, End: rows}}}
	for row := range int32(rows) {
		f.Sees, f.Prev = append(f.Sees, row+1), append(f.Prev, -1)
	}
	return f
}

// BenchmarkAttention times one layer of SmolLM2-135M, and of the preset small. Decoding goes round
// thirty pasts, as a model does, so that they come from memory.
func BenchmarkAttention(b *testing.B) {
	for _, precision := range []string{"fp32", "bf16"} {
		b.Run(precision, func(b *testing.B) { timeAttention(b, lowDevice(supported()[0], runtime.GOMAXPROCS(0), precision)) })
	}
}

func timeAttention(b *testing.B, d *Device) {
	const size = 64
	over := func(f *kernel.Forest, heads kernel.Heads, queries int) kernel.Attention {
		return kernel.Attention{
			Forest: f, Heads: heads, QKV: randomMat(queries, (heads.Query+2*heads.KeyValue)*size),
			Out: randomMat(queries, heads.Query*size), LogSum: d.Alloc(queries * heads.Query),
		}
	}
	time := func(name string, a kernel.Attention, past, products int, run func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
			pairs := past * a.QKV.Rows
			for _, sees := range a.Forest.Sees {
				pairs += int(sees)
			}
			b.ReportMetric(2*float64(products*pairs*a.Out.Cols*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
	grouped := kernel.Heads{Query: 9, KeyValue: 3}
	short := kerneltest.RandomForest(rand.New(rand.NewPCG(1, 2)), slices.Repeat([]int{60, 120}, 5)...)
	for name, a := range map[string]kernel.Attention{
		"long": over(causal(1536), grouped, 1536), "short": over(short, kernel.Heads{Query: 4, KeyValue: 4}, len(short.Sees)),
	} {
		dQKV, dOut := randomMat(a.QKV.Rows, a.QKV.Cols), randomMat(a.Out.Rows, a.Out.Cols)
		d.Attention(a)
		time(name+"/forward", a, 0, 2, func() { d.Attention(a) })
		time(name+"/backward", a, 0, 5, func() { d.AttentionGrad(a, dQKV, dOut) })
	}
	var pasts [][]kernel.Past
	for prefix, history := randomMat(1500, 6*size), randomMat(100, 6*size); len(pasts) < 30; {
		pasts = append(pasts, []kernel.Past{d.Seal(prefix, 3), d.Seal(history, 3)})
	}
	for name, n := range map[string]int{"decode/1": 1, "decode/32": 32} {
		const steps = 16
		f := &kernel.Forest{Trees: []kernel.Tree{{Start: (steps - 1) * n, Branches: (steps - 1) * n, End: steps * n}}}
		for row := range steps * n {
			f.Sees, f.Prev = append(f.Sees, 0), append(f.Prev, int32(max(-1, row-n)))
		}
		a, layer := over(f, grouped, n), 0
		a.Cache = randomMat(steps*n, 6*size)
		time(name, a, 1600+steps, 2, func() {
			a.Past, layer = pasts[layer:layer+1], (layer+1)%len(pasts)
			d.Attention(a)
		})
	}
}
