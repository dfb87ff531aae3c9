package matcher

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"metatrain/episodes"
)

// Support is a support set as a matcher reads it: its slots, and the system's turns as examples of what
// to do next. It never changes, and is safe for concurrent use.
type Support struct {
	matcher   *Matcher `snapshot:"-"`
	tracker   *tracker `snapshot:"-"`
	dialogues [][]*Turn
	digests   []digest // of those, or zeros for one that has none
	lexicon   lexicon
	slots     []*slot
	keys      map[string]int // the slot of each field's key
	subject   subject        // of its requests and general questions
	openings  subject        // of its first turns
	examples  []*Example
	sketches  []sketch         // of those
	wordings  []*Example       // the first with each template
	defaults  map[int]*Mention // by slot: what the system takes where several users named nothing
	tools     map[string]*tool
	asked     slotSet // by the system
	confirmed slotSet // that a confirmation names, or the call after one
}

// Read returns the support set as the matcher reads it. Labels, where turns have them, overrule its heads.
// If earlier is not nil, it is the reading of the first dialogues by a matcher with the same encoder and LoRA.
func (m *Matcher) Read(ctx context.Context, dialogues []episodes.Dialogue, earlier *Support) (*Support, error) {
	return m.readAll(ctx, dialogues, nil, cmp.Or(earlier, new(Support)).dialogues)
}

// readAll is Read. known are dialogues that this matcher has read, and encoded has the states of the first ones.
func (m *Matcher) readAll(ctx context.Context, dialogues []episodes.Dialogue, known map[digest][]*Turn, encoded [][]*Turn) (_ *Support, err error) {
	all, digests := make([][]*Turn, len(dialogues)), digestsOf(dialogues)
	var unread []int
	for d, dialogue := range dialogues {
		if all[d] = unslotted(known[digests[d]], len(dialogues) > reclustered); all[d] != nil {
			continue
		}
		if all[d], err = m.turnsOf(dialogue); err != nil {
			return nil, fmt.Errorf("dialogue %.80q: %w", dialogue.ID, err)
		}
		for i, t := range all[d] {
			if d < min(len(encoded), LessonSize) {
				t.states, t.meanings, t.words = encoded[d][i].states, encoded[d][i].meanings, slices.Clone(encoded[d][i].words)
			}
		}
		unread = append(unread, d)
	}
	l, aligned := lexiconOf(all...), sync.OnceValue(func() [][]string { return varying(all[:min(len(all), LessonSize)]) })
	for len(unread) > 0 {
		var batch []reading
		for tokens := 0; tokens < batchTokens && len(batch) < len(unread); {
			d := unread[len(batch)]
			r := reading{turns: all[d], own: lexiconOf(all[d])}
			if d < LessonSize {
				r.varying = aligned()[d]
			}
			batch, tokens = append(batch, r), tokens+tokensOf(r.turns...)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		} else if err := m.encodeAndRead(batch, l); err != nil {
			return nil, err
		}
		for _, d := range unread[:len(batch)] {
			for _, t := range all[d] {
				if l.share(t); d >= LessonSize {
					t.states = nil
				}
			}
		}
		unread = unread[len(batch):]
	}
	s := m.supportOf(all)
	s.digests = digests
	return s, nil
}

// supportOf induces the slots of dialogues that have been read, and collects their examples.
func (m *Matcher) supportOf(dialogues [][]*Turn) *Support {
	s := &Support{
		matcher: m, tracker: newTracker(), dialogues: dialogues, lexicon: lexiconOf(dialogues...), slots: induceSlots(dialogues),
		keys: map[string]int{}, defaults: map[int]*Mention{}, tools: map[string]*tool{},
	}
	slotsOf := map[string][]int{} // the fields with each key
	for _, t := range slices.Concat(dialogues...) {
		s.lexicon.learnSenses(t)
		for _, m := range t.Mentions {
			if !t.said() && m.Slot >= 0 {
				slotsOf[m.Key] = append(slotsOf[m.Key], m.Slot)
			}
		}
	}
	for key, slots := range slotsOf {
		s.keys[key] = commonest(slots)
	}
	renumbered, templates := renumbering(s.slots), map[string]bool{}
	for d, turns := range dialogues {
		s.addExamples(d, turns, renumbered)
	}
	for _, e := range s.examples {
		if e.Role == System && !templates[e.template] {
			templates[e.template], s.wordings = true, append(s.wordings, e)
		}
	}
	s.subject = subjectOf(s.examples, m.network.frozen.Width, func(e *Example) bool { return e.Before.User == e.Before.goal || e.Pinned() })
	s.openings = subjectOf(s.examples, m.network.frozen.Width, func(e *Example) bool { return e.Before.System == nil })
	s.findDefaults()
	s.findTools()
	return s
}

func (s *Support) addExamples(dialogue int, turns []*Turn, renumbered map[int]int) {
	var state State
	for i, t := range turns {
		for _, m := range t.Mentions {
			if n, known := s.keys[m.Key]; known && !t.said() {
				m.Slot = n
			}
		}
		if t.asked = t.kept.renumbered(renumbered); t.asked == nil {
			t.asked = s.askedBy(t, answerTo(turns[i:], state))
		}
		if t.Role == System || t.Role == Call {
			s.addExample(exampleOf(t, dialogue, state))
		}
		state = state.after(turns[:i+1])
	}
}

// answerTo returns the slots that the other speaker gives after the first of some turns. What the system only repeats is no answer.
func answerTo(turns []*Turn, before State) (given slotSet) {
	for _, m := range orEmpty(find(turns[1:], (*Turn).said)).Mentions {
		if turns[0].Role != User || !before.known.has(m.Slot) && find(turns[0].Mentions, func(own *Mention) bool { return own.Slot == m.Slot }) == nil {
			given = given.with(m.Slot)
		}
	}
	return given
}

func (s *Support) addExample(e *Example) {
	s.examples, s.sketches = append(s.examples, e), append(s.sketches, sketchOf(e.Before, e.reply))
	for _, slot := range e.asked {
		s.asked = s.asked.with(slot)
	}
	for i, m := range e.Mentions {
		if e.Role == System && e.Acts.Has(Confirm) || e.Role == Call && e.Before.confirming() {
			s.confirmed = s.confirmed.with(m.Slot)
			if e.Places[i].wasSaid && m.Text == strings.ToLower(m.Text) && len(m.Text) > 3 { // common words, which another customer may choose too
				s.lexicon.arguments[m.Text] = max(s.lexicon.arguments[m.Text], 2)
			}
		}
	}
}

// findDefaults notes, for each slot, the value that the system took in most of the dialogues where the user named
// none. Two dialogues may be one customer's, so a value that could tell who that is must be in three, and in all such.
func (s *Support) findDefaults() {
	type value struct {
		slot   int
		folded string // "" for any
	}
	var places []Place
	dialogues := map[value]map[int]bool{}
	for _, e := range s.examples {
		for _, p := range e.Places {
			if p.Grounded() || e.Role != Call && e.Acts.Lead() != Confirm || p.folded == "" {
				continue
			}
			places = append(places, p)
			for _, v := range []value{{p.Slot, p.folded}, {p.Slot, ""}} {
				if dialogues[v] == nil {
					dialogues[v] = map[int]bool{}
				}
				dialogues[v][e.Dialogue] = true
			}
		}
	}
	for _, p := range places {
		n, all := len(dialogues[value{p.Slot, p.folded}]), len(dialogues[value{p.Slot, ""}])
		if s.defaults[p.Slot] == nil && (n > 2 && n == all || n > 1 && 2*n >= all && !identifying.MatchString(p.Text)) {
			s.defaults[p.Slot] = p.Mention
		}
	}
}

// identifying matches a value that is long, or has three digits, two capitals or an @.
var identifying = regexp.MustCompile(`.{17}|(\d.*){3}|(\p{Lu}.*){2}|@`)

// Examples returns the system's turns and calls, in the support set's order.
func (s *Support) Examples() []*Example { return s.examples }
