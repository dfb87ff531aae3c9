package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/loglinear"
	"metatrain/internal/tools"
	"metatrain/model/matcher"
)

// tracker updates one domain's state. After each turn of the user's, a slot keeps its value or loses it, or takes
// one: that the user has just said, that the system has said, or that is never said in so many words.
// Corpora differ on when, so a ranker is fitted to the support set's states.
type tracker struct {
	*matcher.Support
	known  values // each slot's values in the support set's states
	listed values // those of them that may come with no span, as True does, or a closed list's in other words
	closed map[string]bool
}

// The priors hold where the support set is silent: a value counts once the user has said it or agreed to it.
var stateFitting = loglinear.Fitting{Precision: 0.3, Rate: 1, Passes: 10, Prior: map[string]float32{
	"user": 4, "other slot": -5, "lose": -6,
	"system": -3, "confirmed": 5, "accepted": 6, "yes": 5,
	"listed": -6, "slot named": 10, "value named": 10, "not listed": -6,
}}

func trackState(ctx context.Context, a *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
	support, err := readSpans(ctx, a, annotated)
	if err != nil {
		return nil, err
	}
	k := newTracker(support, annotated)
	choose := stateFitting.Fit(func(teach loglinear.Chooser) {
		for _, e := range examplesOf(support, annotated) {
			k.update(e.before, e.after, e.turns, teach)
		}
	})
	return tracking(support, func(now matcher.State) (string, error) {
		state := values{}
		for i, t := range now.Turns {
			if t.Role == matcher.User {
				state = k.update(state, nil, now.Turns[:i+1], choose)
			}
		}
		return encode(state), nil
	}), nil
}

// A slot's list of values counts as closed if so many support dialogues have the slot, and fewer than one in
// so many has a value that no other has.
const closedFrom = 5

func newTracker(support *matcher.Support, annotated []episodes.Dialogue) tracker {
	k, uses := tracker{support, values{}, values{}, map[string]bool{}}, values{}
	for _, d := range annotated {
		spoken, own := []phrase{}, values{}
		for _, t := range d.Turns {
			for _, s := range notes(t).Spans {
				spoken = append(spoken, phraseOf(t.Text[s.Start:s.End]), phraseOf(s.Normal))
			}
			for slot, forms := range stateOf(t) {
				if own[slot] = list.Set(slices.Concat(own[slot], forms)); !slices.ContainsFunc(forms, func(form string) bool { return slices.Contains(spoken, phraseOf(form)) }) {
					k.listed[slot] = list.Set(append(k.listed[slot], forms[0]))
				}
			}
		}
		for slot, forms := range own {
			uses[slot] = append(uses[slot], forms...)
		}
	}
	for slot, all := range uses {
		k.known[slot] = list.Set(all)
		lone := list.Count(all, func(value string) bool {
			return list.Count(all, func(other string) bool { return other == value }) == 1
		})
		if len(all) >= closedFrom && closedFrom*lone < len(all) && len(k.known[slot]) <= longestList && !slices.ContainsFunc(all, isNumber) {
			k.closed[slot], k.listed[slot] = true, k.known[slot]
		}
	}
	return k
}

func isNumber(value string) bool {
	_, err := strconv.Atoi(value)
	return err == nil
}

// isYes reports whether a value is how the corpora write that a thing is wanted.
func isYes(value string) bool { return strings.EqualFold(value, "true") || value == "yes" }

// update returns the state after the last of some turns.
func (k tracker) update(before, truth values, turns []*matcher.Turn, choose loglinear.Chooser) values {
	after := values{}
	for _, slot := range k.known.slots() {
		taken, options := k.options(slot, cmp.Or(before[slot]...), turns)
		value := taken[choose(options, func(i int) bool {
			return taken[i] == "" && truth[slot] == nil || slices.Contains(list.Map(truth[slot], phraseOf), phraseOf(taken[i]))
		})]
		if value != "" {
			after[slot] = []string{value}
		}
	}
	return after
}

// options returns the values that a slot may take, with the evidence for each. The first is its old one, and "" is none.
func (k tracker) options(slot, old string, turns []*matcher.Turn) (taken []string, options []loglinear.Option) {
	t, acts := turns[len(turns)-1], loglinear.Option{}
	for act, chance := range t.Acts {
		acts.Add(float64(chance), strconv.Itoa(act))
	}
	taken, options = []string{old}, []loglinear.Option{nil}
	// Each kind of option has weights for any slot, and others for this one.
	add := func(value, kind string) *loglinear.Option {
		var o loglinear.Option
		o.Add(1, kind)
		o.If(k.closed[slot] && value != "" && !slices.Contains(k.known[slot], value), "not listed")
		o.Add(1, kind, slot)
		o.Cross(acts, kind)
		taken, options = append(taken, value), append(options, o)
		return &options[len(options)-1]
	}
	words := phraseOf(t.Text)
	for _, m := range t.Mentions {
		if other := slotOf(k.Support, m); other == slot {
			add(k.normal(slot, m.Text), "user")
		} else if other != "" {
			add(k.normal(slot, m.Text), "other slot").Add(1, other+" for "+slot)
			words = words.without([]phrase{phraseOf(m.Text)}) // they name none of this slot's listed values
		}
	}
	if m, age := k.pending(slot, turns); m != nil && phraseOf(k.normal(slot, m.Text)) != phraseOf(old) {
		o, told, last := add(k.normal(slot, m.Text), "system"), turns[len(turns)-1-age].Acts, one(age == 1)
		o.Add(last, "last")
		o.Add(last*float64(told[matcher.Confirm]), "confirmed")
		o.Add(last*float64(t.Acts[matcher.Yes]), "yes")
		o.Add(float64(told[matcher.Offer]), "offered")
		o.Add(float64(t.Acts[matcher.Accept]), "accepted")
	}
	informs := float64(t.Acts[matcher.Inform])
	for _, listed := range list.Where(k.listed[slot], func(listed string) bool { return listed != old }) {
		o, named := add(listed, "listed"), informs*nameShare(slot, words)
		o.Add(informs*nameShare(listed, words), "value named")
		o.Add(named*one(isYes(listed)), "slot named")
		o.Add(named, "slot named", listed)
		for word := range strings.FieldsSeq(string(words)) {
			o.Add(0.5, word, slot, listed)
		}
	}
	if old != "" {
		add("", "lose").Cross(acts, "lose", slot)
	}
	return taken, options
}

// pending returns a slot's latest mention, if that is the system's, and how many turns ago it was.
func (k tracker) pending(slot string, turns []*matcher.Turn) (_ *matcher.Mention, age int) {
	for i, t := range slices.Backward(turns) {
		for _, m := range t.Mentions {
			if slotOf(k.Support, m) == slot && t.Role == matcher.User {
				return nil, 0
			} else if slotOf(k.Support, m) == slot {
				return m, len(turns) - 1 - i
			}
		}
	}
	return nil, 0
}

// normal returns what was said as the support set's states spell it, and in digits if they all do.
func (k tracker) normal(slot, said string) string {
	known := k.known[slot]
	if i := slices.IndexFunc(known, func(value string) bool { return strings.EqualFold(value, said) }); i >= 0 {
		return known[i]
	} else if numbers := list.Where(known, isNumber); 2*len(numbers) > len(known) {
		if number, _, ok := tools.Convert(nil, slot, said, list.Map(numbers, func(n string) json.RawMessage { return []byte(n) }), time.Time{}); ok {
			return string(number)
		}
	}
	return said
}

// stem is how many of a word's first letters stand for it.
const stem = 5

// nameShare returns how much of a name some words hold, from 0 to 1. Its longer words count for more, and the first that is found most.
func nameShare(name string, words phrase) float64 {
	found, all := 0, 0
	for word := range strings.FieldsSeq(string(phraseOf(spelled(name)))) {
		if all += len(word); len(word) > 2 && strings.Contains(string(words), " "+word[:min(len(word), stem)]) {
			found += len(word)
		}
	}
	return math.Sqrt(float64(found) / float64(max(all, 1)))
}
