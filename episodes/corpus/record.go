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
	if o == nil {
		return r, false
	}
	if texts := o.find(textKeys...); firstElement(texts.value).Type == gjson.String && speakerList(o) != nil {
		return record{fields: o, turns: texts}, true
	}
	chosen, list := o.find(doc.keys(turnsField, nil)...), doc.namedList(o)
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
	case chosen.exists():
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
	case len(lists) == 1, len(lists) > 1 && (o.has(idKeys...) || o.has("winner", "preference", "questionid")):
		return doc.withTurns(r, lists, line), true
	case len(lists) > 1, doc.isMessage(o): // dialogues keyed by their ids; one turn
		return r, false
	case r.question.folded == "input" && fileName.MatchString(r.question.value.Str) && fileName.MatchString(r.answer.value.Str):
		return r, false // a program's settings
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
		promised := turnsField.promises(m.folded) || historyField.has(m.folded) ||
			listsParaphrases(m) || m.folded == "answers" || m.folded == "responses" || slices.Contains(doc.keys(turnsField, nil), m.folded)
		if fields := members(m.value); promised || doc.namesSpeakers(m) || doc.isMessage(fields) || doc.namedList(fields).exists() {
			if expanded == nil {
				expanded = slices.Clone(o)
			}
			expanded[i] = m
		}
	}
	return expanded
}

var fileName = regexp.MustCompile(`^[\w~./\\-]*(?:\.[a-z]\w*|[a-z][/\\][\w.-]*)$`)

var rejectedKey = regexp.MustCompile(`rejected|^(?:non|dis|un)preferred|^(?:bad|worse|negative|losing)(?:$|response|answer|conversation)`)

func anyMember(member) bool { return true }

func (r record) complete() bool { return r.question.exists() && r.answer.exists() }

// withTurns makes a record of the field that holds the turns. Beside those, only an answer by that
// name was said, and a question only if they are its history.
func (doc *document) withTurns(r record, turns object, line int) record {
	with := record{fields: r.fields, turns: turns[0], passedOver: r.passedOver}
	if len(turns) > 1 {
		with.ambiguity = doc.choiceError(turnsField, line, turns[0], turns[1])
	}
	if r.byRole {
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

// readRecord reads the dialogue of a record that starts on the given line. id is the key above it.
func (doc *document) readRecord(r record, v gjson.Result, id string, line int) error {
	if r.ambiguity != nil {
		return r.ambiguity
	}
	if verdict := r.fields.find(verdictField.keys...); fold(scalar(verdict.value)) == "false" && verdict.key != r.answer.key && !doc.turnsOnly {
		doc.warn(line, "left out a record whose label is false, which marks an unwanted reply")
		return nil
	}
	if doc.turnsOnly && r.question.exists() {
		r.answer = member{}
	}
	d := &draft{Dialogue: describe(r.fields, id), line: line, current: r.fields.name(currentField.keys...)}
	if r.embedded {
		defer func(before int) { doc.fixedLine = before }(doc.fixedLine)
		doc.fixedLine = line
	}
	if r.passedOver {
		doc.warn(line, "left out a further field that may hold turns; --turns-column reads it")
	}
	if r.answer.folded == "system" {
		d.Instruction = ""
	}
	describeAnnotated(&d.Dialogue, r.fields, doc.name)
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
	case !r.answer.exists(), doc.turnsOnly:
	case last.text == "" || side != systemRole && (d.chat || side != systemWord):
		if err := doc.readSide(d, r, r.answer, systemRole); err != nil {
			return err
		}
	case isScalar(r.answer) && r.answer.value.Str != last.text:
		doc.warn(line, "left out an answer beside turns that already end with the system's")
	}
	return doc.addDrafts(d)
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
	if len(o.filter(func(m member) bool { return slices.Contains([]string{"id", "domain", "task", "turns"}, m.key) })) < 4 {
		return
	}
	var own episodes.Dialogue
	if json.Unmarshal([]byte(v.Raw), &own) != nil || len(own.Turns) != len(d.messages) {
		return
	}
	own.Part = cmp.Or(own.Part, d.Part)
	d.Dialogue, d.verbatim = own, true
	for i, t := range own.Turns {
		d.messages[i].notes = cmp.Or(d.messages[i].notes, t.Notes)
	}
}
