package hub

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/internal/tokenizer"
)

// Sentences is how sentence-transformers makes one vector of a text.
type Sentences struct {
	Tokenizer  *tokenizer.Sentence
	Prompt     string // is put before every text
	Lower      bool   // before the tokenizer
	Limit      int    // in tokens; the rest of a text is not read
	First      bool   // the vector is the first token's state, and not the mean of all
	Dimensions int    // the vector is cut to this many

	skipsPrompt bool // the mean leaves out a prompt's tokens
}

// SetPrompt replaces the files' own prompt.
func (s *Sentences) SetPrompt(prompt string) error {
	if prompt != "" && s.skipsPrompt {
		return unsupported{errors.New(poolingFile + " has include_prompt false, which is not supported with a prompt: choose another model")}
	}
	s.Prompt = prompt
	return nil
}

// sentences also returns the number of tokens.
func (r *reader) sentences(c Config) (_ *Sentences, known int) {
	var modules []struct{ Type string }
	r.decode(r.counted(r.need(modulesFile, ", so it is no sentence encoder: choose one such as sentence-transformers/all-MiniLM-L6-v2")), &modules)
	for _, m := range modules {
		if !slices.Contains([]string{".Transformer", ".Pooling", ".Normalize"}, path.Ext(m.Type)) {
			settings{file: modulesFile, reader: r}.differs("a module", path.Ext(m.Type), "a Transformer, Pooling or Normalize")
		}
	}
	transformer, pooling := r.settings(r.counted(r.need(sentenceFile, ""))), r.settings(r.counted(r.need(poolingFile, "")))
	limit := transformer.count("max_seq_length", 0)
	var tokenizing settings
	if limit != 0 {
		tokenizing = r.settings(r.find(tokenizerConfigFile))
	} else { // later releases leave it to the tokenizer
		tokenizing = r.settings(r.counted(r.need(tokenizerConfigFile, "")))
		limit = cmp.Or(tokenizing.count("model_max_length", 0), c.Context)
	}
	s := &Sentences{Lower: get(transformer, "do_lower_case", false), Limit: min(limit, c.Context), Dimensions: c.Width}
	s.readPooling(pooling)
	usual := *s
	if s.Limit = min(limitAmongArguments(transformer, limit), c.Context); s.Limit < 3 {
		transformer.refuse("it reads at most %d tokens, which leaves no room for a text", s.Limit)
	}
	if s.readPrompts(r.settings(r.find(promptsFile))); *s != usual { // a saved model's vectors depend on these settings
		r.sums = append(r.sums, fmt.Sprintf("%q %d %d", s.Prompt, s.Limit, s.Dimensions))
	}
	if s.Tokenizer = r.sentenceTokenizer(tokenizing); r.err != nil {
		return nil, 0
	}
	return s, s.Tokenizer.Size()
}

func (s *Sentences) readPooling(pooling settings) {
	var modes []string
	for key, value := range pooling.values { // a flag for each mode, or in later releases its name
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && value == true {
			modes = append(modes, strings.TrimSuffix(strings.TrimSuffix(mode, "s"), "_token"))
		} else if key == "pooling_mode" {
			modes = append(modes, strings.Trim(fmt.Sprint(value), "[]"))
		}
	}
	slices.Sort(modes)
	mode := strings.Join(modes, " and ")
	if s.First, s.skipsPrompt = mode == "cls", !get(pooling, "include_prompt", true); !s.First && mode != "mean" {
		pooling.differs("the pooling", mode, "mean or cls")
	}
}

// limitAmongArguments returns the last limit in the arguments that sentence_bert_config.json passes on to
// transformers, or else the usual one. It refuses the other arguments.
func limitAmongArguments(t settings, limit int) int {
	t.only("transformer_task", "feature-extraction")
	processing := t.section("processing_kwargs")
	for _, arguments := range []settings{ // of each pair, the first is the older spelling
		t.section("config_args"), t.section("config_kwargs"), t.section("tokenizer_args"), t.section("processor_kwargs"),
		processing.section("common"), processing.section("text"),
	} {
		for _, key := range slices.Sorted(maps.Keys(arguments.values)) {
			switch {
			case key == "max_length" || key == "model_max_length":
				limit = cmp.Or(arguments.count(key, 0), limit)
			case key == "padding" || key == "trust_remote_code" || key == "truncation" && arguments.values[key] != false: // these change no vector
			default:
				t.refuse("it passes the argument %.40q to transformers, which is not supported: choose another model", key)
			}
		}
	}
	return limit
}

// readPrompts reads the default prompt, and the length that vectors are cut to.
func (s *Sentences) readPrompts(f settings) {
	name, prompts, dimensions := get(f, "default_prompt_name", ""), f.section("prompts"), f.count("truncate_dim", 0)
	if name != "" && prompts.values[name] == nil {
		f.refuse("default_prompt_name is %.40q, which is not among its prompts", name)
	} else if dimensions < 0 {
		f.differs("truncate_dim", dimensions, "a positive number")
	}
	s.Dimensions = min(cmp.Or(dimensions, s.Dimensions), s.Dimensions)
	f.reader.check(f.file, s.SetPrompt(get(prompts, name, "")))
}

// sentenceTokenizer reads tokenizer.json. Unless tokenizer_config.json names the generic class,
// transformers builds BERT's normalizer anew from the settings there, and so do we.
func (r *reader) sentenceTokenizer(s settings) *tokenizer.Sentence {
	s.only("truncation_side", "right")
	data := r.read(r.counted(r.need(tokenizerFile, "")))
	found, class := gjson.GetBytes(data, "normalizer"), s.values["tokenizer_class"]
	if s.values != nil && class != "PreTrainedTokenizerFast" && class != "TokenizersBackend" && found.Get("type").Str == "BertNormalizer" {
		stored := normalizer(found.Get("clean_text").Bool(), found.Get("handle_chinese_chars").Bool(), found.Get("lowercase").Bool(), found.Get("strip_accents").Value())
		want := normalizer(true, get(s, "tokenize_chinese_chars", true), get(s, "do_lower_case", true), s.values["strip_accents"])
		if stored != want {
			data, r.sums = slices.Concat(data[:found.Index], []byte(want), data[found.Index+len(found.Raw):]), append(r.sums, want)
		}
	}
	t, err := tokenizer.ParseSentence(data)
	r.check(tokenizerFile, err)
	return t
}

// normalizer spells BERT's as tokenizer.json does. Where unaccented is null, it follows lower.
func normalizer(clean, chinese, lower bool, unaccented any) string {
	return fmt.Sprintf(`{"type":"BertNormalizer","clean_text":%t,"handle_chinese_chars":%t,"lowercase":%t,"strip_accents":%t}`,
		clean, chinese, lower, unaccented == true || unaccented == nil && lower)
}
