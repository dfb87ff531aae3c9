package corpus

import (
	"cmp"
	"strings"

	"metatrain/episodes"
)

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
