package backbone

import (
	"math"

	"metatrain/internal/hub"
	"metatrain/internal/ops"
)

// Speakers is the number of sides in a dialogue.
const Speakers = 2

// OutputLayer is transformers' name for the output layer, which is stored only if it is not tied.
const OutputLayer = "lm_head.weight"

// Decoder predicts the next token. It is GPT-2 (Radford et al., 2019) with an embedding for each speaker,
// or one of the family of Llama (Touvron et al., 2023), SmolLM2 and Qwen2.
type Decoder struct{ *Transformer }

// NewDecoder declares the parameters of a decoder of that shape.
func NewDecoder(d Declarer, c hub.Config) Decoder {
	b := builder{Declarer: d, Transformer: &Transformer{Config: c}}
	b.Tokens = b.table("wte", ops.Table, c.Vocabulary)
	if c.Family == hub.GPT2 {
		b.Positions, b.Speakers = b.table("wpe", ops.Minor, c.Context), d.Declare("speakers.weight", ops.Added, Speakers, c.Width)
	}
	b.Stack, b.Norm, b.Output = b.blocks(), b.norm("ln_f"), b.Tokens
	if c.Untied {
		b.Output = b.table("lm_head", ops.Table, c.Vocabulary)
	}
	return Decoder{b.Transformer}
}

// States adds the transformer to a graph, and returns the final states of the rows that are kept.
func (n Decoder) States(p Pass) *ops.Node {
	heads, frequencies := ops.Heads{Query: n.Heads, KeyValue: n.KeyValueHeads}, n.frequencies()
	norm, activate := p.LayerNorm, p.GELU
	if n.Family == hub.Llama {
		norm, activate = func(x *ops.Node, l ops.Affine) *ops.Node { return p.RMSNorm(x, l.Weight, l.Epsilon) }, p.SwiGLU
	}
	x := n.embed(p) // [rows, width]
	if p.DropRate > 0 {
		x = p.Dropout(x, p.DropRate, &p.In.Seed)
	}
	for i, b := range n.Stack {
		// After the last attention, rows no longer affect each other, so only the kept ones go on.
		narrow := func(x *ops.Node) *ops.Node {
			if i == n.Layers-1 {
				return p.Gather(x, &p.In.Kept)
			}
			return x
		}
		residual := narrow(x)
		qkv := p.project(norm(x, b.AttentionNorm), b.QKV, nil) // [rows, (heads + 2·key-value heads)·head size]
		if n.Family == hub.Llama {
			qkv = p.Rotate(qkv, heads, frequencies, &p.In.Positions)
		}
		x = p.addBranch(residual, narrow(p.attend(qkv, heads, i)), b.Mix)
		hidden := activate(p.project(norm(x, b.MLPNorm), b.Expand, nil)) // [rows, hidden]
		x = p.addBranch(x, hidden, b.Contract)
	}
	return norm(x, n.Norm) // [kept, width]
}

// frequencies returns the angle by which each pair of a head's dimensions turns from one position to
// the next (Su et al., 2021). Scaling slows them all or, for Llama 3, those that turn slowly already.
func (n Decoder) frequencies() []float32 {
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
