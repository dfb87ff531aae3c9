package star

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/loglinear"
	"metatrain/internal/meaning"
	"metatrain/tasks"
)

var (
	acrossTasks = loglinear.Fitting{Precision: 3, Rate: 0.15, Passes: 3}
	withinTask  = loglinear.Fitting{Precision: 1, Rate: 0.2, Passes: 6}
)

// actionRanker predicts actions with a frozen encoder, by a ranker that is fitted for each fold. It
// is not safe for concurrent use.
type actionRanker struct {
	benchmark
	told   bool // its task and its earlier actions; otherwise it infers both from what was said
	guided bool

	space     *meaning.Space
	byID      map[string]episodes.Dialogue
	exercises map[string]exercises // by dialogue
	fitted    map[string]rankers   // by the name that is held out
	profiles  map[string]profile   // by text
}

// exercises are a dialogue's choices of an action and of a task, and rankers are fitted to them.
type (
	exercises struct{ actions, tasks []loglinear.Choice }
	rankers   struct{ actions, tasks loglinear.Ranker }
)

func (b benchmark) newRanker(told, guided bool) *actionRanker {
	r := &actionRanker{
		benchmark: b, told: told, guided: guided,
		byID: map[string]episodes.Dialogue{}, exercises: map[string]exercises{}, fitted: map[string]rankers{}, profiles: map[string]profile{},
	}
	for _, d := range b.Dialogues {
		r.byID[d.ID] = d
	}
	return r
}

func (r *actionRanker) answerer(a *agent.Agent, support []episodes.Dialogue) tasks.Answerer {
	return r.answerWith(a, support)
}

// answerWith refines the fold's ranker on the real dialogues of a support set.
func (r *actionRanker) answerWith(encoder meaning.Encoder, support []episodes.Dialogue) tasks.Answerer {
	support, _ = partition(support, func(d episodes.Dialogue) bool { return r.byID[d.ID].ID != "" })
	var fitted rankers
	return func(ctx context.Context, asked episodes.Dialogue) (string, error) {
		if r.space == nil {
			r.space = meaning.New(context.WithoutCancel(ctx), encoder)
		}
		d := r.byID[tasks.Source(asked.ID)]
		if fitted.actions == nil {
			var err error
			if fitted, err = r.fit(ctx, d, support); err != nil {
				return "", err
			}
		}
		step, _ := strconv.Atoi(strings.TrimPrefix(asked.ID, d.ID+"#")) // as the view has numbered it
		return r.predict(fitted, d, pastOf(d)[step-1], r.fold == nil || len(support) > 0), r.space.Err()
	}
}

// pastOf returns the events before each of a dialogue's actions.
func pastOf(d episodes.Dialogue) (pasts [][]event) {
	all := slices.Collect(events(d))
	for i, e := range all {
		if e.action() != "" {
			pasts = append(pasts, all[:i:i])
		}
	}
	return pasts
}

// fit returns the rankers for a dialogue, which have seen nothing that is held out with it but the support set.
func (r *actionRanker) fit(ctx context.Context, target episodes.Dialogue, support []episodes.Dialogue) (rankers, error) {
	heldOut := r.heldOutWith(target)
	name := strings.Join(heldOut, "+")
	if r.fitted[name].actions == nil {
		var all exercises
		for _, d := range r.seenWithout(heldOut) {
			if _, known := r.exercises[d.ID]; !known {
				r.exercises[d.ID] = r.exercisesOf(d, r.fold == nil)
			}
			if err := ctx.Err(); err != nil {
				return rankers{}, err
			}
			all = exercises{append(all.actions, r.exercises[d.ID].actions...), append(all.tasks, r.exercises[d.ID].tasks...)}
		}
		clear(r.fitted) // A fold's targets come together.
		r.fitted[name] = rankers{acrossTasks.Fit(all.actions), acrossTasks.Fit(all.tasks)}
	}
	fitted := r.fitted[name]
	if r.fold != nil && len(support) > 0 {
		var choices []loglinear.Choice
		for _, d := range support {
			choices = append(choices, r.exercisesOf(d, true).actions...)
		}
		refining := withinTask
		refining.Prior = fitted.actions
		fitted.actions = refining.Fit(choices)
	}
	return fitted, nil
}

func (r *actionRanker) exercisesOf(d episodes.Dialogue, own bool) (e exercises) {
	r.encode(d)
	all := slices.Collect(events(d))
	for _, past := range pastOf(d) {
		labels, options := r.options(r.schemasOf(d), past, own)
		c := loglinear.Choice{Options: options}
		for _, label := range labels {
			c.Merits = append(c.Merits, one(label == all[len(past)].action()))
		}
		if e.actions = append(e.actions, c); !r.told {
			e.tasks = append(e.tasks, loglinear.Only(slices.Index(r.taskNames(), d.Task), r.taskOptions(past)))
		}
	}
	return e
}

// encode has a dialogue's texts encoded together, which is faster than one by one.
func (r *actionRanker) encode(d episodes.Dialogue) {
	var texts []string
	for _, turn := range d.Turns {
		if turn.Speaker == episodes.User {
			texts = append(append(texts, turn.Text), foldedWords(turn.Text)...)
		} else if !r.told || (event{turn: &turn}).action() == "" {
			texts = append(texts, turn.Text)
		}
	}
	r.space.Add(texts...)
}

// options returns the actions of some schemas. Among several, a schema follows only its own part of the dialogue.
func (r *actionRanker) options(schemas []*Schema, past []event, own bool) (labels []string, options []loglinear.Option) {
	for _, s := range schemas {
		c, current := course{Schema: s, space: r.space, guided: r.guided}, schemas[0]
		for _, e := range past {
			if current = taskAfter(e, current, schemas); current == s || e.action() == "" {
				c.follow(e, r.told)
			}
		}
		names, inputs := c.options(own)
		if len(schemas) > 1 {
			for i, name := range names {
				state := strconv.FormatBool(current == s) + strconv.FormatBool(len(c.taken) > 0)
				inputs[i].Add(1, "at this task", state, c.role(name), c.latest)
				inputs[i].Add(3*r.space.Likeness(c.heard, words(s.task)), "about this task", state)
			}
		}
		labels, options = append(labels, names...), append(options, inputs...)
	}
	return labels, options
}

// unlikely is the chance of a task below which its actions are not scored.
const unlikely = 0.01

// predict returns the likeliest label. If it is not told the task, that is of all the schemas' labels.
func (r *actionRanker) predict(fitted rankers, d episodes.Dialogue, past []event, own bool) string {
	chances := map[string]float64{}
	add := func(weight float64, schemas ...*Schema) {
		labels, options := r.options(schemas, past, own)
		for i, share := range loglinear.Softmax(fitted.actions.Scores(options)) {
			chances[labels[i]] += weight * share
		}
	}
	if r.encode(d); r.told {
		add(1, r.schemasOf(d)...)
	} else {
		for i, chance := range loglinear.Softmax(fitted.tasks.Scores(r.taskOptions(past))) {
			if chance > unlikely {
				add(chance, r.catalogue[r.taskNames()[i]])
			}
		}
	}
	best := custom
	for _, label := range slices.Sorted(maps.Keys(chances)) {
		if chances[label] > chances[best] {
			best = label
		}
	}
	return best
}
