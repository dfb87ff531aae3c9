package hub

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"

	"metatrain/internal/checkpoint"
	"metatrain/internal/fetch"
)

// The files of a model.
const (
	configFile           = "config.json"
	generationConfigFile = "generation_config.json"
	tokenizerFile        = "tokenizer.json"
	tokenizerConfigFile  = "tokenizer_config.json"
	vocabFile            = "vocab.json"
	mergesFile           = "merges.txt"
	weightsFile          = "model.safetensors"
	indexFile            = "model.safetensors.index.json"
	modulesFile          = "modules.json" // these four are an encoder's
	sentenceFile         = "sentence_bert_config.json"
	poolingFile          = "1_Pooling/config.json"
	promptsFile          = "config_sentence_transformers.json"
	adapterFile          = "adapter_config.json" // PEFT's
	licencesFile         = "LICENCES.txt"        // in an export
)

// file is one that is whole on this machine. The zero file stands for one that a model lacks.
type file struct{ name, path, sha256 string }

// source gets a model's files from a folder, the cache or the hub. One that it lacks is an fs.ErrNotExist.
type source func(name string) (file, error)

// localFile returns a file on the disk, checked against what is known of it.
func localFile(path string, want fetch.File) (file, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe would wait for ever
		return file{}, fmt.Errorf("%s is not a regular file", path)
	}
	sum, err := want.Checksum(path)
	if _, unreadable := errors.AsType[*fs.PathError](err); err != nil && !unreadable {
		err = fmt.Errorf("%s is damaged", path)
	}
	return file{path: path, sha256: sum}, err
}

// readSmall reads any file but the weights.
func readSmall(path string) ([]byte, error) {
	data, err := checkpoint.ReadFile(path, 64<<20)
	return bytes.TrimPrefix(data, []byte("\ufeff")), err
}

// reader gets a model's files and parses them. It keeps its first error, and gets nothing more after
// that, so its methods return zero values rather than errors.
type reader struct {
	source
	sums []string // of all that decides what the model computes
	err  error
}

// check keeps an error, if there is one, as a fault in a file.
func (r *reader) check(name string, err error) {
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("%s: %w", name, err)
	}
}

// find returns a file that a model may lack.
func (r *reader) find(name string) (f file) {
	if r.err != nil {
		return f
	}
	if f, r.err = r.source(name); r.err == nil {
		f.name = name
	} else if f = (file{}); errors.Is(r.err, fs.ErrNotExist) {
		r.err = nil
	}
	return f
}

// need returns a file that a model must have. The remedy ends the error if it does not.
func (r *reader) need(name, remedy string) file {
	f := r.find(name)
	if f.path == "" && r.err == nil {
		r.err = errors.New("it has no " + name + remedy)
	}
	return f
}

// counted makes a file a part of the model's digest.
func (r *reader) counted(f file) file {
	r.sums = append(r.sums, f.sha256)
	return f
}

func (r *reader) read(f file) []byte {
	if f.path == "" {
		return nil
	}
	data, err := readSmall(f.path)
	r.check(f.name, err)
	return data
}

func (r *reader) decode(f file, into any) {
	if f.path != "" {
		r.check(f.name, json.Unmarshal(r.read(f), into))
	}
}

// settings are the keys of a JSON file, or of an object in it.
type settings struct {
	values map[string]any
	file   string
	reader *reader
}

func (r *reader) settings(f file) settings {
	s := settings{file: f.name, reader: r}
	r.decode(f, &s.values)
	return s
}

// unsupported marks a model that we cannot run, however often it is downloaded.
type unsupported struct{ error }

func (s settings) refuse(format string, args ...any) {
	s.reader.check(s.file, unsupported{fmt.Errorf(format, args...)})
}

// differs refuses an option that we do not compute.
func (s settings) differs(key string, value, supported any) {
	s.refuse("%s is %.40s, and only %v is supported: choose another model", key, fmt.Sprintf("%#v", value), supported)
}

// only refuses a key that is set to anything but these values, of which the first is the usual one.
func (s settings) only(key string, supported ...any) {
	if value := s.values[key]; value != nil && !slices.Contains(supported, value) {
		s.differs(key, value, supported[0])
	}
}

// get returns a key's value, or the default if it is absent or null.
func get[T any](s settings, key string, byDefault T) T {
	if value, ok := s.values[key].(T); ok {
		return value
	} else if s.values[key] != nil {
		s.refuse("%s is %.40s, which is of the wrong type", key, fmt.Sprintf("%#v", s.values[key]))
	}
	return byDefault
}

// count is get for a whole number. Some files give 1e30 for no limit.
func (s settings) count(key string, byDefault int) int {
	return int(min(get(s, key, float64(byDefault)), math.MaxInt32))
}

func (s settings) section(key string) settings {
	s.values = get[map[string]any](s, key, nil)
	return s
}
