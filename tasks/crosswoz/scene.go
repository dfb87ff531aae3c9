package crosswoz

import (
	"slices"

	"metatrain/episodes"
)

// scene is what a dialogue's acts have established so far.
type scene struct {
	topic        string            // the domain under discussion
	venue        map[string]string // by domain, the one last named
	turns        map[string]int    // by domain, the user's
	user, system []act             // each side's latest turn
	said         string            // the user's latest words, where words are heard
	told         string            // and all of the system's
	source       string            // the topic before the user's latest turn
}

func newScene() *scene { return &scene{venue: map[string]string{}, turns: map[string]int{}} }

// read is hear, for a turn whose words are known too.
func (s *scene) read(turn episodes.Turn, acts []act) {
	if s.hear(turn.Speaker, acts); turn.Speaker == episodes.User {
		s.said = turn.Text
	} else {
		s.told += "^" + turn.Text + "$"
	}
}

func (s *scene) hear(speaker episodes.Speaker, acts []act) {
	if speaker == episodes.User {
		s.user, s.source = acts, s.topic
	} else {
		s.system = acts
	}
	if topic := topicOf(acts); topic != "" {
		s.topic = topic
		s.turns[topic] += count(speaker == episodes.User)
	}
	for _, a := range slices.Backward(acts) { // so that the first of several offers stays
		if a.Slot == name && a.Value != "" {
			s.venue[a.Domain] = a.Value
		}
	}
}

// topicOf returns the domain that a turn is about, or "" if it has none. A turn that looks for a
// hotel near a sight names the sight, so what is sought counts before what is stated.
func topicOf(acts []act) string {
	for _, intent := range []string{selection, request, noOffer, recommend, inform} {
		for _, a := range slices.Backward(acts) {
			if a.Intent == intent && slices.Contains(domains, a.Domain) {
				return a.Domain
			}
		}
	}
	return ""
}

// constraints returns the constraints on the topic in the user's latest turn, by slot, as a state would
// hold them.
func (s *scene) constraints() map[string]string {
	constraints := map[string]string{}
	for _, a := range withIntent(s.user, inform) {
		slot, words := mention(a)
		switch {
		case a.Domain != s.topic || a.Value == no:
		case slot == dishes || slot == facilities:
			constraints[slot] = sentence(constraints[slot], words)
		default:
			constraints[slot] = words
		}
	}
	for _, a := range withIntent(s.user, selection) {
		if a.Domain == s.topic {
			constraints[nearby+a.Value] = s.venue[a.Value]
			delete(constraints, name) // it is the neighbour's
		}
	}
	return constraints
}

// searching reports whether the user's latest turn asks for a venue, rather than about one.
func (s *scene) searching() bool {
	return slices.Contains(s.user, requesting(s.topic, name)) || len(withIntent(s.user, selection)) > 0
}

func (s *scene) latest(speaker episodes.Speaker) []act {
	if speaker == episodes.User {
		return s.user
	}
	return s.system
}
