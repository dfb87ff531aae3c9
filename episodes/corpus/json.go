package corpus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const jsonHint = `a dialogue is like {"messages": [{"role": "user", "content": "..."}]} or {"question": "...", "answer": "..."}; ` +
	"name other keys with --turns-column, or --question-column and --answer-column, and who opens a list of texts with --first-speaker"

// readJSON reads JSON or JSON Lines.
func (p *parser) readJSON(content string) {
	if strings.Count(content, "\n{") >= maxItems { // so that the refusal need not wait for them to be read
		p.fail(0, "more than %d records in one file, the limit; split it", maxItems)
	}
	doc := &document{parser: p, content: content}
	doc.eachValue(func(v gjson.Result) { doc.search(v, "", 0) })
	if doc.rows != nil {
		p.readTable(doc.rows)
	}
	p.addDrafts(doc.grouped...)
	if doc.stray > 0 && doc.records == 0 {
		p.failAsForeign(doc.stray, "this JSON holds no dialogue; %s", jsonHint)
	} else if doc.stray > 0 {
		p.fail(doc.stray, "this record is not a dialogue, unlike the others; repair or remove it")
	}
}

// maxWrapping is how many lists and objects deep the dialogues of a file are looked for.
const maxWrapping = 4

// search reads the dialogues in v: v itself, or those that it lists or keys by id.
func (doc *document) search(v gjson.Result, id string, depth int) {
	o, before := members(v), doc.records
	if read := doc.recordReader(v, o, id); read != nil {
		doc.records++
		read()
		return
	}
	if depth < maxWrapping {
		doc.searchInside(v, o, depth+1)
	}
	if doc.records == before && doc.stray == 0 {
		doc.stray = doc.lineOf(v)
	}
}

func (doc *document) searchInside(v gjson.Result, o object, depth int) {
	for _, item := range elements(v) {
		doc.search(item, "", depth)
	}
	inner := o.filter(func(m member) bool { return m.value.Type == gjson.JSON && !rejectedKey.MatchString(m.folded) })
	if wrapper := o.find(wrapperKeys...); wrapper.value.Type == gjson.JSON {
		inner = object{{folded: wrapper.folded, value: wrapper.value}}
	}
	start, barren := doc.records, 0
	for _, m := range inner {
		if turnsField.promises(m.folded) || slices.Contains(answerField.ranks[0], m.folded) { // The key is no id.
			m.key = o.name(idKeys...)
		}
		records, stray := doc.records, doc.stray
		doc.search(m.value, m.key, depth)
		if doc.records == records && filled(m.value) {
			barren = cmp.Or(barren, doc.lineOf(m.value))
		}
		if doc.records == records {
			doc.stray = stray
		}
	}
	if barren > 0 && doc.records > start {
		doc.warn(barren, "left out a field that holds no dialogue, beside one that does")
	}
}

// recordReader returns the function that reads v, whose members are o, if it is a dialogue or a row.
func (doc *document) recordReader(v gjson.Result, o object, id string) func() {
	if o.has("events") && o.has("completionlevel") {
		return func() { doc.readSTAR(v, o) }
	}
	if isSpanExample(o) {
		return func() { doc.readSpanExample(o, doc.lineOf(v)) }
	}
	line := doc.lineOf(v)
	r, ok := doc.findRecord(o, line)
	isRow := doc.isMessage(o) || doc.options.FirstSpeaker != "" && doc.namesDialogue(o) && o.has(textKeys...)
	switch itself := (member{value: v}); {
	case ok:
	case id == "" && isRow && !doc.namesSpeakers(itself): // Under a key, it is more likely an ontology's slots.
		return func() { doc.addRow(o, line) }
	case id == "" && o.has("event") && o.has("senderid"):
		return func() { doc.warn(line, noticeLeftOut) }
	case doc.namesSpeakers(itself), doc.holdsDialogue(itself), doc.options.FirstSpeaker != "" && doc.listsTexts(itself):
		r = record{turns: itself}
		if v.IsObject() {
			r.fields = o
		}
	default:
		return nil
	}
	return func() { doc.readRecord(r, v, id, line) }
}

// addRow keeps a record that is one turn, as a data frame exports them, to be read as a table.
func (doc *document) addRow(o object, line int) {
	if doc.rows == nil {
		doc.rows = &table{rows: []row{{line: line}}}
	}
	if speaker := doc.speakerOf(o); speaker != "" && !o.has(doc.keys(speakerField, speakerField.keys)...) {
		o = append(o, member{"speaker", "speaker", stringValue(speaker)})
	}
	header := &doc.rows.rows[0]
	cells := make([]string, len(header.cells))
	for _, m := range o {
		i := slices.Index(header.cells, m.key)
		if i < 0 && len(cells) < maxRecordKeys {
			i, header.cells, cells = len(cells), append(header.cells, m.key), append(cells, "")
		}
		switch {
		case i < 0:
		case m.value.Type != gjson.JSON:
			cells[i] = scalar(m.value)
		case speakerField.has(m.folded):
			cells[i] = doc.speakerOf(o)
		case textField.has(m.folded):
			parts := message{line: line}
			if doc.readParts(&parts, m.value); parts.tools != nil {
				doc.warn(line, "left out a tool call or result among the parts of a row")
			}
			cells[i] = parts.text
		case (m.folded == "toolcalls" || m.folded == "functioncall" || m.folded == "notes" || mediaField.has(m.folded)) && filled(m.value):
			cells[i] = m.value.Raw
		}
	}
	doc.rows.rows = append(doc.rows.rows, row{line, cells})
	doc.checkTable(len(doc.rows.rows), len(doc.rows.rows)*len(cells), line)
}

// maxRecordKeys bounds the columns made from records whose extra keys all differ.
const maxRecordKeys = 256
