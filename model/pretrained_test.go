package model

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestATokenizerThatCannotSpellADialogueIsRefused(t *testing.T) {
	dir := t.TempDir()
	if err := newVariant(t, asLlama).ForTransformers().Write(dir, false); err != nil {
		t.Fatal(err)
	}
	const oneToken = `{"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}, "model": {"type": "BPE", "vocab": {"a": 0}}}`
	if err := os.WriteFile(filepath.Join(dir, "tokenizer.json"), []byte(oneToken), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Base(t.Context(), Config{Init: dir}, Device{Kind: "cpu"}, 1); err == nil || !strings.Contains(err.Error(), "model.vocabulary") {
		t.Errorf("got %v, want an error that names the vocabulary", err)
	}
}
