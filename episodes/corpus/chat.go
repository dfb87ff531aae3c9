package corpus

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

// readChat reads a dialogue whose turns are objects with a speaker and a text. That covers chat
// JSON, ShareGPT, ConvLab-3, Schema-Guided Dialogue, CrossWOZ and our own lines, which differ only
// in their keys. o is nil for a bare list of messages.
func (doc *document) readChat(v gjson.Result, o object, list gjson.Result, id string) error {
	d := &draft{Dialogue: describe(o, id), line: doc.lineOf(v)}
	crossWOZ := o.has("goal") && o.has("sysusr")
	if crossWOZ {
		describeCrossWOZ(&d.Dialogue, o, doc.name)
	}
	for i, item := range elements(list) {
		fields := members(item)
		m, err := doc.readMessage(item, fields)
		if err != nil {
			return err
		}
		if crossWOZ {
			m.notes = crossWOZNotes(fields)
		}
		if i == 0 {
			d.chat = !fields.has("speaker") && !o.has("turns")
		}
		d.messages = append(d.messages, m)
	}
	restoreOwn(d, v, o)
	return doc.addDrafts(d)
}

// describe returns what a record says of its dialogue, short of the turns.
func describe(o object, id string) episodes.Dialogue {
	d := episodes.Dialogue{
		ID:          cmp.Or(o.name(idKeys...), strings.Clone(id)),
		Domain:      o.name("domain"),
		Task:        o.name("task", "taskid"),
		Part:        o.name("datasplit"),
		Instruction: scalar(o.get("system")),
	}
	if d.Domain == "" {
		var domains []string
		for _, domain := range elements(o.get("domains", "services")) {
			domains = append(domains, scalar(domain))
		}
		d.Domain, d.Domains = oneOrMany(domains)
	}
	// A public corpus keeps its splits and its licence when it comes in another format.
	if name := o.name("corpus", "dataset"); slices.Contains(Names(), name) {
		d.Corpus = name
	}
	if d.Corpus == metalwoz {
		d.Corpus = cmp.Or(episodes.MetaLWOzCorpus(d.Domain), metalwoz)
	}
	return d
}

// restoreOwn brings back the further fields of a line that Write wrote. In a record of another
// shape, or with other types, fields of those names are the user's own business.
func restoreOwn(d *draft, v gjson.Result, o object) {
	for _, key := range []string{"id", "domain", "task", "turns"} {
		if !slices.ContainsFunc(o, func(m member) bool { return m.key == key }) {
			return
		}
	}
	var own episodes.Dialogue
	if json.Unmarshal([]byte(v.Raw), &own) != nil || len(own.Turns) != len(d.messages) {
		return
	}
	d.Dialogue = own
	for i, t := range own.Turns {
		d.messages[i].notes = t.Notes
	}
}

func (doc *document) readMessage(item gjson.Result, fields object) (message, error) {
	m := message{line: doc.lineOf(item), speaker: fields.name(keysOr(doc.options.SpeakerColumn, speakerKeys)...)}
	if m.speaker == "" {
		return m, doc.errorf(m.line, `a message has no "role" or "speaker"; add one, or name its key with --speaker-column`)
	}
	content := fields.get(keysOr(doc.options.TextColumn, textKeys)...)
	calls := firstElement(fields.get("toolcalls")).Exists() || fields.has("functioncall")
	switch {
	case content.Type == gjson.JSON:
		m.text = doc.joinParts(content)
	case content.Exists() || calls:
		m.text = scalar(content)
	case doc.roleOf(m.speaker) != toolRole && doc.roleOf(m.speaker) != skippedRole:
		return m, doc.errorf(m.line, `a message of %.40q has no "content" or "text"; add one, or name its key with --text-column`, m.speaker)
	}
	m.toolCall = m.text == "" && (calls || isToolPart(firstElement(content)))
	return m, nil
}

// joinParts returns the text of a content that is a list of parts, each on a line of its own.
func (doc *document) joinParts(content gjson.Result) string {
	parts := elements(content)
	if content.IsObject() {
		parts = []gjson.Result{content}
	}
	var texts []string
	for _, part := range parts {
		if words := members(part).get("text"); words.Type == gjson.String {
			part = words
		}
		if part.Type == gjson.String {
			texts = append(texts, scalar(part))
		} else {
			doc.warn(doc.lineOf(content), "left out a part of a message that is not text")
		}
	}
	return strings.Join(texts, "\n")
}

func isToolPart(part gjson.Result) bool { return strings.HasPrefix(members(part).name("type"), "tool") }
