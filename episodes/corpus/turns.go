package corpus

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
)

// readTurns adds the messages in a field of r, whatever their shape.
func (p *parser) readTurns(d *draft, r record, m value) {
	o, items := m.members(), m.oneOrAll()
	switch first := object(items).first(); {
	case m.isText():
		p.readString(d, m.Str)
	case p.namedList(o).Exists() && !p.isMessage(o):
		p.readTurns(d, r, p.namedList(o))
		return
	case o != nil && !p.isMessage(o) && isMapping(m):
		p.readMapping(d, o)
	case first.isText():
		p.readTexts(d, items)
	case !first.IsArray():
		p.readObjects(d, r, items)
	// The rest are lists of pairs. A pair is a speaker and a text, or else an exchange.
	case first.first().IsObject():
		p.readObjects(d, record{}, list.FlatMap(items, value.oneOrAll))
	case p.isLabelledPair(first) || p.options.FirstSpeaker == "" && !historyField.has(m.folded):
		p.readLabelledPairs(d, items)
	default:
		p.readTexts(d, list.FlatMap(items, value.oneOrAll))
	}
	p.nameSpeakers(d, r, m)
}

// readTexts reads a list of texts, which may all begin with their speaker's name.
func (p *parser) readTexts(d *draft, items []value) {
	named := !slices.ContainsFunc(items, func(item value) bool { return !p.knows(labelOf(item.Str)) })
	d.messages = slices.Grow(d.messages, len(items))
	for i, item := range items {
		m := message{text: item.text(), line: d.line}
		if !item.isScalar() {
			p.fail(p.lineOf(item), "turn %d is %.40s, not a text like the first; repair it", i+1, item.Raw)
			return
		} else if named {
			name, rest := splitLabel(m.text)
			m.speaker, m.text = name, strings.TrimSpace(rest)
		}
		d.messages = append(d.messages, m)
	}
}

func (p *parser) readLabelledPairs(d *draft, items []value) {
	for i, item := range items {
		switch pair, line := item.items(), p.lineOf(item); {
		case len(pair) != 2 || pair[1].isNested():
			p.fail(line, "turn %d is %.40s, not a speaker and a text; repair it", i+1, item.Raw)
		case i == 0 && !p.knows(pair[0].text()):
			p.fail(line, "who is %.40q? Say so with --user-role or --system-role; if it is a turn, say whose with --first-speaker", pair[0].text())
		default:
			d.messages = append(d.messages, message{speaker: pair[0].text(), text: pair[1].text(), line: line})
		}
	}
}

// readObjects reads a list of messages, or of exchanges that hold both sides.
func (p *parser) readObjects(d *draft, r record, items []value) {
	for i, item := range items[:min(len(items), 2)] { // The first exchange may lack a side.
		o := p.messageFields(item)
		if i == 0 {
			d.chat = !o.has("speaker") && !r.fields.has("turns")
		}
		if p.isMessage(o) {
			break
		} else if keys := p.findExchange(o); keys.complete() && !keys.labelled {
			if keys.ambiguity != "" {
				p.fail(p.lineOf(item), "%s", keys.ambiguity)
			}
			p.readExchanges(d, keys, items)
			return
		}
	}
	if p.checkLength(len(items), d.line) {
		d.messages = slices.Grow(d.messages, len(items))
		p.readReplies(d, items, "")
	}
}

// readReplies adds messages, and the replies that are nested in them.
func (p *parser) readReplies(d *draft, items []value, parent string) {
	for i := 0; i < len(items) && p.err == nil; i++ {
		o := p.messageFields(items[i])
		m := p.readMessage(o, p.lineOf(items[i]))
		p.readNotes(d, &m, o)
		replies := o.get(repliesField.keys...).items()
		if replies != nil && !p.isMessage(p.messageFields(replies[0])) {
			replies = nil // ids, or buttons
		}
		if replies != nil || parent != "" {
			m.id, m.parent, m.quotes, d.tree = cmp.Or(m.id, "#"+strconv.Itoa(len(d.messages))), parent, false, true
		}
		d.messages = append(d.messages, m)
		p.readReplies(d, replies, m.id)
	}
}

// readMapping reads the nodes of a tree, of which some only hold others together.
func (p *parser) readMapping(d *draft, nodes object) {
	d.chat, d.tree = true, true
	for _, node := range nodes {
		o := p.messageFields(node)
		m := message{role: skippedRole, line: p.lineOf(node), position: p.positionOf(o)}
		if p.speakerOf(o) != "" || o.has(textKeys...) {
			m = p.readMessage(o, m.line)
		}
		if to := o.name("recipient"); to != "" && to != "all" && m.tools == nil {
			m.text, m.tools = "", []toolUse{{name: to, value: toolValue(textValue("", m.text))}}
		}
		m.id = strings.Clone(node.key)
		d.messages = append(d.messages, m)
	}
}

// nameSpeakers has the sides take turns, if no message of a field of r names its speaker.
func (p *parser) nameSpeakers(d *draft, r record, field value) {
	var nameless []*message
	for i := range d.messages {
		if m := &d.messages[i]; m.speaker == "" && m.role == unknownRole && m.leftOut == "" && m.tools == nil {
			nameless = append(nameless, m)
		}
	}
	switch speakers := speakerList(r.fields); {
	case nameless == nil:
	case slices.ContainsFunc(d.messages, func(m message) bool { return m.speaker != "" }):
		p.fail(nameless[0].line, noSpeaker)
	case len(speakers) == len(nameless) && (len(speakers) > 2 || !r.fields.has("turns")):
		for i, m := range nameless {
			m.speaker = speakers[i]
		}
	default:
		side := p.whoOpens(d, r, field, nameless)
		for _, m := range nameless {
			m.role, side = sideRoles[side], side.Other()
		}
	}
}

// whoOpens returns the side of the first of some messages that name none.
func (p *parser) whoOpens(d *draft, r record, field value, nameless []*message) episodes.Speaker {
	bare, history, asked := !field.first().IsObject(), historyField.has(field.folded), r.question.Exists() && r.question.key == field.key
	switch side := p.options.FirstSpeaker; {
	case bare && (asked || history && (r.question.Exists() || r.answer.Exists())):
		// What leads up to a reply is counted back from it.
		if answered := r.question.Exists() && !asked; answered == (len(nameless)%2 == 1) {
			return episodes.System
		}
		return episodes.User
	case history && field.first().IsArray():
		return cmp.Or(side, episodes.User)
	case bare && r.fields.has("taskid", "botid") && turnsField.leads(field.folded):
		describeMetaLWOz(&d.Dialogue, r.fields)
		return cmp.Or(side, episodes.System)
	case isMultiWOZ(r.fields):
		return episodes.User
	case side != "":
		return side
	case bare && r.fields.has("turns"):
		p.warn(d.line, "the turns name no speaker, so the first is the system's, as in MetaLWOz; --first-speaker changes that")
		return episodes.System
	}
	cause := "the turns name no speaker; say who opens with --first-speaker user or --first-speaker system"
	if !bare {
		cause += ", or name the speaker's key with --speaker-column"
	}
	// Under a key such as "log" or "data", it may be no dialogue at all.
	foreign := !turnsField.leads(field.folded) && p.records == 0
	p.err = cmp.Or[error](p.err, &fileError{name: p.name, line: nameless[0].line, cause: cause, foreign: foreign})
	return ""
}
