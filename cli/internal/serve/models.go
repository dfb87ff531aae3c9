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

// Load opens the models in some folders, under their names. tune changes their settings, now and after each correction.
func Load(ctx context.Context, names, dirs []string, device model.Device, tune func(*agent.Settings) error) (map[string]*Model, error) {
	models := map[string]*Model{}
	for i, dir := range dirs { // before loading, so that a save in between is not missed
		models[names[i]] = &Model{dir: dir, tune: tune, digest: checkpoint.Digest(dir)}
	}
	agents, err := agent.LoadAll(dirs, device)
	for i := 0; i < len(dirs) && err == nil; i++ {
		err = models[names[i]].take(ctx, agents[i])
	}
	return models, err
}

// Agent returns the one that answers at present.
func (m *Model) Agent() *agent.Agent { return m.agent.Load() }

// take puts an agent to work once it has replied, so that a broken one fails at once.
func (m *Model) take(ctx context.Context, a *agent.Agent) (err error) {
	settings := a.Settings()
	if err = m.tune(&settings); err == nil {
		a, err = a.With(settings)
	}
	if err != nil {
		return err
	}
	if _, err := a.RespondAs(ctx, SpeakerOf(a), []episodes.Turn{{Speaker: SpeakerOf(a).Other(), Text: "Hello"}}); err != nil {
		return fmt.Errorf("the model %s: %w", m.dir, err)
	}
	m.agent.Store(a)
	return nil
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
	err := recovering(func() error {
		a, err := m.Agent().Reload(ctx, m.dir)
		if err != nil {
			return err
		}
		return m.take(ctx, a)
	})
	if err == nil {
		log.Print(text.OneLine(fmt.Sprintf("%s has changed, and now answers from %d support dialogues", m.dir, len(m.Agent().Support()))))
	} else if ctx.Err() == nil {
		log.Print(text.OneLine(fmt.Sprintf("warning: %s has changed, but answers as before: %v", m.dir, err)))
	}
}

// SpeakerOf returns the side that an agent takes in a chat, as the protocol's assistant.
func SpeakerOf(a *agent.Agent) episodes.Speaker {
	if a.Settings().Speaker == episodes.User {
		return episodes.User
	}
	return episodes.System
}
