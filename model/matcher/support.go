package matcher

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"metatrain/episodes"
	"metatrain/internal/text"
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
	names     []string       // of those
	keys      map[string]int // the slot of each field's key
	subject   subject        // of its requests and general questions
	openings  subject        // of its first turns
	examples  []*Example
	sketches  []sketch   // of those
	wordings  []*Example // the first with each template
	templates map[string]bool
	defaults  map[int]*Mention // by slot: what the system takes where several users named nothing
	tools     map[string]*tool
	asked     slotSet // by the system
	confirmed slotSet // that a confirmation names, or the call after one
}

// Example is a turn or a call of the system's in the support set.
type Example struct {
	*Turn
	Dialogue int // its place in the support set
	Before   State
	Places   []Place

	slots   slotSet    // of the places
	implied []*Mention // the fields that it was asked for and tells without their values, as "Yes, they do" does
	topic   []word     // that it repeats from the user's last turn, values aside
}

// Place is a value in an example, with where it came from.
type Place struct {
	*Mention
	WasSaid bool   // the dialogue had a value for its slot
	Field   string // the key of the result's field that it words, if any
}

// Grounded reports whether the value came from the dialogue, and not from the system itself.
func (p Place) Grounded() bool { return p.WasSaid || p.Field != "" }

// tool is what the support set's calls show of one.
type tool struct {
	calls     int
	arguments []*argument
	replies   []*Example     // that follow its results
	keys      map[string]int // how many of those have each
	status    string
	hasStatus bool
	lists     bool
}

type argument struct {
	Place // its first
	uses  int
}

// batchTokens is about how many the encoder reads at once.
const batchTokens = 2048

// LessonSize is how many dialogues the inner loop learns from, at most. Only their states are kept.
const LessonSize = 16

// Read returns the support set as the matcher reads it. Labels, where turns have them, overrule its heads.
// If earlier is not nil, it is the reading of the first dialogues by a matcher with the same encoder and LoRA.
func (m *Matcher) Read(ctx context.Context, dialogues []episodes.Dialogue, earlier *Support) (*Support, error) {
	if earlier == nil {
		return m.readAll(ctx, dialogues, nil, nil)
	}
	return m.readAll(ctx, dialogues, nil, earlier.dialogues[:min(len(earlier.dialogues), LessonSize)])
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
		unread = append(unread, d)
	}
	l, aligned := lexiconOf(all...), sync.OnceValue(func() [][]string { return varying(all[:min(len(all), LessonSize)]) })
	for len(unread) > 0 {
		var readings []reading
		var fresh [][]*Turn
		for tokens := 0; tokens < batchTokens && len(readings) < len(unread); {
			d := unread[len(readings)]
			r := reading{turns: all[d], own: lexiconOf(all[d])}
			if d < LessonSize {
				r.varying = aligned()[d]
			}
			if readings, tokens = append(readings, r), tokens+tokensOf(r.turns); d >= len(encoded) {
				fresh = append(fresh, r.turns)
				continue
			}
			for i, t := range encoded[d] {
				r.turns[i].states, r.turns[i].meanings, r.turns[i].words = t.states, t.meanings, slices.Clone(t.words)
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		} else if _, err := m.encodeAndRead(fresh, nil, readings, l); err != nil {
			return nil, err
		}
		for _, d := range unread[:len(readings)] {
			for _, t := range all[d] {
				l.share(t)
				if t.tagged = t.Mentions; d >= LessonSize {
					t.states = nil
				}
			}
		}
		unread = unread[len(readings):]
	}
	s := m.supportOf(all)
	s.digests = digests
	return s, nil
}

func tokensOf(turns []*Turn) (n int) {
	for _, t := range turns {
		n += len(t.tokens) + 2
	}
	return n
}

func (m *Matcher) encodeAndRead(fresh [][]*Turn, before []past, readings []reading, l lexicon) (after []past, err error) {
	for _, t := range slices.Concat(fresh...) {
		if t.Said() {
			t.meanings = l.meanings[t.Text]
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(fresh) > 0 {
		after, err = m.encode(fresh, before...)
	}
	if err != nil {
		return after, err
	}
	return after, m.read(readings, l, true)
}

// supportOf induces the slots of dialogues that have been read, and collects their examples.
func (m *Matcher) supportOf(dialogues [][]*Turn) *Support {
	s := &Support{
		matcher: m, tracker: newTracker(), dialogues: dialogues, lexicon: lexiconOf(dialogues...), slots: induceSlots(dialogues),
		keys: map[string]int{}, templates: map[string]bool{}, defaults: map[int]*Mention{}, tools: map[string]*tool{},
	}
	for slot := range s.slots {
		s.names = append(s.names, s.nameOf(slot))
	}
	votes := map[string]map[int]int{}
	for _, t := range slices.Concat(dialogues...) {
		s.lexicon.learnSenses(t)
		for _, m := range t.Mentions {
			if t.Said() || m.Slot < 0 {
				continue
			} else if votes[m.Key] == nil {
				votes[m.Key], s.keys[m.Key] = map[int]int{}, m.Slot
			}
			if votes[m.Key][m.Slot]++; votes[m.Key][m.Slot] > votes[m.Key][s.keys[m.Key]] {
				s.keys[m.Key] = m.Slot
			}
		}
	}
	renumbered := renumbering(s.slots)
	for d, turns := range dialogues {
		s.addExamples(d, turns, renumbered)
	}
	s.subject = subjectOf(s.examples, m.network.frozen.Width, func(e *Example) bool { return e.Before.User == e.Before.goal || e.Pinned() })
	s.openings = subjectOf(s.examples, m.network.frozen.Width, func(e *Example) bool { return e.Before.System == nil })
	s.findDefaults()
	s.findStatuses()
	return s
}

func (s *Support) addExamples(dialogue int, turns []*Turn, renumbered map[int]int) {
	var state State
	for i, t := range turns {
		given := answerTo(turns[i:], state)
		for _, m := range t.Mentions {
			if n, known := s.keys[m.Key]; known && !t.Said() {
				m.Slot = n
			}
		}
		if t.asked = t.kept.renumbered(renumbered); t.asked == nil {
			t.asked = s.askedBy(t, given, len(given) > 0)
		}
		if t.Role == System || t.Role == Call {
			s.addExample(&Example{Turn: t, Dialogue: dialogue, Before: state})
		}
		state = state.after(turns[:i+1])
	}
}

// answerTo returns the slots that the other speaker gives after the first of some turns. What the system only repeats is no answer.
func answerTo(turns []*Turn, before State) (given slotSet) {
	if i := slices.IndexFunc(turns[1:], (*Turn).Said); i >= 0 {
		for _, m := range turns[1+i].Mentions {
			if turns[0].Role != User || !before.known.has(m.Slot) && find(turns[0].Mentions, func(own *Mention) bool { return own.Slot == m.Slot }) == nil {
				given = given.with(m.Slot)
			}
		}
	}
	return given
}

func (s *Support) addExample(e *Example) {
	before := e.Before
	for _, m := range e.Mentions {
		p := Place{Mention: m, WasSaid: before.known.has(m.Slot)}
		if lead := e.Acts.Lead(); e.Role == System && lead != Confirm && lead != Request { // what is told may be of a slot's kind, and yet news
			p.WasSaid = slices.ContainsFunc(before.Turns, func(t *Turn) bool { return t.Said() && text.Holds(t.Text, m.Text) })
		}
		field := find(before.fields, func(f *Mention) bool { return f.folded == m.folded && f.Slot == m.Slot })
		if field == nil {
			field = find(before.fields, func(f *Mention) bool {
				return f.folded == m.folded && len(m.folded) > 2 || f.Slot == m.Slot && !p.WasSaid
			})
		}
		if field != nil {
			if p.Field = field.Key; e.Role == System && m.hi-m.lo > 1 && text.IsMark(m.Text) && !text.IsMark(field.Text) { // the "$" of "$95" is the wording's
				bare := *m
				bare.Start, bare.Text = e.words[m.lo+1].Start, e.Text[e.words[m.lo+1].Start:m.End]
				p.Mention = &bare
			}
		}
		e.Places, e.slots = append(e.Places, p), e.slots.with(m.Slot)
		if e.Role == System && e.Acts.Has(Confirm) || e.Role == Call && before.Open != nil && before.Open.Acts.Has(Confirm) {
			s.confirmed = s.confirmed.with(m.Slot)
			if p.WasSaid && m.Text == strings.ToLower(m.Text) && len(m.Text) > 3 { // common words, which another customer may choose too
				s.lexicon.arguments[m.Text] = max(s.lexicon.arguments[m.Text], 2)
			}
		}
	}
	for _, slot := range e.asked {
		s.asked = s.asked.with(slot)
	}
	s.examples, s.sketches = append(s.examples, e), append(s.sketches, sketchOf(before, e.reply))
	if e.Role == Call {
		s.addCall(e)
		return
	}
	for _, field := range before.fields {
		if before.requested.has(field.Slot) && !e.slots.has(field.Slot) && e.Acts.Has(Inform) && !e.Pinned() {
			e.implied = append(e.implied, field)
		}
	}
	for _, w := range before.User.plainWords() {
		if slices.ContainsFunc(e.words, func(own word) bool { return dot(own.sense, w.sense) > sameSense }) {
			e.topic = append(e.topic, w)
		}
	}
	if e.template = e.Template(); !s.templates[e.template] {
		s.templates[e.template], s.wordings = true, append(s.wordings, e)
	}
}

// sameSense is the cosine from which two words count as forms of one.
const sameSense = 0.7

func (s *Support) addCall(e *Example) {
	if s.tools[e.Tool] == nil {
		s.tools[e.Tool] = new(tool)
	}
	t := s.tools[e.Tool]
	t.calls++
	for _, p := range e.Places {
		i := slices.IndexFunc(t.arguments, func(a *argument) bool { return a.Key == p.Key })
		if i < 0 {
			i, t.arguments = len(t.arguments), append(t.arguments, &argument{Place: p})
		}
		t.arguments[i].uses++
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

// Echoes returns the words of an example that the tagger took for no value, but that may be one all
// the same: no other dialogue has them, they repeat this customer or a tool, and they look like a name
// or a number, or were the answer to a question.
func (s *Support) Echoes(e *Example) (echoes []string) {
	for _, w := range e.plainWords() {
		if by := s.lexicon.words[w.folded].by; slices.Max(by[:]) > 1 {
			continue
		}
		written := e.Text[w.Start:w.End]
		odd := w.Hi-w.Lo > 1 && !e.Pinned() || text.LooksNamed(e.Text, w.Word)
		for i, t := range e.Before.Turns {
			answer := t.Role == User && i > 0 && len(t.Mentions) == 0 && !t.Acts.Has(Request) && e.Before.Turns[i-1].Acts.Has(Request)
			if t.Role != System && (odd || answer) && slices.ContainsFunc(t.content(), func(said word) bool { return said.folded == w.folded }) {
				echoes = append(echoes, written)
				break
			}
		}
	}
	return echoes
}
