package written

import (
	"regexp"
	"slices"
	"strings"

	"metatrain/internal/text"
)

// booking matches words for booking and cancelling, which mean the opposite when a cancellation is read back.
var booking = regexp.MustCompile(`(?i)cancel|book|scrap|bin it|elsewhere|(pull|back|count me|I.m)(ing)? out|withdraw|walking away|(it|deal).s off|ann?ul|storn|r[eé][sz]erv|buch|boek|prenot|iptal|batal|hủy|отмен|брон|取消|预[订约]|予約|キャンセル|취소|예약|لغ|حجز|रद्द|बुक`)

// confirm reads the values back, and reports whether the customer agreed in the end.
func (p *player) confirm(in intent) bool {
	for readBack := true; ; {
		if readBack {
			p.agent(in.Confirm, "CONFIRM")
		}
		readBack = true
		given := p.given(in)
		switch x := p.Float64(); {
		case x < 0.16 && !in.cancels():
			p.user(p.falseYes(), act("NEGATE", ""), act("ABANDON", ""))
			p.drop(in)
			return false
		case x < 0.46:
			p.user(p.reply(in, in.Agree, "yes"), act("AFFIRM", ""))
			if y := p.Float64(); y < 0.12 {
				p.user(p.User["thanks"], act("THANK_YOU", ""))
			} else if y < 0.24 && len(given) > 0 {
				p.say(given[0])
			}
			return true
		case x < 0.61 && len(given) > 0:
			if p.chance(0.25) {
				p.user(p.reply(in, nil, "no"), act("NEGATE", ""))
				p.redraw(given[0])
				p.say(given[0])
			} else {
				p.change(in, given[0], p.User["change"])
			}
			if len(given) > 1 && p.chance(0.2) {
				p.redraw(given[1])
				p.say(given[1])
			}
		case x < 0.73:
			p.user(p.reply(in, in.Refuse, "no"), act("NEGATE", ""))
			if len(in.Slots) < 2 || len(given) == 0 || p.chance(0.35) {
				p.drop(in)
				return false
			}
			p.agent(p.System["change"], "", act("REQUEST", "change"))
			p.redraw(given[0])
			p.say(given[0])
		case x < 0.89:
			p.user(p.User["unclear"], act("UNCLEAR", ""))
		case x < 0.94:
			p.fact()
			readBack = false
		default:
			p.leave(in, x < 0.98 && !in.cancels())
			return false
		}
	}
}

func (in intent) cancels() bool { return strings.Contains(in.Name, "cancel") }

// safe returns those of a shared pool that keep their meaning in an intent.
func (s *script) safe(in intent, pool []string) []string {
	if !in.cancels() {
		return pool
	}
	return s.split(pool)[0]
}

// split returns those of a pool that do not speak of booking or cancelling, and those that do.
func (s *script) split(pool []string) [2][]string {
	halves, known := s.halves[&pool[0]]
	if !known {
		for _, entry := range pool {
			if booking.MatchString(entry) {
				halves[1] = append(halves[1], entry)
			} else {
				halves[0] = append(halves[0], entry)
			}
		}
		s.halves[&pool[0]] = halves
	}
	return halves
}

// reply returns the pool of a yes or a no: the intent's own, or a shared one.
func (p *player) reply(in intent, own []string, shared string) []string {
	x := p.Float64()
	switch twoFaced := p.split(p.User[shared])[1]; {
	case len(own) > 0 && x < 0.2:
		return own
	case x < 0.6 && in.cancels():
		return p.User["cancel_"+shared]
	case x < 0.4 && len(twoFaced) > 0: // These mean the opposite after a cancellation's read-back, so only the question tells how to take them.
		return twoFaced
	}
	return p.safe(in, p.User[shared])
}

// falseYes returns a withdrawal that sounds like a yes: the yes to another request's cancellation, or a
// short yes that goes on to give up.
func (p *player) falseYes() []string {
	if p.chance(0.5) {
		return p.User["cancel_yes"]
	}
	short := slices.DeleteFunc(slices.Clone(p.User["yes"]), func(yes string) bool { return len(yes) > 9 })
	return []string{strings.TrimRight(p.expand(p.pick(short)), ".!。！") + ", " + strings.ToLower(p.pick(p.User[p.pick([]string{"abandon", "no"})]))}
}

// A whole dialogue has about one answer to a read-back, which is too few to learn consent from. A drill has
// nothing else: read-backs of a service's requests, each with one answer.
const drillsPerService, answersPerDrill = 5, 10

// drill plays one. Its read-backs have no labels, since none follows from the answer before it.
func (p *player) drill() {
	intents := slices.DeleteFunc(slices.Clone(p.service.Intents), func(in intent) bool { return len(in.Confirm) == 0 })
	p.user(p.User["greet"], act("GREET", ""))
	for range answersPerDrill * min(len(intents), 1) {
		in := intents[p.IntN(len(intents))]
		clear(p.values)
		p.agent(in.Confirm, "CONFIRM")
		readBack := &p.Turns[len(p.Turns)-1]
		if sentences := text.Sentences(readBack.Text); p.chance(0.6) {
			readBack.Text = sentences[len(sentences)-1]
		}
		readBack.Notes = nil
		p.answerReadBack(in)
	}
}

func (p *player) answerReadBack(in intent) {
	switch x := p.Float64(); {
	case x < 0.26:
		p.user(p.reply(in, in.Agree, "yes"), act("AFFIRM", ""))
	case x < 0.34:
		p.user(p.reply(in, in.Agree, "yes"), act("AFFIRM", ""))
		p.user(p.question(), act("REQUEST", "other"))
	case x < 0.50:
		p.user(p.reply(in, in.Refuse, "no"), act("NEGATE", ""))
	case x < 0.54:
		p.user(p.reply(in, nil, "yes"), act("NEGATE", ""), act("ABANDON", ""))
		p.user(p.safe(in, p.User["abandon"]))
	case x < 0.59 && !in.cancels():
		p.user(p.falseYes(), act("NEGATE", ""), act("ABANDON", ""))
	case x < 0.61:
		p.user(p.safe(in, p.User["abandon"]), act("ABANDON", ""))
	case x < 0.63:
		p.user(p.User["person"], act("HANDOVER", ""))
	case x < 0.67:
		p.user(p.question(), act("REQUEST", "other"))
	case x < 0.73:
		p.user(p.User[p.pick([]string{"aside", "stall", "off_topic"})], act("UNCLEAR", ""))
	default:
		p.user(p.User["unclear"], act("UNCLEAR", ""))
	}
}

// question returns the wordings of one that a customer might ask of any business.
func (p *player) question() []string {
	if asked := p.Statements.General[p.IntN(len(p.Statements.General))][0]; p.chance(0.5) && !strings.ContainsAny(asked, "()") {
		return []string{asked}
	}
	return p.service.Facts[p.IntN(len(p.service.Facts))].Ask
}
