package train

import (
	"math"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// muon is the update of Muon (Jordan et al., 2024) for the blocks' matrices: Nesterov momentum,
// with all its singular values then brought near 1, so that rare directions are learned as fast as
// common ones. The step is scaled to the size of AdamW's (Liu et al., 2025), so one rate serves both.
func (o *optimizer) muon(p *ops.Param, gradScale, keep float32, rate float64) {
	const beta = 0.95
	dev, momentum, size := o.params.Device, p.In(o.m), len(p.Value.Buf)
	if len(o.scratch) < 4*size {
		o.scratch = dev.Alloc(4 * size)
	}
	x := kernel.NewMat(o.scratch, p.Value.Rows, p.Value.Cols)
	dev.Axpby(momentum, beta, momentum, gradScale, p.Grad.Buf)
	dev.Axpby(x.Buf, beta, momentum, gradScale, p.Grad.Buf)
	orthogonalise(dev, x, o.scratch[size:])
	dev.Axpby(p.Value.Buf, keep, p.Value.Buf, float32(-0.2*rate*math.Sqrt(float64(max(x.Rows, x.Cols)))), x.Buf)
}

// orthogonalise runs five Newton-Schulz iterations, x ← a·x + (b·G + c·G²)·x with G = x·xᵀ, on
// whichever side of x makes G smaller.
func orthogonalise(dev kernel.Device, x kernel.Mat, scratch kernel.Buf) {
	const a, b, c = 3.4445, -4.7750, 2.0315
	n, size := min(x.Rows, x.Cols), len(x.Buf)
	next, gram, factor := kernel.NewMat(scratch, x.Rows, x.Cols), kernel.NewMat(scratch[size:], n, n), kernel.NewMat(scratch[2*size:], n, n)
	dev.Axpby(x.Buf, float32(1/(math.Sqrt(dev.Dot(x.Buf, x.Buf))+1e-7)), x.Buf, 0, x.Buf)
	left, right, p, q := x, x.T(), factor, x
	if x.Rows > x.Cols {
		left, right, p, q = right, left, q, p
	}
	for range 5 {
		dev.MatMul(gram, left, right, nil, nil)
		dev.MatMul(factor, gram, gram, nil, nil)
		dev.Axpby(factor.Buf, b, gram.Buf, c, factor.Buf)
		dev.MatMul(next, p, q, nil, nil)
		dev.Axpby(x.Buf, a, x.Buf, 1, next.Buf)
	}
}
