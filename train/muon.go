package train

import (
	"math"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// muon is the update of Muon (Jordan et al., 2024) for the blocks' matrices: Nesterov momentum,
// with all its singular values then brought near 1, so that rare directions are learned as fast as
// common ones. The step is scaled to the size of AdamW's (Liu et al., 2025), so one rate serves both.
type muon struct {
	dev     kernel.Device
	scratch kernel.Buf
}

const muonMomentum = 0.95

func (*muon) takes(p *ops.Param) bool { return p.Role == ops.Projection }

func (o *muon) update(p *ops.Param, momentum kernel.Buf, gradScale, keep float32, rate float64) {
	rows, cols, size := p.Value.Rows, p.Value.Cols, len(p.Value.Buf)
	if len(o.scratch) < 4*size {
		o.scratch = o.dev.Alloc(4 * size)
	}
	x := kernel.NewMat(o.scratch, rows, cols)
	o.dev.Axpby(momentum, muonMomentum, momentum, gradScale, p.Grad.Buf)
	o.dev.Axpby(x.Buf, muonMomentum, momentum, gradScale, p.Grad.Buf)
	o.orthogonalise(x, o.scratch[size:])
	o.dev.Axpby(p.Value.Buf, keep, p.Value.Buf, float32(-0.2*rate*math.Sqrt(float64(max(rows, cols)))), x.Buf)
}

// orthogonalise runs five Newton-Schulz iterations, x ← a·x + (b·G + c·G²)·x with G = x·xᵀ, on
// whichever side of x makes G smaller.
func (o *muon) orthogonalise(x kernel.Mat, scratch kernel.Buf) {
	const a, b, c = 3.4445, -4.7750, 2.0315
	dev, n, size := o.dev, min(x.Rows, x.Cols), len(x.Buf)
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
