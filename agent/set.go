package agent

import (
	"errors"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/settings"
	"metatrain/retrieval"
)

// Set is With for assignments such as "reply.samples=8". They are the user's word, which is last:
// adapting to a foreign script changes some keys of reply, but never one that was set here.
func (a *Agent) Set(assignments ...string) (*Agent, error) {
	s, stated := a.Settings(), slices.Clone(a.stated)
	for _, assignment := range assignments {
		if err := settings.Set(&s, assignment); err != nil {
			return nil, err
		}
		key, _, _ := strings.Cut(assignment, "=")
		if key, isReply := strings.CutPrefix(strings.TrimSpace(key), "reply."); isReply {
			stated = append(stated, key)
		}
	}
	if r := s.Reply; a.model == nil && s.Speaker == episodes.System && r.IsBot() && !r.Improvise && r.Precedents > 0 && slices.Contains(stated, "precedents") {
		return nil, errors.New("a bot's matcher weighs all support replies, and hears reply.precedents only with reply.improvise=true")
	}
	changed, err := a.With(s)
	if err == nil {
		changed.stated = stated
	}
	return changed, err
}

// keepStated returns the changed settings, but for the keys that the user has set.
func (a *Agent) keepStated(own, changed retrieval.Settings) retrieval.Settings {
	values := settings.Flatten(own)
	for _, key := range a.stated {
		_ = settings.Set(&changed, key+"="+values[key]) // Set has taken this key before
	}
	return changed
}
