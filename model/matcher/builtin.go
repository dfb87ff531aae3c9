package matcher

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"

	"metatrain/episodes"
	"metatrain/internal/checkpoint"
	"metatrain/internal/ops"
	"metatrain/internal/text"
	"metatrain/model"
)

// The encoders that have a built-in matcher.
const (
	English      = "sentence-transformers/all-MiniLM-L6-v2"
	Multilingual = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
)

// weights/README.md says how they were trained, and on what.
//
//go:embed weights/*.safetensors weights/LICENCE.txt
var builtIn embed.FS

// builtInFiles are by the encoder's name, and by the digest of its files for a copy in a folder.
var builtInFiles = map[string]string{
	English: "english", Multilingual: "multilingual",
	"2d581c709ec02154d879ba41393589e7004b00f89b555499a7886a4afdf891a9": "english",
	"3288c02d305030adf53d55a130cb76c2c358e0d39b57f8366c4f9a8869d669df": "multilingual",
}

// Licence returns the credit and the terms of the built-in weights.
func Licence() string {
	terms, _ := builtIn.ReadFile("weights/LICENCE.txt") // It is embedded.
	return strings.TrimSpace(string(terms))
}

// BuiltIn returns the matcher that was meta-trained on an encoder, or nil if there is none.
func BuiltIn(encoder *model.Encoder) (*Matcher, error) {
	file := builtInFile(encoder)
	if file == "" {
		return nil, nil
	}
	weights, err := builtInWeights(file)
	if err != nil {
		return nil, fmt.Errorf("the built-in matcher: %w", err)
	}
	return Restore(encoder, weights)
}

func builtInFile(encoder *model.Encoder) string {
	name, _, _ := strings.Cut(encoder.Source().Name, "@")
	return cmp.Or(builtInFiles[name], builtInFiles[encoder.Source().Digest])
}

func builtInWeights(file string) ([]checkpoint.Tensor, error) {
	data, err := builtIn.ReadFile("weights/" + file + ".safetensors")
	if err != nil {
		return nil, err
	}
	return checkpoint.DecodeTensors(data)
}

// piecesAWord is the most that the English vocabulary needs for a word of English, on average.
const piecesAWord = 1.3

// EncoderFor returns the encoder whose built-in matcher suits a support set's language. It calls english
// only if the script is Latin.
func EncoderFor(support []episodes.Dialogue, english func() (*model.Encoder, error)) (string, error) {
	var latin []string
	all := 0
	for _, d := range support[:min(len(support), 200)] {
		for _, t := range d.Turns {
			for _, w := range text.Words(t.Text) {
				// A capital or a digit is the mark of a name or a code, which is rare in any language.
				word := t.Text[w.Start:w.End]
				if strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) || unicode.IsUpper(r) }) {
					continue
				}
				if all++; !strings.ContainsFunc(word, func(r rune) bool { return !unicode.Is(unicode.Latin, r) }) {
					latin = append(latin, word)
				}
			}
		}
	}
	if 5*len(latin) < 4*all {
		return Multilingual, nil
	}
	encoder, err := english()
	if err != nil {
		return "", err
	}
	if ids, _ := encoder.Backbone().Tokenizer.Spell(strings.Join(latin, " ")); float64(len(ids)) > piecesAWord*float64(len(latin)) {
		return Multilingual, nil
	}
	return English, nil
}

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
