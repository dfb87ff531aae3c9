package corpus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

// findExchange returns the fields of o that may be a question, its answer and their history.
func (doc *document) findExchange(o object, line int) record {
	r := record{fields: o}
	pick := func(f *field, found object) member {
		for _, other := range found {
			if other.value.String() != found[0].value.String() && r.ambiguity == nil {
				r.ambiguity = doc.choiceError(f, line, found[0], other)
			}
		}
		return found.first()
	}
	side := func(roles ...role) object {
		return o.filter(func(m member) bool { return slices.Contains(roles, doc.sideOf(m.folded)) && doc.saysSomething(m) })
	}
	questions, answers := doc.candidates(o, questionField, doc.saysSomething), doc.candidates(o, answerField, doc.saysSomething)
	if answers == nil && doc.options.AnswerColumn == "" {
		if answers = side(systemRole); answers == nil && questions == nil {
			answers = side(systemWord)
		}
		// With no key for the user, one such as "agent" or "model" holds a name.
		if key := answers.first().folded; side(userRole) == nil && key != "assistant" && key != "bot" && doc.roleOf(key) != unknownRole {
			answers = nil
		}
		r.byRole = answers != nil
	}
	if questions == nil && doc.options.QuestionColumn == "" {
		if questions = side(userRole); questions == nil || !r.byRole && o.has(textField.keys...) {
			questions = doc.candidates(o, textField, isScalar)
		}
		if questions == nil && r.byRole {
			questions = o.filter(func(m member) bool { return m.folded == "transcript" && isScalar(m) })
		}
	}
	if answers == nil && doc.options.AnswerColumn == "" && !doc.mayBeTurn(o) {
		answers = doc.candidates(o, labelField, isScalar)
		r.labelled = answers != nil
	}
	r.question, r.answer = pick(questionField, questions), pick(answerField, answers)
	if history := o.find(historyField.keys...); history.key != r.question.key && (history.value.IsArray() || doc.holdsDialogue(history)) {
		if first := firstElement(history.value); history.folded != "context" || doc.namesSpeakers(history) {
			r.turns = history
		} else if history.value.IsArray() { // Texts under that name may as well be passages to answer from.
			r.passedOver = filled(first)
		}
	}
	return r
}

// mayBeTurn reports whether a labelled text names a dialogue or a role, and so is no question,
// or has what may be its answer beside it.
func (doc *document) mayBeTurn(o object) bool {
	return o.has(doc.keys(dialogueField, joiningKeys)...) || slices.ContainsFunc(o, func(m member) bool {
		if answerField.has(m.folded) || strings.HasPrefix(m.folded, "response") || strings.HasPrefix(m.folded, "answer") {
			return true
		}
		return !labelField.has(m.folded) && !textField.has(m.folded) && !questionField.has(m.folded) &&
			len(m.value.Str) < 40 && doc.roleOf(m.value.Str) != unknownRole
	})
}

// sideOf returns the role in a key such as "customer", "user_message" or "system_transcript".
func (p *parser) sideOf(key string) role {
	for _, suffix := range []string{"text", "message", "msg", "utterance", "transcript", "input", "output", "response", "reply", "answer"} {
		if name, ok := strings.CutSuffix(key, suffix); ok {
			return p.roleOf(name)
		}
	}
	return p.roleOf(key)
}

func isScalar(m member) bool { return m.value.Type == gjson.String || m.value.Type == gjson.Number }

// saysSomething reports whether a field can be a question or an answer: a text, or messages.
func (doc *document) saysSomething(m member) bool {
	if m.value.IsObject() {
		o := members(m.value)
		return wordsOf(m.value).Exists() || doc.isMessage(o) || doc.namedList(o).exists()
	}
	return isScalar(m) || firstElement(m.value).Type == gjson.String || doc.namesSpeakers(m)
}

// wordsOf returns the text in an object that stands for one side's words.
func wordsOf(v gjson.Result) gjson.Result {
	o := members(v)
	if words := o.get(append(textKeys, "transcript", "sent")...); words.Type == gjson.String || firstElement(words).Type == gjson.String {
		return words
	}
	return gjson.Result{}
}

// readExchange adds a question and its answer to their history. Several ways to ask one thing make
// a dialogue each, and exchanges that name one dialogue are joined.
func (doc *document) readExchange(d *draft, r record) error {
	if d.Task == "" {
		d.Task = strings.TrimSpace(scalar(doc.candidates(r.fields, labelField, isScalar).first().value))
	}
	if doc.exchanges++; r.labelled {
		doc.labelled++
	}
	if doc.labelled > 0 && doc.labelled < doc.exchanges {
		return doc.errorf(d.line, "some records have an answer and others only a label; fill in the answers, or name the field to use with --answer-column")
	}
	if doc.labelled == 1 {
		doc.warn(d.line, "no field is an answer, so the label serves as one; --answer-column names another")
	}
	if !listsParaphrases(r.question) || r.turns.exists() {
		return doc.addExchange(d, r)
	}
	questions, answers := elements(r.question.value), elements(r.answer.value)
	paired := slices.Contains(questionField.ranks[0], r.question.folded) && len(answers) == len(questions)
	if !paired && len(questions)*max(len(r.answer.value.Raw), len(r.answer.value.Str)) > maxLineBytes {
		return doc.errorf(d.line, "%d questions share an answer, which comes to more than %d MiB, the limit; split the record", len(questions), maxLineBytes>>20)
	}
	for i, question := range questions {
		one := record{question: member{value: question}, answer: r.answer}
		if paired {
			one.answer.value = answers[i]
		}
		if err := doc.addExchange(d.part("", d.line), one); err != nil {
			return err
		}
	}
	return nil
}

func (doc *document) addExchange(d *draft, r record) error {
	before := len(d.messages)
	if err := doc.readSides(d, r, doc.options.FirstSpeaker == episodes.System); err != nil {
		return err
	}
	group := plainID(r.fields.name(doc.keys(dialogueField, joiningKeys)...))
	if doc.options.DialogueColumn == "none" {
		group, d.ID = "", ""
	}
	if group == "" || r.turns.exists() {
		if group != "" && !r.fields.has("id") {
			d.ID = "" // Each exchange repeats the dialogue so far.
		}
		if len(d.messages) < before+2 && r.answer.exists() {
			doc.warn(d.line, "left out a question with no answer, or an answer with no question")
			return nil
		}
		return doc.addDrafts(d)
	}
	d.messages, d.rows = doc.placed(d.messages, r.fields), true
	if joined := doc.groups[group]; joined != nil {
		joined.messages = append(joined.messages, d.messages...)
		return nil
	}
	if doc.groups == nil {
		doc.groups = map[string]*draft{}
	}
	d.ID, doc.groups[group], doc.grouped = group, d, append(doc.grouped, d)
	return nil
}

// readSides adds an exchange's question and answer. Only keys that name the sides may be turned round.
func (doc *document) readSides(d *draft, r record, systemFirst bool) error {
	if r.byRole && systemFirst {
		return cmp.Or(doc.readSide(d, r, r.answer, systemRole), doc.readSide(d, r, r.question, userRole))
	}
	if input := r.fields.find(inputField.keys...); input.key != r.question.key && input.key != r.answer.key && input.key != r.turns.key &&
		r.question.value.Type == gjson.String && strings.TrimSpace(input.value.Str) != "" {
		r.question.value = stringValue(strings.TrimSpace(r.question.value.Str) + "\n" + input.value.Str)
	}
	return cmp.Or(doc.readSide(d, r, r.question, userRole), doc.readSide(d, r, r.answer, systemRole))
}

// readSide adds what a question or an answer holds: one side's words, or several messages.
func (doc *document) readSide(d *draft, r record, m member, side role) error {
	if words := wordsOf(m.value); words.Exists() && !doc.isMessage(members(m.value)) {
		m.value = words
	}
	if items := elements(m.value); side == systemRole && len(items) > 0 && items[0].Type == gjson.String {
		if m.value = items[0]; len(items) > 1 {
			doc.warn(d.line, "a question has several answers, and only the first was read")
		}
	}
	if m.value.Type != gjson.JSON && !doc.continuesDialogue(m, side) {
		// Older fine-tuning files end each prompt with a line of "###".
		if words := strings.TrimSpace(strings.TrimSuffix(scalar(m.value), "\n\n###\n\n")); words != "" {
			d.messages = append(d.messages, message{role: side, text: words, line: d.line})
		}
		return nil
	}
	inner := &draft{line: d.line}
	if err := doc.readTurns(inner, r, m); err != nil {
		return err
	}
	first := slices.IndexFunc(inner.messages, func(m message) bool { return doc.roleIn(m) == userRole || doc.roleIn(m) == systemRole })
	if side == systemRole && first >= 0 && doc.roleIn(inner.messages[first]) == userRole {
		d.messages = nil // The answer repeats the whole dialogue.
	}
	if n := len(inner.messages); side == userRole && n > 0 && inner.messages[n-1].text == "" && inner.messages[n-1].tools == nil {
		inner.messages = inner.messages[:n-1] // A prompt ends with the label of the reply to come.
	}
	d.messages, d.chat = append(d.messages, inner.messages...), d.chat || inner.chat
	return nil
}

// continuesDialogue reports whether a question is a prompt of several turns that awaits the reply,
// or a chosen answer the whole dialogue. Any other may just be about a dialogue, and stays one text.
func (doc *document) continuesDialogue(m member, side role) bool {
	if side == systemRole {
		return slices.Contains(answerField.ranks[0], m.folded) && doc.holdsDialogue(m)
	}
	d := &draft{}
	if !doc.holdsDialogue(m) || (&parser{options: doc.options}).readString(d, m.value.Str) != nil || d.messages == nil {
		return false
	}
	last := d.messages[len(d.messages)-1]
	return last.text == "" || last.speaker == "" || doc.roleIn(last) == userRole && !inputField.has(m.folded)
}
