package eval

import (
	"context"
	"fmt"
	"slices"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/retrieval"
	"metatrain/tasks"
)

// Options says how to evaluate. The zero value scores every target, beside both baselines.
type Options struct {
	Name  string // of the test set, for the result
	Model string // the name of what is evaluated, likewise
	// Limit keeps this many targets, from every domain and from as few episodes as will do. 0 keeps all.
	Limit int
	// SkipUnadapted and SkipTFIDF switch a baseline off. The first halves the replies to generate.
	SkipUnadapted, SkipTFIDF bool
	// Progress, if set, is called before the first target and after each.
	Progress func(done, total int)
	// Warn, if set, hears each of the result's warnings as soon as it is known.
	Warn func(message string)
	// Note, if set, hears of what is no part of the result: that a run resumes, or will take hours.
	Note func(message string)

	// BitsOnly scores the true replies and nothing else, which is several times as fast. The result has
	// bits a byte and perplexity, but no replies, no recall and no TF-IDF baseline.
	BitsOnly bool
	// Earlier may hold the records of the same agent on the same turns with other support sets. Their
	// unadapted replies are then not asked for again.
	Earlier []Record

	// Journal, if set, is a file that [Run] adds each answer to, and resumes from. The caller removes it
	// once the result is safe. One from another model, other settings or another test set is an error,
	// unless ReplaceJournal is set.
	Journal        string
	ReplaceJournal bool
	// Ranks, if set, share the episodes. Each calls [Run] alike and gets the whole result. Only rank 0
	// touches the journal.
	Ranks Ranks
}

// model is what the protocol needs of an agent.
type model interface {
	// adapt returns a new model and leaves its receiver as it was.
	adapt(ctx context.Context, support []episodes.Dialogue) (model, error)
	speaker() episodes.Speaker
	fineTunes() bool
	// identity tells this model from any that would answer otherwise.
	identity() (identity, error)
	RespondAs(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn) (agent.Reply, error)
	Score(ctx context.Context, history []episodes.Turn, reply episodes.Turn) (agent.Likelihood, error)
	Rank(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn, replies []string) ([]float64, error)
	Saw(d episodes.Dialogue) bool
	Support() []episodes.Dialogue
}

// sitting is one evaluation under way.
type sitting struct {
	*exam
	Options
	warnings  []string
	described *TestSet
	task      *tasks.Exam // nil but for a benchmark task
}

func (s *sitting) testSet() TestSet {
	if s.described == nil {
		s.described = new(s.describe(s.Name))
	}
	return *s.described
}

// metrics returns those that the answers allow.
func (s *sitting) metrics() []metric {
	if s.BitsOnly {
		return metricsNamed("bits_per_byte", "perplexity")
	}
	return metrics
}

func newSitting(dialogues []episodes.Dialogue, targets []episodes.Target, o Options) (*sitting, error) {
	e, err := newExam(dialogues, targets, o.Limit)
	if err != nil {
		return nil, err
	}
	s := &sitting{exam: e, Options: o}
	s.warnOf("no interval can be had from a single target", s.domainsWhere(func(rs []Record) bool { return len(rs) == 1 }))
	return s, nil
}

func run(ctx context.Context, base model, dialogues []episodes.Dialogue, targets []episodes.Target, o Options) (Result, error) {
	s, err := newSitting(dialogues, targets, o)
	if err != nil {
		return Result{}, err
	}
	if err := s.admit(base); err != nil {
		return Result{}, err
	}
	s.warnOf("the model was trained on what it is tested on, so the scores are not few-shot", s.domainsWhere(func(rs []Record) bool {
		return slices.ContainsFunc(rs, func(r Record) bool { return base.Saw(*s.dialogues[r.Dialogue]) })
	}))
	pool := newDistractorPool(dialogues)
	s.warnOf("recall at 1 of 20 is left out, for want of 20 different replies", s.domainsWhere(func(rs []Record) bool {
		return !o.BitsOnly && slices.ContainsFunc(rs, func(r Record) bool { return pool.draw(r) == nil })
	}))
	if err := s.askAll(ctx, base, pool); err != nil {
		return Result{}, err
	}
	if o.SkipUnadapted {
		return s.result(ctx, Adapted)
	}
	return s.result(ctx, Adapted, Unadapted)
}

// admit refuses a model that cannot sit this exam: one that speaks for the other side, or one that
// was adapted to a target's dialogue, under whatever id.
func (s *sitting) admit(base model) error {
	known := map[string]bool{}
	for _, d := range base.Support() {
		known[transcript(d)] = true
	}
	for _, r := range s.records {
		if !base.speaker().Includes(r.Speaker) {
			return fmt.Errorf("turn %d of dialogue %.40q is the %s's, and the model is set to speak as the %s: set the speaker to %[3]s or both",
				r.Turn, r.Dialogue, r.Speaker, base.speaker())
		}
		if known[transcript(*s.dialogues[r.Dialogue])] {
			return fmt.Errorf("the model is already adapted to dialogue %.40q, so it knows the answers: evaluate the model that it was adapted from", r.Dialogue)
		}
	}
	return nil
}

// retrieveAll gives every target the reply of a TF-IDF baseline.
func (s *sitting) retrieveAll(ctx context.Context, system string) error {
	pool := retrieval.LexicalPool{LastTurn: system == TFIDFLastTurn}
	for _, members := range s.byEpisode() {
		support := s.support(s.records[members[0]])
		for _, i := range members {
			if err := ctx.Err(); err != nil {
				return err
			}
			r := s.records[i]
			r.Replies[system] = Reply{Text: pool.Nearest(support, r.Speaker, r.Context), Source: retrieval.Retrieved}
		}
	}
	return nil
}

func (s *sitting) retrievers() []string {
	switch {
	case s.SkipTFIDF || s.BitsOnly:
		return nil
	case s.isCrossWOZ():
		return []string{TFIDF, TFIDFLastTurn}
	default:
		return []string{TFIDF}
	}
}

// result adds the TF-IDF baselines to the systems that have answered, and scores them all.
func (s *sitting) result(ctx context.Context, systems ...string) (Result, error) {
	for _, system := range s.retrievers() {
		if err := s.retrieveAll(ctx, system); err != nil {
			return Result{}, err
		}
		systems = append(systems, system)
	}
	m := summarise(s.records, s.testSet(), systems, s.metrics())
	m.Breakdown, m.BitsOnly = s.breakdown(systems), s.BitsOnly
	m.Model, m.Settings, m.Warnings = s.Model, map[string]any{}, s.warnings
	return Result{m, s.records}, nil
}

func (s *sitting) report(done int) {
	if s.Progress != nil {
		s.Progress(done, len(s.records))
	}
}

func (s *sitting) note(message string) {
	if s.Note != nil {
		s.Note(message)
	}
}

func (s *sitting) domainsWhere(holds func([]Record) bool) []string {
	names, members := byDomain(s.records)
	return slices.DeleteFunc(names, func(name string) bool { return !holds(members[name]) })
}

// warnOf gives a warning about some domains, if there are any.
func (s *sitting) warnOf(message string, domains []string) {
	if len(domains) > 0 {
		s.warn(fmt.Sprintf("%s: %s", message, quoteSome(domains)))
	}
}

func (s *sitting) warn(message string) {
	s.warnings = append(s.warnings, message)
	if s.Warn != nil {
		s.Warn(message)
	}
}

// quoteSome lists the first few of some names.
func quoteSome(names []string) string {
	const shown = 8
	list := fmt.Sprintf("%.40q", names[0])
	for _, name := range names[1:min(shown, len(names))] {
		list += fmt.Sprintf(", %.40q", name)
	}
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return list
}
