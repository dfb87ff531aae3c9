package corpus

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// This file recognises shapes, and reads nothing.

// record is a JSON object or a table's row that holds a dialogue. The dialogue is its turns, then
// its question, then its answer; each may be missing.
type record struct {
	fields                  object
	turns, question, answer value
	byRole                  bool   // The keys name the two sides, as "customer" and "agent" do.
	labelled                bool   // The answer is only a label.
	embedded                bool   // Some fields were taken out of strings.
	passedOver              bool   // Another field holds turns too.
	ambiguity               string // why it cannot be read without a flag
}

func (r record) complete() bool { return r.question.Exists() && r.answer.Exists() }

var (
	fileName    = regexp.MustCompile(`^[\w~./\\-]*(?:\.[a-z]\w*|[a-z][/\\][\w.-]*)$`)
	rejectedKey = regexp.MustCompile(`rejected|^(?:non|dis|un)preferred|^(?:bad|worse|negative|losing)(?:$|response|answer|conversation)`)
)

// rejected reports whether a field holds the worse of two replies.
func rejected(m value) bool { return rejectedKey.MatchString(m.folded) }

// findRecord returns the fields of o that hold a dialogue, if any do.
func (p *parser) findRecord(o object) (r record, ok bool) {
	if o == nil {
		return r, false
	} else if texts := o.get(textKeys...); texts.first().isText() && speakerList(o) != nil {
		return record{fields: o, turns: texts}, true
	}
	chosen, list := o.get(p.keys(turnsField, nil)...), p.namedList(o)
	flagged := p.options.QuestionColumn+p.options.AnswerColumn != ""
	if list.filled() && !chosen.Exists() && !flagged && !o.has(answerField.keys...) {
		return record{fields: o, turns: list}, true
	}
	if expanded := p.expand(o); expanded != nil && !list.filled() {
		r, ok = p.findRecord(expanded)
		r.embedded = true
		return r, ok
	}
	switch r = p.findExchange(o); {
	case chosen.Exists():
		return r.withTurns(chosen), true
	case flagged && r.complete():
		return r, true
	case list.filled():
		return r.withTurns(list), true
	}
	lists := o.filter(func(m value) bool {
		taken := r.complete() && (m.key == r.question.key || m.key == r.turns.key || answerField.has(m.folded))
		return !taken && m.isNested() && !rejected(m) && p.namesSpeakers(m)
	})
	if named := p.candidates(lists, turnsField, value.Exists); named != nil {
		lists, r.passedOver = named, len(named) < len(lists)
	}
	switch {
	case len(lists) == 1, len(lists) > 1 && (o.has(idKeys...) || o.has("winner", "preference", "questionid")):
		return r.withTurns(lists...), true
	case len(lists) > 1, p.isMessage(o): // dialogues keyed by their ids; one turn
		return r, false
	case r.question.folded == "input" && fileName.MatchString(r.question.Str) && fileName.MatchString(r.answer.Str):
		return r, false // a program's settings
	case r.complete() && !r.byRole && !r.labelled:
		return r, true
	}
	texts := o.filter(func(m value) bool { return p.holdsDialogue(m) && !rejected(m) })
	switch named := p.candidates(texts, turnsField, value.Exists); {
	case named != nil:
		return r.withTurns(named...), true
	case texts != nil:
		return r.withTurns(texts...), true
	case r.complete():
		return r, true
	}
	list = append(p.candidates(o, turnsField, p.listsTexts), list)[0]
	return r.withTurns(list), list.Exists()
}

// expand returns o with the lists of turns that its strings spell, or nil if there are none.
func (p *parser) expand(o object) (expanded object) {
	for i, m := range o {
		if m = m.structured(); !o[i].isText() || m.isText() || p.isMessage(o) {
			continue
		}
		promised := turnsField.promises(m.folded) || historyField.has(m.folded) ||
			listsParaphrases(m) || m.folded == "answers" || m.folded == "responses" || slices.Contains(p.keys(turnsField, nil), m.folded)
		if fields := m.members(); promised || p.namesSpeakers(m) || p.isMessage(fields) || p.namedList(fields).Exists() {
			if expanded == nil {
				expanded = slices.Clone(o)
			}
			expanded[i] = m
		}
	}
	return expanded
}

// withTurns makes a record of the field that holds the turns, if only one may. Beside those, only an
// answer by that name was said, and a question only if they are its history.
func (r record) withTurns(turns ...value) record {
	with := record{fields: r.fields, turns: turns[0], passedOver: r.passedOver}
	if len(turns) > 1 {
		with.ambiguity = ambiguity(turnsField, turns[0], turns[1])
	}
	if !r.byRole && historyField.has(with.turns.folded) && r.question.key != with.turns.key && questionField.has(r.question.folded) {
		with.question = r.question
	}
	if !r.byRole && !r.labelled && r.answer.key != with.turns.key {
		with.answer = r.answer
	}
	return with
}

func ambiguity(f *field, a, b value) string {
	return fmt.Sprintf("%.40q and %.40q could both be the %s; choose one with --%[3]s-column", a.key, b.key, f.what)
}

// findExchange returns the fields of o that may be a question, its answer and their history.
func (p *parser) findExchange(o object) record {
	r := record{fields: o}
	pick := func(f *field, found object) value {
		if other := found.filter(func(m value) bool { return m.String() != found[0].String() }); other != nil {
			r.ambiguity = cmp.Or(r.ambiguity, ambiguity(f, found[0], other[0]))
		}
		return found.first()
	}
	side := func(r role) object {
		return o.filter(func(m value) bool { return p.sideOf(m.folded) == r && p.saysSomething(m) })
	}
	questions, answers := p.candidates(o, questionField, p.saysSomething), p.candidates(o, answerField, p.saysSomething)
	if answers == nil && p.options.AnswerColumn == "" {
		if answers = side(systemRole); answers == nil && questions == nil {
			answers = side(systemWord)
		}
		// With no key for the user, one such as "agent" or "model" holds a name.
		if key := answers.first().folded; side(userRole) == nil && key != "assistant" && key != "bot" && p.knows(key) {
			answers = nil
		}
		if r.byRole = answers != nil; !r.byRole && !p.mayBeTurn(o) {
			answers = p.candidates(o, labelField, value.isScalar)
			r.labelled = answers != nil
		}
	}
	if questions == nil && p.options.QuestionColumn == "" {
		if questions = side(userRole); questions == nil || !r.byRole && o.has(textField.keys...) {
			questions = p.candidates(o, textField, value.isScalar)
		}
		if questions == nil && r.byRole {
			questions = o.filter(func(m value) bool { return m.folded == "transcript" && m.isScalar() })
		}
	}
	r.question, r.answer = pick(questionField, questions), pick(answerField, answers)
	switch history := o.get(historyField.keys...); {
	case history.key == r.question.key, !history.IsArray() && !p.holdsDialogue(history):
	case history.folded != "context" || p.namesSpeakers(history):
		r.turns = history
	default: // Texts under that name may as well be passages to answer from.
		r.passedOver = history.first().filled()
	}
	return r
}

// mayBeTurn reports whether a labelled text names a dialogue or a role, and so is no question,
// or has what may be its answer beside it.
func (p *parser) mayBeTurn(o object) bool {
	return o.has(p.keys(dialogueField, joiningKeys)...) || slices.ContainsFunc(o, func(m value) bool {
		return answerField.has(m.folded) || strings.HasPrefix(m.folded, "response") || strings.HasPrefix(m.folded, "answer") ||
			!labelField.has(m.folded) && !textField.has(m.folded) && !questionField.has(m.folded) && len(m.Str) < 40 && p.knows(m.Str)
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

// saysSomething reports whether a field can be a question or an answer: a text, or messages.
func (p *parser) saysSomething(m value) bool {
	if o := m.members(); o != nil {
		return wordsOf(o).Exists() || p.isMessage(o) || p.namedList(o).Exists()
	}
	return m.isScalar() || m.first().isText() || p.namesSpeakers(m)
}

// wordsOf returns the text in an object that stands for one side's words.
func wordsOf(o object) gjson.Result {
	if words := o.get(slices.Concat(textKeys, []string{"transcript", "sent"})...); words.isText() || words.first().isText() {
		return words.Result
	}
	return gjson.Result{}
}

// listsParaphrases reports whether a field lists ways to ask one thing. Under the names that a
// model's input has, a list is the turns so far.
func listsParaphrases(m value) bool {
	input := strings.HasPrefix(m.folded, "input") || m.folded == "prompt" || m.folded == "context"
	return questionField.has(m.folded) && !input && m.first().isText()
}

// namedList returns the list under a usual key, such as "turns", unless it holds several dialogues.
func (p *parser) namedList(o object) (empty value) {
	for _, key := range turnsField.ranks[0] {
		list := o.get(key)
		first := list.first()
		switch fields := first.members(); {
		case !list.IsArray():
		case first.IsArray() && !p.listsPairs(list, o.has(idKeys...)), p.holdsDialogue(first):
		case fields.get(turnsField.ranks[0]...).IsArray(), fields.get(turnsField.ranks[1]...).isNested() && !p.isMessage(fields):
		case p.namesDialogue(fields) && !o.has(idKeys...): // the turns of many
		case first.Exists():
			return list
		default:
			empty = list
		}
	}
	return empty
}

// listsPairs tells one dialogue's exchanges, or its pairs of a speaker and a text, from a list of
// dialogues.
func (p *parser) listsPairs(list value, identified bool) bool {
	plural := list.folded == "conversations" || list.folded == "messages"
	return p.isLabelledPair(list.first()) || (identified || !plural) &&
		!slices.ContainsFunc(list.items(), func(pair value) bool { return !pair.IsArray() || len(pair.items()) > 2 })
}

func (p *parser) isLabelledPair(v value) bool {
	first := v.first()
	return first.isText() && len(first.Str) < 100 && p.knows(first.Str) && len(v.items()) == 2
}

// namesSpeakers reports whether a field holds one dialogue's messages with their speakers, in a
// list or a tree.
func (p *parser) namesSpeakers(m value) bool {
	for item := range m.each {
		if o := p.messageFields(item); p.isMessage(o) && !p.namesDialogue(o) || p.isLabelledPair(item) {
			return true
		} else if p.namesDialogue(o) || !o.has(kindField.keys...) { // Only events may come first.
			return false
		}
	}
	return m.IsObject() && (turnsField.has(m.folded) && isMapping(m) || m.Get("replies").IsArray() && p.isMessage(m.members()))
}

// isMapping reports whether v keys the messages of a tree by their ids.
func isMapping(v value) bool {
	return slices.ContainsFunc(v.at("*").members(), func(m value) bool { return parentField.has(m.folded) })
}

// listsTexts reports whether a field lists turns that name no speaker.
func (p *parser) listsTexts(m value) bool {
	first := m.first()
	if first.isText() {
		return !p.holdsDialogue(first)
	} else if !slices.Contains(turnsField.ranks[1], m.folded) && !historyField.has(m.folded) {
		return false
	}
	o := first.members()
	return first.first().isText() && p.listsPairs(m, true) || !p.namesDialogue(o) && (o.has(textKeys...) || p.findExchange(o).complete())
}

func (p *parser) namesDialogue(message object) bool {
	return message.has(p.keys(dialogueField, groupKeys)...)
}

// speakerList returns the speakers of a record that lists them apart from the texts.
func speakerList(o object) []string { return o.get("speaker", "speakers", "role", "roles").texts() }
