package star

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/tasks"
)

// event is a turn or else a lookup.
type event struct {
	turn   *episodes.Turn
	lookup *episodes.Lookup
}

// events returns a dialogue's turns and lookups in the order in which they happened.
func events(d episodes.Dialogue) iter.Seq[event] {
	return func(yield func(event) bool) {
		for turns, lookups := d.Turns, d.Lookups; len(turns)+len(lookups) > 0; {
			var e event
			if len(turns) == 0 || len(lookups) > 0 && lookups[0].Before <= len(d.Turns)-len(turns) {
				e.lookup, lookups = &lookups[0], lookups[1:]
			} else {
				e.turn, turns = &turns[0], turns[1:]
			}
			if !yield(e) {
				return
			}
		}
	}
}

var requestTypes = map[string]string{queryCheck: "Check", queryBook: "Book"}

// action returns the label of what the wizard did, or "" for the user's turn and a freely typed reply.
// A query that both checks and books is a check, as in the makers' code.
func (e event) action() string {
	if e.lookup == nil {
		return cmp.Or(e.turn.Notes, new(episodes.Notes)).Action
	}
	types := gjson.GetBytes(e.lookup.Constraints, "#.RequestType").Array()
	return cmp.Or(first([]string{queryCheck, queryBook}, func(label string) bool {
		return slices.ContainsFunc(types, func(t gjson.Result) bool { return strings.Trim(t.Str, `"`) == requestTypes[label] })
	}), query)
}

// maxResultWords is as much of a result as bears on the next action.
const maxResultWords = 12

// told returns what an event adds to the model's input. A picked reply adds nothing to its label.
func (e event) told() string {
	switch {
	case e.lookup != nil:
		return resultMark + " " + gist(*e.lookup)
	case e.turn.Speaker == episodes.User:
		return e.turn.Text
	case e.action() == "":
		return "[wizard] " + e.turn.Text + " [user]"
	}
	return ""
}

// gist returns a result's message or, if it has none, its first values.
func gist(l episodes.Lookup) string {
	all := fields(l)
	if len(all) == 0 {
		return noResult
	}
	said := []string{"found"}
	for _, f := range all {
		if said = append(said, strings.Fields(plainText(f.value))...); isMessage(f.label) {
			said = strings.Fields(f.value.Str)
			break
		}
	}
	return strings.Join(said[:min(len(said), maxResultWords)], " ")
}

// actionView shows each of the wizard's actions as a dialogue of two turns: the last actions with what
// has been learned since, and the action taken. A small model learns from those several times as fast
// as from whole dialogues. A guided view names actions by their places, and opens with the action that
// the graph suggests. Each turn's Notes hold the label of the suggested or the taken action.
type actionView struct {
	catalogue
	guided bool
}

func (v actionView) naming(d episodes.Dialogue) naming {
	if v.guided {
		return nameByPlace(v.schemasOf(d))
	}
	return nameByWords(v.schemasOf(d))
}

func (v actionView) view(d episodes.Dialogue) (steps []episodes.Dialogue) {
	names, schemas := v.naming(d), v.schemasOf(d)
	var told []string
	current, last, before := schemas[0], "", ""
	for e := range events(d) {
		if action := e.action(); action != "" {
			suggested := current.next(last)
			// Capitals give the past actions tokens of their own.
			input := strings.ToUpper(names.of(last)+", "+names.of(before)) + ": " + strings.ToLower(strings.Join(told, " "))
			if v.guided {
				input = names.of(suggested) + "? " + input
			}
			step := d
			step.ID, step.Lookups, step.Turns = fmt.Sprintf("%s#%d", d.ID, len(steps)+1), nil, []episodes.Turn{
				{Speaker: tasks.Input, Text: strings.Join(strings.Fields(input), " "), Notes: &episodes.Notes{Action: suggested}},
				{Speaker: tasks.Target, Text: names.of(action), Notes: &episodes.Notes{Action: action}},
			}
			steps, told, current, last, before = append(steps, step), nil, taskAfter(e, current, schemas), action, last
		}
		told = append(told, e.told())
	}
	return steps
}

// taskAfter returns the task that a dialogue of several is at: the same as before, if the action can be its.
func taskAfter(e event, current *Schema, schemas []*Schema) *Schema {
	for _, s := range append([]*Schema{current}, schemas...) {
		if e.lookup != nil && e.lookup.API == s.task || e.lookup == nil && s.has(e.action()) {
			return s
		}
	}
	return current
}

// answer ranks the names of all actions that the dialogue's tasks have, and returns the likeliest's label.
func (v actionView) answer(a *agent.Agent) tasks.Answerer {
	return func(ctx context.Context, asked episodes.Dialogue) (string, error) {
		n := v.naming(asked)
		likelihoods, err := a.Likelihoods(ctx, tasks.Target, asked.Turns, n.names)
		if err != nil {
			return "", err
		}
		best := 0
		for i, l := range likelihoods {
			if l.Bits < likelihoods[best].Bits {
				best = i
			}
		}
		return n.labels[best], nil
	}
}

// tuneActions fits adaptation to dialogues of one action each. A model that was trained on this view
// has adapt.steps 0, and is fine-tuned only on real dialogues: on a schema's alone it would forget
// what real users say. Any other model has the view to learn, and needs them.
func tuneActions(s *agent.Settings, support int) {
	s.Loss.OtherSpeaker, s.Loss.Distractors, s.Adapt.Dialogues, s.Adapt.Foreign.Tokens = 0, 0, 64, 0
	switch {
	case s.Adapt.Steps > 0:
		s.Adapt.Steps = 20
	case support > 0:
		s.Adapt.Steps = 6
	}
}

// withoutSchema is the baseline of the same model with the same labels to choose from, but no schema
// and no support set.
func (b benchmark) withoutSchema() tasks.Baseline {
	plain, viewed, ranker := actionView{catalogue: b.catalogue}, map[string]episodes.Dialogue{}, b.newRanker(true, false)
	for _, step := range viewAll(b.tested, plain.view) {
		viewed[step.ID] = step
	}
	return tasks.Baseline{Name: "no-schema", Ready: func(base *agent.Agent, _ []episodes.Dialogue) tasks.Answerer {
		if base.Model() == nil {
			return ranker.answerer(base, nil)
		}
		return func(ctx context.Context, asked episodes.Dialogue) (string, error) {
			asked.Turns = viewed[asked.ID].Turns[:len(asked.Turns)]
			return plain.answer(base)(ctx, asked)
		}
	}}
}

// followGraph is the baseline that always takes the graph's suggestion.
var followGraph = tasks.Baseline{Name: "graph", Ready: func(*agent.Agent, []episodes.Dialogue) tasks.Answerer {
	return func(_ context.Context, asked episodes.Dialogue) (string, error) {
		return labelOf(asked, len(asked.Turns)-1), nil
	}
}}

func labelOf(viewed episodes.Dialogue, turn int) string { return viewed.Turns[turn].Notes.Action }
