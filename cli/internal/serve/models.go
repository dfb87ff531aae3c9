package serve

import (
	"context"
	"fmt"
	"log"
	"sync/atomic"
	"time"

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

	agent  atomic.Pointer[agent.Agent]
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
		a, err := m.tuned(agents[i])
		if err != nil {
			return nil, err
		}
		m.agent.Store(a)
	}
	return models, nil
}

// Agent returns the one that answers at present.
func (m *Model) Agent() *agent.Agent { return m.agent.Load() }

func (m *Model) tuned(a *agent.Agent) (*agent.Agent, error) {
	settings := a.Settings()
	if err := m.tune(&settings); err != nil {
		return nil, err
	}
	return a.With(settings)
}

// followInterval is how often a model's folder is looked at, which reads one small file.
const followInterval = 250 * time.Millisecond

// follow takes up changes of the folder until ctx ends. No request waits for that: the old agent
// answers until the new one is ready.
func (m *Model) follow(ctx context.Context, log *log.Logger) {
	for ticks := time.Tick(followInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			m.refresh(ctx, log)
		}
	}
}

// refresh loads the folder if it has changed. One that cannot be loaded leaves the agent as it was.
func (m *Model) refresh(ctx context.Context, log *log.Logger) {
	digest := checkpoint.Digest(m.dir)
	if digest == m.digest || digest == "" {
		return
	}
	m.digest = digest
	if err := recovering(func() error { return m.reload(ctx) }); err == nil {
		log.Print(text.OneLine(fmt.Sprintf("%s has changed, and now answers from %d support dialogues", m.dir, len(m.Agent().Support()))))
	} else if ctx.Err() == nil {
		log.Print(text.OneLine(fmt.Sprintf("warning: %s has changed, but answers as before: %v", m.dir, err)))
	}
}

func (m *Model) reload(ctx context.Context) error {
	a, err := m.Agent().Reload(ctx, m.dir)
	if err != nil {
		return err
	}
	if a, err = m.tuned(a); err != nil {
		return err
	}
	if err := warmUp(ctx, a); err != nil {
		return err
	}
	m.agent.Store(a)
	return nil
}

// warmUp has an agent reply once, so that a broken one fails at once.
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
