package backbone

import (
	"fmt"
	"math"

	"metatrain/internal/hub"
	"metatrain/internal/ops"
)

// OutputLayer is transformers' name for the output layer, which is stored only if it is not tied.
const OutputLayer = "lm_head.weight"

// llama is the family of Llama (Touvron et al., 2023), SmolLM2 and Qwen2.
type llama struct {
	weights Weights
	hub.Config
}

func newLlama(d Declarer, c hub.Config) *llama {
	width, queries, keys := c.Width, c.Heads*c.HeadSize, c.KeyValueHeads*c.HeadSize
	norm := func(name string) ops.Affine { return ops.Affine{Weight: d.Declare(name+".weight", ops.Minor, width)} }
	w := Weights{Tokens: d.Declare("wte.weight", ops.Table, c.Vocabulary, width)}
	for i := range c.Layers {
		h := blockName(i)
		w.Blocks = append(w.Blocks, Block{
			AttentionNorm: norm(h + "ln_1"),
			QKV:           opening(declareProjection(d, h+qkvName, width, queries+2*keys, c.Biases)),
			Mix:           declareProjection(d, h+mixName, queries, width, false),
			MLPNorm:       norm(h + "ln_2"),
			Expand:        opening(declareProjection(d, h+expandName, width, 2*c.Hidden, false)),
			Contract:      declareProjection(d, h+contractName, c.Hidden, width, false),
		})
	}
	w.FinalNorm, w.Output = norm("ln_f"), w.Tokens
	if c.Untied {
		w.Output = d.Declare(OutputLayer, ops.Table, c.Vocabulary, width)
	}
	return &llama{w, c}
}

func (n *llama) Weights() *Weights { return &n.weights }

func (n *llama) States(p Pass) *ops.Node {
	w, heads, frequencies := n.weights, ops.Heads{Query: n.Heads, KeyValue: n.KeyValueHeads}, n.frequencies()
	norm := func(x *ops.Node, layer ops.Affine) *ops.Node { return p.RMSNorm(x, layer.Weight, n.Epsilon) }
	x := p.drop(p.Embed(ops.Lookup{Table: w.Tokens, Rows: &p.In.Tokens})) // [rows, width]
	for i, b := range w.Blocks {
		last := i == len(w.Blocks)-1
		residual := p.narrow(x, last)
		qkv := p.project(norm(x, b.AttentionNorm), b.QKV, nil) // [rows, (heads + 2·key-value heads)·head size]
		qkv = p.Rotate(qkv, heads, frequencies, &p.In.Positions)
		x = p.addBranch(residual, p.narrow(p.attend(qkv, heads, i), last), b.Mix)
		hidden := p.SwiGLU(p.project(norm(x, b.MLPNorm), b.Expand, nil)) // [rows, hidden]
		x = p.addBranch(x, hidden, b.Contract)
	}
	return norm(x, w.FinalNorm) // [kept, width]
}

// frequencies returns the angle by which each pair of a head's dimensions turns from one position to
// the next (Su et al., 2021). Scaling slows them all or, for Llama 3, those that turn slowly already.
func (n *llama) frequencies() []float32 {
	all, s := make([]float32, n.HeadSize/2), n.RopeScaling
	for i := range all {
		f := float64(1 / float32(math.Pow(n.RopeTheta, float64(float32(2*i)/float32(n.HeadSize)))))
		switch s.Type {
		case "linear":
			f /= s.Factor
		case "llama3":
			turns := float64(s.OriginalContext) * f / (2 * math.Pi)
			kept := min(max((turns-s.LowFrequency)/(s.HighFrequency-s.LowFrequency), 0), 1)
			f *= kept + (1-kept)/s.Factor
		}
		all[i] = float32(f)
	}
	return all
}

func (n *llama) Tensors() []Tensor {
	w, queries, keys := n.weights, n.Heads*n.HeadSize, n.KeyValueHeads*n.HeadSize
	tensors := []Tensor{whole("embed_tokens.weight", w.Tokens), whole("norm.weight", w.FinalNorm.Weight)}
	if n.Untied {
		tensors = append(tensors, whole(OutputLayer, w.Output))
	}
	for i, b := range w.Blocks {
		layer := fmt.Sprintf("layers.%d.", i)
		tensors = append(tensors,
			whole(layer+"input_layernorm.weight", b.AttentionNorm.Weight), whole(layer+"post_attention_layernorm.weight", b.MLPNorm.Weight))
		tensors = appendLinear(tensors, b.QKV.Affine, layer+"self_attn.", part{"q_proj", queries}, part{"k_proj", keys}, part{"v_proj", keys})
		tensors = appendLinear(tensors, b.Mix.Affine, layer+"self_attn.", part{"o_proj", n.Width})
		tensors = appendLinear(tensors, b.Expand.Affine, layer+"mlp.", part{"gate_proj", n.Hidden}, part{"up_proj", n.Hidden})
		tensors = appendLinear(tensors, b.Contract.Affine, layer+"mlp.", part{"down_proj", n.Width})
	}
	return tensors
}
