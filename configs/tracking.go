package configs

import (
	"errors"
	"strings"

	"metatrain/internal/settings"
)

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
