package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"metatrain/internal/tokenizer"
)

// bertFile is a BERT's config.json.
type bertFile struct {
	Layers     int     `json:"num_hidden_layers"`
	Width      int     `json:"hidden_size"`
	Heads      int     `json:"num_attention_heads"`
	Hidden     int     `json:"intermediate_size"`
	Context    int     `json:"max_position_embeddings"`
	Vocabulary int     `json:"vocab_size"`
	Epsilon    float32 `json:"layer_norm_eps"`
	Activation string  `json:"hidden_act"`
	Positions  string  `json:"position_embedding_type"`
	Types      int     `json:"type_vocab_size"`
	Decoder    bool    `json:"is_decoder"`
}

func readBERT(data []byte) (Config, error) {
	f := bertFile{ // transformers' defaults
		Layers: 12, Width: 768, Heads: 12, Hidden: 3072, Context: 512, Vocabulary: 30522,
		Types: 2, Epsilon: 1e-12, Activation: "gelu", Positions: "absolute",
	}
	switch err := json.Unmarshal(data, &f); {
	case err != nil:
		return Config{}, err
	case f.Activation != "gelu":
		return Config{}, differs("hidden_act", f.Activation, "gelu")
	case f.Positions != "absolute":
		return Config{}, differs("position_embedding_type", f.Positions, "absolute")
	case f.Types != 2:
		return Config{}, differs("type_vocab_size", f.Types, 2)
	case f.Decoder:
		return Config{}, differs("is_decoder", true, false)
	}
	return Config{
		Family: BERT, Layers: f.Layers, Width: f.Width, Heads: f.Heads, KeyValueHeads: f.Heads, HeadSize: f.Width / max(f.Heads, 1),
		Hidden: f.Hidden, Context: f.Context, Vocabulary: f.Vocabulary, Epsilon: f.Epsilon,
	}, nil
}

// Sentences is how sentence-transformers makes one vector of a text.
type Sentences struct {
	Tokenizer *tokenizer.Sentence `json:"-"`
	Limit     int                 `json:"max_seq_length"` // in tokens; the rest of a text is not read
	Lower     bool                `json:"do_lower_case"`  // before the tokenizer
	First     bool                `json:"-"`              // the vector is the first token's state, and not the mean of all
}

func (g *gathering) decode(ctx context.Context, name string, into any) error {
	data, err := g.read(ctx, name)
	if err != nil {
		return err
	}
	return inFile(name, json.Unmarshal(data, into))
}

func (g *gathering) sentences(ctx context.Context, c Config) (*Sentences, error) {
	var modules []struct{ Type string }
	if err := g.decode(ctx, modulesFile, &modules); isMissing(err) {
		return nil, missing(modulesFile + ", so it is no sentence encoder: choose one such as sentence-transformers/all-MiniLM-L6-v2")
	} else if err != nil {
		return nil, err
	}
	for _, m := range modules {
		if !slices.Contains([]string{".Transformer", ".Pooling", ".Normalize"}, path.Ext(m.Type)) {
			return nil, inFile(modulesFile, unsupported{differs("a module", path.Ext(m.Type), "a Transformer, Pooling or Normalize")})
		}
	}
	s, pooling := new(Sentences), map[string]any{}
	if err := cmp.Or(g.decode(ctx, sentenceFile, s), g.decode(ctx, poolingFile, &pooling)); err != nil {
		return nil, err
	}
	var modes []string
	for key, value := range pooling { // a flag for each mode, or in later releases its name
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && value == true {
			modes = append(modes, strings.TrimSuffix(strings.TrimSuffix(mode, "s"), "_token"))
		} else if key == "pooling_mode" {
			modes = append(modes, strings.Trim(fmt.Sprint(value), "[]"))
		}
	}
	slices.Sort(modes)
	mode := strings.Join(modes, " and ")
	if s.First = mode == "cls"; !s.First && mode != "mean" {
		return nil, inFile(poolingFile, unsupported{differs("the pooling", mode, "mean or cls")})
	}
	if s.Limit == 0 { // later releases leave it to the tokenizer
		var settings struct {
			Limit float64 `json:"model_max_length"`
		}
		if err := g.decode(ctx, tokenizerConfigFile, &settings); err != nil {
			return nil, err
		}
		s.Limit = cmp.Or(int(min(settings.Limit, float64(c.Context))), c.Context)
	}
	if s.Limit = min(s.Limit, c.Context); s.Limit < 3 {
		return nil, fmt.Errorf("it reads at most %d tokens, which leaves no room for a text", s.Limit)
	}
	data, err := g.read(ctx, tokenizerFile)
	if err != nil {
		return nil, err
	}
	if s.Tokenizer, err = tokenizer.ParseSentence(data); err != nil {
		return nil, inFile(tokenizerFile, err)
	}
	if s.Tokenizer.Size() > c.Vocabulary {
		return nil, fmt.Errorf("its tokenizer has %d tokens, but the model only %d: save the two together", s.Tokenizer.Size(), c.Vocabulary)
	}
	return s, nil
}
