package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/checkpoint"
	"metatrain/model"
)

// The agent's files in a checkpoint, beside the model's. checkpoints/README.md describes them.
const (
	configFile    = "config.json"
	licencesFile  = "LICENCES.txt"
	supportFile   = "support.jsonl"
	correctedFile = "corrections.json"
)

type savedConfig struct {
	Model     model.Config        `json:"model"`
	Settings  Settings            `json:"settings"`
	TrainedOn map[string][]string `json:"trained_on"`
	Own       []string            `json:"own_dialogues,omitempty"`
	IDs       map[string][]string `json:"trained_on_ids,omitempty"`
	Earlier   []string            `json:"adapted_earlier,omitempty"`
}

// Load opens a checkpoint, or the best checkpoint of a training run, on the default device.
func Load(dir string) (*Agent, error) { return LoadOn(dir, model.Device{}) }

// LoadOn is Load on a chosen device.
func LoadOn(dir string, device model.Device) (*Agent, error) {
	agents, err := LoadAll([]string{dir}, device)
	if err != nil {
		return nil, err
	}
	return agents[0], nil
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
	if b := a.base; b != nil && b.Pretrained != "" {
		l.bases[pretrainedKey(b.Digest, a.model.Config())] = b
	} else if b != nil {
		l.bases[b.Digest] = b
	}
	loaded, err := l.load(dir)
	if err == nil {
		loaded.support.inherit(a.support)
	}
	return loaded, err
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

// Save writes the agent to a folder atomically, replacing a checkpoint that is there. An adapted
// agent's folder holds its support dialogues in plain text.
func (a *Agent) Save(dir string) error {
	if a.model == nil {
		_, err := a.SaveLinked(dir)
		return err
	}
	contents, err := a.Contents()
	if err != nil {
		return err
	}
	return a.write(dir, contents)
}

// Contents returns what Save writes, for a training run to add its own state to.
func (a *Agent) Contents() (checkpoint.Contents, error) {
	if a.model == nil {
		c, _, err := a.contentsAlone("")
		return c, err
	}
	return a.describe(a.model.Contents(), a.model.Config())
}

// describe adds the agent's files to its model's.
func (a *Agent) describe(c checkpoint.Contents, shape model.Config) (checkpoint.Contents, error) {
	config, err := json.MarshalIndent(savedConfig{shape, a.settings, a.origin.domains, a.origin.own, a.origin.ids, a.origin.earlier}, "", "  ")
	if err != nil {
		return c, err
	}
	c.Files[configFile], c.Files[licencesFile] = append(config, '\n'), a.origin.licenceText()
	c.Format = 4
	if made := a.support.corrections; len(made.Public)+len(made.Private)+len(made.Kept)+len(made.Untuned) > 0 {
		if c.Files[correctedFile], err = json.MarshalIndent(made, "", "  "); err != nil {
			return c, err
		}
	}
	for _, d := range a.Support() {
		line, err := json.Marshal(d)
		if err != nil {
			return c, fmt.Errorf("support dialogue %q: %w", d.ID, err)
		}
		c.Files[supportFile] = append(append(c.Files[supportFile], line...), '\n')
	}
	return c, nil
}

// Restore is the reverse of Contents and of LinkedContents.
func Restore(c checkpoint.Contents, device model.Device) (*Agent, error) {
	l := newLoader(context.Background(), device)
	a, err := l.restore("", c)
	if err != nil {
		return nil, err
	}
	return a.built(l.ctx)
}

func restore(c checkpoint.Contents, openModel func(model.Config) (*model.Model, error)) (*Agent, error) {
	saved := savedConfig{Settings: firstDefaults}
	if err := json.Unmarshal(c.Files[configFile], &saved); err != nil {
		return nil, fmt.Errorf("%s: %w", configFile, err)
	}
	m, err := openModel(saved.Model)
	if err != nil {
		return nil, err
	}
	a := &Agent{model: m, origin: origin{domains: saved.TrainedOn, own: saved.Own, ids: saved.IDs, earlier: saved.Earlier}, support: new(support)}
	for line := range strings.Lines(string(c.Files[licencesFile])) {
		a.origin.licences = append(a.origin.licences, strings.TrimSpace(line))
	}
	for line := range bytes.Lines(c.Files[supportFile]) {
		var d episodes.Dialogue
		if err := json.Unmarshal(line, &d); err != nil {
			return nil, fmt.Errorf("%s: %w", supportFile, err)
		}
		a.support.dialogues = append(a.support.dialogues, d)
	}
	makeIDsUnique(a.support.dialogues)
	if file, corrected := c.Files[correctedFile]; corrected {
		if err := json.Unmarshal(file, &a.support.corrections); err != nil {
			return nil, fmt.Errorf("%s: %w", correctedFile, err)
		}
	}
	if c.Format < 4 {
		a.support.Public = append(a.support.Public, a.support.written()...)
	}
	saved.Settings.Reply = migrated(saved.Settings.Reply, c.Files[configFile])
	return a.with(saved.Settings)
}
