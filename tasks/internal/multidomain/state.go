package multidomain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/loglinear"
)

// State has each filled slot's value, by domain and then by slot.
type State map[string]map[string]string

// stateOf returns a labelled state, with the first way to say each value.
func stateOf(belief []episodes.SlotValue) State {
	s := State{}
	for _, b := range belief {
		if s[b.Domain] == nil {
			s[b.Domain] = map[string]string{}
		}
		if len(b.Values) > 0 {
			s[b.Domain][b.Slot] = b.Values[0]
		}
	}
	return s
}

// Tracker updates a state from acts. After a turn, each slot of its domain keeps its value, loses it, or takes
// another. The system's turns count too if the support set gives a state after them.
type Tracker struct {
	*Ontology
	speakers map[episodes.Speaker]bool
	tracked  map[string]bool        // the domains and the slots that the states have
	rewrites map[[2]string][]string // by slot and value, what the states have often had in its place
	choose   loglinear.Chooser
}

// The priors hold where the support set is silent: a value counts once the user has said it.
var stateFitting = loglinear.Fitting{Precision: 0.5, Rate: 0.3, Prior: map[string]float32{
	"user said": 3, "system said": -3, "lose": -2, "earlier": -2, "added": -3, "rewritten": -3, "loses what fails": 2,
}}

// often is how many times the states must have had one value in place of another before that is an option.
const often = 3

// NewTracker learns from the states of some dialogues, whose turns have been read.
func (o *Ontology) NewTracker(support []episodes.Dialogue, read [][]Turn) *Tracker {
	k := &Tracker{Ontology: o, speakers: map[episodes.Speaker]bool{}, tracked: map[string]bool{}, rewrites: map[[2]string][]string{}}
	var steps []*step
	var states [][2]map[string]string // the domain's, on either side of each step
	rewritten := map[[3]string]int{}
	for n, d := range support {
		before, style := State{}, styleOf(read[n])
		for i, t := range d.Turns {
			if t.Speaker == episodes.System && notes(t).Belief == nil {
				continue
			}
			s, after := k.newStep(read[n][:i+1], style), stateOf(notes(t).Belief)
			for _, name := range o.slots[s.domain] {
				old, to := before[s.domain][name], after[s.domain][name]
				if to != "" {
					k.tracked[s.domain], k.tracked[name] = true, true
				}
				if from := s.inForce(name, old); to != "" && from != "" && to != from && to != old {
					if rewritten[[3]string{name, from, to}]++; rewritten[[3]string{name, from, to}] == often {
						k.rewrites[[2]string{name, from}] = append(k.rewrites[[2]string{name, from}], to)
					}
				}
			}
			steps, states = append(steps, s), append(states, [2]map[string]string{before[s.domain], after[s.domain]})
			k.speakers[t.Speaker], before = true, after
		}
	}
	k.choose = stateFitting.Fit(func(teach loglinear.Chooser) {
		for i, s := range steps {
			s.update(states[i][0], states[i][1], teach)
		}
	})
	return k
}

// styleOf returns the words that the system has used. Those who label states differ: some enter a name
// that was offered, and others never do. Where they have also played the system, its words tell them apart.
func styleOf(turns []Turn) loglinear.Option {
	var tokens []string
	for _, t := range turns {
		if t.Speaker == episodes.System {
			tokens = append(append(tokens, t.tokens...), "$", "^")
		}
	}
	return grams(tokens, 0.1)
}

// Follow returns the state after some turns, given that after the first few. To follow a dialogue from its start
// each time lets what it has since shown of its style revise the earlier choices.
func (k *Tracker) Follow(known State, from int, turns []Turn) State {
	state, style := State{}, styleOf(turns)
	maps.Copy(state, known)
	for i := from; i < len(turns); i++ {
		if k.speakers[turns[i].Speaker] {
			s := k.newStep(turns[:i+1], style)
			state[s.domain] = s.update(state[s.domain], nil, k.choose)
		}
	}
	return state
}

// said returns the value that a turn has for a slot: all of them for a list, and else the first.
func (o *Ontology) said(t Turn, s slot) string {
	var values []string
	for _, a := range t.Acts {
		if a.Domain == s.domain && a.Slot == s.name && a.Value != "" && (values == nil || o.lists[s]) {
			values = list.With(values, a.Value)
		}
	}
	return strings.Join(values, " ")
}

// step is a turn, as the evidence for changes to its domain's slots.
type step struct {
	*Tracker
	turns        []Turn
	own, other   Turn // the other speaker's last about the domain
	speaker      string
	domain       string
	earlier      string // the topic before
	subject      Row    // under discussion, if any is
	facts        []string
	words, style loglinear.Option
}

func (k *Tracker) newStep(turns []Turn, style loglinear.Option) *step {
	t, before := turns[len(turns)-1], turns[:len(turns)-1]
	s := &step{Tracker: k, turns: turns, own: t, speaker: string(t.Speaker), domain: t.topic, earlier: lastTopic(before), words: grams(t.tokens, 0.3), style: style}
	for _, earlier := range before {
		if earlier.Speaker != t.Speaker && earlier.topic == s.domain {
			s.other = earlier
		}
	}
	name, _ := k.lastName(turns, s.domain)
	s.subject = k.rows[[2]string{s.domain, name}]
	s.facts = []string{"any", when(s.earlier != s.domain, "new topic")}
	for _, turn := range []Turn{t, s.other} {
		for _, a := range turn.Acts {
			s.facts = append(s.facts, when(k.hasDomain(a), fmt.Sprint(turn.Speaker, a.Intent, k.group(slot{a.Domain, a.Slot}), a.Domain == s.domain)))
		}
	}
	return s
}

// inForce returns the value that the user has just given a slot, or else its old one.
func (s *step) inForce(name, old string) string {
	return cmp.Or(when(s.own.Speaker == episodes.User, s.said(s.own, slot{s.domain, name})), old)
}

func (s *step) fails(name, value string) bool {
	return s.subject != nil && value != "" && !s.db.Meets(s.subject, name, value)
}

// change is an option of a slot's.
type change struct{ value, how string }

// update returns the domain's values after the step. Each slot's choice is evidence for those after it.
func (s *step) update(before, truth map[string]string, choose loglinear.Chooser) map[string]string {
	if !s.tracked[s.domain] && s.db.Rows[s.domain] == nil {
		return nil
	}
	after, made := map[string]string{}, []string(nil)
	for _, name := range s.slots[s.domain] {
		changes, evidence := s.changes(name, before[name])
		c := changes[0]
		if len(changes) > 1 {
			options := s.options(name, before, changes, slices.Concat(evidence, made))
			c = changes[choose(options, func(i int) bool { return same(changes[i].value, truth[name]) })]
			made = append(made, when(c.how != "", c.how+s.group(slot{s.domain, name})))
		}
		if c.value != "" {
			after[name] = c.value
		}
	}
	return after
}

// changes returns what a slot may do, of which the first is to keep its value, and the evidence on an earlier value.
func (s *step) changes(name, old string) (changes []change, evidence []string) {
	at := slot{s.domain, name}
	said := when(s.tracked[name] || s.own.Speaker == episodes.User, s.said(s.own, at))
	earlier, evidence := s.earlierValue(at)
	all := []change{{old, ""}, {"", "lose"}, {said, s.speaker + " said"}, {earlier, "earlier"}, {when(s.lists[at] && old != "" && said != "", old+" "+said), "added"}}
	for _, value := range s.rewrites[[2]string{name, s.inForce(name, old)}] {
		all = append(all, change{value, "rewritten"})
	}
	for _, c := range all {
		if !slices.ContainsFunc(changes, func(other change) bool { return other.value == c.value }) {
			changes = append(changes, c)
		}
	}
	return changes, evidence
}

// options weighs each change by some facts, alone and in pairs, and by the words.
func (s *step) options(name string, before map[string]string, changes []change, inputs []string) []loglinear.Option {
	at, failed := slot{s.domain, name}, 0
	for other, value := range before {
		failed += count(s.fails(other, value))
	}
	old, said := before[name], s.said(s.own, at)
	single := facts(slices.Concat(s.facts, inputs, []string{
		when(old != "", "held"), when(said != "", "stated"), when(said != "" && said == old, "stated again"),
		when(s.fails(name, old), "subject fails it"), when(failed > 0, "subject fails some"), when(s.fails(name, said), "subject fails the new"),
		when(before[s.db.Key] != "", "key held"), fmt.Sprint("holds ", min(2, len(before))), when(s.said(s.other, at) != "", "stated by the other"),
		when(slices.ContainsFunc(s.own.Acts, func(a episodes.Act) bool { return a.Slot == name && a.Value == "" }), "asked for"),
	})...)
	options, pairs := make([]loglinear.Option, len(changes)), single.Pairs()
	for i, c := range changes[1:] {
		o, how := &options[i+1], s.speaker+c.how
		o.Add(1, c.how)
		o.If(c.how == "lose" && s.fails(name, old), "loses what fails")
		o.Add(1, "value", name, how, when(c.how == "rewritten", c.value), when(c.how != "earlier", s.inForce(name, old)))
		o.If(s.fails(name, c.value), "subject fails the change", how)
		o.If(c.value != "" && c.value == before[s.db.Key], "the key's value", how)
		o.Cross(single, "any slot", how)
		o.Cross(single, "kind", s.kind(at), how)
		o.Cross(single, "slot", name, how)
		o.Cross(pairs, "pair", s.group(at), how)
		o.Cross(s.words, "words", s.group(at), how)
		o.Cross(s.style, "style", s.group(at), when(name != s.db.Key || c.how == "lose", how))
	}
	return options
}

// earlierValue returns a value that a slot may take though the turn's acts do not give it one, and where it is from: the
// row that was last named, for a key or a link, and else what the other speaker has said.
func (s *step) earlierValue(at slot) (value string, origin []string) {
	table := cmp.Or(s.links[at], when(at.name == s.db.Key, at.domain))
	if table == "" {
		return when(s.tracked[at.name], s.said(s.other, at)), nil
	}
	value, turn := s.lastName(s.turns, table)
	if value == "" {
		return "", nil
	}
	origin = []string{fmt.Sprint("named ", min(3, len(s.turns)-1-turn)), when(table == s.earlier, "from the last topic")}
	for _, a := range slices.Concat(s.own.Acts, s.other.Acts) {
		origin = append(origin, when(a.Value == table, "referred to"))
	}
	for _, t := range s.turns[max(0, len(s.turns)-4):] {
		for _, a := range t.Acts {
			origin = append(origin, when(a.Domain == table && s.links[slot{a.Domain, a.Slot}] == s.domain && at.name != s.db.Key, "its links were discussed"))
		}
	}
	return value, origin
}
