// Package configs is the typed configuration of a training run, and its presets.
package configs

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/eval"
	"metatrain/internal/limits"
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

// Data says what to train on.
type Data struct {
	Corpora         map[string]float64 `yaml:"corpora"` // built-in ones, with their weights
	Dialogues       []string           `yaml:"dialogues"`
	DialoguesWeight float64            `yaml:"dialogues_weight"`
	// Domains of any corpus or file to hold out, beside the built-in ones.
	ValidationDomains []string `yaml:"validation_domains,omitempty"` // validated on in place of the built-in ones
	TestDomains       []string `yaml:"test_domains,omitempty"`

	// View, if set, is the task that its corpus is trained on as. The others say which of STAR's dialogues it takes.
	View    string   `yaml:"view"`
	Kinds   string   `yaml:"kinds"`
	HoldOut []string `yaml:"hold_out"`
}

func (d Data) validate() error {
	known := append([]string{"metalwoz", "star", "sgd", "multidogo", "written", "written-multilingual"}, corpus.Registered()...)
	for _, name := range slices.Sorted(maps.Keys(d.Corpora)) {
		if !slices.Contains(known, name) && name != "demo" {
			kind := "is no built-in corpus; put your own files in data.dialogues"
			if slices.Contains(corpus.Names(), name) {
				kind = "is held out for evaluation"
			}
			return fmt.Errorf("data.corpora takes %s and demo: %q %s", strings.Join(known, ", "), name, kind)
		}
		if err := limits.Within("data.corpora."+name, d.Corpora[name], 0, 1000); err != nil {
			return err
		}
	}
	if i := slices.IndexFunc(d.TestDomains, func(domain string) bool { return slices.Contains(d.ValidationDomains, domain) }); i >= 0 {
		return fmt.Errorf("%.60q is in both data.validation_domains and data.test_domains: keep it in one", d.TestDomains[i])
	}
	return cmp.Or(limits.Within("data.dialogues_weight", d.DialoguesWeight, 0, 1000), d.validateView())
}

func (d Data) validateView() error {
	if d.View == "" {
		if len(d.HoldOut) > 0 {
			return errors.New("data.hold_out is for STAR's benchmark tasks: set data.view too")
		}
		return nil
	}
	var views []string
	for _, task := range eval.Tasks() {
		switch {
		case task.Training == nil:
		case task.Name != d.View:
			views = append(views, task.Name)
		case task.Corpus == "" && len(d.Dialogues) == 0:
			return fmt.Errorf("data.view is %s, so data.dialogues needs a file", d.View)
		case task.Corpus != "" && d.Corpora[task.Corpus] == 0:
			return fmt.Errorf("data.view is %s, so data.corpora needs %s", d.View, task.Corpus)
		default:
			return nil
		}
	}
	return fmt.Errorf("data.view is %q, but must be %s or empty", d.View, strings.Join(views, ", "))
}

// Tracking says where a run is sent. It is saved with the run, so keys and passwords are not part
// of it: those come from the environment. The zero value sends to what the environment names.
type Tracking struct {
	// Name is the run's name on dashboards and in reports; by default, that of its folder.
	Name string `yaml:"name" json:"name,omitempty"`
	// Tags are shown with the run.
	Tags   map[string]string `yaml:"tags" json:"tags,omitempty"`
	MLflow MLflowSettings    `yaml:"mlflow" json:"mlflow,omitzero"`
	WandB  WandBSettings     `yaml:"wandb" json:"wandb,omitzero"`
	// Offline keeps the local record only, for `metatrain sync` to send later.
	Offline bool `yaml:"offline" json:"offline,omitempty"`
	// SendCheckpoint uploads the model when the run ends.
	SendCheckpoint bool `yaml:"send_checkpoint" json:"send_checkpoint,omitempty"`
	// SendDialogues uploads artifacts that hold the user's own dialogues.
	SendDialogues bool `yaml:"send_dialogues" json:"send_dialogues,omitempty"`
}

// MLflowSettings win over MLFLOW_TRACKING_URI and MLFLOW_EXPERIMENT_NAME.
type MLflowSettings struct {
	URI        string `yaml:"uri" json:"uri,omitempty"`
	Experiment string `yaml:"experiment" json:"experiment,omitempty"`
}

// WandBSettings win over WANDB_ENTITY and WANDB_PROJECT.
type WandBSettings struct {
	Entity  string `yaml:"entity" json:"entity,omitempty"`
	Project string `yaml:"project" json:"project,omitempty"`
}

// Validate refuses settings that would put a secret into a saved configuration.
func (s Tracking) Validate() error {
	if strings.ContainsAny(s.MLflow.URI, "@?") {
		return errors.New("track.mlflow.uri is saved with the run, so it cannot hold a password or a query: " +
			"set MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD, or MLFLOW_TRACKING_TOKEN")
	}
	return nil
}

// Set applies one assignment, such as "name=first-try".
func (s *Tracking) Set(assignment string) error {
	if err := settings.Set(s, assignment); err != nil {
		return errors.New(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "--set: "), "--set "))
	}
	return nil
}
