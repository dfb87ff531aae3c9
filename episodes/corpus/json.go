package corpus

import (
	"slices"

	"github.com/tidwall/gjson"
)

// The usual keys, folded, the likeliest first.
var (
	turnsKeys   = []string{"turns", "messages", "conversations", "conversation", "dialogue", "dialog", "utterances"}
	speakerKeys = []string{"speaker", "role", "from", "sender", "author"}
	textKeys    = []string{"content", "utterance", "value", "text", "message", "parts"}
	groupKeys   = []string{"dialogueid", "dialogid", "conversationid", "convid", "chatid", "sessionid"}
	idKeys      = append([]string{"id"}, groupKeys...)
	wrapperKeys = []string{"dialogues", "dialogs", "conversations", "messages", "turns", "utterances", "data"}
)

const jsonHint = `a dialogue is like {"messages": [{"role": "user", "content": "..."}]}`

// readJSON reads JSON or JSON Lines.
func (p *parser) readJSON(content string) error {
	doc := &document{parser: p, content: content}
	if err := doc.eachValue(func(v gjson.Result) error { return doc.search(v, "", 0) }); err != nil {
		return err
	}
	if doc.rows != nil {
		if err := p.readTable(doc.rows); err != nil {
			return err
		}
	}
	switch {
	case doc.stray == 0:
		return nil
	case doc.records == 0:
		return foreignAt(p.name, doc.stray, "this JSON holds no dialogue; %s", jsonHint)
	default:
		return p.errorf(doc.stray, "this record is not a dialogue, unlike the others; repair or remove it")
	}
}

// maxWrapping is how many lists and objects deep the dialogues of a file are looked for.
const maxWrapping = 3

// search reads the dialogues in v: v itself, or those that it lists or keys by id.
func (doc *document) search(v gjson.Result, id string, depth int) error {
	o := members(v)
	if read := doc.recordReader(v, o, id); read != nil {
		doc.records++
		return read()
	}
	before := doc.records
	if depth < maxWrapping {
		for _, m := range contents(v, o) {
			if err := doc.search(m.value, m.key, depth+1); err != nil {
				return err
			}
		}
	}
	if doc.records == before && doc.stray == 0 {
		doc.stray = doc.lineOf(v)
	}
	return nil
}

// recordReader returns the function that reads v, whose members are o, if it is a dialogue or a row.
func (doc *document) recordReader(v gjson.Result, o object, id string) func() error {
	if o.has("events") && o.has("completionlevel") {
		return func() error { return doc.readSTAR(v, o) }
	}
	list, ok := doc.turnList(o)
	switch {
	case ok && firstElement(list).Type == gjson.String:
		return func() error { return doc.readMetaLWOz(v, o, list, id) }
	case ok:
		return func() error { return doc.readChat(v, o, list, id) }
	case doc.isMessageList(v):
		return func() error { return doc.readChat(v, nil, v, id) }
	case id == "" && doc.isMessage(o): // Under a key, it is more likely an ontology's slots.
		return func() error { return doc.addRow(o, doc.lineOf(v)) }
	}
	return nil
}

// contents returns the values inside v that should be dialogues, with the keys that name them.
func contents(v gjson.Result, o object) (inner object) {
	if wrapped := o.get(wrapperKeys...); wrapped.Type == gjson.JSON {
		return object{{value: wrapped}}
	}
	for _, item := range elements(v) {
		inner = append(inner, member{value: item})
	}
	return append(inner, slices.DeleteFunc(o, func(m member) bool { return m.value.Type != gjson.JSON })...)
}

// turnList returns the list that holds o's turns, if o is a dialogue.
func (doc *document) turnList(o object) (gjson.Result, bool) {
	var empty gjson.Result
	for _, key := range turnsKeys {
		list := o.get(key)
		first := firstElement(list)
		switch fields := members(first); {
		case !list.IsArray():
		case first.IsArray(), fields.get(turnsKeys...).IsArray(): // a list of dialogues
		case doc.namesDialogue(fields) && !o.has(idKeys...): // the turns of many
		case first.Exists():
			return list, true
		default:
			empty = list
		}
	}
	// Under any other key, a list of messages will do if it is the only one.
	var lists []gjson.Result
	for _, m := range o {
		if doc.isMessageList(m.value) {
			lists = append(lists, m.value)
		}
	}
	if len(lists) == 1 {
		return lists[0], true
	}
	return empty, empty.Exists()
}

// isMessageList reports whether v lists one dialogue's messages, rather than the turns of many.
func (doc *document) isMessageList(v gjson.Result) bool {
	first := members(firstElement(v))
	return doc.isMessage(first) && !doc.namesDialogue(first)
}

func (doc *document) namesDialogue(message object) bool {
	return message.has(keysOr(doc.options.DialogueColumn, groupKeys)...)
}

func (doc *document) isMessage(o object) bool {
	return o.has(keysOr(doc.options.SpeakerColumn, speakerKeys)...) && o.has(keysOr(doc.options.TextColumn, textKeys)...)
}

// keysOr puts the key that a flag chose before the usual ones.
func keysOr(chosen string, usual []string) []string {
	if chosen == "" {
		return usual
	}
	return append([]string{fold(chosen)}, usual...)
}

// addRow keeps a record that is one turn, as a data frame exports them, to be read as a table.
func (doc *document) addRow(o object, line int) error {
	if doc.rows == nil {
		doc.rows = &table{rows: []row{{line: line}}}
	}
	header := &doc.rows.rows[0]
	cells := make([]string, len(header.cells))
	for _, m := range o {
		i := slices.Index(header.cells, m.key)
		if i < 0 && len(cells) < maxRecordKeys {
			i, header.cells, cells = len(cells), append(header.cells, m.key), append(cells, "")
		}
		if i >= 0 {
			cells[i] = scalar(m.value)
			if m.value.Type == gjson.JSON && slices.Contains(textKeys, m.folded) {
				cells[i] = doc.joinParts(m.value)
			}
		}
	}
	doc.rows.rows = append(doc.rows.rows, row{line, cells})
	return doc.checkTable(len(doc.rows.rows), len(doc.rows.rows)*len(cells), line)
}

// maxRecordKeys bounds the columns made from records whose extra keys all differ.
const maxRecordKeys = 256
