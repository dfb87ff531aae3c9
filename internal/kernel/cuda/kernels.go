package cuda

import (
	"math"
	"slices"

	"metatrain/internal/kernel"
)

// Axpby implements kernel.Device.
func (d *Device) Axpby(dst kernel.Buf, a float32, x kernel.Buf, b float32, y kernel.Buf) {
	d.run("axpby", setEach(len(dst)), dst, a, x, b, y, len(dst))
}

// Dot implements kernel.Device.
func (d *Device) Dot(x, y kernel.Buf) (sum float64) {
	d.enter()
	defer d.leave()
	partial := make([]float64, min(setEach(len(x)).blocks[0], 1024))
	p := d.reserve(&d.results, 8*len(partial))
	d.launch("dot", blocksOf(256, len(partial)), p, x, y, len(x))
	d.fetch(bytesOf(partial), p)
	for _, term := range partial {
		sum += term
	}
	return sum
}

// Adam implements kernel.Device.
func (d *Device) Adam(w, grad, m, v kernel.Buf, s kernel.AdamStep) {
	d.run("adam", threadEach(len(w)), w, grad, m, v, len(w), s.GradScale, s.Beta1, s.Beta2, s.Keep, s.Rate, s.VScale, s.Epsilon)
}

// GELU implements kernel.Device.
func (d *Device) GELU(y, x kernel.Buf) { d.run("gelu", setEach(len(x)), y, x, len(x)) }

// GELUGrad implements kernel.Device.
func (d *Device) GELUGrad(dx, dy, x kernel.Buf) {
	d.run("gelu_grad", setEach(len(x)), dx, dy, x, len(x))
}

// GELUErf implements kernel.Device.
func (d *Device) GELUErf(y, x kernel.Buf) { d.run("gelu_erf", setEach(len(x)), y, x, len(x)) }

// GELUErfGrad implements kernel.Device.
func (d *Device) GELUErfGrad(dx, dy, x kernel.Buf) {
	d.run("gelu_erf_grad", setEach(len(x)), dx, dy, x, len(x))
}

// SwiGLU implements kernel.Device.
func (d *Device) SwiGLU(y, x kernel.Mat) {
	d.run("swiglu", setEach(len(y.Buf)), y.Buf, x.Buf, len(y.Buf), y.Cols)
}

// SwiGLUGrad implements kernel.Device.
func (d *Device) SwiGLUGrad(dx, dy, x kernel.Mat) {
	d.run("swiglu_grad", threadEach(len(dy.Buf)), dx.Buf, dy.Buf, x.Buf, len(dy.Buf), dy.Cols)
}

// Rotate implements kernel.Device.
func (d *Device) Rotate(y, x, turns kernel.Mat, heads int, sign float32) {
	d.run("rotate", warpEach(x.Rows), y.Buf, x.Buf, turns.Buf, x.Rows, x.Cols, heads, turns.Cols, sign)
}

// Dropout implements kernel.Device.
func (d *Device) Dropout(y, x kernel.Buf, rate float32, seed uint64) {
	d.run("dropout", setEach(len(x)), y, x, len(x), 1/(1-rate), uint64(float64(rate)*(1<<32)), seed)
}

// AddColumnSums implements kernel.Device.
func (d *Device) AddColumnSums(dst kernel.Buf, x kernel.Mat) {
	d.run("add_column_sums", addDown(1, x.Rows, x.Cols), dst, x.Buf, x.Rows, x.Cols)
}

// AddGathered implements kernel.Device.
func (d *Device) AddGathered(dst, src kernel.Mat, rows []int32) {
	mustBeBelow(src.Rows, rows)
	n := len(rows) * dst.Cols
	d.run("add_gathered", setEach(n), dst.Buf, src.Buf, rows, n, dst.Cols)
}

// AddScattered implements kernel.Device.
func (d *Device) AddScattered(dst, src kernel.Mat, rows []int32) {
	grouped, count := group(rows, dst.Rows)
	d.run("add_scattered", addDown(count, len(rows)/max(count, 1), dst.Cols), dst.Buf, src.Buf, grouped, dst.Cols)
}

// mustBeBelow panics where the CPU's kernels would. On a GPU a stray index would go unnoticed.
func mustBeBelow(limit int, indices []int32) {
	if len(indices) > 0 && (slices.Min(indices) < 0 || int(slices.Max(indices)) >= limit) {
		panic("cuda: an index is out of range")
	}
}

// group sorts the places in indices by their value, which is below limit, into what common.cu
// calls Groups. A kernel can then sum each group in a fixed order.
func group(indices []int32, limit int) (packed []int32, count int) {
	next := make([]int32, limit)
	for _, value := range indices {
		next[value]++
	}
	var values, starts []int32
	total := int32(0)
	for value, n := range next {
		if n > 0 {
			values, starts = append(values, int32(value)), append(starts, total)
			next[value], total = total, total+n
		}
	}
	members := make([]int32, len(indices))
	for i, value := range indices {
		members[next[value]] = int32(i)
		next[value]++
	}
	return slices.Concat(values, starts, []int32{total}, members), len(values)
}

// CopyColumns implements kernel.Device.
func (d *Device) CopyColumns(dst kernel.Mat, to int, src kernel.Mat, from, n int) {
	if dst.Rows > 0 {
		d.run("copy_columns", threadEach(dst.Rows*n), dst.Buf[to:], dst.Cols, src.Buf[from:], src.Cols, dst.Rows, n)
	}
}

// LayerNorm implements kernel.Device.
func (d *Device) LayerNorm(y, x kernel.Mat, gain, bias, stats kernel.Buf, epsilon float32) {
	d.run("layer_norm", warpEach(x.Rows), y.Buf, x.Buf, gain, bias, stats, x.Rows, x.Cols, epsilon)
}

// LayerNormGrad implements kernel.Device.
func (d *Device) LayerNormGrad(dx, dy, x kernel.Mat, gain, stats, dGain, dBias kernel.Buf) {
	d.run("layer_norm_weights_grad", addDown(2, x.Rows, x.Cols), dGain, dBias, dy.Buf, x.Buf, stats, x.Rows, x.Cols)
	d.run("layer_norm_grad", warpEach(x.Rows), dx.Buf, dy.Buf, x.Buf, gain, stats, x.Rows, x.Cols)
}

// RMSNorm implements kernel.Device.
func (d *Device) RMSNorm(y, x kernel.Mat, gain, scales kernel.Buf, epsilon float32) {
	d.run("rms_norm", warpEach(x.Rows), y.Buf, x.Buf, gain, scales, x.Rows, x.Cols, epsilon)
}

// RMSNormGrad implements kernel.Device.
func (d *Device) RMSNormGrad(dx, dy, x kernel.Mat, gain, scales, dGain kernel.Buf) {
	if dGain != nil {
		d.run("rms_norm_gain_grad", addDown(1, x.Rows, x.Cols), dGain, dy.Buf, x.Buf, scales, x.Rows, x.Cols)
	}
	d.run("rms_norm_grad", warpEach(x.Rows), dx.Buf, dy.Buf, x.Buf, gain, scales, x.Rows, x.Cols)
}

// Normalize implements kernel.Device.
func (d *Device) Normalize(y, x kernel.Mat, scales kernel.Buf) {
	d.run("normalize", warpEach(x.Rows), y.Buf, x.Buf, scales, x.Rows, x.Cols)
}

// NormalizeGrad implements kernel.Device.
func (d *Device) NormalizeGrad(dx, dy, y kernel.Mat, scales kernel.Buf) {
	d.run("normalize_grad", warpEach(y.Rows), dx.Buf, dy.Buf, y.Buf, scales, y.Rows, y.Cols)
}

// Recall implements kernel.Device.
func (d *Device) Recall(r kernel.Recall) {
	d.run("recall", blockEach(r.Scores.Rows, r.Scores.Cols), r.Scores.Buf, r.Scores.Cols, recallIndices(r), r.LogSharpness, r.Out.Buf)
}

// RecallGrad implements kernel.Device.
func (d *Device) RecallGrad(r kernel.Recall, dOut kernel.Mat, dLogSharpness kernel.Buf) {
	d.enter()
	defer d.leave()
	rows := r.Scores.Rows
	dLogs := d.reserve(&d.results, 4*rows)
	d.launch("recall_grad", blockEach(rows, r.Scores.Cols), r.Scores.Buf, r.Scores.Cols, recallIndices(r), r.LogSharpness, dOut.Buf, dLogs)
	d.launch("add_column_sums", addDown(1, rows, 1), dLogSharpness, dLogs, rows, 1)
}

func recallIndices(r kernel.Recall) []int32 {
	host := make([]int32, 0, 3*r.Scores.Rows+len(r.Tokens))
	for row := range r.Scores.Rows {
		host = append(host, r.Targets[row], int32(r.Hidden[row].Lo), int32(r.Hidden[row].Hi))
	}
	return append(host, r.Tokens...)
}

// TokenLoss implements kernel.Device.
func (d *Device) TokenLoss(l kernel.TokenLoss) {
	mustBeBelow(l.Logits.Cols, l.Targets)
	rows := len(l.Targets)
	host := make([]int32, 3*rows)
	for row, target := range l.Targets {
		host[row], host[rows+row], host[2*rows+row] = target, int32(math.Float32bits(l.Weights[row])), int32(flag(l.Recalls[row]))
	}
	d.run("token_loss", blockEach(rows, l.Logits.Cols), l.Logits.Buf, l.Logits.Cols, host,
		l.Gates, l.Recalled.Buf, l.LMShare, l.Losses.Buf, flag(l.Grad), l.DGates, l.DRecalled.Buf)
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

// ChoiceLoss implements kernel.Device.
func (d *Device) ChoiceLoss(losses, dScores, scores kernel.Buf, groups []kernel.Span, weight float32) {
	var spans []int32
	for _, g := range groups {
		spans = append(spans, int32(g.Lo), int32(g.Hi))
	}
	d.run("choice_loss", threadEach(len(groups)), losses, dScores, scores, spans, len(groups), weight)
}

// Predict implements kernel.Device.
func (d *Device) Predict(p kernel.Predict) {
	grouped, count := group(p.Tokens, p.Logits.Cols)
	d.run("predict", blockEach(p.Logits.Rows, p.Logits.Cols), p.Logits.Buf, p.Logits.Cols, p.Gates,
		p.Weights.Buf, len(p.Tokens), grouped, count, p.Power)
}
