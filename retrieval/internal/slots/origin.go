package slots

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/meaning"
)

// origin is where a support reply has a value from, which decides what becomes of it for another customer.
type origin uint8

const (
	unjudged  origin = iota
	fact             // the business's own: it stays
	said             // from earlier in its dialogue: this dialogue's takes its place
	usual            // what the system assumes unless told otherwise
	condition        // the reply holds for this value only, so this dialogue must have said it too
	quoted           // from a tool's result: the present result's takes its place
	unknown          // that customer's, and from nowhere: the reply cannot be used
)

// Value is something that the support set mentions, with the verdict on it.
type Value struct {
	Text, Kind string
	Private    bool
}

// Values lists what was taken for customers' values and for the business's, by kind.
func (s *Schema) Values() []Value { return s.values }

// stated is a value that the system is the first to say.
type stated struct {
	*Mention
	dialogue int
	single   bool // its dialogue is one question and its answer
	turn     *Turn
	topics   []string // of the turn that it answers
	shape    string   // its sentence, masked
	personal bool     // its turn or an earlier one is about something of this customer's
	follows  bool     // a look-up
}

// judge gives each mention of the system its origin.
func (s *Schema) judge(dialogues []dialogue, own, private []string, space *meaning.Space) {
	var firsts []stated
	usersOwn := map[string]bool{}
	for i, d := range dialogues {
		firsts = append(firsts, d.statedValues(i)...)
		for _, t := range d.turns {
			for _, m := range t.mentions {
				usersOwn[m.key] = usersOwn[m.key] || t.Speaker == episodes.User && m.chain.mentions[0] == m
			}
		}
	}
	var shapes []string
	for _, f := range firsts {
		shapes = append(shapes, f.shape)
	}
	space.Add(shapes...)
	withheld := map[string]bool{}
	for _, f := range firsts {
		f.origin = f.judge(firsts, usersOwn, space)
		withheld[f.key] = withheld[f.key] || f.origin == unknown && (f.Kind == Words || f.Kind.identifies())
	}
	verdicts := map[string]origin{}
	for _, value := range own {
		verdicts[Key(value)] = fact
	}
	for _, value := range private {
		verdicts[Key(value)] = unknown
	}
	doubted := slices.DeleteFunc(slices.Clone(firsts), func(f stated) bool { return f.origin != unknown })
	for _, f := range firsts {
		// A value is a customer's where those in its place are, even if nothing else shows it.
		if f.origin == fact && !f.single && !ours.MatchString(f.sentence) && slices.ContainsFunc(doubted, func(o stated) bool {
			return o.Kind == f.Kind && space.Likeness(f.shape, o.shape) > likePlace
		}) {
			f.origin = unknown
		}
		if f.origin == fact && (withheld[f.key] || f.Kind == Number && f.turn.has(unknown)) {
			f.origin = unknown
		}
	}
	for _, d := range dialogues {
		for i, t := range d.turns {
			if t.Speaker == episodes.System {
				d.judgeEchoes(i, verdicts)
			}
		}
	}
	s.list(dialogues)
}

// statedValues settles the mentions that need no other dialogue, and returns the rest of the system's own.
func (d dialogue) statedValues(index int) (firsts []stated) {
	named, found := false, false
	for i, t := range d.turns {
		echoes := slices.ContainsFunc(t.mentions, func(m *Mention) bool { return m.echo && d.topic(i, m) == said })
		for _, m := range t.mentions {
			idle := (m.key == "today" || m.key == "tonight") && t.Act != ReadBack && !t.Act.Outcome()
			switch {
			case t.Speaker == episodes.User:
			case m.field != "" && (!m.echo || !m.chain.byUser && t.Act != ReadBack):
				m.origin = quoted
			case m.echo:
			case m.listed, idle, within(m.key, d.instruction):
				m.origin = fact
			default:
				f := stated{Mention: m, dialogue: index, single: len(d.turns) <= 2, turn: t}
				f.shape = strings.Replace(m.sentence, m.Text, standIns[m.Kind], 1)
				f.personal = echoes || found && !ours.MatchString(m.sentence) && m.Kind == Number || named && (m.Kind == Words || m.Kind.identifies())
				f.follows = slices.ContainsFunc(d.calls, func(c *Call) bool { return c.before == i })
				if i > 0 {
					f.topics = Topics(d.turns[i-1].Text)
					f.personal = f.personal || !f.single && mine.MatchString(d.turns[i-1].Text)
				}
				firsts = append(firsts, f)
			}
		}
		found = found || slices.ContainsFunc(t.mentions, func(m *Mention) bool { return slices.Contains(m.cues, offered) && !m.listed })
		named = named || slices.ContainsFunc(t.mentions, func(m *Mention) bool { return m.proper && !m.listed && !asks(m.sentence) })
	}
	return firsts
}

// likePlace is the likeness from which two sentences count as the same place.
const likePlace = 0.7

// judge decides on a value by the others that the system has stated.
func (f stated) judge(all []stated, usersOwn map[string]bool, space *meaning.Space) origin {
	sums := f.turn.Act == ReadBack || f.turn.Act.Outcome()
	recurs, differs, assumed, others := false, false, 1, 0
	for _, o := range all {
		switch {
		case o.Kind != f.Kind || o.dialogue == f.dialogue:
		case same(o.Mention, f.Mention):
			if recurs = true; o.turn.Act == ReadBack {
				assumed++
			}
		case o.turn.Act == ReadBack:
			others++
		case !differs && !f.single:
			differs = f.rivals(o, space)
		}
	}
	takenUp := f.Kind != Money && f.Kind != Number && slices.ContainsFunc(f.chain.mentions, func(m *Mention) bool { return m.echo }) && f.chain.held
	switch {
	case f.turn.Act == ReadBack && f.Kind != Money && !f.Kind.identifies() && !f.proper && assumed > max(1, others):
		return usual
	case f.single:
		if f.personal && f.Kind != Money || (f.Kind.identifies() || f.Kind == Money) && personal(f.sentence) && !recurs {
			return unknown
		}
		return fact
	case differs, takenUp && !ours.MatchString(f.sentence), f.Kind == Words && usersOwn[f.key] && f.personal:
		return unknown
	case recurs && (!sums || f.Kind == Money || f.Kind == Words || f.turn.Act != ReadBack):
		return fact
	case sums && (f.personal || f.Kind == Code), f.follows:
		return unknown
	case ours.MatchString(f.sentence):
		return fact
	case theirs.MatchString(f.sentence), f.personal:
		return unknown
	}
	return fact
}

func personal(sentence string) bool {
	return theirs.MatchString(sentence) && !ours.MatchString(sentence)
}

// rivals reports whether another dialogue has a different value in the same place. The prices of
// two things, or the hours of two days, are not in the same place.
func (f stated) rivals(o stated, space *meaning.Space) bool {
	if within(f.key, Key(o.turn.Text)) && within(o.key, Key(f.turn.Text)) {
		return false
	}
	if !personal(f.sentence) && f.Kind != Words {
		shared := slices.ContainsFunc(f.topics, func(word string) bool { return slices.Contains(o.topics, word) })
		if f.hasOwnSubject(o) || o.hasOwnSubject(f) || !shared && len(f.topics) > 0 && len(o.topics) > 0 && !f.personal {
			return false
		}
	}
	return space.Likeness(f.shape, o.shape) > likePlace
}

// hasOwnSubject reports whether the sentence takes up a word of its question that the other exchange lacks.
func (f stated) hasOwnSubject(o stated) bool {
	theirs := Key(o.sentence) + " " + strings.Join(o.topics, " ")
	return !f.personal && slices.ContainsFunc(f.topics, func(word string) bool { return within(word, Key(f.sentence)) && !within(word, theirs) })
}

// topic judges a value that turn i repeats. "We open at eight on Sunday" answers a question about
// Sunday, and would be untrue of another day.
func (d dialogue) topic(i int, m *Mention) origin {
	t := d.turns[i]
	if i == 0 || t.Speaker == episodes.User || t.Act == ReadBack || t.Act.Outcome() || asks(m.sentence) || m.Kind.identifies() {
		return said
	}
	asked := slices.ContainsFunc(d.turns[i-1].mentions, func(o *Mention) bool {
		return o.chain == m.chain && (asks(o.sentence) || len(d.turns) == 2 && !o.proper) && !o.introduced && !slices.Contains(o.cues, "<i'm")
	})
	answers := Asks(d.turns[i-1].Text) && !m.chain.byUser
	switch {
	case !asked && !answers:
		return said
	case m.Kind == Money || m.proper && !ours.MatchString(m.sentence) && len(d.turns) > 2:
		return condition
	}
	return fact
}

// judgeEchoes settles the values that turn i repeats, and applies the owner's word to all of them.
func (d dialogue) judgeEchoes(i int, verdicts map[string]origin) {
	t := d.turns[i]
	priced := slices.ContainsFunc(t.mentions, func(m *Mention) bool { return m.Kind == Money && m.origin == fact })
	for _, m := range t.mentions {
		if m.origin == unjudged {
			first := m.chain.mentions[0]
			switch m.origin = d.topic(i, m); {
			case first.origin == fact && !m.chain.byUser && t.Act != ReadBack:
				m.origin = fact
			case m.origin == said && priced && (m.Kind == Number || m.Kind == Words && !m.proper):
				m.origin = condition // the price is of this many of this thing
			}
		}
		switch verdict := verdicts[m.key]; {
		case verdict == fact && (m.origin == unknown || m.origin == condition || m.origin == said && !m.chain.byUser):
			m.origin = fact
		case verdict == unknown && (m.origin == fact || m.origin == usual):
			if m.origin = unknown; m.echo {
				m.origin = condition
			}
		}
	}
}

// list gathers the verdicts. A value is listed as the business's if any reply may say it unasked.
func (s *Schema) list(dialogues []dialogue) {
	byKey := map[string]Value{}
	s.private = map[string]bool{}
	for _, d := range dialogues {
		for _, t := range d.turns {
			for _, m := range t.mentions {
				if m.origin == fact || m.origin == usual {
					byKey[m.key], s.facts = Value{m.Text, m.Kind.String(), false}, append(s.facts, m)
				} else if _, seen := byKey[m.key]; !seen {
					byKey[m.key] = Value{m.Text, m.Kind.String(), true}
				}
			}
		}
	}
	for key, v := range byKey {
		s.private[key] = v.Private
	}
	s.values = slices.SortedFunc(maps.Values(byKey), func(a, b Value) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Text, b.Text))
	})
}

// Foreign returns the values in text that are neither this dialogue's nor the business's.
func (s *Schema) Foreign(text string, d *Dialogue) (values []string) {
	for _, m := range s.scanner(text, d.earlier).scan(false) {
		equal := func(o *Mention) bool { return same(m, o) && (m.Kind != Words || len(m.key) <= len(o.key)) }
		known := within(m.key, d.said) || slices.ContainsFunc(s.facts, equal) ||
			slices.ContainsFunc(d.chains, func(c *chain) bool { return slices.ContainsFunc(c.mentions, equal) })
		if !known && (m.Kind != Words || m.proper || s.private[m.key]) {
			values = append(values, m.Text)
		}
	}
	return values
}
