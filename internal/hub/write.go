package hub

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/pretty"

	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
	"metatrain/internal/text"
	"metatrain/internal/tokenizer"
)

// Export is a model on its way to transformers.
type Export struct {
	Config    Config
	Dropout   float32
	Tokenizer *tokenizer.Tokenizer
	Tensors   []checkpoint.Tensor // under transformers' whole names, as in model.norm.weight
	Licences  []byte

	ChatTemplate string  // in Jinja
	End          int32   // the token that ends a turn
	Stops        []int32 // the others at which a Llama's reply ends
}

// ErrExported is returned, wrapped, for a folder that holds an export which is not to be replaced.
var ErrExported = errors.New("it already holds an exported model")

// Write saves the export in dir, whole or not at all. The folder must be new or empty or, with
// replace, hold an earlier export and nothing else.
func (e Export) Write(dir string, replace bool) error {
	if err := e.write(output.Resolve(dir), replace); err != nil {
		return fmt.Errorf("cannot export to %s: %w", dir, err)
	}
	return nil
}

func (e Export) write(dir string, replace bool) error {
	if err := checkReplaceable(dir, replace); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), "."+filepath.Base(dir)+".*.part")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	fresh, old := filepath.Join(staging, "new"), filepath.Join(staging, "old")
	if err := cmp.Or(e.stage(fresh), checkReplaceable(dir, replace)); err != nil { // again, since staging takes a while
		return err
	}
	if info, err := os.Stat(dir); err == nil {
		_ = os.Chmod(fresh, info.Mode().Perm()) // not every file system has modes
	}
	if err := os.Rename(dir, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(fresh, dir); err != nil {
		_ = os.Rename(old, dir) // there may have been none
		return err
	}
	return nil
}

func checkReplaceable(dir string, replace bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if len(entries) == 0 {
		return nil
	}
	ours := []string{configFile, generationConfigFile, tokenizerFile, tokenizerConfigFile, weightsFile, licencesFile, ".DS_Store"}
	for _, entry := range entries {
		if !slices.Contains(ours, entry.Name()) {
			return fmt.Errorf("it holds %q, which is no part of an export: choose a new or empty folder", entry.Name())
		}
	}
	if m, err := (request{configOnly: true}).openFolder(dir); err != nil || !m.Config.Exported {
		return errors.New("it holds files that are not an export: choose a new or empty folder")
	} else if !replace {
		return ErrExported
	}
	return nil
}

func (e Export) stage(dir string) error {
	weights, err := checkpoint.EncodeTensors(e.Tensors, map[string]string{"format": "pt"}) // without which transformers 4 refuses the file
	if err != nil {
		return err
	}
	files := map[string][][]byte{weightsFile: weights, tokenizerFile: {e.Tokenizer.ChatJSON()}, licencesFile: {e.Licences}}
	describe := e.describeGPT2
	if e.Config.Family == Llama {
		describe = e.describeLlama
	}
	for name, values := range describe() {
		line, err := text.JSON(values)
		if err != nil {
			return err
		}
		files[name] = [][]byte{pretty.Pretty(line)}
	}
	for name, pieces := range files {
		if err := output.WriteFile(filepath.Join(dir, name), pieces...); err != nil {
			return fmt.Errorf("%s: %w", name, errors.Unwrap(err)) // whose message names the staging folder
		}
	}
	return nil
}

type object = map[string]any

// describeGPT2 returns an export's three configs, by file. The end of a turn is the end of a generation.
func (e Export) describeGPT2() map[string]object {
	c, t := e.Config, e.Tokenizer
	end := t.Name(t.End())
	return map[string]object{
		configFile: {
			"architectures": []string{"GPT2LMHeadModel"}, "model_type": GPT2, "activation_function": "gelu_new", "layer_norm_epsilon": 1e-5,
			"n_layer": c.Layers, "n_embd": c.Width, "n_head": c.Heads, "n_positions": c.Context, "vocab_size": c.Vocabulary,
			"n_ctx":                  c.Context, // which llama.cpp reads
			"speaker_token_type_ids": object{"user": c.Speakers[0], "system": c.Speakers[1]}, "tie_word_embeddings": false,
			"bos_token_id": t.End(), "eos_token_id": t.End(), "embd_pdrop": e.Dropout, "resid_pdrop": e.Dropout, "attn_pdrop": 0,
		},
		generationConfigFile: {
			"bos_token_id": t.End(), "eos_token_id": t.End(), "pad_token_id": t.End(),
			"suppress_tokens": append([]int{int(t.User()), int(t.System())}, c.Speakers...),
		},
		tokenizerConfigFile: {
			"tokenizer_class": "GPT2Tokenizer", "model_max_length": c.Context, "chat_template": e.ChatTemplate,
			"bos_token": end, "eos_token": end, "unk_token": end, "pad_token": end,
			"add_prefix_space": false, "clean_up_tokenization_spaces": false,
		},
	}
}

// describeLlama returns an export's three configs, spelled so that transformers 4 and 5 read them.
// llama.cpp stops at one token only: tokenizer_config.json's eos_token or, for want of one,
// config.json's. A line break cannot be the former, which transformers would make a special token.
func (e Export) describeLlama() map[string]object {
	c := e.Config
	config := object{
		"architectures": []string{"LlamaForCausalLM"}, "model_type": Llama, "num_hidden_layers": c.Layers, "hidden_size": c.Width,
		"num_attention_heads": c.Heads, "num_key_value_heads": c.KeyValueHeads, "head_dim": c.HeadSize, "intermediate_size": c.Hidden,
		"max_position_embeddings": c.Context, "vocab_size": c.Vocabulary, "rms_norm_eps": c.Epsilon, "hidden_act": "silu", "rope_theta": c.RopeTheta,
		"tie_word_embeddings": !c.Untied, "bos_token_id": c.Begin, "eos_token_id": e.End, "exported_by_metatrain": true,
	}
	if c.Biases {
		config["architectures"], config["model_type"] = []string{"Qwen2ForCausalLM"}, "qwen2"
	}
	if s := c.RopeScaling; s.Type == "llama3" {
		config["rope_scaling"] = object{
			"rope_type": s.Type, "factor": s.Factor, "low_freq_factor": s.LowFrequency, "high_freq_factor": s.HighFrequency,
			"original_max_position_embeddings": s.OriginalContext,
		}
	} else if s.Type != "" {
		config["rope_scaling"] = object{"rope_type": s.Type, "factor": s.Factor}
	}
	tokenizing := object{
		"tokenizer_class": "PreTrainedTokenizerFast", "model_max_length": c.Context, "clean_up_tokenization_spaces": false, "chat_template": e.ChatTemplate,
	}
	for key, token := range map[string]int32{"bos_token": int32(c.Begin), "pad_token": int32(c.Begin), "eos_token": e.End} {
		if name := e.Tokenizer.Name(token); name != "" {
			tokenizing[key] = name
		}
	}
	generation := object{"bos_token_id": c.Begin, "eos_token_id": append([]int32{e.End}, e.Stops...), "pad_token_id": c.Begin}
	return map[string]object{configFile: config, generationConfigFile: generation, tokenizerConfigFile: tokenizing}
}
