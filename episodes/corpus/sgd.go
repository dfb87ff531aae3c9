package corpus

import (
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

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
