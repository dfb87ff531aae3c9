package crosswoz

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/loglinear"
)

// candidate is something that a speaker might do next, in one of several ways or not at all.
type candidate struct {
	kind  string // under which it is learned
	facts string // that bear on it alone
	ways  [][]act
}

// policy chooses one speaker's next acts among candidates, by a ranker that is fitted to that speaker's support turns.
type policy struct {
	candidates func(d episodes.Dialogue, turn int) []candidate // before a turn, by the true labels
	courtesies []act
	pick       loglinear.Chooser
}

func newPolicy(support []episodes.Dialogue, speaker episodes.Speaker, candidates func(episodes.Dialogue, int) []candidate) *policy {
	p := &policy{candidates: candidates}
	for _, d := range support {
		for _, t := range list.Where(d.Turns, func(t episodes.Turn) bool { return t.Speaker == speaker }) {
			p.courtesies = asSet(append(p.courtesies, list.Where(t.Notes.Acts, func(a act) bool { return a.Intent == general })...))
		}
	}
	p.pick = loglinear.Fitting{Precision: 0.3, Rate: 0.3}.Fit(func(teach loglinear.Chooser) {
		for _, d := range support {
			for _, i := range turnsOf(d, speaker) {
				p.choose(d.Turns[:i], candidates(d, i), d.Turns[i].Notes.Acts, teach)
			}
		}
	})
	return p
}

func (p *policy) next(history []episodes.Turn, candidates []candidate) []act {
	return p.choose(history, candidates, nil, p.pick)
}

func (p *policy) answer(_ context.Context, d episodes.Dialogue, turn int) (string, error) {
	return encode(quadsOf(p.next(d.Turns[:turn], p.candidates(d, turn)))), nil
}

// choose takes the way to be right that agrees best with the true acts, values aside.
func (p *policy) choose(history []episodes.Turn, candidates []candidate, truth []act, pick loglinear.Chooser) (acts []act) {
	var situation loglinear.Option
	situation.Add(1, "any")
	situation.Add(1, fmt.Sprint(len(history) == 0, len(candidates) == 0))
	for _, t := range history[max(0, len(history)-1):] {
		for _, a := range asSet(list.Map(t.Notes.Acts, func(a act) act { return act{Intent: a.Intent, Slot: gist(a)} })) {
			situation.Add(1, a.Intent, a.Slot)
		}
	}
	for _, c := range slices.Concat(candidates, list.Map(p.courtesies, func(a act) candidate { return candidate{kind: a.Domain, ways: [][]act{{a}}} })) {
		options, gains := make([]loglinear.Option, 1+len(c.ways)), make([]int, 1+len(c.ways))
		for i, way := range c.ways {
			options[1+i].Cross(situation, c.kind, fmt.Sprint(i))
			options[1+i].Add(2, "facts", c.kind, c.facts, fmt.Sprint(i))
			options[1+i].Add(2, "facts", c.facts)
			left := list.Map(truth, delexicalised)
			for _, a := range way {
				if gains[1+i]--; slices.Contains(left, delexicalised(a)) {
					gains[1+i], left[slices.Index(left, delexicalised(a))] = gains[1+i]+2, act{}
				}
			}
		}
		if i := pick(options, func(i int) bool { return gains[i] == slices.Max(gains) }); i > 0 {
			acts = append(acts, c.ways[i-1]...)
			situation.Add(1, "with", c.kind, c.facts)
		}
	}
	return acts
}

// gist tells a courtesy by its kind, and any other act by whether it is about a name.
func gist(a act) string {
	if a.Intent == general {
		return a.Domain
	}
	return fmt.Sprint(a.Slot == name)
}

// mostListed is the most venues or list items that the system names in one turn.
const mostListed = 5

func (db *database) trueOffers(d episodes.Dialogue, turn int) []candidate {
	return db.offers(d.Turns[:turn], stateIn(d.Turns[turn].Notes.State))
}

// offers returns what the system could say after the user's turn: that nothing fits, the first results' names, and each
// slot of the first result.
func (db *database) offers(history []episodes.Turn, now state) []candidate {
	heard := actsOf(history)
	asked := heard[len(heard)-1]
	domain := topicOf(asked)
	if domain == "" {
		return nil
	}
	results, exact := db.lookup(domain, now[domain])
	searching := hasIntent(asked, selection) || slices.Contains(asked, act{Intent: request, Domain: domain, Slot: name})
	for _, acts := range heard { // the user goes on about the venue that was last named
		named := list.Where(acts, func(a act) bool { return a.Slot == name && a.Domain == domain && db.byName[domain][a.Value] != nil })
		if len(named) > 0 && !searching && isVenue(domain) {
			results, exact = []row{db.byName[domain][named[0].Value]}, true
		}
	}
	first, slots := results[0], slices.Collect(maps.Keys(results[0]))
	var unmet []string
	for _, a := range list.Map(slices.Concat(asked, informsOf(now)), plain) {
		if a.Intent == inform && a.Domain == domain && isVenue(domain) && (searching || slices.Contains(list.Map(asked, plain), a)) && !meets(first, a.Slot, a.Value) {
			unmet = append(unmet, a.Slot)
		}
	}
	found := fmt.Sprint(searching, exact, unmet != nil, min(len(results), mostListed))
	candidates := []candidate{{noOffer, found, [][]act{{{Intent: noOffer, Domain: domain, Slot: "none", Value: "none"}}}}}
	if isVenue(domain) {
		ways := beginnings(list.Map(results, func(r row) act { return act{Intent: recommend, Domain: domain, Slot: name, Value: r[name][0]} }))
		ways[0] = []act{informing(domain, name, first[name][0])} // one is stated, and several are recommended
		candidates = append(candidates, candidate{name, "name " + found, ways})
	}
	requests := list.Map(list.Where(asked, func(a act) bool { return a.Intent == request && a.Domain == domain }), func(a act) string { return a.Slot })
	for _, slot := range list.Set(append(slots, requests...)) {
		column, values := plain(informing(domain, slot, "")), first[slot]
		if column.Value != "" {
			values = []string{map[bool]string{true: yes, false: no}[slices.Contains(first[column.Slot], column.Value)]}
		} else if len(values) == 0 {
			values = []string{absent}
		}
		if slot != name && slot != facilities {
			facts := fmt.Sprint(slices.Contains(requests, slot), slices.Contains(unmet, slot), searching)
			candidates = append(candidates, candidate{column.Slot, facts, beginnings(list.Map(values, func(v string) act { return informing(domain, slot, v) }))})
		}
	}
	return candidates
}

// beginnings returns the first act, the first two, and so on.
func beginnings(acts []act) (ways [][]act) {
	for n := range min(len(acts), mostListed) {
		ways = append(ways, acts[:n+1])
	}
	return ways
}

func trueMoves(d episodes.Dialogue, turn int) []candidate { return agendaAfter(d, turn).moves() }

// moves returns what the user could say about the present sub-goal or, once that is met, the next: a want
// that is open, or the venue that was offered.
func (a *agenda) moves() (candidates []candidate) {
	open := list.Where(append([]*subgoal{a.current}, a.subgoals...), func(g *subgoal) bool { return g != nil && g.open() })
	if len(open) == 0 {
		return nil
	}
	g := open[0]
	for _, w := range g.wants {
		ways := [][]act{{informing(g.domain, w.slot, w.value)}}
		switch {
		case !w.open() && (g.venue() != "" || w.isQuestion()): // until there is a venue, a user may repeat a constraint
			continue
		case w.source != nil && w.slot == name:
			near := act{Intent: selection, Domain: g.domain, Slot: sourceDomain, Value: w.source.domain}
			ways = [][]act{{near}, {near, informing(w.source.domain, name, w.source.venue())}}
		case w.source != nil:
			ways[0][0].Value = w.source.venue()
		case w.value == "":
			ways[0][0].Intent = request
		}
		kind := fmt.Sprint(ways[0][0].Intent, w.slot == name)
		candidates = append(candidates, candidate{kind, fmt.Sprint(kind, w.said, g.venue() == "", isVenue(g.domain), g == a.current), ways})
	}
	if g.venue() != "" {
		candidates = append(candidates, candidate{"venue", fmt.Sprint(len(g.offered) > 1), [][]act{{informing(g.domain, name, g.venue())}}})
	}
	return candidates
}
