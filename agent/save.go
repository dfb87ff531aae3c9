package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"metatrain/internal/checkpoint"
	"metatrain/internal/hub"
	"metatrain/internal/output"
	"metatrain/model"
)

// The agent's files in a checkpoint, beside the model's. checkpoints/README.md describes them.
const (
	configFile    = "config.json"
	licencesFile  = "LICENCES.txt"
	supportFile   = "support.jsonl"
	correctedFile = "corrections.json"
	baseFile      = "base.json"           // makes a checkpoint a linked one, which holds only what differs from its base
	matcherFile   = "matcher.safetensors" // a trained matcher's weights. A bot with a built-in matcher has none
	vectorsFile   = "vectors.safetensors" // spares a table's bot from encoding all its questions whenever it is loaded
	// cacheFile lies beside a bot's checkpoint, and is no part of it. It holds the support set as the matcher
	// has read it. One that is damaged, or was made by another release or matcher, is ignored.
	cacheFile = "index.cache"
)

type savedConfig struct {
	Model    model.Config `json:"model"`
	Settings Settings     `json:"settings"`
	origin
}

// link says where a base is, and what it was.
type link struct {
	Checkpoint string `json:"checkpoint,omitempty"` // an absolute path
	Relative   string `json:"relative,omitempty"`   // the same from the linked checkpoint, in case both move
	Pretrained string `json:"pretrained,omitempty"` // in place of those, as model.init
	Digest     string `json:"sha256"`
	// Weights identifies a checkpoint's model alone, which a correction of its support set leaves as it was.
	Weights string `json:"weights,omitempty"`
}

// base is a whole model that a checkpoint can point to.
type base struct {
	link
	model *model.Model
}

// Save writes the agent to a folder atomically, replacing a checkpoint that is there. An adapted
// agent's folder holds its support dialogues in plain text.
func (a *Agent) Save(dir string) error {
	whole := *a
	whole.base = nil
	_, err := whole.SaveLinked(dir)
	return err
}

// SaveLinked is Save without the weights that the agent still shares with the model that it was
// loaded from, to which the folder then points. That saves nearly all the room after adapting with
// LoRA or with the memory alone. Otherwise, and into the base's own folder, it is Save. It returns
// the name of the base, or "" if the folder stands alone.
func (a *Agent) SaveLinked(dir string) (baseName string, err error) {
	c, baseName, err := a.LinkedContents(dir)
	// The cache comes first where it can, so that a server which takes up the change finds it, and so that no removed dialogue is left in it.
	replaces := checkpoint.Exists(dir)
	if err == nil && replaces {
		err = a.writeCache(dir)
	}
	if err == nil {
		err = checkpoint.Write(dir, c)
	}
	if err == nil && !replaces {
		err = a.writeCache(dir)
	}
	return baseName, err
}

// LinkedContents returns what SaveLinked writes, for a training run to add its own state to. dir is where it will be saved, or "".
func (a *Agent) LinkedContents(dir string) (c checkpoint.Contents, baseName string, err error) {
	saved, to := savedConfig{model.Config{Family: model.FamilyBERT}, a.settings, a.origin}, link{}
	switch b := a.base; {
	case a.model == nil:
		if c, to, err = a.encoderContents(); err != nil {
			return c, "", err
		}
	case b != nil && a.model.SharesTransformer(b.model) && !output.Same(dir, b.Checkpoint):
		c, saved.Model, to = a.model.ContentsBeyond(b.model), a.model.Config(), b.link
	default:
		c, saved.Model = a.model.Contents(), a.model.Config()
	}
	files := map[string]any{configFile: saved}
	if baseName = to.Checkpoint + to.Pretrained; baseName != "" {
		if a.model == nil && dir != "" || to.Checkpoint != "" {
			relative, _ := filepath.Rel(output.Resolve(dir), baseName) // There is none for a name on the hub, nor between two drives.
			to.Relative = filepath.ToSlash(relative)
		}
		files[baseFile] = to
	}
	if made := a.support.corrections; len(made.Public)+len(made.Private)+len(made.Kept)+len(made.Untuned) > 0 {
		files[correctedFile] = made
	}
	for name, value := range files {
		if c.Files[name], err = json.MarshalIndent(value, "", "  "); err != nil {
			return c, "", err
		}
	}
	c.Format, c.Files[configFile], c.Files[licencesFile] = 4, append(c.Files[configFile], '\n'), a.origin.licenceText()
	for _, d := range a.Support() {
		line, err := json.Marshal(d)
		if err != nil {
			return c, "", fmt.Errorf("support dialogue %q: %w", d.ID, err)
		}
		c.Files[supportFile] = append(append(c.Files[supportFile], line...), '\n')
	}
	return c, baseName, nil
}

// encoderContents returns the weights of an agent without a language model, which always points to its encoder.
func (a *Agent) encoderContents() (c checkpoint.Contents, to link, err error) {
	e, vectors, err := a.encodeTable(context.Background()) // which encodes only what corrections have added
	if err != nil {
		return c, to, err
	}
	c = checkpoint.Contents{Files: map[string][]byte{}, Tensors: map[string][]checkpoint.Tensor{}}
	if len(vectors) > 0 {
		c.Tensors[vectorsFile] = []checkpoint.Tensor{{Name: "vectors", Shape: []int{len(vectors), e.Width()}, Data: slices.Concat(vectors...)}}
	}
	if a.matcher != nil {
		c.Tensors[matcherFile] = a.matcher.Weights()
	}
	return c, link{Pretrained: e.Source().Name, Digest: e.Source().Digest}, nil
}

func (a *Agent) writeCache(dir string) error {
	s, path := a.support, filepath.Join(dir, cacheFile)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.hasRead {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if file, err := os.OpenFile(path, os.O_CREATE, 0o600); err == nil { // whose mode the new one keeps
		file.Close()
	}
	return output.WriteFile(path, s.reading.Store(s.reading.cacheKey())...)
}

// ErrExported is returned, wrapped, by an Export that would replace another and was not told to.
var ErrExported = hub.ErrExported

// Export writes the language model to a folder that transformers loads, without the
// memory, the support set and the next-utterance head. The folder appears whole or not at all. It
// must be new or empty or, with replace, hold an earlier export and nothing else.
func (a *Agent) Export(dir string, replace bool) error {
	if a.model == nil {
		return ErrOnlyRetrieves
	}
	export := a.model.ForTransformers()
	export.Licences = a.origin.licenceText()
	return export.Write(dir, replace)
}
