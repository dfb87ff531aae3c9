package corpus

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

// Most public corpora are lists of messages like any other. This file reads what they add to those.

// These tell a public corpus from a user's own dialogues in its format.
var (
	multiWOZID = regexp.MustCompile(`^(S?SNG|WOZ|P?MUL)\d+$`)
	sgdID      = regexp.MustCompile(`^\d+_\d{5}$`)
	sgdService = regexp.MustCompile(`^(Alarm|Banks|Buses|Calendar|Events|Flights|Homes|Hotels|Media|Messaging|Movies|Music|Payment|RentalCars|Restaurants|RideSharing|Services|Trains|Travel|Weather)_\d(\+|$)`)
)

// describe returns what a record says of its dialogue, short of the turns. Often only the path of its
// file tells the makers' split.
func describe(o object, id, path string) episodes.Dialogue {
	d := episodes.Dialogue{
		ID:          cmp.Or(o.name(idKeys...), strings.Clone(id)),
		Domain:      o.name(domainField.keys...),
		Task:        o.name(taskField.keys...),
		Part:        o.name("datasplit"),
		Instruction: o.get("system", "systemprompt").text(),
	}
	if d.Domain == "" {
		d.Domain, d.Domains = oneOrMany(o.get("domains", "services").texts())
	}
	// A public corpus keeps its splits and its licence when it comes in another format.
	if name := o.name("corpus", "dataset"); name == metalwoz {
		d.Corpus = cmp.Or(episodes.MetaLWOzCorpus(d.Domain), metalwoz)
	} else if public[name].licence != "" {
		d.Corpus = name
	}
	switch goal := o.get("goal"); {
	case goal.Exists() && o.has("sysusr"): // CrossWOZ, whose goal lists [sub-goal, domain, slot, value, met]
		if d.Corpus, d.Kind, d.Goal = crosswoz, o.name("type"), goal.compact(); slices.Contains([]string{"train", "val", "test"}, stem(path)) {
			d.Part = stem(path)
		}
		d.Domain, d.Domains = oneOrMany(goal.at("#.1").texts())
	case isMultiWOZ(o):
		if d.Part, d.Goal = makersPart(path), goal.compact(); multiWOZID.MatchString(strings.TrimSuffix(d.ID, ".json")) {
			d.Corpus = multiwoz
		}
		goals := goal.members().filter(func(m value) bool { return m.members().has("info", "reqt") })
		d.Domain, d.Domains = oneOrMany(mapped(goals, func(m value) string { return strings.Clone(m.key) }))
	case o.has("services") && o.has("dialogueid"): // the Schema-Guided set, and MultiWOZ 2.2
		part := makersPart(filepath.Dir(path))
		if d.Part = cmp.Or(d.Part, part); multiWOZID.MatchString(strings.TrimSuffix(d.ID, ".json")) {
			d.Corpus = multiwoz
		} else if sgdID.MatchString(d.ID) && sgdService.MatchString(d.Domain) {
			d.Corpus, d.ID = sgd, strings.TrimPrefix(part+"-"+d.ID, "-") // Each part is numbered anew.
		}
	case o.has("dataset") && o.has("datasplit") && o.has("dialogueid"): // ConvLab-3's unified format, whose splits are kept to
		if d.Corpus = cmp.Or(d.Corpus, o.name("dataset")); strings.HasPrefix(o.name("dataset"), multiwoz) {
			d.Corpus = multiwoz
		}
	}
	return d
}

// describeMetaLWOz adds the corpus and the part of a record in MetaLWOz's own format. The DSTC8 bundle
// also has MultiWOZ in that format.
func describeMetaLWOz(d *episodes.Dialogue, o object) {
	if o.name("userid") == "user" && o.name("botid") == "bot" && multiWOZID.MatchString(d.ID) {
		d.Corpus, d.Part = metalwozTest, "multiwoz"
	} else if d.Corpus = episodes.MetaLWOzCorpus(d.Domain); d.Corpus == metalwozTest && d.Part == "" {
		d.Part = "heldout"
	}
}

// oneOrMany gives a dialogue's domains or tasks as one name, and as a list if there are several.
func oneOrMany(names []string) (string, []string) {
	slices.Sort(names)
	if names = slices.DeleteFunc(slices.Compact(names), func(s string) bool { return s == "" }); len(names) > 1 {
		return strings.Join(names, "+"), names
	}
	return strings.Join(names, ""), nil
}

// stem returns the name of a file or a folder, without any extensions.
func stem(path string) string { return strings.Split(filepath.Base(path), ".")[0] }

// makersPart returns the split that a file or a folder is named after, or "".
func makersPart(path string) string {
	return map[string]string{"train": "train", "dev": "validation", "val": "validation", "test": "test"}[stem(path)]
}

// frameNotes reads a Schema-Guided turn's frames, one for each service that it is about.
func frameNotes(frames value) *episodes.Notes {
	notes := &episodes.Notes{}
	for frame := range frames.objects {
		service, state := frame.name("service"), frame.get("state").members()
		for action := range frame.get("actions").objects {
			values, normal := action.get("values").texts(), action.get("canonicalvalues").texts()
			if values == nil { // There is an act for each value, or one for none.
				values, normal = []string{""}, nil
			}
			if len(normal) != len(values) {
				normal = values
			}
			for i := range values {
				notes.Acts = append(notes.Acts, episodes.Act{Intent: action.name("act"), Domain: service, Slot: action.name("slot"), Value: values[i], Normal: normal[i]})
			}
		}
		for slot := range frame.get("slots").objects {
			if !slot.has("copyfrom") { // MultiWOZ 2.2 also lists the values that were copied from another slot.
				notes.Spans = append(notes.Spans, episodes.Span{Start: offset(slot.get("start")), End: offset(slot.get("exclusiveend")), Domain: service, Slot: slot.name("slot")})
			}
		}
		if intent := state.name("activeintent"); intent != "" && intent != "NONE" {
			notes.Intent = intent
		}
		for _, slot := range state.get("slotvalues").members() {
			notes.Belief = append(notes.Belief, episodes.SlotValue{Domain: service, Slot: strings.Clone(slot.key), Values: slot.texts()})
		}
	}
	return notes
}

// serviceCalls returns the look-ups that Schema-Guided Dialogue and ConvLab-3 note on a turn.
func serviceCalls(turn object) (lookups []episodes.Lookup) {
	add := func(call, results value) {
		if t := parseTool(call.members(), false); t.name != "" {
			l := episodes.Lookup{API: t.name, Constraints: t.value, Total: len(results.items())}
			if l.Total > 0 {
				l.Result = toolValue(results)
			}
			lookups = append(lookups, l)
		}
	}
	for frame := range turn.get("frames").each {
		add(frame.at("service_call"), frame.at("service_results"))
	}
	if services := turn.get("servicecall").members(); len(services) <= maxRecordKeys {
		for _, service := range services {
			add(service, turn.get("dbresults").at(gjson.Escape(service.key)))
		}
	}
	return lookups
}

// convLabNotes reads a turn's categorical, non-categorical and binary acts, and its state.
func convLabNotes(turn object) *episodes.Notes {
	notes := &episodes.Notes{Belief: beliefOf(turn.get("state"))}
	for _, kind := range turn.get("dialogueacts").members() {
		for o := range kind.objects {
			act := episodes.Act{Intent: o.name("intent"), Domain: o.name("domain"), Slot: o.name("slot"), Value: o.get("value").text()}
			if notes.Acts = append(notes.Acts, act); o.has("start", "end") {
				notes.Spans = append(notes.Spans, episodes.Span{Start: offset(o.get("start")), End: offset(o.get("end")), Domain: act.Domain, Slot: act.Slot, Normal: act.Value})
			}
		}
	}
	return notes
}

func crossWOZNotes(turn object) *episodes.Notes {
	notes := &episodes.Notes{State: turn.get("userstate", "sysstate").compact(), InitialState: turn.get("sysstateinit").compact()}
	for item := range turn.get("dialogact").each {
		if act := item.texts(); len(act) == 4 { // The intent comes first, although the corpus's README puts the domain there.
			notes.Acts = append(notes.Acts, episodes.Act{Intent: act[0], Domain: act[1], Slot: act[2], Value: act[3]})
		}
	}
	return notes
}

// isMultiWOZ reports whether a record is in MultiWOZ's own format, where the user opens.
func isMultiWOZ(o object) bool {
	return o.get("goal").IsObject() && o.get("log").first().Get("metadata").IsObject()
}

// multiWOZSlots has the state's names for the slots that the acts abbreviate.
var multiWOZSlots = map[string]string{"Price": "pricerange", "Depart": "departure", "Dest": "destination", "Leave": "leaveAt", "Arrive": "arriveBy"}

// multiWOZAct returns the act of a label such as "Hotel-Inform".
func multiWOZAct(label string, slot, said value) episodes.Act {
	domain, intent, _ := strings.Cut(strings.Clone(label), "-")
	act := episodes.Act{Intent: intent, Domain: strings.ToLower(domain)}
	if slot.Str != "none" {
		act.Slot = cmp.Or(multiWOZSlots[slot.Str], strings.ToLower(slot.text()))
	}
	if said.Str != "none" && said.Str != "?" {
		act.Value = said.text()
	}
	return act
}

// multiWOZNotes reads a turn's acts and their spans, which count words and include their last. They
// count the words of ConvLab's tokenised text, so in the makers' own files they are of no use.
func multiWOZNotes(turn object, words string, untokenised bool) (*episodes.Notes, error) {
	notes := &episodes.Notes{}
	for _, label := range turn.get("dialogact").members() {
		for pair := range label.each {
			notes.Acts = append(notes.Acts, multiWOZAct(label.key, pair.at("0"), pair.at("1")))
		}
	}
	if untokenised {
		return notes, nil
	}
	var edges []int // where each word starts and ends
	for i, r := range []rune(words + " ") {
		if inside := len(edges)%2 == 1; inside == unicode.IsSpace(r) {
			edges = append(edges, i)
		}
	}
	for item := range turn.get("spaninfo").each {
		act, first, last := multiWOZAct(item.at("0").text(), item.at("1"), item.at("2")), offset(item.at("3")), offset(item.at("4"))
		if min(first, last) < 0 || max(first, last) >= len(edges)/2 {
			return notes, fmt.Errorf("the span of %.40q, from word %d to %d, is outside its text of %d words", act.Slot, first, last, len(edges)/2)
		} else if act.Slot != "" {
			notes.Spans = append(notes.Spans, episodes.Span{Start: edges[2*first], End: edges[2*last+1], Domain: act.Domain, Slot: act.Slot, Normal: act.Value})
		}
	}
	return notes, nil
}

// beliefOf returns the filled slots of a state that is keyed by domain and then by slot. MultiWOZ
// groups a domain's slots once more, and a bar parts the ways to say a value.
func beliefOf(state value) (belief []episodes.SlotValue) {
	for _, domain := range state.members() {
		for _, entry := range domain.members() {
			for _, slot := range append(object{entry}, entry.members()...) {
				if said := slot.text(); said != "" && said != "not mentioned" && said != "none" {
					belief = append(belief, episodes.SlotValue{Domain: strings.Clone(domain.key), Slot: strings.Clone(slot.key), Values: strings.Split(said, "|")})
				}
			}
		}
	}
	return belief
}
