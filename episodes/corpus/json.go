package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const jsonHint = `a dialogue is like {"messages": [{"role": "user", "content": "..."}]} or {"question": "...", "answer": "..."}; ` +
	"name other keys with --turns-column, or --question-column and --answer-column, and who opens a list of texts with --first-speaker"

// document is a JSON file being parsed: one value, or several one after another.
type document struct {
	content        string
	offset, breaks int // where lineAt was last asked about, and the line breaks before that
	fixedLine      int // if not 0, the line of every value: they are from a cell or a string

	stray int   // the line of the first value that was not a dialogue
	rows  []row // turns that stand alone, one a record, below a header of their keys
}

func (doc *document) lineAt(offset int) int {
	if offset >= doc.offset {
		doc.breaks += strings.Count(doc.content[doc.offset:offset], "\n")
	} else {
		doc.breaks -= strings.Count(doc.content[offset:doc.offset], "\n")
	}
	doc.offset = offset
	return doc.breaks + 1
}

func (doc *document) lineOf(v value) int {
	if doc.fixedLine != 0 {
		return doc.fixedLine
	}
	return doc.lineAt(v.Index)
}

// readJSON reads JSON or JSON Lines. Each top-level value is checked to be valid and within the limits.
func (p *parser) readJSON(content string) {
	// This count lets a refusal come before the records are read.
	p.within(strings.Count(content, "\n{")+1, maxItems, 0, "more than %d records in one file, the limit; split it")
	// Files that were joined keep their byte order marks, and lines cut from a list their commas.
	const between = " \t\r\n,\ufeff"
	p.content = content
	defer func() { p.document = document{} }() // Let the file go before its dialogues are copied.
	for rest := strings.TrimLeft(content, between); rest != "" && p.err == nil; rest = strings.TrimLeft(rest, between) {
		start := len(content) - len(rest)
		if rest[0] == '#' || strings.HasPrefix(rest, "//") {
			p.warn(p.lineAt(start), "left out a comment")
			rest = rest[len(firstLine(rest)):]
		} else if !opensJSON(rest) {
			p.fail(p.lineAt(start), "expected a JSON object, not %.30q; remove it", rest)
		} else if end, err := endOfValue(rest, maxNesting); err != nil {
			p.fail(p.lineAt(start+end), "%v", err)
		} else if !gjson.Valid(rest[:end]) {
			p.failSyntax(start, rest[:end])
		} else {
			p.search(value{Result: gjson.Result{Type: gjson.JSON, Raw: rest[:end], Index: start}}, "", 0)
			rest = rest[end:]
		}
	}
	if p.rows != nil && p.err == nil {
		p.readTable(p.rows, 0)
	}
	if p.addJoined(); p.stray > 0 && p.records == 0 {
		p.failForeign(p.stray, "this JSON holds no dialogue; "+jsonHint)
	} else if p.stray > 0 {
		p.fail(p.stray, "this record is not a dialogue, unlike the others; repair or remove it")
	}
}

// endOfValue returns the offset after the bracket that closes the one that s opens with, or len(s).
func endOfValue(s string, limit int) (end int, err error) {
	depth, items := 0, [maxNesting + 1]int{}
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			for i++; i < len(s) && s[i] != '"'; i++ {
				if s[i] == '\n' { // No string spans lines, so the fault is here.
					return i + 1, nil
				}
				if s[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if depth++; depth > limit {
				return i, fmt.Errorf("JSON is nested more than %d deep, the limit; is a closing bracket missing?", limit)
			}
			items[depth] = 1
		case ',':
			if items[depth]++; items[depth] > maxItems {
				return i, fmt.Errorf("more than %d items in one list or object, the limit; split the file", maxItems)
			}
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1, nil
			}
		}
	}
	return len(s), nil
}

// failSyntax asks encoding/json what is wrong, since gjson does not say.
func (p *parser) failSyntax(start int, raw string) {
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(raw), new(struct{})))
	if !ok {
		p.fail(p.lineAt(start), "not valid JSON; repair or remove this record")
		return
	}
	at := max(int(syntax.Offset)-1, 0)
	switch before := strings.TrimSpace(raw[:at]); {
	case strings.Contains(syntax.Error(), "unexpected end"), at > 0 && raw[at-1:at+1] == "\n{" && !strings.Contains(before, "\n"):
		p.fail(p.lineAt(start), "the JSON that starts here is cut short; complete or remove it")
	case strings.HasSuffix(before, ",") && (raw[at] == '}' || raw[at] == ']'):
		p.fail(p.lineAt(start+len(before)), "JSON allows no comma before %c; remove it", raw[at])
	default:
		p.fail(p.lineAt(start+at), "not valid JSON: %v; repair or remove this record", syntax)
	}
}

// maxWrapping is how many lists and objects deep the dialogues of a file are looked for.
const maxWrapping = 4

// search reads the dialogues in v: v itself, or those that it lists or keys by id. It reports whether there are any.
func (p *parser) search(v value, id string, depth int) (found bool) {
	o := v.members()
	if p.err != nil || p.readValue(value{Result: v.Result}, o, id) {
		p.records++
		return true
	}
	if depth < maxWrapping {
		for item := range v.each {
			found = p.search(item, "", depth+1) || found
		}
		found = found || p.searchMembers(o, depth+1)
	}
	if !found && p.stray == 0 {
		p.stray = p.lineOf(v)
	}
	return found
}

func (p *parser) searchMembers(o object, depth int) (found bool) {
	inner := o.filter(func(m value) bool { return m.isNested() && !rejected(m) })
	if wrapper := o.get(wrapperKeys...); wrapper.isNested() {
		wrapper.key = ""
		inner = object{wrapper}
	}
	barren := 0
	for _, m := range inner {
		if turnsField.promises(m.folded) || answerField.leads(m.folded) { // The key is no id.
			m.key = o.name(idKeys...)
		}
		if stray := p.stray; p.search(m, m.key, depth) {
			found = true
		} else if p.stray = stray; m.filled() {
			barren = cmp.Or(barren, p.lineOf(m))
		}
	}
	if found && barren > 0 {
		p.warn(barren, "left out a field that holds no dialogue, beside one that does")
	}
	return found
}

// readValue reads v, whose members are o, if it is a dialogue or a row, and reports whether it is.
func (p *parser) readValue(v value, o object, id string) bool {
	line := p.lineOf(v)
	if o.has("events") && o.has("completionlevel") {
		p.readSTAR(o, line)
		return true
	} else if isSpanExample(o) {
		p.readSpanExample(o, line)
		return true
	}
	switch r, isRecord := p.findRecord(o); {
	case isRecord:
		p.readRecord(r, v.Raw, id, line)
	case id == "" && (p.isMessage(o) || p.options.FirstSpeaker != "" && p.namesDialogue(o) && o.has(textKeys...)) && !p.namesSpeakers(v):
		p.addRow(o, line) // Under a key, it is more likely an ontology's slots.
	case id == "" && o.has("event") && o.has("senderid"):
		p.warn(line, noticeLeftOut)
	case p.namesSpeakers(v), p.holdsDialogue(v), p.options.FirstSpeaker != "" && p.listsTexts(v):
		p.readRecord(record{fields: o, turns: v}, v.Raw, id, line)
	default:
		return false
	}
	return true
}

// addRow keeps a record that is one turn, as a data frame exports them, to be read as a table.
func (p *parser) addRow(o object, line int) {
	if p.rows == nil {
		p.rows = []row{{line: line}}
	}
	if speaker := p.speakerOf(o); speaker != "" && !o.has(p.keys(speakerField, speakerField.keys)...) {
		o = append(o, textValue("speaker", speaker))
	}
	header := &p.rows[0]
	cells := make([]string, len(header.cells))
	for _, m := range o {
		i := slices.Index(header.cells, m.key)
		if i < 0 && len(cells) < maxRecordKeys {
			i, header.cells, cells = len(cells), append(header.cells, m.key), append(cells, "")
		}
		switch {
		case i < 0:
		case !m.isNested():
			cells[i] = m.text()
		case speakerField.has(m.folded):
			cells[i] = p.speakerOf(o)
		case textField.has(m.folded):
			parts := message{line: line}
			if p.readParts(&parts, m); parts.tools != nil {
				p.warn(line, "left out a tool call or result among the parts of a row")
			}
			cells[i] = parts.text
		case (m.folded == "toolcalls" || m.folded == "functioncall" || m.folded == "notes" || mediaField.has(m.folded)) && m.filled():
			cells[i] = m.Raw
		}
	}
	p.rows = append(p.rows, row{line, cells})
	p.checkTable(len(p.rows), len(p.rows)*len(cells), line)
}
