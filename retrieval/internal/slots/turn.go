package slots

import (
	"slices"
	"strings"

	"metatrain/episodes"
)

// Turn is a turn with what it mentions and does. Of the system in a support set, it is a template.
type Turn struct {
	episodes.Turn
	Act    Act    // None for the user
	Masked string // with stand-ins for its values, so that turns compare by what else they say
	Asks   []int  // the slots that its question is after
	Needs  []int  // the slots that had to be known before it could be said

	mentions []*Mention
	question string // its sentences that ask
	kinds    []Kind // that those name
	counters bool   // reports a failure, and proposes other values
	proposes bool   // asks for a yes or a no
}

// reader follows the values of one dialogue from turn to turn.
type reader struct {
	lexicon
	weak    bool // whether users' plain words are mentions
	turns   []*Turn
	chains  []*chain
	earlier map[string]bool
}

func (l lexicon) reader(weak bool) *reader {
	return &reader{lexicon: l, weak: weak, earlier: map[string]bool{}}
}

// read adds a turn. The system's may quote the given fields of results.
func (r *reader) read(said episodes.Turn, fields []field) *Turn {
	t, byUser := &Turn{Turn: said}, said.Speaker == episodes.User
	s := r.scanner(said.Text, r.earlier)
	t.mentions = s.scan(byUser && r.weak)
	if !byUser && len(fields) > 0 {
		t.mentions = r.scanner(said.Text, r.earlier).quoting(fields, t.mentions)
	}
	for i, m := range t.mentions {
		if byUser {
			r.retype(m)
		}
		m.chain = r.find(t, m)
		// One value twice in a reply, after different words, fills two slots: from savings to their savings.
		if !byUser && m.chain != nil && !m.proper && slices.ContainsFunc(t.mentions[:i], func(o *Mention) bool {
			return o.chain == m.chain && (m.Kind == Words || o.next != m.next && !function[o.next] && !function[m.next] && o.next != "" && m.next != "")
		}) {
			m.chain = nil
		}
		m.echo = m.chain != nil && m.chain.held
	}
	if !byUser {
		r.classify(t, s.sentences)
	}
	for _, m := range t.mentions {
		r.join(t, m)
	}
	r.turns = append(r.turns, t)
	return t
}

// retype makes a bare number the time or the amount that the turn before has asked for.
func (r *reader) retype(m *Mention) {
	if len(r.turns) == 0 || m.Kind != Number || m.next != "" && !function[m.next] && !everyday[m.next] || m.next == "of" {
		return
	}
	kinds := r.turns[len(r.turns)-1].kinds
	if n, _ := amount(m.Text); slices.Contains(kinds, Money) {
		m.Kind = Money
	} else if slices.Contains(kinds, Time) && !slices.Contains(kinds, Number) && n <= 24 && !slices.Contains(m.cues, "<for") && !slices.Contains(m.cues, "<of") {
		m.Kind = Time
	}
}

// lookBack bounds the chains that a mention is compared with, so that reading stays linear.
const lookBack = 200

// find returns the latest chain of a mention's value. A price or a count that the system has only
// stated is not followed, since the same number soon stands for something else.
func (r *reader) find(t *Turn, m *Mention) *chain {
	var found *chain
	for _, c := range slices.Backward(r.chains[max(0, len(r.chains)-lookBack):]) {
		if !c.held && (m.Kind == Number || m.Kind == Money) {
			continue
		}
		for _, other := range c.mentions[max(0, len(c.mentions)-4):] {
			switch {
			case !same(m, other):
			case m.Kind == Number && m.next != other.next: // 2 nights are not 2 people
				if found == nil && (m.next == "" || other.next == "" || common(m.next) || common(other.next)) {
					found = c
				}
			case m.Kind == Words && !other.proper && !c.byUser: // The choice that the system assumed is not the one that the user makes.
				if found == nil && t.Speaker == episodes.System {
					found = c
				}
			case m.Kind == Words && m.key != other.key:
				if found == nil && !t.namesAnother(m, other) {
					found = c
				}
			default:
				return c
			}
		}
	}
	return found
}

// namesAnother tells the York Arms that is offered from the York that was asked for.
func (t *Turn) namesAnother(m, earlier *Mention) bool {
	return slices.ContainsFunc(t.mentions, func(o *Mention) bool { return o.key == earlier.key }) ||
		t.Speaker == episodes.System && strings.HasPrefix(m.key, earlier.key+" ") && !strings.Contains(earlier.key, " ") && !confirms.MatchString(t.Text) && len(t.mentions) < 3
}

// unanswered returns the latest date that the user has given and the system has not said. Without a
// calendar, a new date in a read-back is taken to be that one.
func (r *reader) unanswered(t *Turn) *chain {
	for _, c := range slices.Backward(r.chains) {
		if c.byUser && c.mentions[0].Kind == Date && !slices.ContainsFunc(t.mentions, func(m *Mention) bool { return m.chain == c }) {
			if !c.restated {
				return c
			}
			break
		}
	}
	return nil
}

// classify sets the act of a system's turn.
func (r *reader) classify(t *Turn, sentences []string) {
	var question string
	for _, sentence := range sentences {
		if asks(sentence) {
			question += sentence + "\n"
		}
	}
	open := openQuestion.MatchString(question) && !suggests.MatchString(question)
	echoes, news, proposed := 0, 0, 0
	for _, m := range t.mentions {
		m.listed = question != "" && listing.MatchString(m.sentence) && m.Kind == Words && m.field == ""
		switch {
		case m.listed:
		case m.echo, m.Kind == Date && r.unanswered(t) != nil:
			echoes++
		case m.Kind != Date && m.Kind != Number:
			news++
		}
		if !m.listed && !open && asks(m.sentence) {
			proposed++
		}
	}
	answers := len(r.turns) > 0 && Asks(r.turns[len(r.turns)-1].Text) && question == ""
	t.Act, t.proposes = outcomeOf(t.Text), question != "" && !open
	switch {
	case t.Act == Failure && proposed > 0:
		t.Act, t.counters = ReadBack, true
	case t.Act != None:
	case confirms.MatchString(straight(t.Text)) && (echoes > 0 || len(t.mentions) > 1) && !open, asksLeave.MatchString(question) && !invites.MatchString(question) && echoes > 0 && news == 0 && !open,
		echoes >= 2 && news == 0 && !open && (!answers || echoes > 2):
		t.Act = ReadBack
	case question != "":
		t.Act, t.question = Question, question
		for _, asked := range askedKinds {
			if asked.words.MatchString(question) {
				t.kinds = append(t.kinds, asked.kind)
			}
		}
	default:
		t.Act = Statement
	}
	for _, m := range t.mentions {
		if m.listed = m.listed && t.Act != ReadBack; m.listed {
			m.echo = false
		}
		if m.Kind == Date && m.chain == nil && (t.Act == ReadBack || t.Act.Outcome()) {
			m.chain = r.unanswered(t)
			m.echo = m.chain != nil
		}
		if m.Kind == Number && m.echo && t.Act == Statement && !slices.ContainsFunc(m.chain.mentions, func(o *Mention) bool { return o.next == m.next }) {
			m.chain, m.echo = nil, false
		}
	}
}

// holds reports whether a mention puts its value in force.
func (t *Turn) holds(m *Mention) bool {
	switch {
	case m.denied || m.listed:
		return false
	case t.counters:
		return asks(m.sentence)
	case t.Speaker == episodes.User || t.Act == ReadBack:
		return true
	case m.Kind == Time || m.Kind == Date:
		return t.proposes && (m.key != "today" || m.echo) && !listing.MatchString(m.sentence)
	}
	return m.Kind == Words && m.proper
}

// join adds a mention to its chain, or begins one.
func (r *reader) join(t *Turn, m *Mention) {
	if m.chain == nil {
		if t.Speaker == episodes.System && t.Act != ReadBack && m.proper {
			m.cues = append(m.cues, offered)
		}
		m.chain = &chain{slot: noSlot, form: m.Text}
		r.chains = append(r.chains, m.chain)
	}
	c := m.chain
	c.mentions, c.cues, c.held = append(c.mentions, m), append(c.cues, m.cues...), c.held || t.holds(m)
	if t.Act == ReadBack && c.role == nil {
		c.role = m.cues
	}
	c.readBack = c.readBack || t.Act == ReadBack && !t.counters
	if t.Speaker == episodes.User {
		c.byUser = true
	} else if !m.listed {
		c.restated = true
	}
	if t.Act == ReadBack || m.Kind == Words && !m.listed && len(m.key) > len(Key(c.form)) {
		c.form = m.Text
	}
	if m.proper && !common(m.key) {
		r.earlier[m.key] = true
	}
}

// rewrite returns the turn's text with each mention replaced. The function may change what stands
// between the last mention and this one, and the word after it.
func (t *Turn) rewrite(replace func(m *Mention, before string) (text string, consumed int)) string {
	var b strings.Builder
	at := 0
	for _, m := range t.mentions {
		text, consumed := replace(m, t.Text[min(at, m.start):m.start])
		b.WriteString(text)
		at = m.end + consumed
	}
	return b.String() + t.Text[at:]
}
