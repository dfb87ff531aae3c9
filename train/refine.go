package train

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/model"
	"metatrain/model/matcher"
)

// Refine names the learner that needs [Trainer.SetMatcher].
const Refine = "refine"

// refine teaches a generator to word a bot's reply from the turns that a matcher has retrieved and the state that it
// has tracked (retrieve and refine; Weston et al., 2018). The first few dialogues of an episode are the matcher's
// support set, and the rest give the prompts. Only the replies are scored, and the matcher does not change.
type refine struct{}

func (*refine) check(t *Trainer) error {
	for _, d := range t.dialogues {
		if err := matcher.CheckLabels(d); err != nil {
			return err
		}
	}
	return t.needsGenerator()
}

func (r *refine) Learn(s *Step) error {
	if s.trainer.matcher == nil {
		return errors.New("the learner refine needs a matcher: see Trainer.SetMatcher")
	}
	var trees []model.Tree
	rng, ctx := s.Rand(), context.Background()
	for _, e := range s.Episodes() {
		dialogues := slices.Concat(e.Support, e.Query)
		var unlabelled []episodes.Dialogue
		for _, d := range dialogues[:1+rng.IntN((len(dialogues)+1)/2)] {
			unlabelled = append(unlabelled, matcher.Unlabelled(corpus.Worded(d)))
		}
		support, err := s.trainer.matcher.Read(ctx, unlabelled, nil)
		if err != nil {
			return err
		}
		for _, d := range dialogues[len(unlabelled):] {
			lessons, err := support.Lessons(ctx, corpus.Worded(d), rng)
			if err != nil {
				return err
			}
			for _, turns := range lessons {
				trees = append(trees, replyTree(s.Model(), turns))
			}
		}
	}
	o := s.Objective()
	o.LMShare = 1
	return s.Train([][]model.Tree{trees}, o)
}

// SetMatcher gives the learner refine the matcher that makes its prompts.
func (t *Trainer) SetMatcher(m *matcher.Matcher) { t.matcher = m }

// Refines reports whether a model was trained by the learner refine.
func Refines(m *model.Model) bool {
	var record learnerRecord
	return json.Unmarshal(m.Learner(), &record) == nil && record.Name == Refine
}
