package corpus

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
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
		d.Domain, d.Domains = oneOrMany(list.Map(goals, func(m value) string { return strings.Clone(m.key) }))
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
	if names = slices.DeleteFunc(list.Set(names), func(s string) bool { return s == "" }); len(names) > 1 {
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
