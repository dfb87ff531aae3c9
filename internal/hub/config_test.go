package hub

import (
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"metatrain/internal/tokenizer"
)

// llamaWith returns a config.json in which the given fields override a small Llama's.
func llamaWith(fields string) []byte {
	return []byte(`{"model_type": "llama", "num_hidden_layers": 2, "hidden_size": 24, "num_attention_heads": 6, "num_key_value_heads": 2,
		"intermediate_size": 40, "max_position_embeddings": 64, "vocab_size": 259, "eos_token_id": [256, 257], "rope_scaling": null, ` + fields + `}`)
}

func TestBothSpellingsOfALlamaAndItsExport(t *testing.T) {
	const scaling = `"factor": 8, "low_freq_factor": 1, "high_freq_factor": 4, "original_max_position_embeddings": 16`
	llama3 := func(c *Config) { c.RopeTheta, c.RopeScaling = 5e5, RopeScaling{"llama3", 8, 1, 4, 16} }
	for fields, change := range map[string]func(*Config){
		`"rope_theta": 5e5, "rope_scaling": {"rope_type": "llama3", ` + scaling + `}`:    llama3,
		`"rope_parameters": {"rope_theta": 5e5, "rope_type": "llama3", ` + scaling + `}`: llama3,
		`"rope_scaling": {"type": "linear", "factor": 2}`:                                func(c *Config) { c.RopeScaling = RopeScaling{Type: "linear", Factor: 2} },
		`"rope_parameters": {"rope_type": "default"}, "head_dim": 8, "bos_token_id": 0`:  func(c *Config) { c.HeadSize, c.Begin = 8, 0 },
		`"model_type": "qwen2", "sliding_window": 4, "tie_word_embeddings": true`:        func(c *Config) { c.Biases, c.Untied = true, false },
	} {
		want := Config{
			Family: Llama, Layers: 2, Width: 24, Heads: 6, Context: 64, Vocabulary: 259,
			Details: Details{KeyValueHeads: 2, HeadSize: 4, Hidden: 40, Epsilon: 1e-6, RopeTheta: 1e4, Untied: true, Begin: 256},
		}
		change(&want)
		dir := t.TempDir()
		write(t, filepath.Join(dir, configFile), llamaWith(fields))
		if got := must(OpenConfig(t.Context(), dir)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", fields, got)
		}
		e, out := sample(), filepath.Join(dir, "export")
		e.Config, e.Tokenizer, e.Tensors[0].Name = want, must(tokenizer.ParsePlain(e.Tokenizer.JSON())), "model.norm.weight"
		for _, replace := range []bool{false, true} {
			if err := e.Write(out, replace); err != nil {
				t.Fatal(err)
			}
		}
		back := must(Open(t.Context(), out, nil))
		if want.Exported = true; !reflect.DeepEqual(back.Config, want) || back.Tokenizer.Digest() != e.Tokenizer.Digest() || must(back.Weights())["norm.weight"].Shape == nil {
			t.Errorf("%s: the export is %+v", fields, back.Config)
		}
	}
}

func TestWhatWeCannotComputeIsRefusedByItsConfig(t *testing.T) {
	for fields, want := range map[string]string{
		`"rope_scaling": {"rope_type": "yarn", "factor": 4}`:     `"yarn"`,
		`"rope_parameters": {"rope_type": "llama3"}`:             "low_freq_factor",
		`"rope_scaling": {"type": "linear"}`:                     "positive factor",
		`"model_type": "qwen2", "is_causal": false`:              "is_causal is false",
		`"hidden_act": "relu"`:                                   "hidden_act",
		`"attention_bias": true`:                                 "attention_bias",
		`"partial_rotary_factor": 0.5`:                           "partial_rotary_factor",
		`"use_sliding_window": true, "max_window_layers": 1`:     "sliding window",
		`"layer_types": ["full_attention", "sliding_attention"]`: "sliding window",
		`"quantization_config": {"bits": 4}`:                     "quantised",
		`"num_key_value_heads": 4`:                               "cannot share",
		`"num_hidden_layers": 0`:                                 "layers is 0",
		`"eos_token_id": null`:                                   "bos_token_id",
		`"model_type": "bert", "hidden_act": "swish"`:            "hidden_act",
		`"model_type": "bert"`:                                   "no sentence encoder",
	} {
		s := newStandIn(t)
		s.change(func() { s.files[configFile] = llamaWith(fields) })
		_, err := s.client.open(t.Context(), repo, request{})
		if wantError(t, err, want); slices.Contains(s.heard(), "store GET "+weightsFile) {
			t.Errorf("%s: the weights were downloaded", fields)
		}
	}
}

func TestAConfigComesAlone(t *testing.T) {
	s := newStandIn(t)
	if c := must(OpenConfig(t.Context(), repo)); c.Family != GPT2 || c.Vocabulary != 261 {
		t.Errorf("got %+v", c)
	}
	if got := s.heard(); !slices.Equal(got, []string{"hub HEAD " + configFile, "hub GET " + configFile}) {
		t.Errorf("it asked for %q", got)
	}
	must(s.client.open(t.Context(), repo, request{})) // the cache that it left is no obstacle
}

func TestACallerRefusesAShapeBeforeTheRestIsDownloaded(t *testing.T) {
	s := newStandIn(t)
	for _, requests := range []int{2, 0} { // the second time from a whole cache
		_, err := Open(t.Context(), repo, nil, func(Config) error { return errors.New("too large") })
		if wantError(t, err, "too large"); len(s.heard()) != requests {
			t.Errorf("want %d requests", requests)
		}
		must(Open(t.Context(), repo, nil))
		s.heard()
	}
}
