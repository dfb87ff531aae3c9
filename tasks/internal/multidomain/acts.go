package multidomain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/loglinear"
)

// labelling is the work on one turn.
type labelling struct {
	*Labeller
	*Turn
	side    *side
	speaker string
	before  []Turn
	last    Turn   // of those
	earlier string // their topic
	words   loglinear.Option
	choose  loglinear.Chooser
	domain  string
	found   []episodes.Act
}

func (l *Labeller) label(before []Turn, t *Turn, choose loglinear.Chooser) []episodes.Act {
	w := &labelling{Labeller: l, Turn: t, side: l.sides[t.Speaker], speaker: string(t.Speaker), before: before, earlier: lastTopic(before), choose: choose}
	if w.words = grams(t.tokens, 0.4); len(before) > 0 {
		w.last = before[len(before)-1]
	}
	for act, chance := range t.general {
		w.words.Add(float64(chance)*float64(count(chance > 0.05)), "act", strconv.Itoa(act))
	}
	for _, a := range w.last.Acts {
		w.words.Add(0.4, "after", l.gist(a))
	}
	w.chooseDomain()
	for i, m := range t.mentions {
		if !slices.ContainsFunc(t.mentions[:i], func(other Mention) bool { return other.Value == m.Value }) {
			w.chooseRole(i)
		}
	}
	w.chooseUnspoken()
	return w.found
}

// pick chooses among acts, or none, which is the first option.
func (w *labelling) pick(acts []episodes.Act, options []loglinear.Option) {
	holds := func(a episodes.Act) bool {
		return slices.ContainsFunc(w.Acts, func(b episodes.Act) bool {
			return a.Intent == b.Intent && a.Domain == b.Domain && a.Slot == b.Slot && same(a.Value, b.Value)
		})
	}
	right := func(i int) bool { return i > 0 && holds(acts[i-1]) || i == 0 && !slices.ContainsFunc(acts, holds) }
	if i := w.choose(append([]loglinear.Option{nil}, options...), right); i > 0 {
		w.found = append(w.found, acts[i-1])
	}
}

func (w *labelling) chooseDomain() {
	domains, lastNamed := list.With(slices.Clone(w.domains), ""), 0
	for _, domain := range w.domains {
		if share, lo, _ := naming(domain, w.tokens); share == 1 {
			lastNamed = max(lastNamed, lo)
		}
	}
	options := make([]loglinear.Option, len(domains))
	for i, domain := range domains {
		options[i].Cross(w.words, "domain", w.speaker, domain)
		options[i].Add(w.side.probe.score(w.whole, domain), "domain probe", w.speaker)
		options[i].If(domain == w.earlier, "domain goes on")
		inputs := []string{when(domain == w.earlier, "same"), when(domain == w.last.topic, "same as last"), when(domain == "", "none")}
		if share, lo, hi := naming(domain, w.tokens); share == 1 {
			options[i].Add(1, "domain named")
			inputs = append(append(inputs, w.around(lo, hi)[:4]...), "named", when(lo == lastNamed, "named last"), when(domain != w.earlier, "newly named"))
		}
		for _, m := range w.mentions {
			columns := m.columns
			if m.shape != nil {
				columns = m.shape.columns
			}
			name, _ := w.lastName(w.before, m.kind)
			fits := slices.ContainsFunc(columns, func(s slot) bool { return s.domain == domain })
			if m.kind != "" && domain != "" {
				options[i].If(fits && (w.slots[m.kind] == nil || m.kind == domain), "domain has the value")
				inputs = append(inputs, fmt.Sprint("value ", fits, m.kind == domain, name == m.Value, w.slots[m.kind] != nil))
			}
		}
		for _, name := range w.slots[domain] {
			if share, _, _ := naming(name, w.tokens); share == 1 {
				inputs = append(inputs, fmt.Sprint("slot named ", w.kind(slot{domain, name}), domain == w.earlier))
			}
		}
		options[i].Cross(facts(inputs...), "any domain", w.speaker)
		if domain == w.earlier {
			options[i].Cross(w.words, "same domain", w.speaker)
		}
	}
	w.domain = domains[w.choose(options, func(i int) bool { return domains[i] == w.topic })]
}

// roles returns the acts that a mention could make.
func (w *labelling) roles(m Mention) (acts []episodes.Act) {
	var slots []slot
	for _, name := range w.slots[w.domain] {
		s := slot{w.domain, name}
		if slices.Contains(m.columns, s) || slices.Contains(w.side.slots[m.kind], name) || m.shape != nil && slices.Contains(m.shape.columns, s) || m.kind == name {
			slots = append(slots, s)
		}
	}
	for _, s := range m.columns {
		if s.name == w.db.Key {
			slots = list.With(slots, s)
		}
	}
	for _, s := range slots {
		intents := slices.Clone(w.side.intents[s.name])
		if usual := slices.Concat(w.side.intents[w.kind(s)], w.side.intents["plain"]); len(usual) > 0 {
			intents = list.With(intents, usual[0])
		}
		for _, intent := range intents {
			acts = append(acts, episodes.Act{Intent: intent, Domain: s.domain, Slot: s.name, Value: m.Value})
		}
	}
	return acts
}

// A known value of so few bytes is often a common word as well.
const shortValue = 6

func (w *labelling) chooseRole(i int) {
	m := w.mentions[i]
	alike := func(some []Mention) int {
		return min(2, list.Count(some, func(other Mention) bool { return other.kind == m.kind && other.Value != m.Value }))
	}
	name, _ := w.lastName(w.before, m.kind)
	echoes := slices.ContainsFunc(w.last.Acts, m.says)
	standing := fmt.Sprint(name == m.Value, echoes, m.kind == w.domain)
	inputs := append(w.around(m.at, max(m.at, m.end)), "any", "kind "+m.kind+m.fit, "value "+m.Value, standing,
		fmt.Sprint("place ", alike(w.mentions[:i]), alike(w.mentions[i+1:])), fmt.Sprint(standing, alike(w.mentions)))
	if m.shape != nil {
		inputs = append(inputs, "shape "+m.shape.text)
	}
	for _, a := range w.found {
		inputs = append(inputs, "with "+a.Intent+w.kind(slot{a.Domain, a.Slot}))
	}
	context, acts := facts(inputs...), w.roles(m)
	start, end := w.clause(m.at, max(m.at, m.end))
	options := make([]loglinear.Option, len(acts))
	for n, a := range acts {
		s, o := slot{a.Domain, a.Slot}, &options[n]
		kind := w.kind(s) + when(a.Domain != w.domain, " elsewhere") + when(m.kind == "", " tagged")
		share, _, _ := naming(a.Slot, w.tokens[start:end])
		o.If(slices.Contains(m.columns, s), "in column")
		o.If(m.shape != nil && slices.Contains(m.shape.columns, s), "shaped like column")
		o.Add(2*share*share, "slot in clause")
		o.If(!m.tagged && m.End-m.Start <= shortValue && m.kind != amount, "short and not tagged")
		o.Add(2, "among", w.speaker, a.Intent, kind, strconv.FormatBool(alike(w.mentions) > 0))
		for _, label := range []string{a.Intent, a.Slot, w.gist(a)} {
			o.Add(w.mentioned.score(m.sample, label), "role probe", strconv.Itoa(strings.Count(label, " ")), when(label == a.Slot, "slot"))
		}
		o.Cross(context, "role", w.speaker, a.Intent, kind)
		o.Cross(context, "slot", a.Slot, when(m.kind == "", "tagged"))
		o.Cross(w.words, "role words", w.speaker, a.Intent, kind)
		o.Cross(facts(append(w.relations(a), "kind "+m.kind+a.Slot, when(w.isOfSubject(a), "the subject's"), when(slices.Contains(m.columns, s), "in column"))...), "role relations", w.speaker, a.Intent, kind)
	}
	w.pick(acts, options)
}

// isOfSubject reports whether the database has an act's value for the row under discussion.
func (w *labelling) isOfSubject(a episodes.Act) bool {
	name, _ := w.lastName(append(slices.Clip(w.before), Turn{Acts: w.found}), a.Domain)
	return slices.Contains(w.rows[[2]string{a.Domain, name}][a.Slot], a.Value)
}

// relations returns what the turn before, and this one so far, have done with an act's slot.
func (w *labelling) relations(a episodes.Act) (inputs []string) {
	for i, acts := range [][]episodes.Act{w.last.Acts, w.found} {
		for _, b := range acts {
			if b.Domain == a.Domain && b.Slot == a.Slot {
				inputs = append(inputs, fmt.Sprint("slot had ", i, b.Intent, b.Value == "", b.Value == a.Value))
			}
		}
	}
	return append(inputs, when(inputs == nil, "slot is new"))
}

func (w *labelling) chooseUnspoken() {
	for _, a := range w.side.unspoken[w.domain] {
		kind, subject, value := w.kind(slot{a.Domain, a.Slot}), a.Slot, a.Value
		inputs := append(w.relations(a), "any")
		if w.slots[a.Value] != nil { // it refers to a domain
			subject, value = a.Value, "a domain"
			name, at := w.lastName(w.before, a.Value)
			named := slices.ContainsFunc(w.found, func(b episodes.Act) bool { return b.Domain == a.Value && b.Slot == w.db.Key })
			inputs = append(inputs, fmt.Sprint("refers ", a.Value == w.domain, a.Value == w.earlier, named), when(name == "", "to nothing"), fmt.Sprint("named ", named, at >= len(w.before)-2))
		}
		var o, decided loglinear.Option
		share, lo, hi := naming(subject, w.tokens)
		if 2*(hi-lo) >= len(wordsOf(subject)) && hi > lo {
			inputs = append(append(inputs, w.around(lo, hi)...), "named", when(share == 1, "named in full"))
		}
		for _, b := range w.found {
			decided.Add(1, w.gist(b), strconv.FormatBool(b.Domain == w.domain))
		}
		o.Add(1, "unspoken")
		o.Add(share*share*float64(count(a.Value == "")), "named")
		o.Add(w.side.probe.score(w.whole, w.gist(a)), "probe")
		o.Add(1, "act", w.speaker, a.Intent, a.Domain, a.Slot, a.Value)
		o.Add(1, "gist", w.speaker, w.gist(a), value)
		o.Cross(w.words, "words", w.speaker, w.gist(a), value)
		o.Cross(decided, "with", w.speaker, w.gist(a), value)
		if w.hasDomain(a) {
			o.Cross(w.words, "kind words", w.speaker, a.Intent, value, strings.TrimPrefix(kind, "inner "))
			context := facts(inputs...)
			o.Cross(context, "intent", w.speaker, a.Intent, value)
			o.Cross(context, "kind", w.speaker, a.Intent, value, kind)
		}
		w.pick([]episodes.Act{a}, []loglinear.Option{o})
	}
}
