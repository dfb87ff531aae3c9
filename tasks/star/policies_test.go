package star

import (
	"fmt"
	"slices"
	"testing"

	"metatrain/episodes"
	"metatrain/episodes/schema"
	"metatrain/internal/hub/hubtest"
	"metatrain/internal/list"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/train"
)

// repairShops are two domains with one graph, and the dialogues that walk it.
func repairShops(t *testing.T) benchmark {
	b := benchmark{catalogue: catalogue{}, fold: fold{"bike", "boat"}, inTurn: true}
	b.HoldOut, b.Support = []string{"each-domain"}, 2
	for _, domain := range b.fold {
		s := repairs(t)
		s.Task = domain + "_repair"
		b.catalogue[s.Task] = s
		for _, d := range s.Walks(fixedRand()) {
			d.ID, d.Kind = fmt.Sprint(len(b.trained)), happy
			b.trained = append(b.trained, d)
		}
	}
	b.groups = list.Group(b.trained, groupOf)
	return b
}

func TestAFoldIsNeitherTrainedOnNorItsOwnSupport(t *testing.T) {
	b := repairShops(t)
	if seen := b.seenWithout(fold{"bike"}); len(seen) == 0 || slices.ContainsFunc(seen, fold{"bike"}.holds) {
		t.Errorf("the fold is trained on %v", seen)
	}
	for _, d := range b.trained {
		if support := b.supportOf(d); len(support) != 2 || slices.ContainsFunc(support, func(s episodes.Dialogue) bool { return s.ID == d.ID || s.Task != d.Task }) {
			t.Errorf("dialogue %s has the support %v", d.ID, support)
		}
	}
}

func TestAPolicyCarriesOverToAnotherTaskAndSeesNoFuture(t *testing.T) {
	b, ctx := repairShops(t), t.Context()
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	encoder, err := model.OpenEncoder(ctx, hubtest.DeepEncoder(t, "what can we do for you which day come yes no please full free booked bye", 2, 32), model.Device{Kind: "cpu", Threads: 1})
	must(err)
	m, err := matcher.New(encoder, 2, 1)
	must(err)
	schemas, err := m.ReadSchemas(ctx, b.catalogue)
	must(err)
	for _, told := range []bool{true, false} {
		policy := &matcher.Policy{Schemas: schemas, Told: told}
		scorer, err := train.Tuning{Steps: 100, Rate: 5e-3}.Tune(ctx, schemas.Scorer(), b.seenWithout(fold{"bike"}), 1,
			func(m *matcher.Matcher, some []episodes.Dialogue, seed uint64) (model.Loss, error) {
				return policy.Gradient(ctx, m, some, seed)
			})
		must(err)
		d, action, said, right := b.trained[0], 0, 0, 0
		for _, e := range schema.Events(d) {
			if e.Action() != "" {
				// The same dialogue, but that all from this action on is another's.
				other := episodes.Dialogue{ID: fmt.Sprint("other", action), Task: d.Task, Turns: slices.Clone(d.Turns[:said])}
				other.Turns = append(other.Turns, episodes.Turn{Speaker: episodes.System, Text: "bye", Notes: &episodes.Notes{Action: "bye"}})
				other.Lookups = slices.DeleteFunc(slices.Clone(d.Lookups), func(l episodes.Lookup) bool { return l.Before > said || l.Before == said && e.Lookup != nil })
				want, err := policy.Next(ctx, scorer, d, action)
				must(err)
				if got, err := policy.Next(ctx, scorer, other, action); got != want {
					t.Errorf("told %v, action %d is %s, but %s with another future (%v)", told, action, want, got, err)
				}
				if action++; want == e.Action() {
					right++
				}
			}
			if e.Turn != nil {
				said++
			}
		}
		if right < action*4/5 {
			t.Errorf("told %v, %d of %d actions are right", told, right, action)
		}
	}
}
