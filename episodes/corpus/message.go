package corpus

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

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
	noSpeaker     = `a message has no "role" or "speaker"; add one, or name its key with --speaker-column; if the sides take turns, say who opens with --first-speaker`
)

// messageFields returns an item's members, and those of the message inside if it only wraps one.
func (p *parser) messageFields(item value) object {
	o := item.members()
	if inner := o.get("message", "data", "kwargs", "payload"); inner.IsObject() && !p.isMessage(o) && !o.has("event") {
		return append(inner.members(), o.filter(func(m value) bool { return m.key != inner.key })...)
	}
	return o
}

func (p *parser) isMessage(o object) bool {
	return o.has(p.keys(textField, textKeys)...) && (o.has(p.keys(speakerField, speakerField.keys)...) || p.speakerOf(o) != "")
}

func (p *parser) speakerOf(o object) string {
	keys, otherwise := roleKeys, ""
	switch speaker := o.get(p.keys(speakerField, speakerField.keys)...); {
	case speaker.IsObject():
		o = speaker.members()
		keys, otherwise = append([]string{"role"}, roleKeys...), o.name("role", "name", "displayname", "username", "id")
	case speaker.Exists():
		return strings.TrimSpace(speaker.text())
	case o.has("event"): // A tracker's other events name a slot or an action.
		keys = []string{"event"}
	}
	for _, key := range keys {
		if name := o.name(key); name != "" && p.knows(name) {
			return name
		}
	}
	return otherwise
}

// readMessage reads an item of a list of turns. Its speaker may be missing.
func (p *parser) readMessage(o object, line int) message {
	m := message{line: line, speaker: p.speakerOf(o), lookups: serviceCalls(o)}
	content, r := o.get(p.keys(textField, textKeys)...), p.roleOf(m.speaker)
	if uses, ok := toolPart(o); ok && m.speaker == "" {
		m.tools = uses
	} else if m.text = content.text(); content.isNested() && !r.isTool() {
		p.readParts(&m, content)
	}
	switch p.annotate(&m, o, content); {
	case content.Exists(), m.tools != nil, m.leftOut != "", r == skippedRole:
	case m.speaker == "":
		p.fail(line, noSpeaker)
	default:
		p.fail(line, `a message of %.40q has no "content" or "text"; add one, or name its key with --text-column`, m.speaker)
	}
	return m
}

var (
	// noticeKind matches what Slack, Discord and Teams call the messages that they write themselves.
	noticeKind = regexp.MustCompile(`^(?:(?:channel|group)(?:join|leave|topic|purpose|name|(?:un)?archive|pinned|icon|posting)|bot(?:add|remove)|` +
		`recipient(?:add|remove)|(?:un)?pinneditem|guildmemberjoin|threadcreated|huddlethread|reminderadd|tombstone|systemevent)`)
	slackLink    = regexp.MustCompile(`<(?:mailto:|tel:)?((?:https?://|[\w.+-]+@|\+?\d)[^|<>]*)(?:\|[^<>]*)?>`)
	slackEscapes = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
)

// annotate adds what a message's further fields say, be they JSON keys or a table's columns.
func (p *parser) annotate(m *message, o object, content value) {
	if m.position = p.positionOf(o); p.roleOf(m.speaker).isTool() {
		p.readToolMessage(m, o, content)
		return
	}
	m.tools = append(m.tools, parseCalls(o.get("toolcalls", "functioncall"))...)
	if o.has("ts") && o.name("type") == "message" {
		m.text = slackEscapes.Replace(slackLink.ReplaceAllString(m.text, "$1"))
	} else if o.has("sendername") && o.has("timestampms") {
		m.text, m.speaker = fromByteEscapes(m.text), fromByteEscapes(m.speaker)
	}
	switch kind := fold(o.name(kindField.keys...)); {
	case m.tools != nil:
	case noticeKind.MatchString(kind), m.speaker == "" && o.has("event"):
		m.leftOut = noticeLeftOut
	case m.text != "":
	case slices.ContainsFunc(o, func(f value) bool { return mediaField.has(f.folded) && f.filled() }):
		m.leftOut = mediaLeftOut
	case kind == "service", kind != "" && m.speaker == "", o.has("event"):
		m.leftOut = noticeLeftOut
	}
}

// fromByteEscapes undoes Facebook's habit of escaping each byte of UTF-8 as if it were a character.
func fromByteEscapes(s string) string {
	if raw, err := charmap.ISO8859_1.NewEncoder().String(s); err == nil && utf8.ValidString(raw) {
		return raw
	}
	return s
}

// readParts reads a content that is a list of parts. Each text has a line of its own, unless the
// parts are the differently styled stretches of one text.
func (p *parser) readParts(m *message, content value) {
	if parts := content.members().get("parts"); parts.IsArray() {
		content = parts
	}
	var texts []string
	styled, bare, others := false, false, false
	for _, part := range content.oneOrAll() {
		o := part.members()
		kind, words := fold(o.name("type", "contenttype")), o.get("text")
		plain := kind == "" || strings.HasSuffix(kind, "text")
		if styled = styled || !plain && words.isText(); plain && !words.isText() {
			words = append(words.members(), o...).get("value", "content")
		}
		switch uses, isTool := toolPart(o); {
		case part.isText():
			texts, bare = append(texts, part.text()), true
		case isTool:
			m.tools = append(m.tools, uses...)
		case words.isText() && !o.get("thought").Bool():
			texts = append(texts, words.text())
		default:
			others = true
			p.warn(m.line, "left out a part of a message that is not text")
		}
	}
	if m.text = strings.Join(texts, "\n"); styled && bare {
		m.text = strings.Join(texts, "")
	} else if texts == nil && m.tools == nil && others {
		m.leftOut = mediaLeftOut
	}
}
