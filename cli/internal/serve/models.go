package serve

import (
	"context"
	"fmt"
	"log"
	"sync"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/checkpoint"
	"metatrain/internal/text"
	"metatrain/model"
)

// Model is an agent that follows its folder, so that a correction needs no restart.
type Model struct {
	dir  string
	tune func(*agent.Settings) error

	mu     sync.Mutex
	agent  *agent.Agent
	digest string // of the checkpoint that was last tried
}

// Load opens the models in some folders. tune changes their settings, now and after each correction.
func Load(dirs []string, device model.Device, tune func(*agent.Settings) error) ([]*Model, error) {
	var models []*Model
	for _, dir := range dirs { // before loading, so that a save in between is not missed
		models = append(models, &Model{dir: dir, tune: tune, digest: checkpoint.Digest(dir)})
	}
	agents, err := agent.LoadAll(dirs, device)
	if err != nil {
		return nil, err
	}
	for i, m := range models {
		if m.agent, err = m.tuned(agents[i]); err != nil {
			return nil, err
		}
	}
	return models, nil
}

// Agent returns the one that answers at present.
func (m *Model) Agent() *agent.Agent {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.agent
}

func (m *Model) tuned(a *agent.Agent) (*agent.Agent, error) {
	settings := a.Settings()
	if err := m.tune(&settings); err != nil {
		return nil, err
	}
	return a.With(settings)
}

// current returns the agent that the folder holds now. Each request looks, so none that comes after
// a correction gets the old answer. A folder that cannot be loaded leaves the agent as it was.
func (m *Model) current(ctx context.Context, log *log.Logger) *agent.Agent {
	m.mu.Lock()
	defer m.mu.Unlock()
	digest := checkpoint.Digest(m.dir)
	if digest == m.digest || digest == "" {
		return m.agent
	}
	m.digest = digest
	if a, err := m.reload(context.WithoutCancel(ctx)); err != nil { // for all clients, so this one's leaving must not end it
		log.Print(text.OneLine(fmt.Sprintf("warning: %s has changed, but answers as before: %v", m.dir, err)))
	} else {
		m.agent = a
		log.Print(text.OneLine(fmt.Sprintf("%s has changed, and now answers from %d support dialogues", m.dir, len(a.Support()))))
	}
	return m.agent
}

func (m *Model) reload(ctx context.Context) (*agent.Agent, error) {
	a, err := m.agent.Reload(ctx, m.dir)
	if err != nil {
		return nil, err
	}
	if a, err = m.tuned(a); err != nil {
		return nil, err
	}
	return a, warmUp(ctx, a)
}

// warmUp has an agent reply once, so that a broken one fails at once and its support set is encoded.
func warmUp(ctx context.Context, a *agent.Agent) error {
	speaker := speakerOf(a)
	_, err := a.RespondAs(ctx, speaker, []episodes.Turn{{Speaker: speaker.Other(), Text: "Hello"}})
	return err
}

// speakerOf returns the side that an agent takes as the protocol's assistant.
func speakerOf(a *agent.Agent) episodes.Speaker {
	if a.Settings().Speaker == episodes.User {
		return episodes.User
	}
	return episodes.System
}
