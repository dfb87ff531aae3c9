package hub

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"metatrain/internal/limits"
)

// The families of networks.
const (
	GPT2  = "gpt2"
	Llama = "llama" // and Qwen2
	BERT  = "bert"
)

// Config is the shape of a network, whatever names its family's config.json gives to that.
type Config struct {
	Family               string
	Layers, Width, Heads int
	Context              int
	Vocabulary           int // rows of the embeddings, which may be more than there are tokens
	Details

	// Speakers is set in a GPT-2 that we exported: the rows of wte that hold the embeddings of
	// the user and the system.
	Speakers []int
	Exported bool // we wrote the files
}

// Details are the rest of a shape, which GPT-2 leaves no choice of. The names are those of our settings
// and checkpoints. Only a pretrained model's files set any but the first two.
type Details struct {
	KeyValueHeads int         `yaml:"key_value_heads" json:"key_value_heads"`
	Hidden        int         `yaml:"hidden" json:"hidden"` // the width within a block's MLP
	HeadSize      int         `yaml:"-" json:"head_size"`
	Epsilon       float32     `yaml:"-" json:"epsilon"` // of the norms
	RopeTheta     float64     `yaml:"-" json:"rope_theta"`
	RopeScaling   RopeScaling `yaml:"-" json:"rope_scaling,omitzero"`
	Biases        bool        `yaml:"-" json:"biases,omitempty"` // on a Llama's queries, keys and values, as in Qwen2
	Untied        bool        `yaml:"-" json:"untied,omitempty"` // the output layer is not the embeddings
	Begin         int         `yaml:"-" json:"begin"`            // the token that starts a text
}

// RopeScaling slows the rotation of positions, for a context longer than the one first trained on. Its
// zero value does not. The JSON names are those of our checkpoints.
type RopeScaling struct {
	Type            string  `json:"type"` // "", "linear" or "llama3"
	Factor          float64 `json:"factor"`
	LowFrequency    float64 `json:"low_frequency"` // these three are llama3's
	HighFrequency   float64 `json:"high_frequency"`
	OriginalContext int     `json:"original_context"`
}

// readConfig reads config.json. What that leaves out has transformers' default.
func readConfig(s settings) (c Config) {
	kind := get(s, "model_type", "")
	if s.values["quantization_config"] != nil {
		s.refuse("the model is quantised: choose the one that it was made from")
	}
	switch s.only("is_causal", kind != BERT); kind {
	case GPT2:
		c = readGPT2(s)
	case Llama, "qwen2":
		c = readLlama(s, kind == "qwen2")
	case BERT:
		c = readBERT(s)
	case "":
		s.refuse("it has no model_type, so transformers did not write it")
	default:
		s.refuse("the architecture is %.40q, and only gpt2, llama, qwen2 and bert are supported: "+
			"choose a model such as HuggingFaceTB/SmolLM2-135M or distilbert/distilgpt2", kind)
	}
	c.KeyValueHeads, c.HeadSize = cmp.Or(c.KeyValueHeads, c.Heads), cmp.Or(c.HeadSize, c.Width/max(c.Heads, 1))
	if err := c.check(); err != nil {
		s.refuse("%w", err)
	}
	return c
}

func readGPT2(s settings) Config {
	const epsilon = 1e-5
	c := Config{
		Family: GPT2, Layers: s.count("n_layer", 12), Width: s.count("n_embd", 768), Heads: s.count("n_head", 12),
		Context: s.count("n_positions", 1024), Vocabulary: s.count("vocab_size", 50257),
	}
	c.Hidden, c.Epsilon = 4*c.Width, epsilon
	s.only("activation_function", "gelu_new", "gelu_fast", "gelu_pytorch_tanh") // one function
	s.only("layer_norm_epsilon", epsilon, float64(c.Epsilon))
	s.only("n_inner", float64(c.Hidden))
	s.only("scale_attn_weights", true)
	s.only("scale_attn_by_inverse_layer_idx", false)
	s.only("add_cross_attention", false)
	if rows := s.section("speaker_token_type_ids"); rows.values != nil {
		c.Exported, c.Speakers = true, []int{rows.count("user", 0), rows.count("system", 0)}
	}
	return c
}

func readBERT(s settings) Config {
	s.only("hidden_act", "gelu")
	s.only("position_embedding_type", "absolute")
	s.only("type_vocab_size", 2.0)
	s.only("is_decoder", false)
	return Config{
		Family: BERT, Layers: s.count("num_hidden_layers", 12), Width: s.count("hidden_size", 768), Heads: s.count("num_attention_heads", 12),
		Context: s.count("max_position_embeddings", 512), Vocabulary: s.count("vocab_size", 30522),
		Details: Details{Hidden: s.count("intermediate_size", 3072), Epsilon: float32(get(s, "layer_norm_eps", 1e-12))},
	}
}

func readLlama(s settings, qwen2 bool) Config {
	rope := s.section("rope_scaling")
	if rope.values == nil {
		rope = s.section("rope_parameters") // its name in transformers 5, where it also holds theta
	}
	c := Config{
		Family: Llama, Layers: s.count("num_hidden_layers", 0), Width: s.count("hidden_size", 0), Heads: s.count("num_attention_heads", 0),
		Context: s.count("max_position_embeddings", 0), Vocabulary: s.count("vocab_size", 0), Exported: get(s, "exported_by_metatrain", false),
	}
	c.Details = Details{
		KeyValueHeads: s.count("num_key_value_heads", 0), HeadSize: s.count("head_dim", 0), Hidden: s.count("intermediate_size", 0),
		Epsilon: float32(get(s, "rms_norm_eps", 1e-6)), RopeTheta: get(rope, "rope_theta", get(s, "rope_theta", 1e4)),
		Biases: qwen2, Untied: !get(s, "tie_word_embeddings", false), Begin: firstID(s.values["bos_token_id"], s.values["eos_token_id"]),
	}
	s.only("hidden_act", "silu", "swish")
	s.only("partial_rotary_factor", 1.0)
	rope.only("partial_rotary_factor", 1.0)
	if !qwen2 {
		s.only("attention_bias", false)
		s.only("mlp_bias", false)
	}
	layers := get[[]any](s, "layer_types", nil)
	if slices.ContainsFunc(layers, func(kind any) bool { return kind != "full_attention" }) ||
		layers == nil && get(s, "use_sliding_window", false) && s.count("max_window_layers", 28) < c.Layers {
		s.refuse("some layers attend through a sliding window, which is not supported: choose another model")
	}
	c.RopeScaling = readScaling(rope, c.Context)
	return c
}

// firstID returns the first token id among values that are each an id, a list or null, and else -1.
func firstID(values ...any) int {
	for _, value := range values {
		if list, ok := value.([]any); ok && len(list) > 0 {
			value = list[0]
		}
		if id, ok := value.(float64); ok {
			return int(id)
		}
	}
	return -1
}

func readScaling(rope settings, context int) RopeScaling {
	s := RopeScaling{Type: get(rope, "rope_type", get(rope, "type", "default")), Factor: get(rope, "factor", 0.0)}
	switch s.Type {
	case "default":
		return RopeScaling{}
	case "linear":
	case "llama3":
		s.LowFrequency, s.HighFrequency = get(rope, "low_freq_factor", 0.0), get(rope, "high_freq_factor", 0.0)
		s.OriginalContext = rope.count("original_max_position_embeddings", context)
		if s.LowFrequency <= 0 || s.HighFrequency <= s.LowFrequency || s.OriginalContext <= 0 {
			rope.refuse("llama3's RoPE scaling needs 0 < low_freq_factor < high_freq_factor, and a positive original context")
		}
	default:
		rope.differs("the RoPE scaling", s.Type, "linear or llama3")
	}
	if s.Factor <= 0 {
		rope.refuse("its RoPE scaling needs a positive factor")
	}
	return s
}

// check refuses sizes that no network has, so that sums and products of them can be trusted.
func (c Config) check() error {
	err := cmp.Or(
		limits.Within("the number of layers", c.Layers, 1, 1<<12), limits.Within("the width", c.Width, 1, 1<<18),
		limits.Within("the number of heads", c.Heads, 1, 1<<12), limits.Within("the number of key-value heads", c.KeyValueHeads, 1, c.Heads),
		limits.Within("the size of a head", c.HeadSize, 1, 1<<14), limits.Within("the inner width", c.Hidden, 1, 1<<20),
		limits.Within("the context", c.Context, 1, 1<<30), limits.Within("the vocabulary", c.Vocabulary, 1, 1<<24),
	)
	switch {
	case err != nil:
		return err
	case c.Heads%c.KeyValueHeads != 0:
		return fmt.Errorf("its %d heads cannot share %d key-value heads", c.Heads, c.KeyValueHeads)
	case c.Family != Llama && c.Width%c.Heads != 0:
		return fmt.Errorf("its width of %d cannot be divided among %d heads", c.Width, c.Heads)
	case c.Epsilon <= 0:
		return fmt.Errorf("the epsilon of its norms is %v, and must be above 0", c.Epsilon)
	case c.Family == Llama && (c.HeadSize%2 != 0 || c.RopeTheta <= 0):
		return fmt.Errorf("RoPE needs an even head size and a positive rope_theta, not %d and %v", c.HeadSize, c.RopeTheta)
	case c.Begin < 0 || c.Begin >= c.Vocabulary:
		return errors.New("neither bos_token_id nor eos_token_id names a token of the vocabulary")
	}
	return nil
}
