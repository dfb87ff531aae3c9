package corpus

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"metatrain/episodes"
)

// readRecord reads the dialogue of a record that starts on the given line. If it is JSON, raw is its
// text and id the key above it.
func (p *parser) readRecord(r record, raw, id string, line int) {
	if r.ambiguity != "" {
		p.fail(line, "%s", r.ambiguity)
	} else if verdict := r.fields.get(verdictField.keys...); fold(verdict.text()) == "false" && verdict.key != r.answer.key && !p.turnsOnly {
		p.warn(line, "left out a record whose label is false, which marks an unwanted reply")
		return
	}
	d := &draft{Dialogue: describe(r.fields, id, p.name), line: line, current: r.fields.name(currentField.keys...)}
	if p.turnsOnly && r.question.Exists() {
		r.answer = value{}
	} else if r.answer.folded == "system" {
		d.Instruction = ""
	}
	if r.embedded {
		p.fixedLine = line
		defer func() { p.fixedLine = 0 }()
	}
	if r.passedOver {
		p.warn(line, "left out a further field that may hold turns; --turns-column reads it")
	}
	if r.turns.Exists() {
		p.readTurns(d, r, r.turns)
	}
	if r.question.Exists() {
		p.readExchange(d, r)
		return
	}
	d.restoreOwn(raw, r.fields)
	switch last := d.last(); {
	case !r.answer.Exists(), p.turnsOnly:
	case last.text == "" || p.roleIn(*last) != systemRole && (d.chat || p.roleIn(*last) != systemWord):
		p.readSide(d, r, r.answer, systemRole)
	case r.answer.isScalar() && r.answer.Str != last.text:
		p.warn(line, "left out an answer beside turns that already end with the system's")
	}
	p.addDrafts(d)
}

// restoreOwn brings back the further fields of a line that Write wrote. In a record of another
// shape, or with other types, fields of those names are the user's own business.
func (d *draft) restoreOwn(raw string, o object) {
	var own episodes.Dialogue
	usual := o.filter(func(m value) bool { return slices.Contains([]string{"id", "domain", "task", "turns"}, m.key) })
	if len(usual) < 4 || json.Unmarshal([]byte(raw), &own) != nil || len(own.Turns) != len(d.messages) {
		return
	}
	own.Part = cmp.Or(own.Part, d.Part)
	d.Dialogue, d.verbatim = own, true
	for i, t := range own.Turns {
		d.messages[i].notes = cmp.Or(d.messages[i].notes, t.Notes)
	}
}

// readExchange adds a question and its answer to their history. Several ways to ask one thing make
// a dialogue each, and exchanges that name one dialogue are joined.
func (p *parser) readExchange(d *draft, r record) {
	d.Task = cmp.Or(d.Task, strings.TrimSpace(p.candidates(r.fields, labelField, value.isScalar).first().text()))
	if p.exchanges++; r.labelled {
		p.labelled++
	}
	if p.labelled > 0 && p.labelled < p.exchanges {
		p.fail(d.line, "some records have an answer and others only a label; fill in the answers, or name the field to use with --answer-column")
	} else if p.labelled == 1 {
		p.warn(d.line, "no field is an answer, so the label serves as one; --answer-column names another")
	}
	if !listsParaphrases(r.question) || r.turns.Exists() {
		p.addExchange(d, r)
		return
	}
	questions, answers := r.question.items(), r.answer.items()
	paired := questionField.leads(r.question.folded) && len(answers) == len(questions)
	if !paired && len(questions)*max(len(r.answer.Raw), len(r.answer.Str)) > maxLineBytes {
		p.fail(d.line, "%d questions share an answer, which comes to more than %d MiB, the limit; split the record", len(questions), maxLineBytes>>20)
	}
	for i := 0; i < len(questions) && p.err == nil; i++ {
		if paired {
			r.answer.Result = answers[i].Result
		}
		p.addExchange(d.part("", d.line), record{question: questions[i], answer: r.answer})
	}
}

func (p *parser) addExchange(d *draft, r record) {
	before := len(d.messages)
	p.readSides(d, r, p.options.FirstSpeaker == episodes.System)
	switch group := plainID(r.fields.name(p.keys(dialogueField, joiningKeys)...)); {
	case p.options.DialogueColumn == "none", group != "" && r.turns.Exists() && !r.fields.has("id"): // Each exchange repeats the dialogue so far.
		d.ID = ""
	case group != "" && !r.turns.Exists():
		joined := p.joined.of(group, d.line, d)
		joined.messages, joined.rows = append(joined.messages, p.placed(d.messages, r.fields)...), true
		return
	}
	if len(d.messages) < before+2 && r.answer.Exists() {
		p.warn(d.line, "left out a question with no answer, or an answer with no question")
	} else {
		p.addDrafts(d)
	}
}

// readExchanges reads items that each hold both sides, under the same keys as the given one.
func (p *parser) readExchanges(d *draft, keys record, items []value) {
	systemFirst := p.options.FirstSpeaker == episodes.System
	if p.options.FirstSpeaker == "" && keys.byRole {
		sides := keys.fields.filter(func(m value) bool { return m.key == keys.question.key || m.key == keys.answer.key })
		if systemFirst = !items[0].members().get(keys.answer.folded).filled(); !systemFirst && sides[0].key != keys.question.key {
			p.warn(d.line, "each item holds both sides, and the user's was taken to come first; --first-speaker changes that")
		}
	}
	for i, item := range items {
		o, one := item.members(), &draft{line: p.lineOf(item)}
		r := record{fields: o, question: o.get(keys.question.folded), answer: o.get(keys.answer.folded), byRole: keys.byRole}
		if !r.question.Exists() && !r.answer.Exists() {
			p.fail(one.line, "exchange %d has neither %.40q nor %.40q, unlike the first; repair it", i+1, keys.question.key, keys.answer.key)
		}
		p.readSides(one, r, systemFirst)
		d.messages = append(d.messages, p.placed(one.messages, o)...)
	}
}

// readSides adds an exchange's question and answer. Only keys that name the sides may be turned round.
func (p *parser) readSides(d *draft, r record, systemFirst bool) {
	if r.byRole && systemFirst {
		p.readSide(d, r, r.answer, systemRole)
		p.readSide(d, r, r.question, userRole)
		return
	}
	if input := r.fields.get(inputField.keys...); input.key != r.question.key && input.key != r.answer.key && input.key != r.turns.key &&
		r.question.isText() && !blank(input.Str) {
		r.question.Str = strings.TrimSpace(r.question.Str) + "\n" + input.Str
	}
	p.readSide(d, r, r.question, userRole)
	p.readSide(d, r, r.answer, systemRole)
}

// readSide adds what a question or an answer holds: one side's words, or several messages.
func (p *parser) readSide(d *draft, r record, m value, side role) {
	if o := m.members(); o != nil && wordsOf(o).Exists() && !p.isMessage(o) {
		m.Result = wordsOf(o)
	}
	if side == systemRole && m.first().isText() {
		if m.Get("1").Exists() {
			p.warn(d.line, "a question has several answers, and only the first was read")
		}
		m.Result = m.first().Result
	}
	if !m.isNested() && !p.continuesDialogue(m, side) {
		// Older fine-tuning files end each prompt with a line of "###".
		if words := strings.TrimSpace(strings.TrimSuffix(m.text(), "\n\n###\n\n")); words != "" {
			d.messages = append(d.messages, message{role: side, text: words, line: d.line})
		}
		return
	}
	inner := &draft{line: d.line}
	p.readTurns(inner, r, m)
	first := slices.IndexFunc(inner.messages, func(m message) bool { return p.roleIn(m).speaks() })
	if side == systemRole && first >= 0 && p.roleIn(inner.messages[first]) == userRole {
		d.messages = nil // The answer repeats the whole dialogue.
	} else if n := len(inner.messages); side == userRole && n > 0 && inner.last().text == "" && inner.last().tools == nil {
		inner.messages = inner.messages[:n-1] // A prompt ends with the label of the reply to come.
	}
	d.messages, d.chat = append(d.messages, inner.messages...), d.chat || inner.chat
}

// continuesDialogue reports whether a question is a prompt of several turns that awaits the reply,
// or a chosen answer the whole dialogue. Any other may just be about a dialogue, and stays one text.
func (p *parser) continuesDialogue(m value, side role) bool {
	if side == systemRole {
		return answerField.leads(m.folded) && p.holdsDialogue(m)
	} else if !p.holdsDialogue(m) {
		return false
	}
	d, trial := &draft{}, p.inner("")
	trial.readString(d, m.Str)
	last := *d.last()
	return trial.err == nil && d.messages != nil && (last.text == "" || last.speaker == "" || p.roleIn(last) == userRole && !inputField.has(m.folded))
}
