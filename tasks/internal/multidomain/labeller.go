package multidomain

import (
	"context"
	"slices"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/loglinear"
	"metatrain/model/matcher"
)

// Labeller finds a turn's acts. It chooses the turn's domain, then an act or none for each mention, and then
// whether the turn has each act that says no value, such as a request. It is for one goroutine at a time.
type Labeller struct {
	*Ontology
	support   []episodes.Dialogue
	taught    [][]Turn // those dialogues as read, with their true acts
	matcher   *matcher.Matcher
	sides     map[episodes.Speaker]*side
	mentioned *probe
	choose    loglinear.Chooser

	reader *matcher.Reader // of the last dialogue that was labelled
	heard  []Turn
}

// side is what the support set shows of one speaker.
type side struct {
	intents  map[string][]string       // of the acts that say a value, by the slot's name and by its kind
	slots    map[string][]string       // that each kind of value has filled
	unspoken map[string][]episodes.Act // by domain, the acts that a turn may have with no value said
	probe    *probe
}

// NewLabeller learns from a support set's acts, as the agent's matcher reads it.
func NewLabeller(ctx context.Context, a *agent.Agent, db Database, support []episodes.Dialogue) (*Labeller, error) {
	m, err := a.Matcher(ctx)
	if err != nil {
		return nil, err
	}
	l := &Labeller{Ontology: NewOntology(db, support), support: support, matcher: m, sides: map[episodes.Speaker]*side{}}
	for i, d := range support {
		readings, err := m.Reader().Read(ctx, d.Turns)
		if err != nil {
			return nil, err
		}
		turns := make([]Turn, len(d.Turns))
		for n, said := range d.Turns {
			turns[n] = l.read(said, readings[n], i)
			l.setActs(&turns[n], notes(said).Acts)
		}
		l.taught = append(l.taught, turns)
	}
	all := slices.Concat(l.taught...)
	for _, speaker := range []episodes.Speaker{episodes.User, episodes.System} {
		l.sides[speaker] = l.newSide(list.Where(all, func(t Turn) bool { return t.Speaker == speaker }))
	}
	mentions := list.FlatMap(all, func(t Turn) []Mention { return t.mentions })
	l.mentioned = fitProbe(list.Map(mentions, func(m Mention) *sample { return m.sample }))
	l.choose = actFitting.Fit(func(teach loglinear.Chooser) {
		for _, turns := range l.taught {
			for i := range turns {
				l.label(turns[:i], &turns[i], teach)
			}
		}
	})
	return l, ctx.Err()
}

// The priors hold where the support set is silent: a value fills a column that has it, and a slot is asked for by its name.
var actFitting = loglinear.Fitting{Precision: 0.3, Rate: 0.3, Prior: map[string]float32{
	"domain named": 2, "domain goes on": 1, "domain has the value": 1,
	"in column": 2, "shaped like column": 1, "slot in clause": 1, "short and not tagged": -1,
	"unspoken": -3, "named": 3, "probe": 2,
}}

func (l *Labeller) newSide(turns []Turn) *side {
	s := &side{intents: map[string][]string{}, slots: map[string][]string{}, unspoken: map[string][]episodes.Act{}}
	var unspoken []episodes.Act
	uses := map[string]int{}
	for _, t := range turns {
		t.whole.labels = []string{t.topic}
		for _, a := range t.Acts {
			if !l.isValue(a.Value) {
				unspoken, t.whole.labels = list.With(unspoken, a), append(t.whole.labels, l.gist(a))
				uses[a.Value]++
				continue
			}
			for _, key := range []string{a.Slot, l.kind(slot{a.Domain, a.Slot})} {
				s.intents[key] = list.With(s.intents[key], a.Intent)
			}
			for _, m := range list.Where(t.mentions, func(m Mention) bool { return m.says(a) }) {
				s.slots[m.kind], m.sample.labels = list.With(s.slots[m.kind], a.Slot), append(m.sample.labels, a.Intent, a.Slot, l.gist(a))
			}
		}
	}
	// A value that comes once is a slip, or one that the text spells otherwise.
	unspoken = slices.DeleteFunc(unspoken, func(a episodes.Act) bool { return uses[a.Value] < 2 && l.slots[a.Value] == nil })
	for _, domain := range list.With(slices.Clone(l.domains), "") {
		s.unspoken[domain] = l.generalised(unspoken, domain)
	}
	s.probe = fitProbe(list.Map(turns, func(t Turn) *sample { return t.whole }))
	return s
}

// generalised returns some acts as they could be made in a turn about a domain. What they do with several slots,
// such as asking for them, can be done with any, and a domain's name as a value stands for all.
func (o *Ontology) generalised(seen []episodes.Act, domain string) (acts []episodes.Act) {
	for _, a := range seen {
		if !o.hasDomain(a) {
			acts = list.With(acts, a)
			continue
		} else if domain == "" {
			continue
		}
		names, values := []string{a.Slot}, []string{a.Value}
		if slices.ContainsFunc(seen, func(b episodes.Act) bool { return b.Intent == a.Intent && b.Value == a.Value && b.Slot != a.Slot }) {
			names = slices.Concat(names[:count(a.Domain == domain)], o.slots[domain])
		}
		if o.slots[a.Value] != nil {
			values = o.domains
		}
		for _, name := range names {
			for _, value := range values {
				acts = list.With(acts, episodes.Act{Intent: a.Intent, Domain: domain, Slot: name, Value: value})
			}
		}
	}
	return acts
}

// gist names an act in any domain, and with any value.
func (o *Ontology) gist(a episodes.Act) string {
	return a.Intent + " " + when(!o.hasDomain(a), a.Domain) + " " + a.Slot
}

// Tracker learns from the states of the same support set.
func (l *Labeller) Tracker() *Tracker { return l.NewTracker(l.support, l.taught) }

// Label finds the acts of a dialogue's turns from their words alone, and so builds on its own mistakes. No turn's acts
// depend on a later turn. If the dialogue goes on from the last one, only its new turns are read.
func (l *Labeller) Label(ctx context.Context, dialogue []episodes.Turn) ([]Turn, error) {
	if len(l.heard) == 0 || !slices.EqualFunc(l.heard, dialogue[:min(len(l.heard), len(dialogue))], func(t Turn, said episodes.Turn) bool {
		return t.Speaker == said.Speaker && t.text == said.Text
	}) {
		l.reader, l.heard = l.matcher.Reader(), nil
	}
	next := dialogue[len(l.heard):]
	readings, err := l.reader.Read(ctx, next)
	for i, r := range readings {
		t := l.read(next[i], r, unseen)
		l.sides[t.Speaker].probe.apply(t.whole)
		for _, m := range t.mentions {
			l.mentioned.apply(m.sample)
		}
		l.setActs(&t, l.label(l.heard, &t, l.choose))
		l.heard = append(l.heard, t)
	}
	return l.heard, err
}
