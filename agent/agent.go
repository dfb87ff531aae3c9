// Package agent is what an application holds: load a model, adapt it to a few dialogues, have it
// respond, and save it.
package agent

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"sync"

	"metatrain/episodes"
	"metatrain/model"
	"metatrain/retrieval"
	"metatrain/train"
)

// Agent is a model with its settings and, once adapted, its support set. It never changes, and is
// safe for concurrent use; calls take turns on the device, each using all its threads.
type Agent struct {
	model    *model.Model
	settings Settings
	origin   origin
	support  *support
}

// support is a support set, indexed when it is first needed.
type support struct {
	dialogues []episodes.Dialogue
	mu        sync.Mutex
	index     *retrieval.Index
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
	s.Adapt.Frozen = slices.Clone(s.Adapt.Frozen)
	return s
}

// With returns the same agent with other settings.
func (a *Agent) With(s Settings) (*Agent, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	changed := *a
	changed.settings = s.clone()
	return &changed, nil
}

// Model returns the agent's model, which must not be changed while the agent is in use.
func (a *Agent) Model() *model.Model { return a.model }

// Support returns the dialogues that the agent was last adapted to. They must not be changed.
func (a *Agent) Support() []episodes.Dialogue { return a.support.dialogues }

// Adapt returns a new agent that is fine-tuned on the dialogues and holds them as its support set,
// in place of any earlier one. Observers hear of each step.
func (a *Agent) Adapt(ctx context.Context, dialogues []episodes.Dialogue, observers ...func(train.Report)) (*Agent, error) {
	dialogues = slices.Clone(dialogues)
	for i, d := range dialogues {
		dialogues[i].Turns = slices.Clone(d.Turns)
		if err := checkTurns(d.Turns...); err != nil {
			return nil, fmt.Errorf("dialogue %q: %w", d.ID, err)
		}
	}
	m, err := train.Adapt(ctx, a.model, dialogues, a.settings.Recipe(), func(r train.Report) {
		for _, observe := range observers {
			observe(r)
		}
	})
	if err != nil {
		return nil, err
	}
	return &Agent{m, a.settings, a.origin.with(dialogues), &support{dialogues: dialogues}}, nil
}

func (a *Agent) index(ctx context.Context) (_ *retrieval.Index, err error) {
	s := a.support
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.index == nil {
		s.index, err = retrieval.NewIndex(ctx, a.model, s.dialogues)
	}
	return s.index, err
}

// Reply is an agent's next turn.
type Reply struct {
	Speaker    episodes.Speaker
	Text       string
	Source     string                // retrieval.Generated or retrieval.Retrieved
	Candidates []retrieval.Candidate // all that were considered, this reply first
}

// Respond returns the next turn of a dialogue, as the agent's speaker. An agent for both speakers
// answers whoever spoke last, and opens as the system.
func (a *Agent) Respond(ctx context.Context, history []episodes.Turn) (Reply, error) {
	speaker := a.settings.Speaker
	if speaker == episodes.Both {
		if speaker = episodes.System; len(history) > 0 {
			speaker = history[len(history)-1].Speaker.Other()
		}
	}
	return a.RespondAs(ctx, speaker, history)
}

// RespondAs returns the next turn as the given speaker. The same seed and history give the same reply.
func (a *Agent) RespondAs(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn) (Reply, error) {
	index, err := a.index(ctx)
	if err := cmp.Or(err, checkTurns(history...), checkTurns(episodes.Turn{Speaker: speaker})); err != nil {
		return Reply{}, err
	}
	hash := fnv.New64a()
	writeTurns(hash, history)
	candidates, err := index.Candidates(ctx, history, speaker, a.settings.Reply, rand.New(rand.NewPCG(a.settings.Seed, hash.Sum64())))
	if err != nil {
		return Reply{}, err
	}
	return Reply{speaker, candidates[0].Text, candidates[0].Source, candidates}, nil
}

// Likelihood is how surprising a reply is.
type Likelihood struct {
	Bits   float64 // −log2 of its probability
	Tokens int     // its end mark included
}

// Score returns the likelihood of a reply to history, under the model mixed with its support set.
func (a *Agent) Score(ctx context.Context, history []episodes.Turn, reply episodes.Turn) (l Likelihood, err error) {
	turns := append(slices.Clip(history), reply)
	index, err := a.index(ctx)
	if err := cmp.Or(err, ctx.Err(), checkTurns(turns...)); err != nil {
		return l, err
	}
	tree := a.model.Tree(turns)
	tree[len(history)].Weight = 1
	l.Bits, l.Tokens, err = a.model.Surprise([]model.Tree{tree}, index.Memory())
	return l, err
}

// Rank returns the next-utterance head's score for each reply to history. A higher one fits better.
func (a *Agent) Rank(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn, replies []string) ([]float64, error) {
	if err := cmp.Or(ctx.Err(), checkTurns(history...), checkTurns(episodes.Turn{Speaker: speaker})); err != nil {
		return nil, err
	}
	return a.model.Rank(history, speaker, replies)
}

func checkTurns(turns ...episodes.Turn) error {
	for _, turn := range turns {
		if turn.Speaker != episodes.User && turn.Speaker != episodes.System {
			return fmt.Errorf("a turn's speaker is %q, but must be user or system", turn.Speaker)
		}
	}
	return nil
}
