package corpus

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

// LoadUnguidedSTAR returns those of STAR's dialogues, complete or not, whose user was given no
// instruction along the way. SAM (Mehri and Eskenazi, 2021) is tested on the happy ones among them.
func LoadUnguidedSTAR(path string) ([]episodes.Dialogue, error) {
	return read(path, Options{unguided: true}, public[star].files.MatchString)
}

// readSTAR reads one of STAR's dialogue files, a log of events of which only some were said.
func (doc *document) readSTAR(v gjson.Result, o object) error {
	line := doc.lineOf(v)
	if o.name("completionlevel") != "Complete" && !doc.options.unguided {
		doc.warn(0, "left out a STAR dialogue that is not marked Complete")
		return nil
	}
	d := describeSTAR(o)
	events := o.get("events")
	if !events.IsArray() {
		return doc.errorf(line, "a STAR dialogue's Events must be a list; download the corpus again")
	}
	for _, event := range elements(events) {
		if doc.options.unguided && event.Get("Action").Str == "instruct" {
			return nil
		} else if !doc.addEvent(&d, event) {
			return doc.errorf(doc.lineOf(event), "this STAR event has no Text or no Agent; download the corpus again")
		}
	}
	return doc.add(d, line)
}

func describeSTAR(o object) episodes.Dialogue {
	d := episodes.Dialogue{ID: o.name("dialogueid"), Corpus: star, Kind: "unhappy", Turns: []episodes.Turn{}}
	scenario := members(o.get("scenario"))
	var domains, tasks []string
	for _, item := range elements(scenario.get("wizardcapabilities")) {
		capability := members(item)
		task := capability.name("task")
		prefix, _, _ := strings.Cut(task, "_") // The domain is null in 135 trivia dialogues.
		domains, tasks = append(domains, cmp.Or(capability.name("domain"), prefix)), append(tasks, task)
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

// addEvent reports whether the event was sound. It passes over request_suggestions, the wizard's
// search box, and instruct, the user's private brief: both have a Text that gives a turn away.
func (doc *document) addEvent(d *episodes.Dialogue, event gjson.Result) bool {
	switch action := event.Get("Action").Str; action {
	case "utter", "pick_suggestion":
		words, speaker := event.Get("Text"), starSpeakers[event.Get("Agent").Str]
		if words.Type != gjson.String || speaker == "" {
			return false
		}
		t := episodes.Turn{Speaker: speaker, Text: scalar(words)}
		notes := episodes.Notes{Action: scalar(event.Get("ActionLabel")), Item: compact(event.Get("PrimaryItem"))}
		if doc.options.unguided && action == "utter" {
			notes.Action = "" // Three typed replies have a label, which SAM does not ask for.
		}
		if notes.Action != "" {
			notes.Acts = []episodes.Act{{Intent: notes.Action}}
		}
		if notes.Action != "" || notes.Item != nil {
			t.Notes = &notes
		}
		d.Turns = append(d.Turns, t)
	case "query":
		d.Lookups = append(d.Lookups, episodes.Lookup{Before: len(d.Turns), API: scalar(event.Get("APIName")), Constraints: compact(event.Get("Constraints"))})
	case "return_item":
		if n := len(d.Lookups); n > 0 {
			d.Lookups[n-1].Result, d.Lookups[n-1].Total = compact(event.Get("Item")), int(event.Get("TotalItems").Int())
		}
	}
	return true
}

var starSpeakers = map[string]episodes.Speaker{"User": episodes.User, "Wizard": episodes.System}
