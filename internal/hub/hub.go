// Package hub finds, reads and writes models of the GPT-2, Llama and BERT families as Hugging Face
// keeps them: in a folder, or on the hub by way of the Python client's cache.
package hub

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"metatrain/internal/tokenizer"
)

// The files of a model.
const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	vocabFile     = "vocab.json"
	mergesFile    = "merges.txt"
	weightsFile   = "model.safetensors"
	indexFile     = "model.safetensors.index.json"
	modulesFile   = "modules.json" // these three are an encoder's
	sentenceFile  = "sentence_bert_config.json"
	poolingFile   = "1_Pooling/config.json"
	licencesFile  = "LICENCES.txt" // in an export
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

// Progress is told how far the download of a file is. total is -1 if it is unknown.
type Progress func(file string, done, total int64)

// namePattern is owner/model or model, and perhaps @revision.
var namePattern = regexp.MustCompile(`^(?:\w[\w.-]*/)?\w[\w.-]*(?:@\w[\w.-]*(?:/\w[\w.-]*)*)?$`)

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

// Claims reports whether name is for Open to load or refuse: a folder that transformers wrote, or
// no file at all.
func Claims(name string) bool {
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return true
	}
	config, err := readSmall(filepath.Join(name, configFile))
	return err == nil && bytes.Contains(config, []byte(`"model_type"`))
}

// Open returns the model in a folder or, failing that, on the hub as the environment describes it.
func Open(ctx context.Context, name string, progress Progress) (*Model, error) {
	return open(ctx, name, progress, gather)
}

// OpenConfig is Open for config.json alone, by which a caller can refuse a model before its download.
func OpenConfig(ctx context.Context, name string) (Config, error) {
	m, err := open(ctx, name, func(string, int64, int64) {}, gatherConfig)
	if err != nil {
		return Config{}, err
	}
	return m.Config, nil
}

func open(ctx context.Context, name string, progress Progress, gather gatherer) (m *Model, err error) {
	if isName(name) {
		m, err = fromEnvironment(progress).open(ctx, name, gather)
	} else if _, err = os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		err = errors.New("there is no such folder, so it is not a checkpoint; a model on the hub is named like openai-community/gpt2")
	} else {
		m, err = folder(name).open(ctx, gather)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot load %s: %w", name, err)
	}
	return m, nil
}

// source is where a model's files come from.
type source interface {
	// get returns a file once it is whole on this machine, or fs.ErrNotExist.
	get(ctx context.Context, name string) (file, error)
	has(ctx context.Context, name string) bool
}

type file struct{ path, sha256 string }

// gatherer reads some or all of a model from a source.
type gatherer func(context.Context, source) (*Model, error)

func gatherConfig(ctx context.Context, from source) (*Model, error) {
	return (&gathering{source: from}).config(ctx)
}

func (g *gathering) config(ctx context.Context) (*Model, error) {
	path, err := g.need(ctx, configFile)
	if err != nil {
		return nil, err
	}
	config, err := readConfig(path)
	return &Model{Config: config}, inFile(configFile, err)
}

// gather gets the files that a model needs, the small ones first, so that an unusable model is
// refused before its weights are downloaded.
func gather(ctx context.Context, from source) (*Model, error) {
	g := &gathering{source: from}
	m, err := g.config(ctx)
	if err != nil {
		return nil, err
	}
	if m.Config.Family == BERT {
		if m.Sentences, err = g.sentences(ctx, m.Config); err != nil {
			return nil, err
		}
	} else {
		// A cache may hold either form of one commit's tokenizer, so its files' own checksums do not count.
		if m.Tokenizer, m.Known, err = (&gathering{source: from}).tokenizer(ctx, m.Config.Family); err != nil {
			return nil, err
		}
		g.sums = append(g.sums, m.Tokenizer.Digest())
	}
	if m.shards, err = g.weights(ctx); err != nil {
		return nil, err
	}
	digest := sha256.Sum256([]byte(strings.Join(g.sums, "\n")))
	m.Digest = hex.EncodeToString(digest[:])
	return m, nil
}

// gathering remembers the checksums of the files that it gets.
type gathering struct {
	source
	sums []string
}

// missing is a file that the source lacks, with the remedy if there is one.
type missing string

func (m missing) Error() string { return "it has no " + string(m) }

func (g *gathering) need(ctx context.Context, name string) (path string, err error) {
	f, err := g.get(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", missing(name)
	} else if err != nil {
		return "", err
	}
	g.sums = append(g.sums, f.sha256)
	return f.path, nil
}

func (g *gathering) read(ctx context.Context, name string) ([]byte, error) {
	path, err := g.need(ctx, name)
	if err != nil {
		return nil, err
	}
	return readSmall(path)
}

func isMissing(err error) bool { return errors.As(err, new(missing)) }

func (g *gathering) tokenizer(ctx context.Context, family string) (t *tokenizer.Tokenizer, known int, err error) {
	switch data, err := g.read(ctx, tokenizerFile); {
	case err == nil && family == GPT2:
		t, known, err = tokenizer.ParsePretrained(data)
		return t, known, inFile(tokenizerFile, err)
	case err == nil:
		if t, err = tokenizer.ParsePlain(data); err != nil {
			return nil, 0, inFile(tokenizerFile, err)
		}
		return t, t.Size(), nil
	case !isMissing(err) || family != GPT2:
		return nil, 0, err
	}
	vocab, err := g.read(ctx, vocabFile)
	if isMissing(err) {
		return nil, 0, missing(tokenizerFile + " or " + vocabFile + ": save the tokenizer beside the model")
	} else if err != nil {
		return nil, 0, err
	}
	merges, err := g.read(ctx, mergesFile)
	if err != nil {
		return nil, 0, err
	}
	t, known, err = tokenizer.ParseVocabulary(vocab, merges)
	return t, known, inFile(vocabFile+" and "+mergesFile, err)
}

func (g *gathering) weights(ctx context.Context) (paths []string, err error) {
	path, err := g.need(ctx, weightsFile)
	if !isMissing(err) {
		return []string{path}, err
	}
	index, err := g.read(ctx, indexFile)
	if isMissing(err) {
		if g.has(ctx, "pytorch_model.bin") || g.has(ctx, "pytorch_model.bin.index.json") {
			return nil, missing(weightsFile + ", and pytorch_model.bin is a pickle, which only Python reads: " +
				"load the model and its tokenizer in transformers, call save_pretrained(DIR) on both, and name that folder")
		}
		return nil, missing(weightsFile)
	} else if err != nil {
		return nil, err
	}
	shards, err := shardsOf(index)
	if err != nil {
		return nil, inFile(indexFile, err)
	}
	for _, name := range shards {
		if path, err = g.need(ctx, name); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

// folder is a source on this machine.
type folder string

func (f folder) open(ctx context.Context, gather gatherer) (*Model, error) {
	m, err := gather(ctx, f)
	if err != nil {
		return nil, err
	}
	if m.Name, err = filepath.Abs(string(f)); err != nil {
		return nil, err
	}
	m.Licences = []string{fmt.Sprintf("Pretrained weights from the folder %q, on their makers' terms.", filepath.Base(m.Name))}
	if text, err := readSmall(filepath.Join(m.Name, licencesFile)); err == nil && m.Config.Exported {
		m.Licences = append(m.Licences, strings.Split(strings.TrimSpace(string(text)), "\n")...)
	}
	return m, nil
}

func (f folder) get(_ context.Context, name string) (file, error) {
	path := filepath.Join(string(f), name)
	in, err := openRegular(path)
	if err != nil {
		return file{}, err
	}
	defer in.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, in)
	return file{path, hex.EncodeToString(sum.Sum(nil))}, err
}

func (f folder) has(_ context.Context, name string) bool {
	_, err := os.Stat(filepath.Join(string(f), name))
	return err == nil
}

// openRegular refuses a pipe, which would wait for ever.
func openRegular(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return os.Open(path)
}

// readSmall reads any file but the weights.
func readSmall(path string) ([]byte, error) {
	const limit = 64 << 20
	in, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	data, err := io.ReadAll(io.LimitReader(in, limit+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%s has more than %d MB", path, limit>>20)
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), err
}
