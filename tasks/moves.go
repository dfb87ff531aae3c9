package tasks

import (
	"cmp"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/list"
	"metatrain/internal/ngram"
	"metatrain/internal/text"
	"metatrain/model/matcher"
)

// phrase is a text's words in lower case and without marks, each between two spaces.
type phrase string

func phraseOf(s string) phrase { return phrase(" " + text.Key(s) + " ") }

// index returns where a value first stands as whole words, or -1.
func (p phrase) index(value phrase) int {
	if value == "  " {
		return -1
	}
	return strings.Index(string(p), string(value))
}

func (p phrase) holds(values ...phrase) bool {
	return slices.ContainsFunc(values, func(value phrase) bool { return p.index(value) >= 0 })
}

// without takes values out, the longest first.
func (p phrase) without(values []phrase) phrase {
	for _, value := range slices.SortedStableFunc(slices.Values(values), func(a, b phrase) int { return len(b) - len(a) }) {
		for at := p.index(value); at >= 0; at = p.index(value) {
			p = p[:at] + p[at+len(value)-1:]
		}
	}
	return p
}

// dice is the share of their words and pairs of words that two texts have in common.
func dice(a, b ngram.Grams) float64 {
	shared, all := 0, 0
	for n := range a {
		all += len(a[n]) + len(b[n])
		for range ngram.Shared(a[n], b[n]) {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, all))
}

// move is what a labelled turn of the system's does, and how it is worded. The acts' names are in capitals.
type move struct {
	acts    []string    // sorted, without INFORM_COUNT
	slots   []string    // of the acts
	places  []string    // the slots whose values it says, in their order
	intent  string      // that it offers
	wording ngram.Grams // of its words, less those values
}

func moveOf(t episodes.Turn) (m move) {
	for _, act := range notes(t).Acts {
		if name := strings.ToUpper(act.Intent); name != "INFORM_COUNT" {
			if m.acts, m.slots = append(m.acts, name), append(m.slots, act.Slot); name == "OFFER_INTENT" {
				m.intent = act.Value
			}
		}
	}
	bare := matcher.Reworded(t, func(s episodes.Span, _ string) string {
		m.places = append(m.places, s.Slot)
		return " "
	})
	m.acts, m.wording = list.Set(m.acts), ngram.GramsOf(text.Key(bare.Text))
	return m
}

func (m move) has(acts ...string) bool {
	return slices.ContainsFunc(acts, func(act string) bool { return slices.Contains(m.acts, act) })
}

func (m move) only(act string) bool { return len(m.acts) == 1 && m.acts[0] == act }

// service is what a domain's labels show of its system. It judges replies, and no system is told of it.
type service struct {
	moves   []move
	asks    map[string][]string // by intent, the slots that the system ever asks for
	guarded map[string]int      // by tool, how many more of its calls follow a confirmation than do not
	results map[string]string   // by tool, one that it has returned
	made    map[string][]move   // by dialogue, the system's moves
	private map[string][]phrase // by dialogue, its values, but for short ones and those of a closed list
}

// longestList is the most values that a slot with a closed list has, such as a kind of account.
const longestList = 6

func (x *drawn) service(domain string) *service {
	if x.services[domain] == nil {
		s := &service{asks: map[string][]string{}, guarded: map[string]int{}, results: map[string]string{}, made: map[string][]move{}, private: map[string][]phrase{}}
		lists := values{} // in their normal forms, as far as they may be closed
		for _, t := range list.FlatMap(x.domains[domain], func(d episodes.Dialogue) []episodes.Turn { return d.Turns }) {
			for _, span := range list.Where(notes(t).Spans, func(s episodes.Span) bool { return len(lists[s.Slot]) <= longestList }) {
				lists[span.Slot] = list.With(lists[span.Slot], cmp.Or(span.Normal, t.Text[span.Start:span.End]))
			}
		}
		for _, d := range x.domains[domain] {
			s.add(d, lists)
		}
		x.services[domain] = s
	}
	return x.services[domain]
}

func (s *service) add(d episodes.Dialogue, lists values) {
	intent, confirms := "", map[int]bool{}
	for i, t := range d.Turns {
		for _, span := range notes(t).Spans {
			if span.End-span.Start > 2 && len(lists[span.Slot]) > longestList {
				s.private[d.ID] = append(s.private[d.ID], phraseOf(t.Text[span.Start:span.End]))
			}
		}
		if intent = cmp.Or(intentAt(t), intent); t.Speaker == episodes.System && hasActs(notes(t)) {
			m := moveOf(t)
			if s.moves, s.made[d.ID], confirms[i] = append(s.moves, m), append(s.made[d.ID], m), m.has("CONFIRM"); m.only("REQUEST") {
				s.asks[intent] = list.Set(slices.Concat(s.asks[intent], m.slots))
			}
		}
	}
	for _, l := range d.Lookups {
		if s.results[l.API] == "" {
			s.results[l.API] = recorded(d, l.API)
		}
		s.guarded[l.API] += 2*int(one(confirms[l.Before-2])) - 1
	}
}

// recorded returns a tool's first result in a dialogue, as a bot would get it.
func recorded(d episodes.Dialogue, tool string) string {
	for _, l := range corpus.Worded(d).Lookups {
		if l.API == tool && fieldsOf(l.Result)["status"] != "failed" {
			return string(l.Result)
		}
	}
	return ""
}

// isTransaction reports whether a tool books, buys or pays, as its waiting for a confirmation shows.
func (s *service) isTransaction(tool string) bool { return s.guarded[tool] > 0 }

// recognise returns the moves whose wording is nearest to a reply's, with or without some values. A reply
// that shares less than half of its wording with every one makes none.
func (s *service) recognise(reply phrase, values []phrase) []move {
	bare, whole := ngram.GramsOf(string(reply.without(values))), ngram.GramsOf(string(reply))
	likeness := func(m move) float64 { return max(dice(bare, m.wording), dice(whole, m.wording)) }
	return list.Where(list.Best(s.moves, likeness), func(m move) bool { return likeness(m) >= 0.5 })
}

// wordings are the ways in which a dialogue says its values: by slot, and then by normal form.
type wordings map[string]map[string][]string

func wordingsOf(d episodes.Dialogue) wordings {
	w := wordings{}
	add := func(slot, normal, said string) {
		if normal = cmp.Or(normal, said); w[slot] == nil {
			w[slot] = map[string][]string{}
		}
		w[slot][normal] = append(w[slot][normal], said)
	}
	for _, t := range d.Turns {
		for _, act := range list.Where(notes(t).Acts, givesValue) {
			add(act.Slot, act.Normal, act.Value)
		}
		for _, s := range notes(t).Spans {
			add(s.Slot, s.Normal, t.Text[s.Start:s.End])
		}
	}
	return w
}

// of returns every form of a slot's value, its normal one too.
func (w wordings) of(slot, value string) []phrase {
	forms := []phrase{phraseOf(value)}
	for normal, said := range w[slot] {
		if normal == value || slices.Contains(said, value) {
			forms = append(append(forms, phraseOf(normal)), list.Map(said, phraseOf)...)
		}
	}
	return list.Set(forms)
}

// givesValue reports whether an act gives a slot a value, which an example in a question does not.
func givesValue(act episodes.Act) bool {
	name := strings.ToUpper(act.Intent)
	return act.Slot != "" && act.Value != "" && name != "REQUEST" && !strings.HasSuffix(name, "_INTENT")
}
