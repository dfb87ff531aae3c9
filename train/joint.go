package train

import (
	"errors"

	"metatrain/model"
	"metatrain/model/matcher"
)

// joint is the baseline, which has no episodes and learns from dialogues of all domains at once. For a
// generator that is plain language modelling, which leaves the memory untrained. A matcher learns fixed classes.
type joint struct{ classes matcher.Classes }

func (l *joint) State() any { return &l.classes }

func (l *joint) Learn(s *Step) error {
	t, o := s.trainer, s.Objective()
	if m, ok := s.Network().(*matcher.Matcher); ok && t.team.Size() > 1 {
		return errors.New("the learner joint keeps a matcher's classes in one process: run it without MPI")
	} else if ok {
		m.TrainWith(&l.classes)
	}
	o.LMShare = 1
	// Each dialogue of a group comes from another episode, far apart in the pass. A pass then holds
	// the very dialogues and distractors that the other learners get, unsorted by domain.
	perPass, size := t.sampler.PerPass(), t.schedule.EpisodeSize
	batch := make([][]model.Tree, t.schedule.Episodes)
	for i := range batch {
		n := s.number*len(batch) + i
		for j := range size {
			batch[i] = append(batch[i], t.episode(n - n%perPass + (n+j*perPass/size)%perPass)[j])
		}
	}
	return s.Train(batch, o)
}
