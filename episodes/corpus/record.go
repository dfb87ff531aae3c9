package corpus

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

// record is a JSON object or a table's row that holds a dialogue. The dialogue is its turns, then
// its question, then its answer; each may be missing.
type record struct {
	fields                  object
	turns, question, answer member
	byRole                  bool // The keys name the two sides, as "customer" and "agent" do.
	labelled                bool // The answer is only a label.
	embedded                bool // Some fields were taken out of strings.
	passedOver              bool // Another field holds turns too.
	ambiguity               error
}

// findRecord returns the fields of o that hold a dialogue, if any do.
func (doc *document) findRecord(o object, line int) (r record, ok bool) {
	chosen, list := o.find(fold(doc.options.TurnsColumn)), doc.namedList(o)
	flagged := doc.options.QuestionColumn+doc.options.AnswerColumn != ""
	if filled(list.value) && !chosen.exists() && !flagged && !o.has(answerField.keys...) {
		return record{fields: o, turns: list}, true
	}
	if expanded := doc.expand(o); expanded != nil && !filled(list.value) {
		r, ok = doc.findRecord(expanded, line)
		r.embedded = true
		return r, ok
	}
	switch r = doc.findExchange(o, line); {
	case chosen.exists() && doc.options.TurnsColumn != "":
		return doc.withTurns(r, object{chosen}, line), true
	case flagged && r.complete():
		return r, true
	case filled(list.value):
		return doc.withTurns(r, object{list}, line), true
	}
	free := o.filter(func(m member) bool {
		taken := r.complete() && (m.key == r.question.key || m.key == r.turns.key || answerField.has(m.folded))
		return !taken && !rejectedKey.MatchString(m.folded)
	})
	lists := free.filter(doc.namesSpeakers)
	if named := doc.candidates(lists, turnsField, anyMember); named != nil {
		lists, r.passedOver = named, len(named) < len(lists)
	}
	switch {
	case len(lists) == 1, len(lists) > 1 && o.has(idKeys...):
		return doc.withTurns(r, lists, line), true
	case len(lists) > 1, doc.isMessage(o): // dialogues keyed by their ids; one turn
		return r, false
	case r.complete() && !r.byRole && !r.labelled:
		return r, true
	}
	if texts := o.filter(func(m member) bool { return !rejectedKey.MatchString(m.folded) && doc.holdsDialogue(m) }); texts != nil {
		if named := doc.candidates(texts, turnsField, anyMember); named != nil {
			texts = named
		}
		return doc.withTurns(r, texts, line), true
	}
	if r.complete() {
		return r, true
	}
	lists = append(doc.candidates(o, turnsField, doc.listsTexts), list)
	return doc.withTurns(r, lists[:1], line), lists[0].exists()
}

// expand returns o with the lists of turns that its strings spell, or nil if there are none.
func (doc *document) expand(o object) (expanded object) {
	for i, m := range o {
		if m.value.Type != gjson.String {
			continue
		}
		if m.value = structured(m.value); m.value.Type != gjson.JSON || doc.isMessage(o) {
			continue
		}
		promised := turnsField.has(m.folded) && !textField.has(m.folded) || historyField.has(m.folded) ||
			slices.Contains(paraphraseKeys, m.folded) || m.folded == "answers" || m.folded == "responses" || m.folded == fold(doc.options.TurnsColumn)
		if fields := members(m.value); promised || doc.namesSpeakers(m) || doc.isMessage(fields) || doc.namedList(fields).exists() {
			if expanded == nil {
				expanded = slices.Clone(o)
			}
			expanded[i] = m
		}
	}
	return expanded
}

var rejectedKey = regexp.MustCompile(`rejected|^(non|dis|un)preferred`)

func anyMember(member) bool { return true }

func (r record) complete() bool { return r.question.exists() && r.answer.exists() }

// withTurns makes a record of the field that holds the turns. Beside those, only an answer by that
// name was said, and a question only if they are its history.
func (doc *document) withTurns(r record, turns object, line int) record {
	with := record{fields: r.fields, turns: turns[0], passedOver: r.passedOver}
	if len(turns) > 1 {
		with.ambiguity = doc.choiceError(turnsField, line, turns[0], turns[1])
	}
	if r.byRole || doc.turnsOnly {
		return with
	}
	if historyField.has(with.turns.folded) && r.question.key != with.turns.key && questionField.has(r.question.folded) {
		with.question = r.question
	}
	if !r.labelled && r.answer.key != with.turns.key {
		with.answer = r.answer
	}
	return with
}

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
		r.turns = history
	}
	return r
}

// mayBeTurn reports whether a labelled text names a dialogue or a role, and so is no question.
func (doc *document) mayBeTurn(o object) bool {
	return o.has(doc.keys(dialogueField, groupKeys)...) || slices.ContainsFunc(o, func(m member) bool {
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

// readRecord reads the dialogue of a record that starts on the given line. id is the key above it.
func (doc *document) readRecord(r record, v gjson.Result, id string, line int) error {
	if r.ambiguity != nil {
		return r.ambiguity
	}
	if verdict := r.fields.find(verdictField.keys...); fold(scalar(verdict.value)) == "false" && verdict.key != r.answer.key && !doc.turnsOnly {
		doc.warn(line, "left out a record whose label is false, which marks an unwanted reply")
		return nil
	}
	d := &draft{Dialogue: describe(r.fields, id), line: line, current: r.fields.name(currentField.keys...)}
	if r.embedded {
		defer func(before int) { doc.fixedLine = before }(doc.fixedLine)
		doc.fixedLine = line
	}
	if r.passedOver {
		doc.warn(line, "several fields hold turns, and the one with the usual name was read; --turns-column names another")
	}
	if r.answer.folded == "system" {
		d.Instruction = ""
	}
	if r.fields.has("goal") && r.fields.has("sysusr") {
		describeCrossWOZ(&d.Dialogue, r.fields, doc.name)
	}
	if r.turns.exists() {
		if err := doc.readTurns(d, r, r.turns); err != nil {
			return err
		}
	}
	if r.question.exists() {
		return doc.readExchange(d, r)
	}
	restoreOwn(d, v, r.fields)
	var last message
	if n := len(d.messages); n > 0 {
		last = d.messages[n-1]
	}
	switch side := doc.roleIn(last); {
	case !r.answer.exists():
	case last.text == "" || side != systemRole && (d.chat || side != systemWord):
		if err := doc.readSide(d, r, r.answer, systemRole); err != nil {
			return err
		}
	case isScalar(r.answer) && r.answer.value.Str != last.text:
		doc.warn(line, "left out an answer beside turns that already end with the system's")
	}
	return doc.addDrafts(d)
}

// readExchange adds a question and its answer to their history. Several ways to ask one thing make
// a dialogue each, and exchanges that name one dialogue are joined.
func (doc *document) readExchange(d *draft, r record) error {
	if d.Task == "" {
		d.Task = strings.TrimSpace(scalar(doc.candidates(r.fields, labelField, isScalar).first().value))
	}
	if r.labelled {
		doc.warn(d.line, "no field is an answer, so the label serves as one; --answer-column names another")
	}
	questions, answers := []gjson.Result{r.question.value}, elements(r.answer.value)
	if slices.Contains(paraphraseKeys, r.question.folded) && firstElement(r.question.value).Type == gjson.String {
		questions = elements(r.question.value)
	}
	for i, question := range questions {
		one, r := *d, r
		one.messages, r.question.value = slices.Clone(d.messages), question
		if len(questions) > 1 {
			one.ID = ""
			if r.question.folded == "questions" && len(answers) == len(questions) {
				r.answer.value = answers[i]
			}
		}
		if err := doc.addExchange(&one, r); err != nil {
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
	group := r.fields.name(doc.keys(dialogueField, groupKeys)...)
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

// describe returns what a record says of its dialogue, short of the turns.
func describe(o object, id string) episodes.Dialogue {
	d := episodes.Dialogue{
		ID:     cmp.Or(o.name(idKeys...), strings.Clone(id)),
		Domain: o.name(domainField.keys...),
		Task:   o.name(taskField.keys...),
		Part:   o.name("datasplit"),
	}
	d.Instruction = scalar(o.get("system", "systemprompt"))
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
	own.Part = cmp.Or(own.Part, d.Part)
	d.Dialogue, d.verbatim = own, true
	for i, t := range own.Turns {
		d.messages[i].notes = t.Notes
	}
}
