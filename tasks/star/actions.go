package star

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/schema"
	"metatrain/internal/list"
	"metatrain/model/matcher"
	"metatrain/tasks"
)

func drawActions(r tasks.Request) (tasks.Exam, error) {
	b, err := newBenchmark("star-actions", r)
	if err != nil {
		return tasks.Exam{}, err
	}
	guided, p := actionView{b.catalogue, true}, &policies{benchmark: b}
	exam, err := b.exam(guided.view)
	exam.Answer, exam.Rank, exam.Truth = guided.answer, p.answering(&matcher.Policy{Told: true, Support: b.supportOf}, b.seenWithout), labelOf
	exam.Baselines = []tasks.Baseline{p.withoutSchema(), followGraph}
	return exam, err
}

// actionsToTrainOn has a model learn each dialogue without the schema too, or it could not be compared with itself.
func actionsToTrainOn(r tasks.Request) ([]episodes.Dialogue, error) {
	train, validation, err := trainingSplit(r)
	c, unread := readCatalogue(r.Path, r.Dialogues)
	if err = cmp.Or(err, unread); err != nil {
		return nil, err
	}
	guided, plain := view(actionView{c, true}.view), view(actionView{c, false}.view)
	return slices.Concat(regroup(guided.all(slices.Concat(train, validation)), ""), regroup(plain.all(train), "#no-schema")), nil
}

// actionView shows a language model each of the wizard's actions as a dialogue of two turns: the last actions with
// what has been learned since, and the action taken. A small model learns from those several times as fast
// as from whole dialogues. A guided view names actions by their places, and opens with the action that
// the graph suggests. Each turn's Notes hold the label of the suggested or the taken action.
type actionView struct {
	catalogue
	guided bool
}

func (c catalogue) schemasOf(d episodes.Dialogue) []*schema.Schema {
	return list.Map(schema.TasksOf(d), func(task string) *schema.Schema { return c[task] })
}

// naming returns the labels of the actions that may be taken in a dialogue, and how the model writes any label. A name is
// the label's words without its domain's, or in a guided view its place, which recurs from task to task. No two share one.
func (v actionView) naming(d episodes.Dialogue) (labels []string, nameOf func(string) string) {
	schemas, names, taken := v.schemasOf(d), map[string]string{}, map[string]bool{}
	labels = list.Set(append(list.FlatMap(schemas, func(s *schema.Schema) []string { return s.Actions }), schema.Custom))
	for _, label := range labels {
		if len(schemas) > 1 { // among which a place would be ambiguous
			break
		}
		name, place := words(strings.TrimPrefix(label, schema.DomainOf(schemas[0].Task)+"_")), words(schemas[0].Place(label))
		if !taken[place] && (place == "bye" || v.guided && place != "aside" && label != "ask_name") {
			name = place
		}
		if !taken[name] {
			names[label], taken[name] = name, true
		}
	}
	return labels, func(label string) string { return cmp.Or(names[label], words(label)) }
}

func words(label string) string { return strings.ReplaceAll(label, "_", " ") }

func (v actionView) view(d episodes.Dialogue) (steps []episodes.Dialogue) {
	_, nameOf := v.naming(d)
	var told []string
	schemas := v.schemasOf(d)
	current, last, before := schemas[0], "", ""
	for _, e := range schema.Events(d) {
		if action := e.Action(); action != "" {
			suggested := current.Next(last)
			// Capitals give the past actions tokens of their own.
			input := strings.ToUpper(nameOf(last)+", "+nameOf(before)) + ": " + strings.ToLower(strings.Join(told, " "))
			if v.guided {
				input = nameOf(suggested) + "? " + input
			}
			step := d
			step.ID, step.Lookups, step.Turns = fmt.Sprintf("%s#%d", d.ID, len(steps)+1), nil, []episodes.Turn{
				{Speaker: tasks.Input, Text: strings.Join(strings.Fields(input), " "), Notes: &episodes.Notes{Action: suggested}},
				{Speaker: tasks.Target, Text: nameOf(action), Notes: &episodes.Notes{Action: action}},
			}
			steps, told, current, last, before = append(steps, step), nil, e.After(current, schemas), action, last
		}
		switch { // A picked reply adds nothing to its label.
		case e.Lookup != nil:
			told = append(told, schema.ResultMark, gist(*e.Lookup))
		case e.Turn.Speaker == episodes.User:
			told = append(told, e.Turn.Text)
		case e.Action() == "":
			told = append(told, "[wizard]", e.Turn.Text, "[user]")
		}
	}
	return steps
}

// maxResultWords is as much of a result as bears on the next action.
const maxResultWords = 12

// gist returns a result's message or, if it has none, its first values.
func gist(l episodes.Lookup) string {
	all, said := schema.Fields(l), []string{"found"}
	if len(all) == 0 {
		return "nothing"
	}
	for _, f := range all {
		if said = append(said, strings.Fields(f.Value)...); f.IsMessage() {
			said = strings.Fields(f.Value)
			break
		}
	}
	return strings.Join(said[:min(len(said), maxResultWords)], " ")
}

// answer ranks the names of all actions that the dialogue's tasks have, and returns the likeliest's label.
func (v actionView) answer(a *agent.Agent) tasks.Answerer {
	return func(ctx context.Context, asked episodes.Dialogue) (string, error) {
		labels, nameOf := v.naming(asked)
		likelihoods, err := a.Likelihoods(ctx, tasks.Target, asked.Turns, list.Map(labels, nameOf))
		if err != nil {
			return "", err
		}
		best := slices.MinFunc(likelihoods, func(a, b agent.Likelihood) int { return cmp.Compare(a.Bits, b.Bits) })
		return labels[max(0, slices.Index(likelihoods, best))], nil
	}
}

// tuneActions fits adaptation to dialogues of one action each. A model that was trained on this view
// has adapt.steps 0, and is fine-tuned only on real dialogues: on a schema's alone it would forget
// what real users say. Any other model has the view to learn, and needs them.
func tuneActions(s *agent.Settings, support int) {
	tuneScorer(s, support)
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
func (p *policies) withoutSchema() tasks.Baseline {
	plain := actionView{catalogue: p.catalogue}
	unguided := p.answering(&matcher.Policy{Told: true, Unguided: true}, p.seenWithout)
	viewed := list.Group(view(plain.view).all(p.tested), idOf)
	return tasks.Baseline{Name: "no-schema", Ready: func(base *agent.Agent, _ []episodes.Dialogue) tasks.Answerer {
		if base.Model() == nil {
			return unguided(base, nil)
		}
		return func(ctx context.Context, asked episodes.Dialogue) (string, error) {
			asked.Turns = viewed[asked.ID][0].Turns[:len(asked.Turns)]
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
