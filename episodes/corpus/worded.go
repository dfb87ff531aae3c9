package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
	"metatrain/internal/text"
)

// Worded returns a dialogue of the corpus "sgd" as a bot with tools would have had it, and any other
// as it is. A search returns only the item that is then offered, and each further offer gets a
// look-up of its own. Arguments and results are flat objects of strings, keyed by slot, in the
// dialogue's own words where it has any. A result begins with "status", which is "ok" or "failed",
// and has "count" where the system tells one.
func Worded(d episodes.Dialogue) episodes.Dialogue {
	if d.Corpus != sgd || slices.ContainsFunc(d.Lookups, func(l episodes.Lookup) bool { return bytes.HasPrefix(l.Result, []byte(`{"status":`)) }) {
		return d
	}
	made := d.Lookups
	d.Lookups = nil
	var last episodes.Lookup
	for i, turn := range d.Turns {
		called := false
		for ; len(made) > 0 && made[0].Before <= i; made = made[1:] {
			last, called = made[0], true
		}
		offered := map[string]string{} // Of several items in one offer, the last.
		for _, act := range actsOf(turn, "OFFER") {
			offered[act.Slot] = cmp.Or(act.Normal, act.Value)
		}
		items := parse(last.Result).items()
		if !called && (len(offered) == 0 || items == nil) {
			continue
		}
		result := []string{"status", "ok"}
		if actsOf(turn, "NOTIFY_FAILURE") != nil {
			result[1] = "failed"
		}
		for _, count := range actsOf(turn, "INFORM_COUNT") {
			result = append(result, count.Slot, count.Value)
		}
		if items != nil {
			at := slices.IndexFunc(items, func(item value) bool {
				for slot, normal := range offered {
					if item.Get(gjson.Escape(slot)).Str != normal {
						return false
					}
				}
				return true
			})
			result = append(result, inWords(items[max(at, 0)], d.Turns[:i], d.Turns[i:])...)
		}
		arguments := inWords(parse(last.Constraints), d.Turns[:i], nil)
		d.Lookups = append(d.Lookups, episodes.Lookup{Before: i, API: last.API, Constraints: flatObject(arguments), Result: flatObject(result), Total: -1})
	}
	return d
}

func actsOf(turn episodes.Turn, intent string) (acts []episodes.Act) {
	for _, act := range cmp.Or(turn.Notes, new(episodes.Notes)).Acts {
		if strings.EqualFold(act.Intent, intent) {
			acts = append(acts, act)
		}
	}
	return acts
}

// inWords returns an object's keys and values in turn. A value is as the system will next say it, or
// else as it was last said, or else as it is.
func inWords(fields value, before, after []episodes.Turn) (pairs []string) {
	for _, field := range fields.members() {
		normal := field.text()
		said := normal
		for _, turn := range before {
			said = cmp.Or(wording(turn, field.key, normal), said)
		}
		for _, turn := range slices.Backward(after) {
			if turn.Speaker == episodes.System {
				said = cmp.Or(wording(turn, field.key, normal), said)
			}
		}
		pairs = append(pairs, field.key, said)
	}
	return pairs
}

// wording returns how a turn says a slot's value, or "".
func wording(turn episodes.Turn, slot, normal string) (said string) {
	for _, act := range cmp.Or(turn.Notes, new(episodes.Notes)).Acts {
		if act.Slot == slot && act.Normal == normal && !namesIntent(act) {
			said = act.Value
		}
	}
	return said
}

// flatObject keeps the order of its keys, which a map would lose.
func flatObject(pairs []string) json.RawMessage {
	out := []byte("{")
	for i, s := range pairs {
		if i > 0 {
			out = append(out, ",:"[i%2])
		}
		quoted, _ := text.JSON(s) // A string always encodes.
		out = append(out, quoted...)
	}
	return append(out, '}')
}
