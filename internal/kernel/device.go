// Package kernel declares the arithmetic that a device must offer, and holds Plain, the reference
// that every faster device is tested against. Kernels know nothing of graphs or dialogues.
package kernel

// Device owns memory and computes on it. Results depend on the arguments alone, never on the
// number of threads or on timing. Index and weight slices are ordinary host memory.
type Device interface {
	// Name describes the device for a log.
	Name() string
	// SavesMemory reports whether saving memory is worth a few more passes over it.
	SavesMemory() bool
	// Alloc returns n zeros.
	Alloc(n int) Buf
	Upload(dst Buf, src []float32)
	Download(dst []float32, src Buf)

	Zero(x Buf)
	Copy(dst, src Buf)
	// Axpby sets dst = a·x + b·y. dst may be x or y.
	Axpby(dst Buf, a float32, x Buf, b float32, y Buf)
	Dot(x, y Buf) float64
	// Adam applies one AdamW update to the weights w, and to the moments m and v.
	Adam(w, grad, m, v Buf, step AdamStep)

	// MatMul sets c = a·b + bias + addend. The bias is a row, and the addend has c's shape and
	// may be c itself; either may be nil.
	MatMul(c, a, b Mat, bias, addend Buf)
	// Prepare returns b in the form that MatMul reads fastest as its right operand. It pays
	// where one matrix meets few rows many times, and is stale once b changes.
	Prepare(b Mat) Mat
	// Round returns m with a rounded copy, if the device multiplies in a lower precision, so that
	// several products need not each make one. The copy is in memory from take.
	Round(m Mat, take func(n int) Buf) Mat
	// AddColumnSums adds the sum of x's rows to dst.
	AddColumnSums(dst Buf, x Mat)
	// AddGathered adds src[rows[i]] to dst[i].
	AddGathered(dst, src Mat, rows []int32)
	// AddScattered adds src[i] to dst[rows[i]].
	AddScattered(dst, src Mat, rows []int32)
	// CopyColumns copies n columns of src, starting at from, into dst, starting at to.
	CopyColumns(dst Mat, to int, src Mat, from, n int)

	// LayerNorm standardises each row of x, and keeps its mean and 1/deviation in stats.
	LayerNorm(y, x Mat, gain, bias, stats Buf, epsilon float32)
	// LayerNormGrad sets dx, and adds to dGain and dBias.
	LayerNormGrad(dx, dy, x Mat, gain, stats, dGain, dBias Buf)
	// RMSNorm scales each row of x to a mean square of 1, and keeps the factors in scales.
	RMSNorm(y, x Mat, gain, scales Buf, epsilon float32)
	// RMSNormGrad sets dx, and adds to dGain unless that is nil.
	RMSNormGrad(dx, dy, x Mat, gain, scales, dGain Buf)
	// GELU is GPT-2's activation, the tanh approximation.
	GELU(y, x Buf)
	GELUGrad(dx, dy, x Buf)
	// GELUErf is BERT's activation, x·Φ(x).
	GELUErf(y, x Buf)
	GELUErfGrad(dx, dy, x Buf)
	// SwiGLU sets y = silu(gate)·up, where a row of x holds gate and up side by side.
	SwiGLU(y, x Mat)
	SwiGLUGrad(dx, dy, x Mat)
	// Dropout zeroes the elements that seed picks and scales up the rest. It is its own gradient.
	Dropout(y, x Buf, rate float32, seed uint64)
	// Normalize scales each row to length 1, and keeps 1/length in scales.
	Normalize(y, x Mat, scales Buf)
	NormalizeGrad(dx, dy, y Mat, scales Buf)

	// Rotate turns each pair (i, i + size/2) in the first heads of each row of x, and copies the other
	// columns. A row of turns holds size/2 cosines, then as many sines. A sign of −1 turns back.
	Rotate(y, x, turns Mat, heads int, sign float32)
	// Seal copies keys and values, which lie side by side with that many heads each, into a Past.
	Seal(keysValues Mat, heads int) Past
	Attention(a Attention)
	// AttentionGrad sets dQKV from the arguments and results of an Attention with no Cache or Past.
	AttentionGrad(a Attention, dQKV, dOut Mat)
	// Recall sets r.Out, and replaces r.Scores with the attention weights.
	Recall(r Recall)
	// RecallGrad replaces r.Scores with their gradient, and adds to dLogSharpness.
	RecallGrad(r Recall, dOut Mat, dLogSharpness Buf)

	TokenLoss(l TokenLoss)
	// ChoiceLoss scores each group of rows as a choice whose first row is the right answer. It
	// sets one loss a group and, within the groups, the gradient of weight times their sum.
	ChoiceLoss(losses, dScores, scores Buf, groups []Span, weight float32)
	Predict(p Predict)
}

// Quantizer is a processor that can be set to lower precisions. Its buffers are host memory.
type Quantizer interface {
	// BF16 reports whether MatMul rounds its operands to bfloat16, and Prepare with it.
	BF16() bool
	// Quantizes reports whether the methods below are to be used.
	Quantizes() bool
	// Quantize returns b in 8 bits, with no Buf. It serves as MatMul's right operand, in that view only,
	// for a left one that is not transposed. Each row of the product then depends on its own row alone.
	// A b that has only a shape gives zeros.
	Quantize(b Mat) Mat
	// SetColumns replaces the columns of a quantized b, from the first on, with those of src.
	SetColumns(b Mat, first int, src Mat)
	// FeedForward sets y = x + GELUErf(x·up + upBias)·down + downBias, for quantized weights. x has a row at least, and may be y.
	FeedForward(y, x, up, down Mat, upBias, downBias Buf)
	// AddColumns adds column cols[i] of a quantized b to row i of dst, which may be transposed.
	AddColumns(dst, b Mat, cols []int32)
}

// Buf is float32 memory on a device. Code outside the kernels may slice it, but reads and writes
// it only through the Device, since it need not be host memory.
type Buf []float32

// Read returns a copy of buf in host memory.
func Read(d Device, buf Buf) []float32 {
	host := make([]float32, len(buf))
	d.Download(host, buf)
	return host
}

// Wait returns when the device has finished writing buf. Only a clock needs it: a GPU may still be
// updating the weights when a step returns.
func Wait(d Device, buf Buf) { Read(d, buf[:1]) }

// Mat views a Buf as a dense row-major matrix, or as the transpose of one.
type Mat struct {
	Buf        Buf
	Rows, Cols int  // of the view
	Transposed bool // only MatMul's operands may be
	Prepared   any  // the device's own form of the same numbers, from Prepare
	Rounded    Buf  // from Round; it serves the transpose too
}

// NewMat views the start of buf as a matrix.
func NewMat(buf Buf, rows, cols int) Mat { return Mat{Buf: buf[:rows*cols], Rows: rows, Cols: cols} }

// T returns the transposed view.
func (m Mat) T() Mat {
	return Mat{Buf: m.Buf, Rows: m.Cols, Cols: m.Rows, Transposed: !m.Transposed, Rounded: m.Rounded}
}

// Row returns row i of a matrix that is not transposed.
func (m Mat) Row(i int) Buf { return m.Buf[i*m.Cols : (i+1)*m.Cols] }

// Slice returns some rows of a matrix that is not transposed.
func (m Mat) Slice(s Span) Mat { return NewMat(m.Buf[s.Lo*m.Cols:], s.Len(), m.Cols) }

// Strides returns the distances in Buf between rows and between columns.
func (m Mat) Strides() (row, col int) {
	if m.Transposed {
		return 1, m.Rows
	}
	return m.Cols, 1
}

// Span is the half-open range [Lo, Hi).
type Span struct{ Lo, Hi int }

// Len returns the size of the range.
func (s Span) Len() int { return s.Hi - s.Lo }

// AdamStep holds the scalars of one update:
//
//	m = Beta1·m + (1−Beta1)·g    v = Beta2·v + (1−Beta2)·g²    where g = GradScale·grad
//	w = Keep·w − Rate·m / (√(VScale·v) + Epsilon)
//
// The caller folds weight decay into Keep, and the bias corrections into Rate and VScale.
type AdamStep struct{ GradScale, Beta1, Beta2, Keep, Rate, VScale, Epsilon float32 }

// Constants of the arithmetic, which every device shares.
const (
	LayerNormEpsilon = 1e-5  // GPT-2's
	NormalizeEpsilon = 1e-12 // added to the squared length
)
