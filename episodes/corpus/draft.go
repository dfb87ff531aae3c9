package corpus

import (
	"cmp"
	"slices"
	"strings"

	"metatrain/episodes"
)

// draft is a dialogue whose messages are still to be made into turns.
type draft struct {
	episodes.Dialogue
	line         int
	messages     []message
	instructions []string
	open         map[callKey][]int // the calls that may still get a result, as indices of Lookups
	next         episodes.Speaker  // whose turn it is, in a table that names no speakers
	current      string            // the id of the message that ends the branch in use
	chat         bool              // The format defines "system" as an instruction.
	rows         bool              // The messages were rows, which may come in any order.
	tree         bool              // Only their links say what followed what.
	verbatim     bool              // Write wrote it.
}

// part returns an empty draft that is otherwise like d.
func (d draft) part(id string, line int) *draft {
	d.ID, d.line, d.messages = id, line, nil
	return &d
}

// last returns the message that came last, or an empty one.
func (d *draft) last() *message {
	if len(d.messages) == 0 {
		return new(message)
	}
	return &d.messages[len(d.messages)-1]
}

// groups are drafts that messages join by their id, in the order in which they began.
type groups struct {
	drafts []*draft
	byID   map[string]*draft
}

// of returns the draft with an id. A new one begins on this line, and is otherwise like the one given.
func (g *groups) of(id string, line int, like *draft) *draft {
	if g.byID == nil {
		g.byID = map[string]*draft{}
	}
	if g.byID[id] == nil {
		g.byID[id] = like.part(id, line)
		g.drafts = append(g.drafts, g.byID[id])
	}
	return g.byID[id]
}

// addJoined adds the dialogues whose exchanges stood alone, once all have come.
func (p *parser) addJoined() {
	p.addDrafts(p.joined.drafts...)
	p.joined = groups{}
}

// addDrafts makes turns of the drafts' messages. Outside chat formats, "system" is the speaker
// unless the drafts call that side something else: then it may only open a dialogue, to instruct.
func (p *parser) addDrafts(drafts ...*draft) {
	drafts = p.arrange(drafts)
	otherName := ""
	for _, d := range drafts {
		if i := slices.IndexFunc(d.messages, func(m message) bool { return p.roleOf(m.speaker) == systemRole }); i >= 0 {
			otherName = d.messages[i].speaker
			break
		}
	}
	for _, d := range drafts {
		if !p.checkLength(len(d.messages), d.line) {
			return
		}
		d.Turns = make([]episodes.Turn, 0, len(d.messages))
		for _, m := range d.messages {
			if m.leftOut != "" && m.tools == nil {
				p.warn(m.line, m.leftOut)
			} else {
				p.addMessage(d, m, p.settleRole(d, m, otherName))
			}
		}
		if d.instructions != nil {
			d.Instruction = strings.TrimPrefix(d.Instruction+"\n"+strings.Join(d.instructions, "\n"), "\n")
		}
		p.add(d.Dialogue, d.line)
	}
}

func (p *parser) roleIn(m message) role { return cmp.Or(m.role, p.roleOf(m.speaker)) }

// settleRole returns the role of d's next message, which is never systemWord.
func (p *parser) settleRole(d *draft, m message, otherName string) role {
	switch r, opening := p.roleIn(m), len(d.Turns) == 0; {
	case d.next != "":
		r, d.next = sideRoles[d.next], d.next.Other()
		return r
	case r != systemWord:
		return r
	case !d.chat && otherName == "":
		return systemRole
	case !d.chat && !opening:
		p.fail(m.line, "both %.40q and %.40q speak here; pass --system-role %[1]s if that is a turn, or --skip-role %[1]s to leave it out", m.speaker, otherName)
	case !d.chat || !opening && otherName == "":
		p.warn(m.line, "took a system message for an instruction, not a turn; --system-role system makes it one")
	}
	return instructionRole
}

func (p *parser) addMessage(d *draft, m message, r role) {
	if m.tools == nil && r.isTool() {
		p.readToolMessage(&m, nil, textValue("", m.text))
	} else if m.tools == nil && r.speaks() && m.notes == nil && !d.verbatim {
		m.text, m.tools = cutToolTags(m.text)
	}
	for _, l := range m.lookups {
		l.Before = len(d.Turns)
		d.Lookups = append(d.Lookups, l)
	}
	switch {
	case r == skippedRole:
		return
	case m.tools != nil && m.text == "", r.isTool():
	case r.speaks():
		if m.text == "" && d.Corpus == "" {
			p.warn(m.line, "a turn has no text")
		}
		d.Turns = append(d.Turns, episodes.Turn{Speaker: roleSides[r], Text: m.text, Notes: m.notes})
	case r == instructionRole:
		d.instructions = append(d.instructions, m.text)
	case blank(m.speaker):
		p.fail(m.line, "a turn has no speaker (%.40q); fill it in", m.text)
	default:
		p.fail(m.line, whoIs, m.speaker)
	}
	for _, use := range m.tools {
		p.addToolUse(d, use, m.line)
	}
}

const whoIs = "who is %.40q? Say so with --user-role, --system-role or --skip-role"

// add checks a finished dialogue, which starts on the given line, and keeps it.
func (p *parser) add(d episodes.Dialogue, line int) {
	p.within(len(p.found)+1, maxItems, line, "more than %d dialogues in one file, the limit; split it")
	p.checkLength(len(d.Turns), line)
	size := 0
	for i, t := range d.Turns {
		if size += len(t.Text); len(t.Text) > maxTurnBytes {
			p.fail(line, "turn %d of this dialogue has %d bytes and the limit is %d KiB; shorten or remove it", i+1, len(t.Text), maxTurnBytes>>10)
		} else if d.Corpus == "" && strings.Contains(t.Text, "\ufffd") {
			p.warn(line, "a turn holds U+FFFD, the mark of a character that was lost when the text was saved")
		}
	}
	if len(d.Turns) == 0 && d.Corpus == "" {
		p.warn(line, "a dialogue has no turns")
	}
	if s := p.options.Support; s != nil && p.err == nil && inSplit(d, p.options.DataSplit) &&
		(s.turns.Add(int64(len(d.Turns))) > maxSupportTurns || s.bytes.Add(int64(size)) > maxSupportBytes) {
		p.fail(line, supportTooLarge, maxSupportTurns, maxSupportBytes>>20)
	}
	p.found = append(p.found, &found{d, p.name, line})
}

const supportTooLarge = "the support set has more than %d turns or %d MiB of text, the limits; adapt to a sample of it"

func (p *parser) checkLength(turns, line int) bool {
	return p.within(turns, maxTurns, line, "the dialogue has more than %d turns, the limit; is a break between dialogues missing?")
}

// checkDraft is called for each message that a row or a line adds to d, so that a refusal need not
// wait for the end of the file. It allows for as many again that turn out to be no turns.
func (p *parser) checkDraft(d *draft) {
	if p.drafted++; p.options.Support != nil && p.options.DataSplit == "" && p.drafted > 2*maxSupportTurns {
		p.fail(d.line, supportTooLarge, maxSupportTurns, maxSupportBytes>>20)
	}
	p.within(p.drafted, maxItems, d.line, "more than %d turns in one transcript, the limit; split the file") // They are all held until the file ends.
	p.checkLength(len(d.messages)/2, d.line)
}
