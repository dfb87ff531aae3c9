// Package agent is what an application holds: load a model, adapt it to a few dialogues, have it
// respond, and save it.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"metatrain/episodes"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/retrieval"
	"metatrain/train"
)

// Agent is a model with its settings and, once adapted, its support set. Whatever returns one has built it, so that
// its first reply is as fast as any. It never changes, and is safe for concurrent use; calls take turns on the device, each using all its threads.
type Agent struct {
	model     *model.Model
	matcher   *matcher.Matcher // of an agent without a model, if it has been trained; else a built-in one serves
	settings  Settings
	origin    origin
	support   *support
	base      *base                                 // what it was loaded from, if that is known
	device    model.Device                          // for its sentence encoder
	encoded   encoded                               // of an agent that is an encoder alone, whose model is nil
	cache     *sync.Map                             // of its encoders' vectors, after Caching
	downloads []func(model.Download)                // who hears of an encoder that is fetched later
	stated    []string                              // keys of reply.* that Set has changed
	indexes   map[episodes.Speaker]*retrieval.Index // all that its replies draw on
}

// Settings say how an agent adapts and responds. They are saved with it.
type Settings struct {
	Seed    uint64             `yaml:"seed" json:"seed"`
	Speaker episodes.Speaker   `yaml:"speaker" json:"speaker"` // whose turns it learns and says
	Loss    train.Loss         `yaml:"loss" json:"loss"`
	Adapt   train.Adaptation   `yaml:"adapt" json:"adapt"`
	Reply   retrieval.Settings `yaml:"reply" json:"reply"`
}

// Recipe returns the settings that package train reads.
func (s Settings) Recipe() train.Recipe {
	return train.Recipe{Seed: s.Seed, Speaker: s.Speaker, Loss: s.Loss, Adapt: s.Adapt}
}

// Validate returns an error that names the first impossible setting.
func (s Settings) Validate() error { return cmp.Or(s.Recipe().Validate(), s.Reply.Validate()) }

// New returns an agent for a model that was meta-trained on the given dialogues. It keeps only
// their licences, the names of their domains and, of a user's own, hashes.
func New(m *model.Model, s Settings, trainedOn []episodes.Dialogue) (*Agent, error) {
	return (&Agent{model: m, origin: originOf(trainedOn), support: new(support)}).With(s)
}

// Settings returns a copy of the agent's settings.
func (a *Agent) Settings() Settings { return a.settings.clone() }

func (s Settings) clone() Settings {
	s.Adapt.Frozen, s.Adapt.LoRA.Targets = slices.Clone(s.Adapt.Frozen), slices.Clone(s.Adapt.LoRA.Targets)
	return s
}

// With returns the same agent with other settings.
func (a *Agent) With(s Settings) (*Agent, error) {
	changed, err := a.with(s)
	if err != nil {
		return nil, err
	}
	return changed.built(context.Background())
}

// with returns an agent that has yet to be built.
func (a *Agent) with(s Settings) (*Agent, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	if a.model == nil {
		if err := checkAlone(s); err != nil {
			return nil, err
		}
	} else if s.Reply.Choice == "head" && s.Loss.Choice == 0 && a.settings.Reply.Choice != "head" && a.settings.Reply.Choice != "" {
		return nil, errors.New("reply.choice cannot be head, since this model has not trained that head (loss.choice is 0): choose consensus")
	}
	changed := *a
	changed.settings = s.clone()
	if s.Adapt.Reading() != a.settings.Adapt.Reading() || s.Adapt.Matcher != a.settings.Adapt.Matcher || s.Reply.Prompt != a.settings.Reply.Prompt {
		changed.support = &support{dialogues: a.Support(), corrections: a.support.corrections}
	}
	return &changed, nil
}

// Model returns the agent's model, which must not be changed while the agent is in use. It is nil
// in an agent that is a sentence encoder alone.
func (a *Agent) Model() *model.Model { return a.model }

// Network returns what a training run changes: the model, or else the matcher.
func (a *Agent) Network() train.Network {
	if a.matcher != nil {
		return a.matcher
	}
	return a.model
}

// Support returns the dialogues that the agent was last adapted to. They must not be changed.
func (a *Agent) Support() []episodes.Dialogue { return a.support.dialogues }

// Adapt returns a new agent that is fine-tuned on the dialogues and holds them as its support set,
// in place of any earlier one. The owner's marks stay. Observers hear of each step.
func (a *Agent) Adapt(ctx context.Context, dialogues []episodes.Dialogue, observers ...func(train.Report)) (*Agent, error) {
	a, dialogues = a.retiring(dialogues), slices.Clone(dialogues)
	makeIDsUnique(dialogues)
	for i, d := range dialogues {
		dialogues[i].Turns = slices.Clone(d.Turns)
		if err := checkTurns(d.Turns...); err != nil {
			return nil, fmt.Errorf("dialogue %q: %w", d.ID, err)
		}
	}
	adapted, err := a.choosingEncoder(ctx, dialogues)
	if err != nil {
		return nil, err
	}
	adapted.origin, adapted.support = adapted.origin.with(dialogues), &support{dialogues: dialogues}
	adapted.support.Verdicts = a.support.Verdicts
	switch {
	case a.model == nil && len(dialogues) == 0:
		err = errors.New("there are no dialogues to adapt to")
	case a.model == nil:
		adapted.encoded, err = adapted.encodeTable(ctx)
	default:
		adapted.model, err = train.Adapt(ctx, a.model, dialogues, a.settings.Recipe(), observeAll(observers))
		if observers = nil; err == nil && adapted.model.Config().Vocabulary > a.model.Config().Vocabulary {
			adapted.settings.Reply = a.keepStated(adapted.settings.Reply, withoutSamples(adapted.settings.Reply))
		}
	}
	if err == nil {
		adapted, err = adapted.built(ctx, observers...)
	}
	if err == nil {
		err = adapted.keepWithheld(ctx)
	}
	if err != nil {
		return nil, err
	}
	return adapted, nil
}

// withoutSamples returns the settings for a model that has had only its support set to learn a script from.
// Its samples and states are then poor guides, so the precedents decide.
func withoutSamples(s retrieval.Settings) retrieval.Settings {
	s.Samples, s.ByState, s.Precedents, s.Coverage = 0, 0, max(s.Precedents, 24), max(s.Coverage, 1.5)
	return s
}

func checkTurns(turns ...episodes.Turn) error {
	for _, turn := range turns {
		if turn.Speaker != episodes.User && turn.Speaker != episodes.System {
			return fmt.Errorf("a turn's speaker is %q, but must be user or system", turn.Speaker)
		}
	}
	return nil
}
