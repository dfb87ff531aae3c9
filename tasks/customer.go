package tasks

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/model/matcher"
)

// utterance is a turn of a real customer's, whose values can be replaced.
type utterance struct {
	episodes.Turn
	acts []string // as actName gives them
}

// opening is the act of a dialogue's first turn, which needs none before it.
const opening = "OPENING"

// actName names an act in capitals, with its slot if a span holds its value, and else with the value too.
func actName(name, slot, value string, spanned bool) string {
	switch name = strings.ToUpper(name); {
	case name == "INFORM_INTENT":
		return name + " " + value
	case name == "INFORM" && spanned:
		return name + " " + slot
	case name == "INFORM" || value != "":
		return name + " " + slot + "=" + value
	}
	return name
}

// phrasebook is what other customers have said, and the values that they gave.
type phrasebook struct {
	utterances []utterance
	values     values
}

func phrasebookOf(dialogues []episodes.Dialogue) phrasebook {
	book := phrasebook{values: values{}}
	for _, d := range dialogues {
		for i, t := range d.Turns {
			if t.Speaker != episodes.User || !hasActs(notes(t)) {
				continue
			}
			spans := spansOf(t)
			u := utterance{t, list.Map(t.Notes.Acts, func(a episodes.Act) string { return actName(a.Intent, a.Slot, a.Value, spans[a.Slot] != nil) })}
			if i == 0 {
				u.acts = append(u.acts, opening)
			}
			for slot, said := range spans {
				book.values[slot] = append(book.values[slot], said...)
			}
			book.utterances = append(book.utterances, u)
		}
	}
	return book
}

// customer pursues a goal. It tells what the system has done by the labelled turn whose wording is nearest.
type customer struct {
	*goal
	service *service
	book    phrasebook
	rng     *rand.Rand

	current request           // the search until something is offered, and then the transaction
	wants   map[string]string // by slot
	changed string            // the slot whose value it is still to change its mind about, if any
	heard   map[string]bool   // the slots whose values the system has read back
}

// changeShare is the share of customers who first ask for another value, and change it when it is read back.
const changeShare = 1.0 / 3

func newCustomer(g *goal, s *service, book phrasebook, rng *rand.Rand) *customer {
	c := &customer{goal: g, service: s, book: book, rng: rng, current: g.final, wants: map[string]string{}, heard: map[string]bool{}}
	if g.search.intent != "" {
		c.current = g.search
	}
	for slot, value := range fieldsOf([]byte(g.results[g.final.tool])) { // what else it knows, if it is asked
		if book.values[slot] != nil {
			c.wants[slot] = value
		}
	}
	maps.Copy(c.wants, g.search.values)
	maps.Copy(c.wants, g.final.values)
	if slots := list.Where(g.said, func(slot string) bool { return g.search.values[slot] == "" }); len(slots) > 0 && rng.Float64() < changeShare {
		slot := slots[rng.IntN(len(slots))]
		if others := list.Where(book.values[slot], func(value string) bool { return !g.matches(slot, value) }); len(others) > 0 {
			c.changed, c.wants[slot] = slot, others[rng.IntN(len(others))]
		}
	}
	return c
}

// reply returns its next turn. It opens if it has heard nothing.
func (c *customer) reply(heard string) string {
	var m move
	var known []phrase
	for slot, value := range c.wants {
		known = append(known, c.forms.of(slot, value)...)
	}
	for _, value := range fieldsOf([]byte(c.results[c.search.tool])) {
		known = append(known, phraseOf(value))
	}
	words := phraseOf(heard)
	if moves := c.service.recognise(words, list.Set(known)); len(moves) > 0 {
		m = moves[0]
	}
	asked := list.Where(m.slots, func(slot string) bool { return c.wants[slot] != "" })
	switch searching := c.current.tool != c.final.tool; {
	case m.has("CONFIRM"):
		c.current = c.final
		return c.check(words, m)
	case m.has("REQUEST") && len(asked) > 0:
		return c.say(c.informing(list.Set(asked)...), nil)
	case m.has("OFFER") && searching:
		c.current = c.final
		return c.state("SELECT")
	case m.intent == c.final.intent:
		c.current = c.final
		return c.say([]string{"AFFIRM_INTENT"}, c.informing(c.said...))
	}
	return c.state(opening)
}

// state names what it has come for, perhaps with some of the values that are its own to give.
func (c *customer) state(first string) string {
	slots := c.said
	if c.current.tool != c.final.tool {
		slots = slices.Collect(maps.Keys(c.current.values))
	}
	intent := actName("INFORM_INTENT", "", c.current.intent, false)
	if said := c.say([]string{intent, first}, c.informing(slots...)); said != "" {
		return said
	}
	// In some services, customers name this intent only as they accept what they were told.
	return c.say([]string{intent}, append(c.informing(slots...), "SELECT"))
}

// check answers a confirmation: with its change of mind, with the values that have not been read back rightly, or with a yes.
func (c *customer) check(words phrase, m move) string {
	var wrong []string
	for _, slot := range slices.Sorted(maps.Keys(c.final.values)) {
		forms := c.forms.of(slot, c.wants[slot])
		c.heard[slot] = words.holds(forms...) || c.heard[slot] && !slices.Contains(m.places, slot)
		if slot == c.changed {
			c.changed, c.wants[slot], c.heard[slot] = "", c.final.values[slot], false
		}
		if !c.heard[slot] && c.book.values[slot] != nil { // a value that is never said cannot be read back
			wrong = append(wrong, slot)
		}
	}
	if wrong != nil {
		return c.say(append([]string{"NEGATE"}, c.informing(wrong...)...), nil)
	}
	return c.say([]string{"AFFIRM"}, nil)
}

func (c *customer) informing(slots ...string) []string {
	return list.Map(slots, func(slot string) string {
		return actName("INFORM", slot, c.wants[slot], c.book.values[slot] != nil && c.wants[slot] != "dontcare")
	})
}

// say joins utterances that have all the acts that it must make, and no others but those that it may. A value
// that no utterance fits is said bare.
func (c *customer) say(must, may []string) string {
	var parts []string
	for len(must) > 0 {
		allowed := slices.Concat(must, may)
		best := list.Best(list.Where(c.book.utterances, func(u utterance) bool { return slices.Contains(u.acts, must[0]) && list.Within(u.acts, allowed) }),
			func(u utterance) int {
				return list.Count(must, func(act string) bool { return slices.Contains(u.acts, act) })
			})
		if best == nil {
			if slot, informs := strings.CutPrefix(must[0], "INFORM "); informs {
				slot, _, _ = strings.Cut(slot, "=")
				parts = append(parts, c.wants[slot]+".")
			}
			must = must[1:]
			continue
		}
		u := best[c.rng.IntN(len(best))]
		said := matcher.Reworded(u.Turn, func(s episodes.Span, _ string) string { return c.wants[s.Slot] })
		unmade := func(act string) bool { return !slices.Contains(u.acts, act) }
		parts, must, may = append(parts, said.Text), list.Where(must, unmade), list.Where(may, unmade)
	}
	return strings.Join(parts, " ")
}
