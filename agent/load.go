package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
	"metatrain/model"
	"metatrain/model/matcher"
)

// Load opens a checkpoint, or the best checkpoint of a training run, on the default device.
func Load(dir string) (*Agent, error) { return LoadOn(dir, model.Device{}) }

// LoadOn is Load on a chosen device.
func LoadOn(dir string, device model.Device) (*Agent, error) {
	return newLoader(context.Background(), device).load(dir)
}

// LoadAll is LoadOn for several folders. Models that point to the same base share its memory.
func LoadAll(dirs []string, device model.Device) (agents []*Agent, err error) {
	l := newLoader(context.Background(), device)
	for _, dir := range dirs {
		a, err := l.load(dir)
		if err != nil {
			return nil, err
		}
		agents = append(agents, a)
	}
	return agents, nil
}

// Reload opens a folder on the agent's device, as after a correction. If the model there points to
// the agent's own base, the two share it, and it is not read again.
func (a *Agent) Reload(ctx context.Context, dir string) (*Agent, error) {
	l := newLoader(ctx, a.device)
	if a.base != nil {
		l.bases[a.base.key(a.model.Config())] = a.base
	}
	loaded, err := l.load(dir)
	if err == nil {
		loaded.support.inherit(a.support)
	}
	return loaded, err
}

// Restore is the reverse of LinkedContents.
func Restore(c checkpoint.Contents, device model.Device) (*Agent, error) {
	a, err := newLoader(context.Background(), device).restore("", c)
	if err != nil {
		return nil, err
	}
	return a.built(context.Background())
}

// checkpointIn returns the checkpoint that a folder stands for.
func checkpointIn(dir string) string {
	for _, candidate := range []string{dir, filepath.Join(dir, "best"), filepath.Join(dir, "last")} {
		if checkpoint.Exists(candidate) {
			return candidate
		}
	}
	return dir
}

// loader opens checkpoints, and each base only once.
type loader struct {
	ctx       context.Context
	device    model.Device
	downloads []func(model.Download)
	bases     map[string]*base // by key
}

func newLoader(ctx context.Context, device model.Device, downloads ...func(model.Download)) loader {
	return loader{ctx, device, downloads, map[string]*base{}}
}

// key identifies a base as a model of some shape needs it. The context decides how many of a pretrained one's positions are loaded.
func (to link) key(c model.Config) string {
	if to.Pretrained == "" {
		return to.Digest
	}
	return fmt.Sprint(to.Digest, c.CPUPrecision, c.Context)
}

func weightsOf(c checkpoint.Contents) string {
	return c.Sums["model.safetensors"] + " " + c.Sums["tokenizer.json"]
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

// restore returns an agent that has yet to be built.
func (l loader) restore(dir string, c checkpoint.Contents) (a *Agent, err error) {
	saved, to, s := savedConfig{Settings: firstDefaults}, link{}, &support{cachePath: filepath.Join(dir, cacheFile)}
	for name, into := range map[string]any{configFile: &saved, baseFile: &to, correctedFile: &s.corrections} {
		if file, has := c.Files[name]; has || name == configFile {
			if err := json.Unmarshal(file, into); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	for line := range bytes.Lines(c.Files[supportFile]) {
		var d episodes.Dialogue
		if err := json.Unmarshal(line, &d); err != nil {
			return nil, fmt.Errorf("%s: %w", supportFile, err)
		}
		s.dialogues = append(s.dialogues, d)
	}
	for line := range strings.Lines(string(c.Files[licencesFile])) {
		saved.licences = append(saved.licences, strings.TrimSpace(line))
	}
	if makeIDsUnique(s.dialogues); c.Format < 4 {
		s.Public = append(s.Public, s.written()...)
	}
	saved.Settings.Reply = migrated(saved.Settings.Reply, c.Files[configFile], s.dialogues)
	a = &Agent{settings: saved.Settings, origin: saved.origin, support: s, device: l.device, downloads: l.downloads}
	switch _, linked := c.Files[baseFile]; {
	case saved.Model.Family == model.FamilyBERT:
		err = a.restoreEncoder(l.ctx, dir, to, c)
	case linked:
		if a.base, err = l.follow(dir, to, saved.Model); err == nil {
			a.model, err = a.base.model.RestoreBeyond(saved.Model, c)
		}
	case l.bases[c.Digest] != nil:
		a.base, a.model = l.bases[c.Digest], l.bases[c.Digest].model
	default:
		if a.model, err = model.Restore(saved.Model, c, l.device); err == nil && dir != "" { // else there is no folder for another to point to
			a.base = &base{link{Checkpoint: output.Resolve(dir), Digest: c.Digest, Weights: weightsOf(c)}, a.model}
			l.bases[c.Digest] = a.base
		}
	}
	return a, cmp.Or(err, a.check(a.settings))
}

// follow returns the base that a linked checkpoint names.
func (l loader) follow(dir string, to link, config model.Config) (*base, error) {
	key := to.key(config)
	if l.bases[key] != nil {
		return l.bases[key], nil
	} else if to.Pretrained != "" {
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
	problem := fmt.Errorf("its base model %s is gone: put it back, or adapt again", to.Checkpoint)
	relative := filepath.FromSlash(to.Relative) // from where the folder really is; older saves counted from the name given
	for _, place := range []string{filepath.Join(output.Resolve(dir), relative), filepath.Join(dir, relative), to.Checkpoint} {
		if !checkpoint.Exists(place) || output.Same(place, dir) {
			continue
		}
		c, err := checkpoint.Read(place)
		if err != nil {
			return nil, fmt.Errorf("its base model: %w", err)
		} else if _, linked := c.Files[baseFile]; linked || c.Digest != to.Digest && weightsOf(c) != to.Weights {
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

func changed(name string) error {
	return fmt.Errorf("its base model %s has changed since it was adapted: put the old one back, or adapt again", name)
}

// restoreEncoder is the reverse of encoderContents, for an agent that has all else.
func (a *Agent) restoreEncoder(ctx context.Context, dir string, to link, c checkpoint.Contents) (err error) {
	if _, err := os.Stat(to.Pretrained); err != nil && to.Relative != "" { // both folders may have moved
		moved := filepath.Join(output.Resolve(dir), filepath.FromSlash(to.Relative))
		if _, err := os.Stat(moved); err == nil && a.settings.Reply.Encoder == to.Pretrained {
			to.Pretrained, a.settings.Reply.Encoder = moved, moved
		}
	}
	if a.table, err = a.encoder(ctx, to.Pretrained); err != nil {
		return err
	} else if a.table.Source().Digest != to.Digest {
		return changed(to.Pretrained)
	}
	if weights := c.Tensors[matcherFile]; weights != nil {
		if a.matcher, err = matcher.Restore(a.table.Encoder, weights); err != nil {
			return fmt.Errorf("%s: %w", matcherFile, err)
		}
	}
	a.table.vectors = map[string][]float32{}
	for _, t := range c.Tensors[vectorsFile] {
		texts, width := a.tableTexts(), a.table.Width()
		if !slices.Equal(t.Shape, []int{len(texts), width}) {
			return fmt.Errorf("%s does not fit %s", vectorsFile, supportFile)
		}
		for i, text := range texts {
			a.table.vectors[text] = t.Data[i*width:][:width]
		}
	}
	return nil
}
