package corpus

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

// message is an entry of a dialogue as a file has it, before we know whether it is a turn.
type message struct {
	speaker, text string
	role          role // known from the shape, where the file names no speaker
	line          int
	notes         *episodes.Notes
	lookups       []episodes.Lookup // made before it
	tools         []toolUse         // used after its words, if it has any
	leftOut       string            // why it is no turn, as a warning
	position
}

const (
	noticeLeftOut = "left out a notice or an event, which nobody said"
	mediaLeftOut  = "left out a message that has an attachment and no text"
)

// messageFields returns an item's members, and those of the message inside if it only wraps one.
func (p *parser) messageFields(item gjson.Result) object {
	o := members(item)
	if inner := o.find("message", "data", "kwargs", "payload"); inner.value.IsObject() && !p.isMessage(o) && !o.has("event") {
		return append(members(inner.value), o.filter(func(m member) bool { return m.key != inner.key })...)
	}
	return o
}

func (p *parser) isMessage(o object) bool {
	return o.has(p.keys(textField, textKeys)...) && (o.has(p.keys(speakerField, speakerField.keys)...) || p.speakerOf(o) != "")
}

func (p *parser) speakerOf(o object) string {
	speaker := o.get(p.keys(speakerField, speakerField.keys)...)
	if speaker.Exists() && !speaker.IsObject() {
		return strings.TrimSpace(scalar(speaker))
	}
	keys, otherwise := roleKeys, ""
	if speaker.IsObject() {
		o = members(speaker)
		keys, otherwise = append([]string{"role"}, roleKeys...), o.name("role", "name", "displayname", "username", "id")
	} else if o.has("event") { // A tracker's other events name a slot or an action.
		keys = []string{"event"}
	}
	for _, key := range keys {
		if name := o.name(key); name != "" && p.roleOf(name) != unknownRole {
			return name
		}
	}
	return otherwise
}

// readMessage reads an item of a list of turns. Its speaker may be missing.
func (doc *document) readMessage(o object, line int) (message, error) {
	m := message{line: line, speaker: doc.speakerOf(o), lookups: serviceCalls(o)}
	content, r := o.get(doc.keys(textField, textKeys)...), doc.roleOf(m.speaker)
	if uses, ok := toolPart(o); ok && m.speaker == "" {
		m.tools = uses
	} else if content.Type == gjson.JSON && r != callRole && r != resultRole {
		doc.readParts(&m, content)
	} else {
		m.text = scalar(content)
	}
	doc.annotate(&m, o, content)
	if !content.Exists() && m.tools == nil && m.leftOut == "" && r != skippedRole {
		if m.speaker == "" {
			return m, doc.noSpeaker(line)
		}
		return m, doc.errorf(line, `a message of %.40q has no "content" or "text"; add one, or name its key with --text-column`, m.speaker)
	}
	return m, nil
}

func (p *parser) noSpeaker(line int) error {
	return p.errorf(line, `a message has no "role" or "speaker"; add one, or name its key with --speaker-column; if the sides take turns, say who opens with --first-speaker`)
}

// annotate adds what a message's further fields say, be they JSON keys or a table's columns.
func (p *parser) annotate(m *message, o object, content gjson.Result) {
	m.position = p.positionOf(o)
	if r := p.roleOf(m.speaker); r == callRole || r == resultRole {
		p.readToolMessage(m, o, content)
		return
	}
	m.tools = append(m.tools, parseCalls(o.get("toolcalls", "functioncall"))...)
	if o.has("ts") && o.name("type") == "message" {
		m.text = slackEscapes.Replace(slackLink.ReplaceAllString(m.text, "$1"))
	} else if o.has("sendername") && o.has("timestampms") {
		m.text, m.speaker = fromByteEscapes(m.text), fromByteEscapes(m.speaker)
	}
	kind := fold(o.name(kindField.keys...))
	switch {
	case m.tools != nil:
	case noticeKind.MatchString(kind), m.speaker == "" && o.has("event"):
		m.leftOut = noticeLeftOut
	case m.text != "":
	case slices.ContainsFunc(o, func(f member) bool { return mediaField.has(f.folded) && filled(f.value) }):
		m.leftOut = mediaLeftOut
	case kind == "service", kind != "" && m.speaker == "", o.has("event"):
		m.leftOut = noticeLeftOut
	}
}

// readToolMessage reads a message whose speaker is a tool, or a call to one.
func (p *parser) readToolMessage(m *message, o object, content gjson.Result) {
	for _, part := range elements(content) {
		uses, _ := toolPart(members(part))
		m.tools = append(m.tools, uses...)
	}
	if m.tools == nil {
		_, m.tools = cutToolTags(m.text)
	}
	if m.text = ""; m.tools == nil && p.roleOf(m.speaker) == callRole {
		m.tools = parseCalls(content)
	}
	if m.tools == nil {
		t := parseTool(o, p.roleOf(m.speaker) == resultRole)
		if t.isResult {
			t.value = toolValue(content)
		}
		m.tools = []toolUse{t}
	}
}

// readParts reads a content that is a list of parts. Each text has a line of its own, unless the
// parts are the differently styled stretches of one text.
func (doc *document) readParts(m *message, content gjson.Result) {
	if parts := members(content).get("parts"); parts.IsArray() {
		content = parts
	}
	var texts []string
	styled, bare, others := false, false, 0
	for _, part := range oneOrAll(content) {
		o := members(part)
		kind := fold(o.name("type", "contenttype"))
		words := o.get("text")
		if plain := kind == "" || strings.HasSuffix(kind, "text"); plain && words.Type != gjson.String {
			words = append(members(words), o...).get("value", "content")
		} else if !plain && words.Type == gjson.String {
			styled = true
		}
		switch uses, isTool := toolPart(o); {
		case part.Type == gjson.String:
			texts, bare = append(texts, scalar(part)), true
		case isTool:
			m.tools = append(m.tools, uses...)
		case words.Type == gjson.String && !o.get("thought").Bool():
			texts = append(texts, scalar(words))
		default:
			others++
			doc.warn(m.line, "left out a part of a message that is not text")
		}
	}
	if m.text = strings.Join(texts, "\n"); styled && bare {
		m.text = strings.Join(texts, "")
	}
	if texts == nil && m.tools == nil && others > 0 {
		m.leftOut = mediaLeftOut
	}
}
