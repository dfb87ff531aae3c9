// Package configs is the typed configuration of a training run, and its presets.
package configs

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/settings"
	"metatrain/model"
	"metatrain/retrieval"
	"metatrain/train"
)

// Config is everything that decides a run. small.yaml explains each key.
type Config struct {
	Seed    uint64             `yaml:"seed"`
	Speaker episodes.Speaker   `yaml:"speaker"`
	Data    Data               `yaml:"data"`
	Model   model.Config       `yaml:"model"`
	Loss    train.Loss         `yaml:"loss"`
	Train   train.Schedule     `yaml:"train"`
	Adapt   train.Adaptation   `yaml:"adapt"`
	Reply   retrieval.Settings `yaml:"reply"`
	Track   Tracking           `yaml:"track"`
}

// Agent returns the settings that the trained model keeps.
func (c Config) Agent() agent.Settings {
	return agent.Settings{Seed: c.Seed, Speaker: c.Speaker, Loss: c.Loss, Adapt: c.Adapt, Reply: c.Reply}
}

// Validate returns an error that names the first impossible setting.
func (c Config) Validate() error {
	return cmp.Or(c.Data.validate(), c.Model.Validate(), c.Train.Validate(), c.Agent().Validate(), c.Track.Validate())
}

//go:embed *.yaml
var presets embed.FS

// Default is the preset that supplies whatever another configuration leaves out.
const Default = "small"

// Presets returns the names of the built-in configurations.
func Presets() (names []string) {
	files, _ := fs.Glob(presets, "*.yaml") // the pattern is well formed
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file, ".yaml"))
	}
	return names
}

// Source returns the text of a preset or, if there is none of that name, of a file.
func Source(name string) ([]byte, error) {
	if slices.Contains(Presets(), name) {
		return presets.ReadFile(name + ".yaml")
	}
	text, err := settings.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is neither a file nor a preset (%s)", name, strings.Join(Presets(), ", "))
	}
	return text, err
}

// Load returns a preset or a YAML file, laid over the defaults. It is not yet validated, so that
// the caller can change it first.
func Load(name string) (c Config, err error) {
	for _, layer := range []string{Default, name} {
		text, err := Source(layer)
		if err != nil {
			return c, err
		}
		if err := settings.Decode(layer, text, &c); err != nil {
			return c, err
		}
	}
	return c, nil
}
