// Package agent is what an application holds: load a model, adapt it to a few dialogues, have it
// respond, and save it.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"metatrain/episodes"
	"metatrain/internal/settings"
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
	table     encoder                               // of an agent that is an encoder alone, with the vectors of its table
	cache     *sync.Map                             // of its encoders' vectors, after Caching
	downloads []func(model.Download)                // who hears of an encoder that is fetched later
	stated    []string                              // keys of reply that Set has changed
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

// ErrOnlyRetrieves is returned for what takes a language model, by an agent that is a sentence encoder alone.
var ErrOnlyRetrieves = errors.New("this model is a sentence encoder, which only retrieves: choose a language model, such as HuggingFaceTB/SmolLM2-135M")

// With returns the same agent with other settings.
func (a *Agent) With(s Settings) (*Agent, error) {
	if err := a.check(s); err != nil {
		return nil, err
	}
	changed, was := *a, a.settings
	if changed.settings = s.clone(); s.Adapt.Reading() != was.Adapt.Reading() || s.Adapt.Matcher != was.Adapt.Matcher || s.Reply.Prompt != was.Reply.Prompt {
		changed.support = &support{dialogues: a.Support(), corrections: a.support.corrections}
	}
	return changed.built(context.Background())
}

// check refuses settings that the agent cannot follow.
func (a *Agent) check(s Settings) error {
	switch err := s.Validate(); {
	case err != nil:
		return err
	case a.model == nil && s.Adapt.Steps > 0:
		return fmt.Errorf("adapt.steps must be 0, since %w", ErrOnlyRetrieves)
	case a.model == nil && s.Reply.Choice == "head":
		return fmt.Errorf("reply.choice cannot be head, since %w", ErrOnlyRetrieves)
	case s.Reply.Choice == "head" && s.Loss.Choice == 0 && a.settings.Reply.Choice != "head" && a.settings.Reply.Choice != "":
		return errors.New("reply.choice cannot be head, since this model has not trained that head (loss.choice is 0): choose consensus")
	}
	return nil
}

// Set is With for assignments such as "reply.samples=8". They are the user's word, which is last:
// adapting to a foreign script changes some keys of reply, but never one that was set here.
func (a *Agent) Set(assignments ...string) (*Agent, error) {
	s, changed := a.Settings(), *a
	for _, assignment := range assignments {
		if err := settings.Set(&s, assignment); err != nil {
			return nil, err
		} else if key, _, _ := strings.Cut(strings.TrimSpace(assignment), "="); strings.HasPrefix(key, "reply.") {
			changed.stated = append(slices.Clip(changed.stated), strings.TrimSpace(key))
		}
	}
	if r := s.Reply; a.model == nil && s.Speaker == episodes.System && r.IsBot() && r.Sources == "" && r.Precedents > 0 && slices.Contains(changed.stated, "reply.precedents") {
		return nil, errors.New("a bot's matcher weighs all support replies, and hears reply.precedents only with reply.sources=precedents")
	}
	return changed.With(s)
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
	adapted := *a
	adapted.origin, adapted.support = a.origin.retiring(a.Support(), dialogues).with(dialogues), &support{corrections: corrections{Verdicts: a.support.Verdicts}}
	err := adapted.support.hold(dialogues...)
	if err == nil {
		err = adapted.chooseEncoder(ctx)
	}
	switch {
	case err != nil:
	case a.model == nil && len(dialogues) == 0:
		err = errors.New("there are no dialogues to adapt to")
	case a.model == nil:
		adapted.table, _, err = adapted.encodeTable(ctx)
	default:
		adapted.model, err = train.Adapt(ctx, a.model, adapted.Support(), a.settings.Recipe(), observeAll(observers))
		if observers = nil; err == nil && adapted.model.Config().Vocabulary > a.model.Config().Vocabulary {
			own := settings.Flatten(adapted.settings)
			adapted.settings.Reply = withoutSamples(adapted.settings.Reply)
			for _, key := range a.stated {
				_ = settings.Set(&adapted.settings, key+"="+own[key]) // Set has taken this key before
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return adapted.keepingWithheld(ctx, observers...)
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
