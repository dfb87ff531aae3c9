package ops

import "metatrain/internal/kernel"

// A loss op returns its unweighted terms, for the caller to read, and stands in Total for their
// weighted sum. It finds its gradients while it runs, since nothing comes after it to scale them.

// Tokens is what TokenLoss is to predict: see kernel.TokenLoss.
type Tokens struct {
	Targets []int32
	Weights []float32
	Recalls []bool
	LMShare float32
}

// TokenLoss returns −log p and −log p_LM for each row of h, whose logits are h·tableᵀ. The logits,
// which would outweigh all other activations, exist only a chunk at a time.
func (g *Graph) TokenLoss(h, gates, recalled *Node, table *Param, tokens *Tokens) *Node {
	var dh, dGates, dRecalled kernel.Mat
	y := g.rowwise("token loss", 2, func(losses kernel.Mat, in []kernel.Mat) {
		h, gates, recalled, embeddings := in[0], in[1], in[2], in[3]
		dh, dGates, dRecalled = g.like(h), g.like(gates), g.like(recalled)
		output, height := g.operand(table, embeddings.T()), chunkRows
		if output.Prepared != nil {
			height /= 4
		}
		for _, rows := range g.chunks(kernel.Span{Hi: h.Rows}, embeddings.Rows, height) {
			logits := g.matrix(rows.Len(), embeddings.Rows)
			g.dev.MatMul(logits, h.Slice(rows), output, nil, nil)
			g.dev.TokenLoss(kernel.TokenLoss{
				Logits: logits, Gates: gates.Slice(rows).Buf, Recalled: recalled.Slice(rows), Losses: losses.Slice(rows),
				Targets: tokens.Targets[rows.Lo:rows.Hi], Weights: tokens.Weights[rows.Lo:rows.Hi],
				Recalls: tokens.Recalls[rows.Lo:rows.Hi], LMShare: tokens.LMShare,
				Grad: g.train, DGates: dGates.Slice(rows).Buf, DRecalled: dRecalled.Slice(rows),
			})
			if g.train {
				dLogits := g.shared(logits)
				g.dev.MatMul(dh.Slice(rows), dLogits, g.operand(table, embeddings), nil, nil)
				g.addProduct(table, dLogits.T(), h.Slice(rows))
				g.arena.give(dLogits.Rounded)
			}
			g.arena.give(logits.Buf)
		}
	}, h, gates, recalled, g.use(table)).Keep()
	y.derive = func(*Node) []*Node {
		return []*Node{g.found(y, h, &dh), g.found(y, gates, &dGates), g.found(y, recalled, &dRecalled)}
	}
	return y
}

// Choices is what ChoiceLoss is to decide: groups of rows, the first of each being the right one.
type Choices struct {
	Groups []kernel.Span
	Weight float32
}

// ChoiceLoss returns the cross-entropy of each choice among the scores [rows, 1].
func (g *Graph) ChoiceLoss(scores *Node, choices *Choices) *Node {
	var dScores kernel.Mat
	y := g.apply("choice loss", 1, func(in []kernel.Mat) kernel.Mat {
		losses := g.matrix(len(choices.Groups), 1)
		dScores = g.zeros(in[0].Rows, 1)
		g.dev.ChoiceLoss(losses.Buf, dScores.Buf, in[0].Buf, choices.Groups, choices.Weight)
		return losses
	}, scores).Keep()
	y.derive = func(*Node) []*Node { return []*Node{g.found(y, scores, &dScores)} }
	return y
}

// found returns a node for a gradient that the op finder has found along the way.
func (g *Graph) found(finder, input *Node, gradient *kernel.Mat) *Node {
	return g.apply("found", input.cols, func([]kernel.Mat) kernel.Mat { return *gradient }, finder)
}

// Total is the scalar to differentiate: the sum of loss ops. Its value is never computed.
func (g *Graph) Total(losses ...*Node) *Node {
	y := g.apply("total", 0, func([]kernel.Mat) kernel.Mat { return kernel.Mat{} }, losses...)
	y.derive = func(*Node) []*Node { return nil } // passes its own gradient on
	return y
}

// HostLoss is a loss that the host computes, which suits one over a few numbers a row. loss gets the
// values of x, and sets their gradient in dx, which starts as zeros.
func (g *Graph) HostLoss(x *Node, loss func(x, dx []float32)) *Node {
	var dx kernel.Mat
	y := g.apply("host loss", 1, func(in []kernel.Mat) kernel.Mat {
		gradient := make([]float32, len(in[0].Buf))
		loss(kernel.Read(g.dev, in[0].Buf), gradient)
		dx = g.like(in[0])
		g.dev.Upload(dx.Buf, gradient)
		return g.zeros(1, 1)
	}, x).Keep()
	y.derive = func(*Node) []*Node { return []*Node{g.found(y, x, &dx)} }
	return y
}
