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
func (p *parser) readJSON(content string) error {
	if strings.Count(content, "\n{") >= maxItems { // so that the refusal need not wait for them to be read
		return p.errorf(0, "more than %d records in one file, the limit; split it", maxItems)
	}
	doc := &document{parser: p, content: content}
	if err := doc.eachValue(func(v gjson.Result) error { return doc.search(v, "", 0) }); err != nil {
		return err
	}
	if doc.rows != nil {
		if err := p.readTable(doc.rows); err != nil {
			return err
		}
	}
	if err := p.addDrafts(doc.grouped...); err != nil {
		return err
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
const maxWrapping = 4

// search reads the dialogues in v: v itself, or those that it lists or keys by id.
func (doc *document) search(v gjson.Result, id string, depth int) error {
	o, before := members(v), doc.records
	if read := doc.recordReader(v, o, id); read != nil {
		doc.records++
		return read()
	}
	if depth < maxWrapping {
		if err := doc.searchInside(v, o, depth+1); err != nil {
			return err
		}
	}
	if doc.records == before && doc.stray == 0 {
		doc.stray = doc.lineOf(v)
	}
	return nil
}

func (doc *document) searchInside(v gjson.Result, o object, depth int) error {
	for _, item := range elements(v) {
		if err := doc.search(item, "", depth); err != nil {
			return err
		}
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
		if err := doc.search(m.value, m.key, depth); err != nil {
			return err
		}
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
	return nil
}

// recordReader returns the function that reads v, whose members are o, if it is a dialogue or a row.
func (doc *document) recordReader(v gjson.Result, o object, id string) func() error {
	if o.has("events") && o.has("completionlevel") {
		return func() error { return doc.readSTAR(v, o) }
	}
	if isSpanExample(o) {
		return func() error { return doc.readSpanExample(o, doc.lineOf(v)) }
	}
	line := doc.lineOf(v)
	r, ok := doc.findRecord(o, line)
	isRow := doc.isMessage(o) || doc.options.FirstSpeaker != "" && doc.namesDialogue(o) && o.has(textKeys...)
	switch itself := (member{value: v}); {
	case ok:
	case id == "" && isRow && !doc.namesSpeakers(itself): // Under a key, it is more likely an ontology's slots.
		return func() error { return doc.addRow(o, line) }
	case id == "" && o.has("event") && o.has("senderid"):
		return func() error { doc.warn(line, noticeLeftOut); return nil }
	case doc.namesSpeakers(itself), doc.holdsDialogue(itself), doc.options.FirstSpeaker != "" && doc.listsTexts(itself):
		r = record{turns: itself}
		if v.IsObject() {
			r.fields = o
		}
	default:
		return nil
	}
	return func() error { return doc.readRecord(r, v, id, line) }
}

// addRow keeps a record that is one turn, as a data frame exports them, to be read as a table.
func (doc *document) addRow(o object, line int) error {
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
	return doc.checkTable(len(doc.rows.rows), len(doc.rows.rows)*len(cells), line)
}

// maxRecordKeys bounds the columns made from records whose extra keys all differ.
const maxRecordKeys = 256
