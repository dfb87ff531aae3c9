package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
	"metatrain/model"
)

// baseFile makes a checkpoint a linked one, which holds only what differs from its base.
const baseFile = "base.json"

// link says where a base is, and what it was.
type link struct {
	Checkpoint string `json:"checkpoint,omitempty"` // an absolute path
	Relative   string `json:"relative,omitempty"`   // the same from the linked checkpoint, in case both move
	Pretrained string `json:"pretrained,omitempty"` // in place of those, as model.init
	Digest     string `json:"sha256"`
	// Weights identifies a checkpoint's model alone, which a correction of its support set leaves as it was.
	Weights string `json:"weights,omitempty"`
}

func weightsOf(c checkpoint.Contents) string {
	return c.Sums["model.safetensors"] + " " + c.Sums["tokenizer.json"]
}

// base is a whole model that a checkpoint can point to.
type base struct {
	link
	model *model.Model
}

// SaveLinked is Save without the weights that the agent still shares with the model that it was
// loaded from, to which the folder then points. That saves nearly all the room after adapting with
// LoRA or with the memory alone. Otherwise, and into the base's own folder, it is Save. It returns
// the name of the base, or "" if the folder stands alone.
func (a *Agent) SaveLinked(dir string) (baseName string, err error) {
	c, baseName, err := a.LinkedContents(dir)
	if err != nil {
		return "", err
	}
	return baseName, a.write(dir, c)
}

// LinkedContents returns what SaveLinked writes, for a training run to add its own state to.
func (a *Agent) LinkedContents(dir string) (c checkpoint.Contents, baseName string, err error) {
	if a.model == nil {
		return a.contentsAlone(dir)
	}
	b := a.base
	if b == nil || !a.model.SharesTransformer(b.model) || output.Same(dir, b.Checkpoint) {
		c, err = a.Contents()
		return c, "", err
	}
	if c, err = a.describe(a.model.ContentsBeyond(b.model), a.model.Config()); err != nil {
		return c, "", err
	}
	l := b.link
	l.Relative = relativeTo(dir, l.Checkpoint)
	c.Files[baseFile], err = json.MarshalIndent(l, "", "  ")
	return c, l.Checkpoint + l.Pretrained, err
}

// relativeTo returns an absolute path as it is from a folder. There is none for any other, nor between two drives.
func relativeTo(dir, path string) string {
	relative, _ := filepath.Rel(output.Resolve(dir), path)
	return filepath.ToSlash(relative)
}

// loader opens checkpoints, and each base only once.
type loader struct {
	ctx    context.Context
	device model.Device
	bases  map[string]*base // by digest
}

func newLoader(ctx context.Context, device model.Device) loader {
	return loader{ctx, device, map[string]*base{}}
}

func (l loader) load(dir string) (*Agent, error) {
	dir = checkpointIn(dir)
	c, err := checkpoint.Read(dir)
	if err != nil {
		return nil, err
	}
	a, err := l.restore(dir, c)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return a.built(l.ctx)
}

func (l loader) restore(dir string, c checkpoint.Contents) (*Agent, error) {
	var b *base
	a, err := restore(c, func(config model.Config) (m *model.Model, err error) {
		if config.Family == model.FamilyBERT {
			return nil, nil
		} else if file, linked := c.Files[baseFile]; linked {
			if b, err = l.follow(dir, file, config); err != nil {
				return nil, err
			}
			return b.model.RestoreBeyond(config, c)
		}
		if dir == "" { // there is no folder for another to point to
			return model.Restore(config, c, l.device)
		} else if l.bases[c.Digest] == nil {
			if m, err = model.Restore(config, c, l.device); err != nil {
				return nil, err
			}
			l.bases[c.Digest] = &base{link{Checkpoint: output.Resolve(dir), Digest: c.Digest, Weights: weightsOf(c)}, m}
		}
		b = l.bases[c.Digest]
		return b.model, err
	})
	if err == nil {
		if a.base, a.device, a.support.cachePath = b, l.device, filepath.Join(dir, cacheFile); a.model == nil {
			err = a.restoreEncoder(l.ctx, dir, c)
		}
	}
	return a, err
}

// follow returns the base that a linked checkpoint's file names.
func (l loader) follow(dir string, file []byte, config model.Config) (*base, error) {
	var to link
	if err := json.Unmarshal(file, &to); err != nil {
		return nil, fmt.Errorf("%s: %w", baseFile, err)
	}
	if to.Pretrained != "" {
		return l.pretrained(to, config)
	}
	if b := l.bases[to.Digest]; b != nil {
		return b, nil
	}
	problem := fmt.Errorf("its base model %s is gone: put it back, or adapt again", to.Checkpoint)
	relative := filepath.FromSlash(to.Relative) // from where the folder really is; older saves counted from the name given
	for _, place := range []string{filepath.Join(output.Resolve(dir), relative), filepath.Join(dir, relative), to.Checkpoint} {
		if !checkpoint.Exists(place) || output.Same(place, dir) {
			continue
		}
		c, err := checkpoint.Read(place)
		if err != nil {
			return nil, fmt.Errorf("its base model: %w", err)
		}
		if _, linked := c.Files[baseFile]; linked || c.Digest != to.Digest && weightsOf(c) != to.Weights {
			problem = changed(place)
			continue
		}
		a, err := l.restore(place, c)
		if err != nil {
			return nil, fmt.Errorf("its base model %s: %w", place, err)
		}
		return a.base, nil
	}
	return nil, problem
}

func pretrainedKey(digest string, config model.Config) string {
	return fmt.Sprint(digest, config.CPUPrecision, config.Context) // which decides how many positions are loaded
}

func (l loader) pretrained(to link, config model.Config) (*base, error) {
	key := pretrainedKey(to.Digest, config)
	if l.bases[key] != nil {
		return l.bases[key], nil
	}
	config.Init, config.LoRA = to.Pretrained, model.LoRA{}
	m, source, err := model.Base(l.ctx, config, l.device, 0) // the seed draws only what a linked checkpoint holds itself
	if err != nil {
		return nil, fmt.Errorf("its base model: %w", err)
	} else if source.Digest != to.Digest {
		return nil, changed(to.Pretrained)
	}
	l.bases[key] = &base{to, m}
	return l.bases[key], nil
}

func changed(name string) error {
	return fmt.Errorf("its base model %s has changed since it was adapted: put the old one back, or adapt again", name)
}
