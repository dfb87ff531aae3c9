package crosswoz

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
)

// agenda is a user's goal, and how far a dialogue has got with it.
type agenda struct {
	subgoals []*subgoal
	current  *subgoal // the one that the user last spoke of
}

// subgoal is a venue to find or a journey to plan.
type subgoal struct {
	domain  string
	wants   []*want
	offered []string // the venues last named for it, the chosen one first
	named   []string // all that ever were
}

// want is a constraint to state or, if it has neither a value nor a source, something to find out.
type want struct {
	slot, value string
	source      *subgoal // whose venue is the neighbour sought, or an end of the journey
	said, told  bool     // by the user, and by the system
}

var reference = regexp.MustCompile(`id=(\d+)`)

// newAgenda reads a goal: a list of [sub-goal, domain, slot, value, met].
func newAgenda(goal json.RawMessage) (*agenda, error) {
	var tuples [][4]any
	if err := json.Unmarshal(goal, &tuples); err != nil || len(tuples) == 0 {
		return nil, errors.New("its goal is not a list of [sub-goal, domain, slot, value]")
	}
	a, byID := new(agenda), map[float64]*subgoal{}
	for i, t := range tuples {
		id, _ := t[0].(float64)
		domain, _ := t[1].(string)
		slot, _ := t[2].(string)
		if !slices.Contains(domains, domain) || slot == "" {
			return nil, fmt.Errorf("entry %d of its goal has no known domain and slot", i+1)
		}
		if byID[id] == nil {
			byID[id] = &subgoal{domain: domain}
			a.subgoals = append(a.subgoals, byID[id])
		}
		values := written(slot, t[3])
		if len(values) == 0 {
			values = []string{""}
		}
		for _, value := range values {
			w := &want{slot: slot, value: value}
			if match := reference.FindStringSubmatch(value); match != nil {
				source, _ := strconv.ParseFloat(match[1], 64) // The pattern allows only digits.
				if w.value, w.source = "", byID[source]; w.source == nil {
					return nil, fmt.Errorf("entry %d of its goal refers to no earlier sub-goal", i+1)
				}
			}
			byID[id].wants = append(byID[id].wants, w)
		}
	}
	return a, nil
}

// agendaAfter returns a checked dialogue's agenda after some of its turns.
func agendaAfter(d episodes.Dialogue, turns int) *agenda {
	a, _ := newAgenda(d.Goal)
	for i, acts := range actsOf(d.Turns[:turns]) {
		a.hear(d.Turns[i].Speaker, acts)
	}
	return a
}

// finished reports whether every constraint was stated and every question answered.
func (a *agenda) finished() bool { return !slices.ContainsFunc(a.subgoals, (*subgoal).open) }

func (e *subgoal) open() bool { return slices.ContainsFunc(e.wants, (*want).open) }

func (w *want) open() bool {
	if w.isQuestion() {
		return !w.told
	}
	return !w.said
}

// isQuestion reports whether it is for the system to settle the want.
func (w *want) isQuestion() bool { return w.value == "" && (w.source == nil || w.slot == name) }

func (e *subgoal) venue() string { return cmp.Or(e.offered...) }

// voicedBy reports whether a user's act expresses the want.
func (w *want) voicedBy(a act) bool {
	switch {
	case w.source != nil && w.slot == name:
		return a.Intent == selection && a.Value == w.source.domain
	case w.source != nil:
		return a.Slot == w.slot && slices.Contains(w.source.named, a.Value)
	}
	return a.Slot == w.slot && a.Value == w.value
}

func (a *agenda) hear(speaker episodes.Speaker, acts []act) {
	if speaker == episodes.User {
		a.turnTo(acts)
	}
	e := a.current
	if e == nil {
		return
	}
	acts = list.Where(acts, func(x act) bool { return x.Domain == e.domain })
	var names []string
	for _, x := range acts {
		if x.Slot == name && x.Value != "" && !hasIntent(acts, selection) { // else it is the neighbour's
			names = append(names, x.Value)
		}
	}
	if len(names) > 0 {
		e.offered, e.named = names, append(e.named, names...)
	}
	for _, w := range e.wants {
		if speaker == episodes.User {
			w.said = w.said || slices.ContainsFunc(acts, w.voicedBy)
		} else {
			w.told = w.told || slices.ContainsFunc(acts, func(x act) bool { return x.Slot == w.slot && x.Value != "" })
		}
		// A user may pick the venue out of a list of neighbours that an earlier sub-goal turned up.
		w.told = w.told || w.slot == name && len(names) > 0
	}
}

// turnTo finds the sub-goal that a user's turn is about: of the open ones in its domain, the one of
// which it voices the most. In doubt the user stays with the current one.
func (a *agenda) turnTo(acts []act) {
	about := list.Where(append([]*subgoal{a.current}, a.subgoals...), func(e *subgoal) bool {
		return e != nil && e.domain == topicOf(acts) && (e == a.current || e.open())
	})
	voiced := func(e *subgoal) int {
		return list.Count(e.wants, func(w *want) bool {
			return e.open() && (w.open() || e.venue() == "") && slices.ContainsFunc(acts, w.voicedBy)
		})
	}
	if len(about) > 0 {
		a.current = list.Best(about, voiced)[0]
	}
}

// fulfilled reports whether, besides being finished, every sub-goal ended at a venue that meets its
// constraints, unless the database has none that does.
func (db *database) fulfilled(a *agenda) bool {
	for _, e := range list.Where(a.subgoals, func(e *subgoal) bool { return isVenue(e.domain) }) {
		slots := map[string]string{}
		for _, w := range e.wants {
			if wanted := plain(informing(e.domain, w.slot, w.value)); w.source != nil {
				slots[nearby+w.source.domain] = w.source.venue()
			} else if w.value != "" {
				slots[wanted.Slot] = strings.TrimSpace(slots[wanted.Slot] + " " + wanted.Value)
			}
		}
		fitting, exact := db.lookup(e.domain, slots)
		if exact && !slices.ContainsFunc(fitting, func(v row) bool { return v[name][0] == e.venue() }) {
			return false
		}
	}
	return a.finished()
}
