package written

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"metatrain/episodes"
)

// player plays both sides of one dialogue.
type player struct {
	*script
	random
	episodes.Dialogue
	service    service
	style      style
	careless   bool
	values     map[string]value
	handedOver bool
}

// ownName matches the slots that hold the customer's own name, rather than another person's.
var ownName = regexp.MustCompile(`^(name|(full|your|customer|client|caller|guest|patient|member|holder|owner)(_name)?)$`)

func (p *player) play() {
	if p.chance(0.2) {
		p.user(p.User["greet"], act("GREET", ""))
		p.mayGreet()
	}
	if p.chance(0.04) {
		p.handOver()
	} else if p.chance(0.65) {
		if p.chance(0.15) {
			p.introduce()
			p.mayGreet()
		}
		p.request()
		if !p.handedOver && p.chance(0.15) {
			p.request()
		}
		if !p.handedOver && p.chance(0.15) {
			p.fact()
		}
		if !p.handedOver && p.chance(0.6) {
			p.statement()
		}
	} else {
		for range 2 + p.IntN(5) {
			p.exchange()
		}
	}
	if !p.handedOver && p.chance(0.05) {
		p.handOver()
	}
	if p.handedOver || p.chance(0.5) {
		return
	}
	thanks := p.chance(0.6)
	if thanks {
		p.user(p.User["thanks"], act("THANK_YOU", ""))
	}
	if !thanks || p.chance(0.3) {
		p.user(p.User["bye"], act("GOODBYE", ""))
	}
	p.agent(p.System["bye"], "GOODBYE")
}

// mayGreet has the agent answer a first turn, or leaves the customer to go on in the same turn.
func (p *player) mayGreet() {
	if len(p.Turns) == 1 && p.chance(0.6) {
		p.agent(p.System["greet"], "GREET")
	}
}

// slots returns the service's slots that pass a test, sorted.
func (p *player) slots(keep func(name string, s slot) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.service.Slots)), func(name string) bool { return !keep(name, p.service.Slots[name]) })
}

func (p *player) nameSlot() string {
	return append(p.slots(func(name string, s slot) bool { return s.Kind == "person" && ownName.MatchString(name) }), "own_name")[0]
}

func (p *player) introduce() { p.give(p.User["introduce"], p.nameSlot(), "") }

func (p *player) exchange() {
	switch x := p.Float64(); {
	case x < 0.3:
		p.fact()
	case x < 0.84:
		p.statement()
	default:
		pool := p.User["off_topic"]
		if x < 0.93 {
			pool = p.service.Facts[p.IntN(len(p.service.Facts))].Near
		}
		p.user(pool, act("REQUEST", "other"))
		p.agent(p.System["fallback"], "FALLBACK")
	}
}

func (p *player) fact() {
	n := p.IntN(len(p.service.Facts))
	name := fmt.Sprintf("fact:%d", n)
	p.user(p.service.Facts[n].Ask, act("REQUEST", name))
	p.agent([]string{p.service.Facts[n].Answer}, "", act("INFORM", name))
}

// statement plays a general or a personal exchange. The personal ones are numbered after the general ones.
func (p *player) statement() {
	pairs, first, identifies, acts := p.Statements.General, 0, 0.1, []episodes.Act(nil)
	if p.chance(0.45) {
		pairs, first, identifies, acts = p.Statements.Personal, len(pairs), 0.25, []episodes.Act{act("PERSONAL", "")}
	}
	if len(p.values) == 0 && p.chance(identifies) {
		codes := p.slots(func(_ string, s slot) bool { return shapes[s.Kind] != nil && len(s.Say) > 0 })
		if len(codes) > 0 && p.chance(0.4) {
			p.say(p.pick(codes))
		} else {
			p.introduce()
		}
		p.mayGreet()
	}
	n := p.IntN(len(pairs))
	name := fmt.Sprintf("statement:%d", first+n)
	p.add(episodes.User, phrase{template: pairs[n][0]}, "", []episodes.Act{act("REQUEST", name)})
	p.add(episodes.System, phrase{template: pairs[n][1]}, "", append([]episodes.Act{act("INFORM", name)}, acts...))
}

// request plays an intent that a customer can begin with, from its opening to its end.
func (p *player) request() {
	own := p.nameSlot()
	maps.DeleteFunc(p.values, func(name string, v value) bool { return name != own || v.returned })
	intents := slices.DeleteFunc(slices.Clone(p.service.Intents), func(in intent) bool { return !p.service.opens(in) })
	in := intents[p.IntN(len(intents))]
	if len(in.Confirm) == 0 && p.chance(0.3) { // Transactions have more to teach.
		in = intents[p.IntN(len(intents))]
	}
	p.user(in.Open, episodes.Act{Intent: "INFORM_INTENT", Slot: "intent", Value: in.Name})
	p.mayAside()
	if p.pursue(in); p.style.offersMore && !p.handedOver {
		p.agent(p.System["more"], "REQ_MORE")
	}
}

func (s service) opens(in intent) bool {
	return len(in.Open) > 0 && !slices.ContainsFunc(in.Slots, func(name string) bool { return len(s.Slots[name].Ask) == 0 })
}

func (p *player) pursue(in intent) {
	if !p.collect(in) || len(in.Confirm) > 0 && !p.confirm(in) || !p.call(in) {
		return
	}
	switch {
	case len(in.Confirm) > 0:
		p.agent(in.Done, "", act("NOTIFY_SUCCESS", ""))
	case len(in.Offer) == 0:
		p.agent(in.Done, "INFORM")
	case p.chance(0.7):
		p.agent(in.Offer, "OFFER")
		p.user(p.User["accept"], act("SELECT", ""))
		p.pursue(p.service.Intents[slices.IndexFunc(p.service.Intents, func(next intent) bool { return next.Name == in.Then })])
	default:
		p.agent(in.Offer, "OFFER")
		p.user(p.User["decline"], act("NEGATE_INTENT", ""))
		p.drop(in)
	}
}

// missing returns the slots that have no value yet, in the order in which the agent asks for them.
func (p *player) missing(in intent) []string {
	order := slices.Clone(in.Slots)
	if p.style.ownOrder {
		seeded(p.style.name+in.Name).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	return slices.DeleteFunc(order, func(name string) bool { return p.values[name].normal != "" })
}

// given returns the slots whose values came from the customer, shuffled.
func (p *player) given(in intent) []string {
	names := slices.DeleteFunc(slices.Clone(in.Slots), func(name string) bool { return p.values[name].normal == "" || p.values[name].returned })
	p.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names
}

// collect asks for an intent's slots, and reports whether the customer stayed to give them all.
func (p *player) collect(in intent) bool {
	for missing := p.missing(in); len(missing) > 0; missing = p.missing(in) {
		asked, others, given := missing[0], missing[1:], p.given(in)
		p.agent(p.service.Slots[asked].Ask, "", act("REQUEST", asked))
		two := p.style.asksTwo && len(others) > 0 && p.chance(0.5)
		if two {
			p.agent(p.service.Slots[others[0]].Ask, "", act("REQUEST", others[0]))
		}
		switch x := p.Float64(); {
		case x < 0.05:
			p.leave(in, x < 0.033)
			return false
		case x < 0.10:
			p.user(p.User["stall"], act("UNCLEAR", ""))
		case x < 0.15:
			p.fact()
			p.say(asked)
		case x < 0.20 && len(given) > 0:
			p.change(in, given[0], p.User[p.pick([]string{"change", "contrast"})])
		case x < 0.26 && len(others) > 0:
			p.say(p.pick(others))
		case two && p.chance(0.8):
			p.answer(asked)
			p.say(others[0])
		case two:
			p.say(p.pick(missing[:2]))
		default:
			if p.answer(asked); len(others) > 0 && p.chance(0.15) {
				p.say(p.pick(others))
			}
			p.mayAside()
		}
	}
	return true
}

// say gives a slot in words that name it.
func (p *player) say(name string) {
	p.give(p.service.Slots[name].Say, name, "")
}

func (p *player) answer(name string) {
	switch x := p.Float64(); {
	case x < 0.55:
		p.give(p.User["answer"], name, "")
	case x < 0.92:
		p.say(name)
	default:
		p.give(p.User["contrast"], name, "")
	}
}

// mayAside adds a remark that is no part of the request. Some hold a count of another service's, which must not replace this one's.
func (p *player) mayAside() {
	switch x := p.Float64(); {
	case x < 0.1:
		p.user(p.User["aside"])
	case x < 0.55:
		other := p.Services[p.IntN(len(p.Services))]
		for _, name := range slices.Sorted(maps.Keys(other.Slots)) {
			if s := other.Slots[name]; s.Kind == "count" && len(s.Say) > 0 && len(p.slots(func(own string, _ slot) bool { return strings.HasSuffix(own, name) })) == 0 {
				p.service.Slots = maps.Clone(p.service.Slots)
				p.service.Slots["aside_"+name] = s
				p.say("aside_" + name)
				return
			}
		}
	}
}

// change gives a slot a new value. Where that would fit another slot too, the customer also says the old one.
func (p *player) change(in intent, name string, pool []string) {
	s := p.service.Slots[name]
	if slices.ContainsFunc(in.Slots, func(other string) bool {
		o := p.service.Slots[other]
		return other != name && (s.Kind != "" && s.Kind == o.Kind || slices.ContainsFunc(s.Values, func(v string) bool { return slices.Contains(o.Values, v) }))
	}) {
		pool = slices.DeleteFunc(slices.Clone(pool), func(t string) bool { return !strings.Contains(optional.ReplaceAllString(t, ""), "{x}") })
	}
	p.give(pool, name, p.redraw(name), act("NEGATE", ""))
}

// leave has the customer give up, or else ask for a person.
func (p *player) leave(in intent, abandons bool) {
	if abandons {
		p.user(p.safe(in, p.User["abandon"]), act("ABANDON", ""))
		p.drop(in)
		return
	}
	p.handOver()
}

func (p *player) handOver() {
	p.user(p.User["person"], act("HANDOVER", ""))
	p.agent(p.System["handover"], "HANDOVER")
	p.handedOver = true
}

func (p *player) drop(in intent) { p.agent(p.safe(in, p.System["dropped"]), "ACKNOWLEDGE") }
