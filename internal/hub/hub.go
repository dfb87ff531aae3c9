// Package hub finds, reads and writes models of the GPT-2, Llama and BERT families as Hugging Face
// keeps them: in a folder, or on the hub by way of the Python client's cache.
package hub

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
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
