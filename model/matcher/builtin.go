package matcher

import (
	"cmp"
	"embed"
	"fmt"
	"strings"
	"unicode"

	"metatrain/episodes"
	"metatrain/internal/checkpoint"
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
