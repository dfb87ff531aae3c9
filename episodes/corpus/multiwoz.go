package corpus

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"metatrain/episodes"
)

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
