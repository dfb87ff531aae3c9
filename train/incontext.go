package train

// incontext teaches a model to learn from a support set that it reads as a prefix (Min et al., 2022;
// Chen et al., 2022). An episode's dialogues lie end to end, each the query of those before it, so one
// pass trains every size of support set, and the memory with it. The gradient is exact.
type incontext struct{}

func (*incontext) check(t *Trainer) error { return t.needsGenerator() }

func (*incontext) Learn(s *Step) error {
	o := s.Objective()
	o.InContext = true
	return s.Train(s.Batch(), o)
}
