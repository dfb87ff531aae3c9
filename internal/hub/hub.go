// Package hub finds, reads and writes models of the GPT-2, Llama and BERT families as Hugging Face
// keeps them: in a folder, or on the hub by way of the Python client's cache.
package hub

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"metatrain/internal/checkpoint"
	"metatrain/internal/fetch"
	"metatrain/internal/tokenizer"
)

// Model is a pretrained model whose files are all on this machine.
type Model struct {
	Name      string   // owner/model@commit, or an absolute path: Open finds the same files by it
	Licences  []string // lines that name the model, and what an export of ours had learned from
	Config    Config
	Tokenizer *tokenizer.Tokenizer // nil in the BERT family
	Sentences *Sentences           // nil in the others
	Known     int                  // the tokens that the files have; the rest are marks that were added
	Digest    string               // a SHA-256 of the config, tokenizer and weights, which saved models hold: it must never change

	shards []string // the paths of the weights
}

// Progress is told how far the download of a file is, unless it is nil. total is -1 if it is unknown.
type Progress func(file string, done, total int64)

// Open returns the model in a folder or, failing that, on the hub as the environment describes it.
// The checks may refuse its shape before its other files are downloaded.
func Open(ctx context.Context, name string, progress Progress, checks ...func(Config) error) (*Model, error) {
	return request{checks: checks}.open(ctx, name, progress)
}

// OpenConfig is Open for config.json alone.
func OpenConfig(ctx context.Context, name string) (Config, error) {
	m, err := request{configOnly: true}.open(ctx, name, nil)
	return m.Config, err
}

// request is what a caller wants of a model.
type request struct {
	configOnly bool
	checks     []func(Config) error
}

func (q request) open(ctx context.Context, name string, progress Progress) (m *Model, err error) {
	if isName(name) {
		m, err = fromEnvironment(progress).open(ctx, name, q)
	} else {
		m, err = q.openFolder(name)
	}
	if err != nil {
		return new(Model), fmt.Errorf("cannot load %s: %w", name, err)
	}
	return m, nil
}

func (q request) openFolder(dir string) (*Model, error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("there is no such folder, so it is not a checkpoint; a model on the hub is named like openai-community/gpt2")
	} else if err == nil && !info.IsDir() {
		return nil, errors.New("it is a file, and a model is a folder: name the one that holds its config.json (GGUF files are not read)")
	}
	m, err := q.read(func(name string) (file, error) { return localFile(filepath.Join(dir, name), fetch.File{}) })
	if err != nil {
		return nil, err
	}
	m.Name, err = filepath.Abs(dir)
	m.Licences = []string{fmt.Sprintf("Pretrained weights from the folder %q, on their makers' terms.", filepath.Base(m.Name))}
	if text, err := readSmall(filepath.Join(dir, licencesFile)); err == nil && m.Config.Exported {
		m.Licences = append(m.Licences, strings.Split(strings.TrimSpace(string(text)), "\n")...)
	}
	return m, err
}

var (
	namePattern   = regexp.MustCompile(`^(?:\w[\w.-]*/)?\w[\w.-]*(?:@\w[\w.-]*(?:/\w[\w.-]*)*)?$`) // [owner/]model[@revision]
	shardPattern  = regexp.MustCompile(`^\w[\w.-]*\.safetensors$`)                                 // keeps an index from naming a file outside its folder
	prefixPattern = regexp.MustCompile(`^(transformer|model|bert)\.`)
)

// isName reports whether name stands for a model on the hub. A path that exists does not, nor does
// one in a folder that exists, which is more likely mistyped. Without an owner, only the names that
// GPT-2 had before there were owners do.
func isName(name string) bool {
	if _, err := os.Lstat(name); err == nil || !namePattern.MatchString(name) || strings.Contains(name, "--") {
		return false
	}
	repo, _, pinned := strings.Cut(name, "@")
	owner, _, owned := strings.Cut(repo, "/")
	if !owned {
		return formerNames[repo] != ""
	}
	_, err := os.Stat(owner)
	return pinned || err != nil && owner != "checkpoints"
}

var formerNames = map[string]string{
	"gpt2": "openai-community/gpt2", "gpt2-medium": "openai-community/gpt2-medium",
	"gpt2-large": "openai-community/gpt2-large", "gpt2-xl": "openai-community/gpt2-xl",
	"distilgpt2": "distilbert/distilgpt2",
}

// Claims reports whether name is for Open to load or refuse: a folder that transformers or PEFT
// wrote, or no folder at all.
func Claims(name string) bool {
	if info, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return true
	}
	if _, err := os.Stat(filepath.Join(name, adapterFile)); err == nil {
		return true
	}
	config, err := readSmall(filepath.Join(name, configFile))
	return err == nil && bytes.Contains(config, []byte(`"model_type"`))
}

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

// Weights returns the model's tensors by name, without the prefix "transformer.", "model." or "bert.".
func (m *Model) Weights() (map[string]checkpoint.Stored, error) {
	weights := map[string]checkpoint.Stored{}
	for _, path := range m.shards {
		tensors, err := checkpoint.OpenTensors(path)
		if err != nil {
			return nil, fmt.Errorf("%s is not a whole safetensors file (%w): get it again", filepath.Base(path), err)
		}
		for _, t := range tensors {
			weights[prefixPattern.ReplaceAllString(t.Name, "")] = t
		}
	}
	return weights, nil
}
