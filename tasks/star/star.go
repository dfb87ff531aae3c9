// Package star holds the benchmark tasks of STAR (Mosig, Mehri and Kober, 2020, arXiv 2010.11853).
package star

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/tasks"
)

// Tasks are next-action prediction, the same by SAM's protocol, and response generation for the wizard.
var Tasks = []tasks.Task{
	{Name: "star-actions", Corpus: "star", Flags: flags, Metrics: actionMetrics, Draw: drawActions, Tune: tuneActions, Training: actionsToTrainOn},
	{Name: "star-actions-sam", Corpus: "star", Flags: flags[:1], Metrics: actionMetrics, Draw: drawAsSAM, Tune: tuneScorer},
	{Name: "star-replies", Corpus: "star", Flags: flags, Metrics: replyMetrics, Draw: drawReplies, Prose: true, Training: repliesToTrainOn},
}

var (
	flags         = []string{"hold-out", "standard"}
	actionMetrics = []tasks.Metric{tasks.WeightedF1(), tasks.Exact("accuracy", "accuracy")}
	replyMetrics  = []tasks.Metric{tasks.Exact("exact_match", "exact match"), entityF1()}
)

// benchmark is the dialogues to test on: the end of the standard split, or a fold's happy ones.
type benchmark struct {
	tasks.Request
	catalogue
	name            string
	fold            fold                // nil on the standard split
	inTurn          bool                // each name of the fold is held out by itself
	trained, tested []episodes.Dialogue // in a fold, trained is all happy ones, of which some are then held out
	groups          map[string][]episodes.Dialogue
}

func newBenchmark(task string, r tasks.Request) (b benchmark, err error) {
	b.Request, b.trained = r, ofKinds(r.Dialogues, happy)
	switch held := strings.Join(r.HoldOut, "+"); {
	case r.Standard != "":
		b.name = standard + "-" + r.Standard
		b.trained, b.tested = standardSplit(r.Dialogues, r.Standard)
	case held == "each-task":
		b.name, b.inTurn, b.fold = "without-"+held, true, distinct(b.trained, groupOf)
	case held == "each-domain":
		b.name, b.inTurn, b.fold = "without-"+held, true, distinct(b.trained, domainOfDialogue)
	case held != "":
		b.fold = list.Set(r.HoldOut)
		if b.name = "without-" + strings.Join(b.fold, "+"); len(b.fold) > 1 {
			b.name = "grouped-" + b.name
		}
	default:
		b.name, b.fold = "grouped-"+string(r.Split), distinct(ofSplit(b.trained, r.Split), domainOfDialogue)
	}
	if r.Standard == "" {
		b.tested = list.Where(b.trained, b.fold.holds)
	}
	b.name, b.groups = fmt.Sprintf("%s-%s-k%d", task, b.name, r.Support), list.Group(b.trained, groupOf)
	b.catalogue, err = readCatalogue(r.Path, r.Dialogues)
	if err = cmp.Or(b.fold.check(r.Dialogues), err); err == nil && len(b.tested) == 0 {
		err = fmt.Errorf("%s has no dialogue for %s: 'metatrain data fetch star' downloads the whole corpus", r.Path, b.name)
	}
	return b, err
}

// lenders returns the dialogues that may be another's support. In a fold each half of a task lends
// to the other, so that every support size has the same targets.
func (b benchmark) lenders(d episodes.Dialogue) []episodes.Dialogue {
	group := b.groups[groupOf(d)]
	if b.fold == nil {
		return list.Where(group, func(other episodes.Dialogue) bool { return other.ID != d.ID })
	} else if half := len(group) / 2; byID(d, group[half]) >= 0 {
		return group[:half]
	}
	return group[len(group)/2:]
}

// exam gives each task support sets of its own: in a fold, dialogues written from its schema, and in
// either case as many real ones as were asked for.
func (b benchmark) exam(v view) (tasks.Exam, error) {
	e := tasks.Exam{Name: b.name, Pooled: b.fold == nil, ByDialogue: true, Dialogues: slices.Concat(b.trained, b.tested), Unseen: b.tested, Lessons: v.all}
	if b.fold != nil {
		e.Dialogues, e.Unseen = slices.Clone(b.tested), b.fold.unseen(b.Dialogues)
	}
	tested, share := list.Group(b.tested, groupOf), 1.0
	if b.Limit > 0 {
		share = min(1, float64(b.Limit)/float64(len(tasks.TargetsOf(v.all(b.tested), nil))))
	}
	for _, group := range slices.Sorted(maps.Keys(tested)) {
		parts, written := [][]episodes.Dialogue{tested[group]}, []episodes.Dialogue{}
		if half := len(parts[0]) / 2; b.fold != nil && b.Support > half {
			return e, fmt.Errorf("STAR's task %s can be given %d support dialogues at most, not %d: lower the support size", group, half, b.Support)
		} else if b.fold != nil {
			parts, written = [][]episodes.Dialogue{parts[0][:half], parts[0][half:]}, b.catalogue[group].Walks(fixedRand())
		}
		e.Dialogues = append(e.Dialogues, written...)
		for _, part := range slices.DeleteFunc(parts, func(part []episodes.Dialogue) bool { return len(part) == 0 }) {
			support := list.Map(slices.Concat(written, sample(b.lenders(part[0]), b.Support)), idOf)
			viewed := v.all(sample(part, int(math.Ceil(share*float64(len(part))))))
			for i, d := range viewed {
				viewed[i].Domain = cmp.Or(b.fold.nameOf(d), d.Kind)
			}
			e.Dialogues, e.Targets = append(e.Dialogues, viewed...), append(e.Targets, tasks.TargetsOf(viewed, support)...)
		}
	}
	return e, nil
}

// view shows a dialogue as one or more of a task's.
type view func(episodes.Dialogue) []episodes.Dialogue

func (v view) all(ds []episodes.Dialogue) []episodes.Dialogue { return list.FlatMap(ds, v) }

// fixedRand starts afresh each time, so that a task is tested alike in any fold and by any model.
func fixedRand() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// sample draws n dialogues, or all if there are fewer.
func sample(ds []episodes.Dialogue, n int) []episodes.Dialogue {
	return list.Map(fixedRand().Perm(len(ds))[:min(n, len(ds))], func(i int) episodes.Dialogue { return ds[i] })
}
