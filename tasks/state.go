package tasks

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/loglinear"
	"metatrain/internal/tools"
	"metatrain/model/matcher"
)

// stateTask gives each slot's value after each turn of the user's.
var stateTask = general(Task{
	Name: "state", Draw: drawState, Tune: tuningOnLabels,
	Metrics: []Metric{Judged("joint_accuracy", "joint accuracy"), Judged("slot_accuracy", "slot accuracy")},
})

func drawState(r Request) (Exam, error) {
	schema, err := readSchema(r.Path)
	if err != nil {
		return Exam{}, err
	}
	return labelling{
		needs: "the state after the user's turns", has: func(n *episodes.Notes) bool { return len(n.Belief) > 0 },
		truth: func(t episodes.Turn) string { return encode(stateOf(t)) }, judge: schema.judge, answer: trackState, lexicon: lookUpState,
		instruction: "Write the dialogue state after the last [user] turn, as a JSON object by slot.",
	}.draw(r)
}

func stateOf(t episodes.Turn) values {
	state := values{}
	for _, b := range notes(t).Belief {
		if len(b.Values) > 0 {
			state[b.Slot] = b.Values
		}
	}
	return state
}

// lookUpState keeps the user's latest known value of each slot.
func lookUpState(_ context.Context, _ *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
	l := lexiconOf(annotated)
	return func(_ context.Context, d episodes.Dialogue) (string, error) {
		state := values{}
		for _, t := range where(d.Turns, func(t episodes.Turn) bool { return t.Speaker == episodes.User }) {
			maps.Copy(state, l.find(t.Text))
		}
		return encode(state), nil
	}, nil
}

// tracker updates a state. After each turn of the user's, a slot keeps its value or loses it, or takes
// one: that the user has just said, that the system has said, or that is never said in so many words.
// Corpora differ on when, so a ranker is fitted to the support set's states.
type tracker struct {
	*matcher.Support
	known  values // each slot's values in the support set's states
	listed values // those of them that may come with no span, as True does, or a closed list's in other words
	closed map[string]bool
}

// statePriors hold where the support set is silent: a value counts once the user has said it or agreed to it.
var statePriors = loglinear.Weighing(map[string]float64{
	"user": 4, "other slot": -5, "lose": -6,
	"system": -3, "confirmed": 5, "accepted": 6, "yes": 5,
	"listed": -6, "slot named": 10, "value named": 10, "not listed": -6,
})

// update is an option of a slot's, with the evidence for it.
type update struct {
	value string // "" for none
	loglinear.Option
}

func trackState(ctx context.Context, a *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
	if multiDomain(annotated) {
		return trackDomains(ctx, a, annotated)
	}
	support, err := readSpans(ctx, a, annotated)
	if err != nil {
		return nil, err
	}
	k := newTracker(support, annotated)
	ranker := k.fit(annotated)
	return tracking(support, func(now matcher.State) (string, error) {
		state := map[string]string{}
		for i, t := range now.Turns {
			if t.Role != matcher.User {
				continue
			}
			for slot := range k.known {
				updates := k.updates(slot, state[slot], now.Turns[:i+1])
				if state[slot] = updates[ranker.Best(optionsOf(updates))].value; state[slot] == "" {
					delete(state, slot)
				}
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
				if own[slot] = set(slices.Concat(own[slot], forms)); !slices.ContainsFunc(forms, func(form string) bool { return slices.Contains(spoken, phraseOf(form)) }) {
					k.listed[slot] = set(append(k.listed[slot], forms[0]))
				}
			}
		}
		for slot, forms := range own {
			uses[slot] = append(uses[slot], forms...)
		}
	}
	for slot, all := range uses {
		k.known[slot] = set(all)
		lone := where(k.known[slot], func(value string) bool {
			return len(where(all, func(other string) bool { return other == value })) == 1
		})
		if len(all) >= closedFrom && closedFrom*len(lone) < len(all) && len(k.known[slot]) <= longestList && !slices.ContainsFunc(all, isNumber) {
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

func optionsOf(updates []update) (options []loglinear.Option) {
	for _, u := range updates {
		options = append(options, u.Option)
	}
	return options
}

func (k tracker) fit(annotated []episodes.Dialogue) loglinear.Ranker {
	var choices []loglinear.Choice
	before := make([]values, len(annotated))
	eachUserTurn(k.Support, annotated, func(d int, t episodes.Turn, read []*matcher.Turn) {
		after := stateOf(t)
		for _, slot := range slices.Sorted(maps.Keys(k.known)) {
			updates := k.updates(slot, append(slices.Clip(before[d][slot]), "")[0], read)
			c := loglinear.Choice{Options: optionsOf(updates)}
			for _, u := range updates {
				right := u.value == "" && after[slot] == nil || slices.ContainsFunc(after[slot], func(form string) bool { return phraseOf(form) == phraseOf(u.value) })
				c.Merits = append(c.Merits, float64(count(right)))
			}
			choices = append(choices, c)
		}
		before[d] = after
	})
	return loglinear.Fitting{Prior: statePriors, Precision: 0.3, Rate: 1, Passes: 10}.Fit(choices)
}

// updates returns a slot's options after the last of some turns. The first is to keep its value.
func (k tracker) updates(slot, value string, turns []*matcher.Turn) []update {
	t, updates := turns[len(turns)-1], []update{{value: value}}
	var acts loglinear.Option
	for act, chance := range t.Acts {
		acts.Add(float64(chance), strconv.Itoa(act))
	}
	// Each kind of option has weights for any slot, and others for this one.
	add := func(value, kind string, inputs map[string]float64) *loglinear.Option {
		inputs[kind] = 1
		inputs["not listed"] = float64(count(k.closed[slot] && value != "" && !slices.Contains(k.known[slot], value)))
		o := loglinear.Named(inputs)
		o.Add(1, kind, slot)
		o.Cross(acts, kind)
		updates = append(updates, update{value, o})
		return &updates[len(updates)-1].Option
	}
	for _, m := range t.Mentions {
		if other := slotOf(k.Support, m); other == slot {
			add(k.normal(slot, m.Text), "user", map[string]float64{})
		} else if other != "" {
			add(k.normal(slot, m.Text), "other slot", map[string]float64{other + " for " + slot: 1})
		}
	}
	if m, age := k.pending(slot, turns); m != nil && phraseOf(k.normal(slot, m.Text)) != phraseOf(value) {
		told, last := turns[len(turns)-1-age].Acts, float64(count(age == 1))
		add(k.normal(slot, m.Text), "system", map[string]float64{
			"confirmed": last * float64(told[matcher.Confirm]), "yes": last * float64(t.Acts[matcher.Yes]),
			"accepted": float64(t.Acts[matcher.Accept]), "offered": float64(told[matcher.Offer]), "last": last,
		})
	}
	words, informs := phraseOf(t.Text), float64(t.Acts[matcher.Inform])
	for _, m := range t.Mentions { // a value that another slot has taken names none of this one's
		if other := slotOf(k.Support, m); other != slot && other != "" {
			words = words.without([]phrase{phraseOf(m.Text)})
		}
	}
	for _, listed := range where(k.listed[slot], func(listed string) bool { return listed != value }) {
		named := informs * nameShare(slot, words)
		o := add(listed, "listed", map[string]float64{"value named": informs * nameShare(listed, words), "slot named": named * float64(count(isYes(listed)))})
		o.Add(named, "slot named", listed)
		for word := range strings.FieldsSeq(string(words)) {
			o.Add(0.5, word, slot, listed)
		}
	}
	if value != "" {
		add("", "lose", map[string]float64{}).Cross(acts, "lose", slot)
	}
	return updates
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
	var numbers []json.RawMessage
	for _, known := range k.known[slot] {
		if strings.EqualFold(known, said) {
			return known
		} else if isNumber(known) {
			numbers = append(numbers, json.RawMessage(known))
		}
	}
	if len(numbers) > 0 && 2*len(numbers) > len(k.known[slot]) {
		if number, _, ok := tools.Convert(nil, slot, said, numbers, time.Time{}); ok {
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
