package cuda

import (
	"fmt"
	"math"

	"metatrain/internal/kernel"
)

// selfTested holds a product and attention, both ways, against the reference. These lean most on
// the card, and a card that we have never met should be refused rather than train on wrong sums.
func (d *Device) selfTested() (*Device, error) {
	want, got := sample(kernel.Plain{}), sample(d)
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) < 0.05) { // several times what bfloat16 loses here
			return nil, fmt.Errorf("%s fails its self-test, with %g for %g: please report this, and use --device cpu", d.name, got[i], want[i])
		}
	}
	return d, nil
}

func sample(d kernel.Device) []float32 {
	const rows, width = 24, 16
	matrix := func(rows, cols int) kernel.Mat {
		values := make([]float32, rows*cols)
		for i := range values {
			values[i] = float32(math.Sin(float64(i*i+cols))) / 2
		}
		m := kernel.NewMat(d.Alloc(len(values)), rows, cols)
		d.Upload(m.Buf, values)
		return m
	}
	forest := &kernel.Forest{Trees: []kernel.Tree{{Branches: rows, End: rows}}}
	for row := range int32(rows) {
		forest.Sees, forest.Prev = append(forest.Sees, row+1), append(forest.Prev, -1)
	}
	a := kernel.Attention{Forest: forest, Heads: kernel.Heads{Query: 1, KeyValue: 1}, QKV: matrix(rows, 3*width), Out: matrix(rows, width), LogSum: d.Alloc(rows)}
	d.MatMul(a.QKV, matrix(rows, width), matrix(width, 3*width), matrix(1, 3*width).Buf, nil)
	d.Attention(a)
	dQKV := matrix(rows, 3*width)
	d.AttentionGrad(a, dQKV, a.Out)
	return kernel.Read(d, dQKV.Buf)
}
