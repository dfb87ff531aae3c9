package hub

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"metatrain/internal/tokenizer"
)

// read gets the small files first, so that an unusable model is refused before its weights are downloaded.
func (q request) read(from source) (*Model, error) {
	r := &reader{source: from}
	config := r.find(configFile)
	if config.path == "" {
		r.lacks(configFile)
	}
	m := &Model{Config: readConfig(r.settings(r.counted(config)))}
	for _, check := range q.checks {
		if r.err == nil {
			if err := check(m.Config); err != nil {
				return m, unsupported{err}
			}
		}
	}
	if q.configOnly {
		return m, r.err
	}
	if m.Config.Family == BERT {
		m.Sentences, m.Known = r.sentences(m.Config)
	} else if m.Tokenizer, m.Known = r.tokenizer(m.Config.Family); r.err == nil {
		// A cache may hold either form of one commit's tokenizer, so its files' own checksums do not count.
		r.sums = append(r.sums, m.Tokenizer.Digest())
	}
	if r.err == nil && m.Known > m.Config.Vocabulary {
		return m, fmt.Errorf("its tokenizer has %d tokens, but the model only %d: save the two together", m.Known, m.Config.Vocabulary)
	}
	m.shards = r.shards()
	m.Digest = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(r.sums, "\n"))))
	return m, r.err
}

func (r *reader) tokenizer(family string) (t *tokenizer.Tokenizer, known int) {
	const remedy = ": save the tokenizer beside the model"
	var err error
	name := tokenizerFile
	if family == Llama {
		if t, err = tokenizer.ParsePlain(r.read(r.need(name, remedy))); err == nil {
			known = t.Size()
		}
	} else if f := r.find(name); f.path != "" {
		t, known, err = tokenizer.ParsePretrained(r.read(f))
	} else {
		name = vocabFile + " and " + mergesFile
		t, known, err = tokenizer.ParseVocabulary(r.read(r.need(vocabFile, " or "+tokenizerFile+remedy)), r.read(r.need(mergesFile, remedy)))
	}
	r.check(name, err)
	return t, known
}

// shards returns the path of the weights, or those of the files that an index spreads them over.
func (r *reader) shards() (paths []string) {
	if f := r.find(weightsFile); f.path != "" {
		return []string{r.counted(f).path}
	}
	var index struct {
		Files map[string]string `json:"weight_map"`
	}
	if r.decode(r.counted(r.find(indexFile)), &index); index.Files == nil {
		r.lacks(weightsFile + "; a pytorch_model.bin is a pickle, which only Python reads: " +
			"load the model and its tokenizer in transformers, call save_pretrained(DIR) on both, and name that folder")
	}
	for _, name := range slices.Compact(slices.Sorted(maps.Values(index.Files))) {
		if !shardPattern.MatchString(name) {
			r.check(indexFile, fmt.Errorf("%.80q is not the name of a safetensors file beside it", name))
		}
		paths = append(paths, r.counted(r.need(name, "")).path)
	}
	return paths
}

// lacks refuses a source without one of a model's files. It may hold an adapter's in their place.
func (r *reader) lacks(what string) {
	if r.find(adapterFile).path != "" {
		r.err = errors.New("it is a PEFT adapter, which holds only changes to another model's weights: in Python, call " +
			"AutoPeftModelForCausalLM.from_pretrained(ADAPTER).merge_and_unload().save_pretrained(DIR), save the tokenizer there too, and name that folder")
	}
	r.err = cmp.Or(r.err, errors.New("it has no "+what))
}
