package eval

import (
	"context"
	"fmt"
	"math"
	"slices"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/retrieval"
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
}

// model is what the protocol needs of an agent.
type model interface {
	// adapt returns a new model and leaves its receiver as it was.
	adapt(ctx context.Context, support []episodes.Dialogue) (model, error)
	speaker() episodes.Speaker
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
	warnings []string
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
		return slices.ContainsFunc(rs, func(r Record) bool { return pool.draw(r) == nil })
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

// askAll adapts the base model afresh to each support set, and asks for the targets that share it.
func (s *sitting) askAll(ctx context.Context, base model, pool distractorPool) error {
	done := 0
	s.report(done)
	for _, members := range s.byEpisode() {
		systems, err := s.systemsFor(ctx, base, s.records[members[0]])
		if err != nil {
			return err
		}
		for _, i := range members {
			r := s.records[i]
			for name, m := range systems {
				if r.Replies[name], err = ask(ctx, m, s.dialogues[r.Dialogue].Turns[:r.Turn+1], pool.draw(r)); err != nil {
					return fmt.Errorf("turn %d of dialogue %.40q: %w", r.Turn, r.Dialogue, err)
				}
			}
			done++
			s.report(done)
		}
	}
	return nil
}

func (s *sitting) systemsFor(ctx context.Context, base model, r Record) (map[string]model, error) {
	systems := map[string]model{Adapted: base} // which it stays for an empty support set
	if !s.SkipUnadapted {
		systems[Unadapted] = base
	}
	if len(r.Support) > 0 {
		adapted, err := base.adapt(ctx, s.support(r))
		if err != nil {
			return nil, fmt.Errorf("adapting to the support set of dialogue %.40q: %w", r.Dialogue, err)
		}
		systems[Adapted] = adapted
	}
	return systems, nil
}

// ask has a model predict the last of the turns, then score it, then pick it out of the distractors.
func ask(ctx context.Context, m model, turns []episodes.Turn, distractors []string) (Reply, error) {
	if err := ctx.Err(); err != nil {
		return Reply{}, err
	}
	last := len(turns) - 1
	history, truth := turns[:last:last], turns[last]
	said, err := m.RespondAs(ctx, truth.Speaker, history)
	if err != nil {
		return Reply{}, err
	}
	likelihood, err := m.Score(ctx, history, truth)
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{Text: said.Text, Source: said.Source, Bits: likelihood.Bits, Tokens: likelihood.Tokens}
	for _, c := range said.Candidates {
		reply.Candidates = append(reply.Candidates, Candidate{c.Text, c.Source, c.Score})
	}
	if math.IsNaN(reply.Bits) || math.IsInf(reply.Bits, 0) {
		return Reply{}, fmt.Errorf("the model scores the true reply at %v bits, so its weights have diverged: lower the adaptation's rate", reply.Bits)
	}
	if distractors == nil {
		return reply, nil
	}
	fits, err := m.Rank(ctx, truth.Speaker, history, append([]string{truth.Text}, distractors...))
	if err != nil {
		return Reply{}, err
	}
	reply.Rank = len(fits)
	for _, fit := range fits[1:] {
		if fit < fits[0] { // a tie counts against the true reply, or a constant would score 100
			reply.Rank--
		}
	}
	return reply, nil
}

// retrieveAll gives every target the reply of the TF-IDF baseline.
func (s *sitting) retrieveAll(ctx context.Context) error {
	for _, members := range s.byEpisode() {
		if err := ctx.Err(); err != nil {
			return err
		}
		indexes := map[episodes.Speaker]*retrieval.Lexical{}
		for _, i := range members {
			r := s.records[i]
			if indexes[r.Speaker] == nil {
				indexes[r.Speaker] = retrieval.NewLexical(s.support(r), r.Speaker)
			}
			reply := Reply{Source: retrieval.Retrieved}
			if nearest := indexes[r.Speaker].Nearest(r.Context, 1); len(nearest) > 0 {
				reply.Text = nearest[0]
			}
			r.Replies[TFIDF] = reply
		}
	}
	return nil
}

// result adds the TF-IDF baseline to the systems that have answered, and scores them all.
func (s *sitting) result(ctx context.Context, systems ...string) (Result, error) {
	if !s.SkipTFIDF {
		if err := s.retrieveAll(ctx); err != nil {
			return Result{}, err
		}
		systems = append(systems, TFIDF)
	}
	m := summarise(s.records, s.describe(s.Name), systems)
	m.Model, m.Settings, m.Warnings = s.Model, map[string]any{}, s.warnings
	return Result{m, s.records}, nil
}

func (s *sitting) report(done int) {
	if s.Progress != nil {
		s.Progress(done, len(s.records))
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
