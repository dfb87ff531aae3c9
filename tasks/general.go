package tasks

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/model/matcher"
)

// General are the tasks that can be set on any corpus that has their labels.
var General = []Task{spansTask, actsTask, stateTask, nextActionTask, intentsTask, successTask, turnsTask}

// general completes such a task. Its answers come from the matcher, and its scores from its steps' judges.
func general(t Task) Task {
	t.General, t.Support, t.Flags = true, 10, append(t.Flags, "task", "domains", "split", "episodes")
	return t
}

// step is a turn of a viewed dialogue. One that has a judge is asked for.
type step struct {
	episodes.Turn
	known episodes.Dialogue // all that a system is told there, without labels
	judge func(support []episodes.Dialogue, answer string) Counts
}

func input(text string) step { return step{Turn: episodes.Turn{Speaker: Input, Text: text}} }

// target is the step at which a system is told the first turns and look-ups of d.
func target(truth string, d episodes.Dialogue, turns, lookups int) step {
	known := episodes.Dialogue{ID: d.ID, Turns: d.Turns[:turns], Lookups: d.Lookups[:lookups:lookups]}
	return step{Turn: episodes.Turn{Speaker: Target, Text: truth}, known: known}
}

// episode is a support set, and the dialogues that are asked about after it.
type episode struct{ support, asked []episodes.Dialogue }

// usualEpisodes is how many support sets a domain has, unless --episodes says otherwise.
const usualEpisodes = 3

// seeded returns a generator that depends on its labels alone, so that every system sits the same test.
func seeded(labels ...any) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendln(nil, labels...))))
}

func shuffled[T any](items []T, labels ...any) []T {
	items = slices.Clone(items)
	seeded(labels...).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// label is what a task needs of a dialogue.
type label struct {
	name string // for an error
	has  func(episodes.Dialogue) bool
}

// onTurns returns a label that some turn of a speaker's must have.
func onTurns(speaker episodes.Speaker, name string, has func(*episodes.Notes) bool) label {
	return label{name, func(d episodes.Dialogue) bool {
		return slices.ContainsFunc(d.Turns, func(t episodes.Turn) bool { return t.Speaker == speaker && has(notes(t)) })
	}}
}

// labelled returns the dialogues of the domains to test on that have labels, by domain. Unless the request
// names the domains, they are those with dialogues in its split, or all if there are none.
func (r Request) labelled(needs label) (map[string][]episodes.Dialogue, error) {
	if err := episodes.CheckDomains(r.Dialogues, r.Domains); err != nil {
		return nil, err
	}
	domains := map[string][]episodes.Dialogue{}
	for _, d := range r.Dialogues {
		if len(r.Domains) == 0 && spansDomains(d) {
			d.Domain = "several"
		}
		if len(r.Domains) == 0 || episodes.HasDomain(r.Domains, d.Domain) {
			domains[d.Domain] = append(domains[d.Domain], d)
		}
	}
	if len(r.Domains) == 0 && slices.ContainsFunc(r.Dialogues, r.inSplit) {
		maps.DeleteFunc(domains, func(_ string, all []episodes.Dialogue) bool { return !slices.ContainsFunc(all, r.inSplit) })
	}
	for _, name := range slices.Sorted(maps.Keys(domains)) {
		if !slices.ContainsFunc(domains[name], needs.has) {
			return nil, fmt.Errorf("the task needs %s, and no dialogue of the domain %.60q has any: label them as docs/data.md shows, or choose other --domains", needs.name, name)
		}
		// A dialogue with other labels may truly have none of these.
		domains[name] = list.Where(domains[name], func(d episodes.Dialogue) bool { return needs.has(d) || matcher.CheckLabels(d) == nil })
	}
	return domains, nil
}

func (r Request) inSplit(d episodes.Dialogue) bool { return episodes.SplitOf(d) == r.Split }

func spansDomains(d episodes.Dialogue) bool { return len(d.Domains) > 1 }

// notes returns a turn's labels, which may be none.
func notes(t episodes.Turn) *episodes.Notes { return cmp.Or(t.Notes, new(episodes.Notes)) }

// relabelled returns a copy of a dialogue whose labels have been edited. The edit gets a copy of each turn's.
func relabelled(d episodes.Dialogue, edit func(episodes.Turn, *episodes.Notes)) episodes.Dialogue {
	d.Turns = list.Map(d.Turns, func(t episodes.Turn) episodes.Turn {
		n := *notes(t)
		n.Acts, n.Spans, n.Belief = slices.Clone(n.Acts), slices.Clone(n.Spans), slices.Clone(n.Belief)
		edit(t, &n)
		t.Notes = &n
		return t
	})
	return d
}

// intentAt returns the intent that a turn is labelled with, or that one of its acts names.
func intentAt(t episodes.Turn) string {
	for _, act := range notes(t).Acts {
		if strings.EqualFold(act.Intent, "INFORM_INTENT") {
			return cmp.Or(notes(t).Intent, act.Value)
		}
	}
	return notes(t).Intent
}

// deal divides a domain into episodes, whose support is all that they may draw on, in the order to take it.
// So the support size changes no target, and a smaller support set is part of each larger one. Where the
// makers have split the domain, their split holds. Otherwise each episode draws on the others' targets.
func (r Request) deal(domain []episodes.Dialogue) (dealt []episode) {
	asked := list.Where(domain, r.inSplit)
	donors := list.Where(domain, func(d episodes.Dialogue) bool { return !r.inSplit(d) && episodes.SplitOf(d) != episodes.Test })
	if len(asked) == 0 {
		asked, donors = domain, nil
	}
	count := cmp.Or(r.Episodes, usualEpisodes)
	folds := make([][]episodes.Dialogue, count)
	if len(donors) == 0 && count == 1 {
		folds = append(folds, nil)
	}
	for i, d := range shuffled(asked, "targets", domain[0].Domain) {
		folds[i%len(folds)] = append(folds[i%len(folds)], d)
	}
	for i, fold := range folds[:min(count, len(asked))] {
		support := donors
		if len(donors) == 0 {
			support = slices.Concat(slices.Concat(folds[:i], folds[i+1:])...)
		}
		dealt = append(dealt, episode{shuffled(support, "support", domain[0].Domain, i), fold})
	}
	return dealt
}

// dealSupport gives each of a domain's episodes a support set of the size that was asked for.
func (r Request) dealSupport(domain []episodes.Dialogue) ([]episode, error) {
	dealt := r.deal(domain)
	for i, e := range dealt {
		if len(e.support) < r.Support {
			return nil, fmt.Errorf("can give a support set of %d labelled dialogues at most, not %d: lower --support-size, or choose other --domains", len(e.support), r.Support)
		}
		dealt[i].support = e.support[:r.Support]
	}
	return dealt, nil
}

// drawn is a general task's exam, with the annotated dialogues behind its views.
type drawn struct {
	Exam
	view     view
	domains  map[string][]episodes.Dialogue
	services map[string]*service          // by domain, as far as they have been needed
	sources  map[string]episodes.Dialogue // by id
	steps    map[string][]step            // likewise
}

// view shows a dialogue as a task's steps.
type view func(*drawn, episodes.Dialogue) []step

// draw returns an exam that still lacks its systems. It is never nil.
func (r Request) draw(needs label, deal func(domain []episodes.Dialogue) ([]episode, error), v view) (x *drawn, err error) {
	x = &drawn{view: v, services: map[string]*service{}, sources: map[string]episodes.Dialogue{}, steps: map[string][]step{}}
	x.Pooled, x.ByDialogue, x.Baselines = true, r.Episodes == 1, []Baseline{Nearest()}
	x.Judge = func(id string, turn int, support []episodes.Dialogue, answer string) Counts {
		return x.steps[id][turn].judge(list.Map(support, x.source), answer)
	}
	if x.domains, err = r.labelled(needs); err != nil {
		return x, err
	}
	var all []episode
	for _, name := range slices.Sorted(maps.Keys(x.domains)) {
		dealt, err := deal(x.domains[name])
		if err != nil {
			return x, fmt.Errorf("the domain %.60q %w", name, err)
		}
		all = append(all, dealt...)
	}
	for _, e := range all {
		support, before := list.Map(e.support, x.add), len(x.Targets)
		x.KeepTwins = x.KeepTwins || episodes.SplitOf(e.support[0]) != episodes.SplitOf(e.asked[0])
		for _, d := range e.asked {
			if r.Limit > 0 && (len(x.Targets)-before)*len(all) >= r.Limit {
				break
			}
			x.Unseen = append(x.Unseen, d)
			for i, s := range x.steps[x.add(d)] {
				if s.judge != nil {
					x.Targets = append(x.Targets, episodes.Target{Dialogue: d.ID, Support: support, Turn: i})
				}
			}
		}
	}
	return x, nil
}

// add views a dialogue once, and returns its id.
func (x *drawn) add(d episodes.Dialogue) string {
	if _, added := x.sources[d.ID]; !added {
		x.sources[d.ID], x.steps[d.ID] = d, x.view(x, d)
		turns := list.Map(x.steps[d.ID], func(s step) episodes.Turn { return s.Turn })
		x.Dialogues = append(x.Dialogues, episodes.Dialogue{ID: d.ID, Domain: d.Domain, Turns: turns})
	}
	return d.ID
}

// source returns the dialogue that a view was made from.
func (x *drawn) source(viewed episodes.Dialogue) episodes.Dialogue { return x.sources[viewed.ID] }

// answering returns a system as an exam takes it. It learns from the dialogues behind the views, as they
// are shown to it, and gets no label of the one asked.
func (x *drawn) answering(shown func(episodes.Dialogue) episodes.Dialogue, learn Learner) func(*agent.Agent, []episodes.Dialogue) Answerer {
	return func(a *agent.Agent, support []episodes.Dialogue) Answerer {
		answer := learn.Ready(a, list.Map(list.Map(support, x.source), shown))
		return func(ctx context.Context, asked episodes.Dialogue) (string, error) {
			return answer(ctx, matcher.Unlabelled(x.steps[asked.ID][len(asked.Turns)].known))
		}
	}
}

// embedded returns the JSON in an answer, around which a prompted model may have written more.
func embedded(answer string) string {
	start, end := strings.IndexAny(answer, "{["), strings.LastIndexAny(answer, "}]")
	if start < 0 || end < start {
		return ""
	}
	return answer[start : end+1]
}

// Variant returns one of [General] under another name, for eval.RegisterTask. Another system answers it, which
// learn makes from each support set as the task views it.
func Variant(task, name string, learn Learner) Task {
	i := slices.IndexFunc(General, func(t Task) bool { return t.Name == task })
	if i < 0 {
		return Task{Name: name} // which cannot be registered
	}
	variant := General[i]
	variant.Name, variant.Metrics = name, list.Map(variant.Metrics, func(m Metric) Metric { return Metric{Name: m.Name} })
	variant.Draw = func(r Request) (Exam, error) {
		exam, err := General[i].Draw(r)
		exam.Rank = learn.Ready
		return exam, err
	}
	return variant
}
