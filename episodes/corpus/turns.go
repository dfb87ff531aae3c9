package corpus

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

// namedList returns the list under a usual key, such as "turns", unless it holds several dialogues.
func (doc *document) namedList(o object) (empty member) {
	for _, key := range turnsField.ranks[0] {
		list := o.find(key)
		first := firstElement(list.value)
		switch fields := members(first); {
		case !list.value.IsArray():
		case first.IsArray() && !doc.listsPairs(list, o.has(idKeys...)), doc.holdsDialogue(member{value: first}):
		case fields.get(turnsField.ranks[0]...).IsArray(), fields.get(turnsField.ranks[1]...).Type == gjson.JSON && !doc.isMessage(fields):
		case doc.namesDialogue(fields) && !o.has(idKeys...): // the turns of many
		case first.Exists():
			return list
		default:
			empty = list
		}
	}
	return empty
}

// listsPairs tells one dialogue's exchanges, or its pairs of a speaker and a text, from a list of
// dialogues.
func (doc *document) listsPairs(list member, identified bool) bool {
	plural := list.folded == "conversations" || list.folded == "messages"
	return doc.isLabelledPair(firstElement(list.value)) || (identified || !plural) &&
		!slices.ContainsFunc(elements(list.value), func(pair gjson.Result) bool { return !pair.IsArray() || len(elements(pair)) > 2 })
}

func (doc *document) isLabelledPair(v gjson.Result) bool {
	first := firstElement(v)
	return first.Type == gjson.String && len(first.Str) < 100 && doc.roleOf(first.Str) != unknownRole && len(elements(v)) == 2
}

// namesSpeakers reports whether a field holds one dialogue's messages with their speakers, in a
// list or a tree.
func (doc *document) namesSpeakers(m member) (is bool) {
	if m.value.IsObject() {
		return turnsField.has(m.folded) && isMapping(m.value) || m.value.Get("replies").IsArray() && doc.isMessage(members(m.value))
	}
	if m.value.IsArray() {
		m.value.ForEach(func(_, item gjson.Result) bool {
			o := doc.messageFields(item)
			is = doc.isMessage(o) && !doc.namesDialogue(o) || doc.isLabelledPair(item)
			return !is && !doc.namesDialogue(o) && o.has(kindField.keys...) // Events may come first.
		})
	}
	return is
}

// isMapping reports whether v keys the messages of a tree by their ids.
func isMapping(v gjson.Result) bool {
	return slices.ContainsFunc(members(v.Get("*")), func(m member) bool { return parentField.has(m.folded) })
}

// listsTexts reports whether a field lists turns that name no speaker.
func (doc *document) listsTexts(m member) bool {
	first := firstElement(m.value)
	if first.Type == gjson.String {
		return !doc.holdsDialogue(member{value: first})
	}
	if !slices.Contains(turnsField.ranks[1], m.folded) && !historyField.has(m.folded) {
		return false
	}
	o := members(first)
	return firstElement(first).Type == gjson.String && doc.listsPairs(m, true) || !doc.namesDialogue(o) && (o.has(textKeys...) || doc.findExchange(o, 0).complete())
}

func (p *parser) namesDialogue(message object) bool {
	return message.has(p.keys(dialogueField, groupKeys)...)
}

// readTurns adds the messages in a field of r, whatever their shape.
func (doc *document) readTurns(d *draft, r record, m member) (err error) {
	items := oneOrAll(m.value)
	switch o := members(m.value); {
	case m.value.Type == gjson.String:
		err = doc.readString(d, m.value.Str)
	case doc.namedList(o).exists() && !doc.isMessage(o):
		return doc.readTurns(d, r, doc.namedList(o))
	case o != nil && !doc.isMessage(o) && isMapping(m.value):
		err = doc.readMapping(d, o)
	case len(items) > 0 && (items[0].Type == gjson.String || items[0].IsArray()):
		err = doc.readTexts(d, m, items)
	default:
		err = doc.readObjects(d, r, items)
	}
	if err != nil {
		return err
	}
	return doc.nameSpeakers(d, r, m)
}

// readTexts reads a list of texts or of pairs. A pair is a speaker and a text, or else an exchange.
func (doc *document) readTexts(d *draft, list member, items []gjson.Result) error {
	if items[0].IsArray() {
		var flat []gjson.Result
		for _, pair := range items {
			flat = append(flat, oneOrAll(pair)...)
		}
		if firstElement(items[0]).IsObject() {
			return doc.readObjects(d, record{}, flat)
		}
		if doc.isLabelledPair(items[0]) || doc.options.FirstSpeaker == "" && !historyField.has(list.folded) {
			return doc.readLabelledPairs(d, items)
		}
		items = flat
	}
	d.messages = slices.Grow(d.messages, len(items))
	for i, item := range items {
		if item.Type != gjson.String && item.Type != gjson.Number {
			return doc.errorf(doc.lineOf(item), "turn %d is %.40s, not a text like the first; repair it", i+1, item.Raw)
		}
		d.messages = append(d.messages, message{text: scalar(item), line: d.line})
	}
	if slices.ContainsFunc(d.messages, func(m message) bool { name, _ := splitLabel(m.text); return doc.roleOf(name) == unknownRole }) {
		return nil
	}
	for i, m := range d.messages {
		name, rest := splitLabel(m.text)
		d.messages[i].speaker, d.messages[i].text = name, strings.TrimSpace(rest)
	}
	return nil
}

func (doc *document) readLabelledPairs(d *draft, items []gjson.Result) error {
	for i, item := range items {
		pair, line := elements(item), doc.lineOf(item)
		if len(pair) != 2 || pair[1].Type == gjson.JSON {
			return doc.errorf(line, "turn %d is %.40s, not a speaker and a text; repair it", i+1, item.Raw)
		}
		if i == 0 && doc.roleOf(scalar(pair[0])) == unknownRole {
			return doc.errorf(line, "who is %.40q? Say so with --user-role or --system-role; if it is a turn, say whose with --first-speaker", scalar(pair[0]))
		}
		d.messages = append(d.messages, message{speaker: scalar(pair[0]), text: scalar(pair[1]), line: line})
	}
	return nil
}

// readObjects reads a list of messages, or of exchanges that hold both sides.
func (doc *document) readObjects(d *draft, r record, items []gjson.Result) error {
	for i, item := range items[:min(len(items), 2)] { // The first exchange may lack a side.
		o := doc.messageFields(item)
		if i == 0 {
			d.chat = !o.has("speaker") && !r.fields.has("turns")
		}
		if doc.isMessage(o) {
			break
		}
		if keys := doc.findExchange(o, doc.lineOf(item)); keys.complete() && !keys.labelled {
			return doc.readExchanges(d, keys, items)
		}
	}
	if err := doc.checkLength(len(items), d.line); err != nil {
		return err
	}
	d.messages = slices.Grow(d.messages, len(items))
	for _, item := range items {
		if err := doc.readNode(d, item, ""); err != nil {
			return err
		}
	}
	return nil
}

// readNode adds a message, and the replies that are nested in it.
func (doc *document) readNode(d *draft, item gjson.Result, parent string) error {
	o := doc.messageFields(item)
	m, err := doc.readMessage(o, doc.lineOf(item))
	if err != nil {
		return err
	}
	if err := doc.readNotes(d, &m, o); err != nil {
		return err
	}
	replies := elements(o.get(repliesField.keys...))
	if len(replies) > 0 && !doc.isMessage(doc.messageFields(replies[0])) {
		replies = nil // ids, or buttons
	}
	if replies != nil || parent != "" {
		m.id, m.parent, m.quotes, d.tree = cmp.Or(m.id, "#"+strconv.Itoa(len(d.messages))), parent, false, true
	}
	d.messages = append(d.messages, m)
	for _, reply := range replies {
		if err := doc.readNode(d, reply, m.id); err != nil {
			return err
		}
	}
	return nil
}

// readMapping reads the nodes of a tree, of which some only hold others together.
func (doc *document) readMapping(d *draft, nodes object) error {
	d.chat, d.tree = true, true
	for _, node := range nodes {
		o, line := doc.messageFields(node.value), doc.lineOf(node.value)
		m := message{role: skippedRole, line: line, position: doc.positionOf(o)}
		if doc.speakerOf(o) != "" || o.has(textKeys...) {
			var err error
			if m, err = doc.readMessage(o, line); err != nil {
				return err
			}
		}
		if to := o.name("recipient"); to != "" && to != "all" && m.tools == nil {
			m.text, m.tools = "", []toolUse{{name: to, value: toolValue(stringValue(m.text))}}
		}
		m.id = strings.Clone(node.key)
		d.messages = append(d.messages, m)
	}
	return nil
}

// readExchanges reads items that each hold both sides, under the same keys as the given one.
func (doc *document) readExchanges(d *draft, keys record, items []gjson.Result) error {
	if keys.ambiguity != nil {
		return keys.ambiguity
	}
	at := func(key member) int {
		return slices.IndexFunc(keys.fields, func(m member) bool { return m.key == key.key })
	}
	systemFirst := doc.options.FirstSpeaker == episodes.System
	if doc.options.FirstSpeaker == "" && keys.byRole {
		systemFirst = !filled(members(items[0]).get(keys.answer.folded))
		if !systemFirst && at(keys.answer) < at(keys.question) {
			doc.warn(d.line, "each item holds both sides, and the user's was taken to come first; --first-speaker changes that")
		}
	}
	for i, item := range items {
		o := members(item)
		r := record{fields: o, question: o.find(keys.question.folded), answer: o.find(keys.answer.folded), byRole: keys.byRole}
		if !r.question.exists() && !r.answer.exists() {
			return doc.errorf(doc.lineOf(item), "exchange %d has neither %.40q nor %.40q, unlike the first; repair it", i+1, keys.question.key, keys.answer.key)
		}
		one := &draft{line: doc.lineOf(item)}
		if err := doc.readSides(one, r, systemFirst); err != nil {
			return err
		}
		d.messages = append(d.messages, doc.placed(one.messages, o)...)
	}
	return nil
}

// speakerList returns the speakers of a record that lists them apart from the texts.
func speakerList(o object) []gjson.Result {
	return elements(o.get("speaker", "speakers", "role", "roles"))
}

// nameSpeakers has the sides take turns, if no message of a field of r names its speaker.
func (doc *document) nameSpeakers(d *draft, r record, field member) error {
	var nameless []*message
	for i := range d.messages {
		if m := &d.messages[i]; m.speaker == "" && m.role == unknownRole && m.leftOut == "" && m.tools == nil {
			nameless = append(nameless, m)
		}
	}
	if nameless == nil {
		return nil
	}
	if slices.ContainsFunc(d.messages, func(m message) bool { return m.speaker != "" }) {
		return doc.noSpeaker(nameless[0].line)
	}
	if speakers := speakerList(r.fields); len(speakers) == len(nameless) && (len(speakers) > 2 || !r.fields.has("turns")) {
		for i, m := range nameless {
			m.speaker = scalar(speakers[i])
		}
		return nil
	}
	bare := !firstElement(field.value).IsObject()
	side := doc.options.FirstSpeaker
	switch history := historyField.has(field.folded); {
	case bare && (r.question.key == field.key && r.question.exists() || history && (r.question.exists() || r.answer.exists())):
		// What leads up to a reply is counted back from it.
		side = episodes.User
		if answered := r.question.exists() && r.question.key != field.key; answered == (len(nameless)%2 == 1) {
			side = episodes.System
		}
	case bare && history && firstElement(field.value).IsArray():
		side = cmp.Or(side, episodes.User)
	case bare && r.fields.has("taskid", "botid") && slices.Contains(turnsField.ranks[0], field.folded):
		side = cmp.Or(side, episodes.System)
		describeMetaLWOz(&d.Dialogue, r.fields)
	case isMultiWOZ(r.fields):
		side = episodes.User
	case side != "":
	case bare && r.fields.has("turns"):
		side = episodes.System
		doc.warn(d.line, "the turns name no speaker, so the first is the system's, as in MetaLWOz; --first-speaker changes that")
	default:
		fault := &fileError{name: doc.name, line: nameless[0].line, cause: "the turns name no speaker; say who opens with --first-speaker user or --first-speaker system"}
		if !bare {
			fault.cause += ", or name the speaker's key with --speaker-column"
		}
		// Under a key such as "log" or "data", it may be no dialogue at all.
		fault.foreign = !slices.Contains(turnsField.ranks[0], field.folded) && doc.records <= 1
		return fault
	}
	for _, m := range nameless {
		m.role, side = sideRoles[side], side.Other()
	}
	return nil
}
