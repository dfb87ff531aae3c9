package hub

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// halves returns a safetensors file with one tensor of 16-bit values.
func halves(name, dtype string, values ...uint16) []byte {
	header := fmt.Sprintf(`{%q: {"dtype": %q, "shape": [%d], "data_offsets": [0, %d]}}`, name, dtype, len(values), 2*len(values))
	file := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	return must(binary.Append(file, binary.LittleEndian, values))
}

func TestShardsOfEveryType(t *testing.T) {
	s := newStandIn(t)
	s.change(func() {
		s.files["0.safetensors"] = s.files[weightsFile]
		delete(s.files, weightsFile)
		s.files["1.safetensors"] = halves("half", "F16", 0, 0xc000, 0x0001, 0x7bff)
		s.files["2.safetensors"] = halves("transformer.brain", "BF16", 0, 0x3fc0, 0xc2f7)
		s.files[indexFile] = []byte(`{"weight_map": {"a": "0.safetensors", "b": "1.safetensors", "c": "2.safetensors", "d": "1.safetensors"}}`)
	})
	weights := must(must(s.client.open(t.Context(), repo, request{})).Weights())
	for name, want := range map[string][]float32{"wte.weight": {-2, 1}, "half": {-2, 0x1p-24, 65504}, "brain": {1.5, -123.5}} {
		got := make([]float32, len(want))
		if err := weights[name].Read(got, 1); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s is %v, want %v: %v", name, got, want, err)
		}
	}
}

// Saved models hold the digest of their base, so the one here is never to be updated.
func TestTheDigestIsTheSameForBothFormsOfATokenizer(t *testing.T) {
	dir, vocab := t.TempDir(), map[string]int{"ab": 256, "abc": 257, "<|endoftext|>": 258}
	for id, r := 0, '!'; id < 256; r++ { // the characters that stand for bytes
		if r <= '~' || r >= '¡' && r != 0xad {
			vocab[string(r)], id = id, id+1
		}
	}
	vocabJSON := must(json.Marshal(vocab))
	write(t, filepath.Join(dir, configFile), []byte(`{"model_type": "gpt2"}`))
	write(t, filepath.Join(dir, weightsFile), halves("x", "F16", 1))
	write(t, filepath.Join(dir, vocabFile), vocabJSON)
	write(t, filepath.Join(dir, mergesFile), []byte("#version: 0.2\na b\nab c\n"))
	older := must(Open(t.Context(), dir, nil)).Digest
	write(t, filepath.Join(dir, tokenizerFile), fmt.Appendf(nil, `{"added_tokens": [{"id": 258, "content": "<|endoftext|>", "special": true}],
		"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}, "model": {"vocab": %s, "merges": ["a b", "ab c"]}}`, vocabJSON))
	const want = "97ae641d683ecc915162be36974e155bc06d423cffef7f74d27fc54fbe3c5274"
	if newer := must(Open(t.Context(), dir, nil)).Digest; older != want || newer != want {
		t.Errorf("the digest is %s with %s, and %s with %s", older, vocabFile, newer, tokenizerFile)
	}
}

func TestBadWeightsAreRefused(t *testing.T) {
	good := halves("x", "F16", 1, 2)
	for want, file := range map[string][]byte{
		"git lfs pull": []byte("version of a pointer to a large file\n"),
		"its header":   good[:20],
		"cut short":    good[:len(good)-1],
		"quantised":    halves("x", "I16", 1, 2),
		"holds +Inf":   halves("x", "F16", 1, 0x7c00),
	} {
		dir := sampleFolder(t)
		write(t, filepath.Join(dir, weightsFile), file)
		weights, err := must(Open(t.Context(), dir, nil)).Weights()
		if err == nil {
			err = weights["x"].Read(make([]float32, 2), 0)
		}
		wantError(t, err, want)
	}
	dir := sampleFolder(t)
	if err := os.Rename(filepath.Join(dir, weightsFile), filepath.Join(dir, "..", "other.safetensors")); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, indexFile), []byte(`{"weight_map": {"x": "../other.safetensors"}}`))
	_, err := Open(t.Context(), dir, nil)
	wantError(t, err, "beside it")
}

func TestAnExportReplacesOnlyAnExport(t *testing.T) {
	dir, e := sampleFolder(t), sample()
	e.Licences = []byte("second")
	licences := func() string { return string(must(os.ReadFile(filepath.Join(dir, licencesFile)))) }
	if err := e.Write(dir, false); !errors.Is(err, ErrExported) || licences() != "" {
		t.Errorf("without leave to replace: %v", err)
	}
	if err := e.Write(dir, true); err != nil || licences() != "second" || len(must(os.ReadDir(filepath.Dir(dir)))) != 1 {
		t.Errorf("with it: %v", err)
	}
	write(t, filepath.Join(dir, configFile), []byte(`{"model_type": "gpt2"}`))
	wantError(t, e.Write(dir, true), "not an export")
	write(t, filepath.Join(dir, "notes.txt"), nil)
	wantError(t, e.Write(dir, true), "notes.txt")
}
