package tokenizer

import (
	"maps"
	"slices"

	sugarme "github.com/sugarme/tokenizer"

	"metatrain/internal/text"
)

// JSON returns the tokenizer.json file that Parse reads.
func (t *Tokenizer) JSON() []byte {
	if t.json != nil {
		return slices.Clone(t.json)
	}
	return t.marshal(t.Plain())
}

// ChatJSON returns a tokenizer.json in which the marks are special tokens, so that Hugging Face
// finds them in the text that a chat template writes. ParsePretrained reads it.
func (t *Tokenizer) ChatJSON() []byte { return t.marshal(true) }

// marshal writes tokenizer.json. If the special tokens are added, Hugging Face finds them in any text.
func (t *Tokenizer) marshal(addSpecials bool) []byte {
	vocab, added := make(map[string]int32, len(t.tokens)), []sugarme.TokenConfig{}
	for id, token := range t.tokens {
		if token != "" {
			vocab[spell(token)] = int32(id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(t.specials)) {
		name := t.specials[id]
		if addSpecials {
			added = append(added, sugarme.TokenConfig{Id: int64(id), Content: name, Special: true})
		}
		if !t.Plain() {
			name = spell(name)
		}
		vocab[name] = id
	}
	merges := make([]string, len(t.merges))
	for p, m := range t.merges {
		merges[m.rank] = spell(t.tokens[p.left()]) + " " + spell(t.tokens[p.right()])
	}
	config := sugarme.Config{
		Version: "1.0", AddedTokens: added, Decoder: byteLevel(true),
		Model: map[string]any{"type": "BPE", "vocab": vocab, "merges": merges},
	}
	if config.Normalizer, config.PreTokenizer = t.steps(); t.whole != nil {
		config.Model["ignore_merges"] = true
	}
	file, _ := text.JSON(config) // strings and integers always encode
	return append(file, '\n')
}
