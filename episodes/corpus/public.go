package corpus

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"metatrain/episodes"
)

// Three public corpora are no lists of messages: STAR, Restaurants-8k and MultiDoGO.

var starSpeakers = map[string]episodes.Speaker{"User": episodes.User, "Wizard": episodes.System}

// readSTAR reads one of STAR's dialogue files, a log of events of which only some were said. It passes over
// request_suggestions, the wizard's search box, and instruct, the user's private brief: both have a Text that
// gives a turn away.
func (p *parser) readSTAR(o object, line int) {
	if o.name("completionlevel") != "Complete" && !p.options.unguided {
		p.warn(0, "left out a STAR dialogue that is not marked Complete")
		return
	} else if !o.get("events").IsArray() {
		p.fail(line, "a STAR dialogue's Events must be a list; download the corpus again")
	}
	d := describeSTAR(o)
	for event := range o.get("events").each {
		switch action, n := event.Get("Action").Str, len(d.Lookups); {
		case action == "instruct" && p.options.unguided:
			return
		case action == "utter", action == "pick_suggestion":
			d.Turns = append(d.Turns, p.starTurn(event, action == "utter"))
		case action == "query":
			d.Lookups = append(d.Lookups, episodes.Lookup{Before: len(d.Turns), API: event.at("APIName").text(), Constraints: event.at("Constraints").compact()})
		case action == "return_item" && n > 0:
			d.Lookups[n-1].Result, d.Lookups[n-1].Total = event.at("Item").compact(), int(event.Get("TotalItems").Int())
		}
	}
	p.add(d, line)
}

func describeSTAR(o object) episodes.Dialogue {
	d := episodes.Dialogue{ID: o.name("dialogueid"), Corpus: star, Kind: "unhappy", Turns: []episodes.Turn{}}
	scenario := o.get("scenario").members()
	var domains, tasks []string
	for capability := range scenario.get("wizardcapabilities").objects {
		prefix, _, _ := strings.Cut(capability.name("task"), "_") // The domain is null in 135 trivia dialogues.
		domains, tasks = append(domains, cmp.Or(capability.name("domain"), prefix)), append(tasks, capability.name("task"))
	}
	d.Domain, d.Domains = oneOrMany(domains)
	d.Task, d.Tasks = oneOrMany(tasks)
	if scenario.get("multitask").Bool() {
		d.Kind = "multi-task"
	} else if scenario.get("happy").Bool() {
		d.Kind = "happy"
	}
	return d
}

func (p *parser) starTurn(event value, typed bool) episodes.Turn {
	words := event.at("Text")
	t := episodes.Turn{Speaker: starSpeakers[event.Get("Agent").Str], Text: words.text()}
	if !words.isText() || t.Speaker == "" {
		p.fail(p.lineOf(event), "this STAR event has no Text or no Agent; download the corpus again")
	}
	// Three typed replies have a label, which SAM does not ask for.
	if label, item := event.at("ActionLabel").text(), event.at("PrimaryItem").compact(); label != "" && (!typed || !p.options.unguided) {
		t.Notes = &episodes.Notes{Action: label, Acts: []episodes.Act{{Intent: label}}, Item: item}
	} else if item != nil {
		t.Notes = &episodes.Notes{Item: item}
	}
	return t
}

// isSpanExample reports whether a record is a caller's turn in the format of Restaurants-8k.
func isSpanExample(o object) bool {
	input := o.get("userinput")
	return input.IsObject() && input.Get("text").Exists() && len(o.filter(func(m value) bool { return m.folded != "labels" && m.folded != "context" })) == 1
}

// readSpanExample makes a dialogue of such a turn. Only the path tells the corpus and the part:
// train_0 is the whole training set, and each further number has half as much as the one before.
func (p *parser) readSpanExample(o object, line int) {
	d := &draft{line: line}
	if name := stem(p.name); filepath.Base(filepath.Dir(p.name)) == restaurant8k {
		d.Dialogue = episodes.Dialogue{ID: fmt.Sprintf("%s-%d", name, p.records+1), Domain: "restaurant", Corpus: restaurant8k, Part: strings.TrimSuffix(name, "_0")}
	}
	notes := &episodes.Notes{Asked: o.get("context").members().get("requestedslots").texts()}
	for label := range o.get("labels").objects {
		span := append(label.get("valuespan").members(), textValue("startindex", "0")) // A zero is left out.
		notes.Spans = append(notes.Spans, episodes.Span{Start: offset(span.get("startindex")), End: offset(span.get("endindex")), Domain: d.Domain, Slot: label.name("slot")})
	}
	m := message{role: userRole, text: o.get("userinput").at("text").text(), line: line, notes: notes}
	p.failLabels(d, &m, p.checkSpans(&m))
	d.messages = []message{m}
	p.addDrafts(d)
}

// isMultiDoGO reports whether a table has MultiDoGO's columns: customers' turns, with a label a word.
func isMultiDoGO(columns object) bool {
	return columns.has("slotlabels") && columns.has("utterance") && !columns.has("speaker", "role")
}

// readSlotLabels makes m the customer's turn of such a row, whose text is in the cell given. Each run of
// one label other than O is a span. The file's name tells the part, and its folder the domain.
func (p *parser) readSlotLabels(d *draft, m *message, row object, cell string) {
	if d.Part = cmp.Or(d.Part, makersPart(p.name)); strings.HasPrefix(row.name("utteranceid"), "<CONV>") {
		if d.Corpus = multidogo; d.Part != "" {
			d.Domain = strings.Trim(filepath.Base(filepath.Dir(p.name)), "./")
		}
	}
	// A line break stands between spaces, and has a label like a word.
	words, labels := strings.Split(cell, " "), strings.Fields(row.name("slotlabels"))
	if len(words) != len(labels) {
		words = strings.Fields(cell)
	}
	if m.role, m.notes = userRole, new(episodes.Notes); len(words) != len(labels) {
		p.failLabels(d, m, fmt.Errorf("it has %d words and %d slot labels", len(words), len(labels)))
		return
	}
	var said []byte
	for i, word := range mapped(words, strings.TrimSpace) {
		if word == "" {
			labels[i] = "O"
		} else if len(said) > 0 {
			said = append(said, ' ')
		}
		if said = append(said, word...); labels[i] != "O" && i > 0 && labels[i] == labels[i-1] {
			m.notes.Spans[len(m.notes.Spans)-1].End = len(said)
		} else if labels[i] != "O" {
			m.notes.Spans = append(m.notes.Spans, episodes.Span{Start: len(said) - len(word), End: len(said), Domain: d.Domain, Slot: labels[i]})
		}
	}
	for intent := range strings.SplitSeq(row.name("intent"), "<div>") {
		if intent != "" {
			m.notes.Acts = append(m.notes.Acts, episodes.Act{Intent: intent, Domain: d.Domain})
		}
	}
	m.text = string(said)
	p.failLabels(d, m, nil)
}
