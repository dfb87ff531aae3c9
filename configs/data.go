package configs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"metatrain/episodes/corpus"
	"metatrain/internal/limits"
	"metatrain/tasks/star"
)

// Data says what to train on.
type Data struct {
	Corpora         map[string]float64 `yaml:"corpora"` // built-in ones, with their weights
	Dialogues       []string           `yaml:"dialogues"`
	DialoguesWeight float64            `yaml:"dialogues_weight"`

	// View, if set, is the benchmark task that STAR is trained on as. The others say which dialogues it takes.
	View    string   `yaml:"view"`
	Kinds   string   `yaml:"kinds"`
	HoldOut []string `yaml:"hold_out"`
}

func (d Data) validate() error {
	known := append([]string{"metalwoz", "star"}, corpus.Registered()...)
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
	return cmp.Or(limits.Within("data.dialogues_weight", d.DialoguesWeight, 0, 1000), d.validateView())
}

func (d Data) validateView() error {
	switch {
	case d.View == "" && len(d.HoldOut) > 0:
		return errors.New("data.hold_out is for STAR's benchmark tasks: set data.view too")
	case d.View == "":
		return nil
	case d.View != star.Actions.Name && d.View != star.Replies.Name:
		return fmt.Errorf("data.view is %q, but must be %s, %s or empty", d.View, star.Actions.Name, star.Replies.Name)
	case d.Corpora["star"] == 0:
		return fmt.Errorf("data.view is %s, so data.corpora needs star", d.View)
	case !slices.Contains(star.Kinds, d.Kinds):
		return fmt.Errorf("data.kinds is %q, but must be one of %s", d.Kinds, strings.Join(star.Kinds, ", "))
	}
	return nil
}
