package matcher

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"

	"metatrain/internal/checkpoint"
	"metatrain/internal/ops"
	"metatrain/model"
)

// smolLM2 is the SHA-256 of the last norm of HuggingFaceTB/SmolLM2-135M. It tells that model under any name, in a
// bot that stands alone, and in any precision. Fine-tuning changes it, unless LoRA leaves the transformer as it is.
const smolLM2 = "13ee31f5dff35e04399054e7ffc2bc570ca8df97e9aec7497ca3a8ec40eee19c"

// Generator returns a language model with the built-in LoRA that reads a [Prompt], in place of any of its own.
// The two share their memory. It returns nil unless the model is SmolLM2-135M and the matcher's encoder is [English].
func (m *Matcher) Generator(lm *model.Model) (*model.Model, error) {
	params := lm.Params()
	norm := find(params.List, func(p *ops.Param) bool { return p.Name == "ln_f.weight" })
	values, err := binary.Append(nil, binary.LittleEndian, norm.Download(params.Device))
	if sum := sha256.Sum256(values); err != nil || hex.EncodeToString(sum[:]) != smolLM2 || builtInFile(m.encoder) != "english" {
		return nil, err
	}
	weights, err := builtInWeights("generator")
	if err != nil {
		return nil, err
	}
	c := lm.Config()
	c.LoRA, c.NoMemory, c.Copy, c.History = model.LoRA{}, true, false, 0
	for _, w := range weights {
		if layer, isFirst := strings.CutSuffix(w.Name, ".lora_a"); isFirst {
			c.LoRA = model.LoRA{Rank: w.Shape[1], Targets: append(c.LoRA.Targets, layer)}
		}
	}
	generator, err := lm.RestoreBeyond(c, checkpoint.Contents{Tensors: map[string][]checkpoint.Tensor{"model.safetensors": weights}})
	if err != nil {
		return nil, fmt.Errorf("the built-in generator: %w", err)
	}
	return generator, nil
}
