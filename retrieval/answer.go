package retrieval

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/meaning"
)

// Choice is the outcome of looking for a reply.
type Choice struct {
	Candidates []Candidate // distinct, the best first; there is at least one, and all have passed the guards
	// Confidence runs from 0 to 1. From a bot, it is the chance that the best reply is better than the
	// fallback. Otherwise it is that reply's agreement with the voters, as a share of its agreement with itself.
	Confidence float64
	// Handover says that a person should take over: the user has asked for one, or the bot has failed twice in a row.
	Handover bool
	// State has the values that a bot holds to be in force, and Spans those that it found in the user's last turn.
	State map[string]string
	Spans []episodes.Span
}

// Query is a request on its way through the stages.
type Query struct {
	Request
	Settings Settings
	Rand     *rand.Rand

	index *Index
	space *meaning.Space // nil without an encoder
	state *dialogueState // nil unless the support set is a bot's dialogues
	told  string         // see ownWords
}

// Support returns the support set, which must not be changed.
func (q *Query) Support() []episodes.Dialogue { return q.index.parts.Support }

// Likeness returns the cosine between two texts' meanings, or 0 if the index has no encoder.
func (q *Query) Likeness(a, b string) float64 {
	if q.space == nil {
		return 0
	}
	return q.space.Likeness(a, b)
}

// Answer passes a request through the stages that the settings name: propose, guard, rank.
func (x *Index) Answer(ctx context.Context, r Request, s Settings, rng *rand.Rand) (Choice, error) {
	q, err := x.query(ctx, r, s, rng)
	if err != nil {
		return Choice{}, err
	}
	ranked, err := q.choose(ctx)
	if err == nil && q.state != nil && len(ranked.proposals) > 0 {
		err = q.complete(ctx, &ranked)
	}
	if err != nil {
		return Choice{}, err
	}
	if q.stateFacts(&ranked); q.space != nil && q.space.Err() != nil {
		return Choice{}, q.space.Err()
	}
	return q.conclude(ctx, ranked)
}

func (x *Index) query(ctx context.Context, r Request, s Settings, rng *rand.Rand) (q *Query, err error) {
	q = &Query{Request: r, Settings: s, Rand: rng, index: x}
	if x.parts.Encoder != nil {
		q.space = meaning.New(ctx, x.parts.Encoder)
	}
	if r.Speaker == episodes.System && (s.IsBot() || s.on("values")) {
		err = r.check()
	}
	if err == nil && x.dialogues != nil {
		q.state, err = q.track(ctx)
	}
	return q, err
}

// choose runs the sources, the guards and the ranker. The guards may leave nothing.
func (q *Query) choose(ctx context.Context) (ranking, error) {
	proposals, err := q.propose(ctx)
	allowed := q.guard(proposals)
	switch {
	case err != nil:
		return ranking{}, err
	case len(allowed) == 0 && q.MustCall:
		return ranking{}, fmt.Errorf("%w to %s: the support set must show it, and the dialogue must give its arguments and any yes that it waits for", ErrNoCall, cmp.Or(strings.Join(q.Tools, " or "), "any tool"))
	case q.Settings.OnlySupport && !q.index.isBot() && !slices.ContainsFunc(proposals, func(p Proposal) bool { return p.Source == Retrieved }):
		return ranking{}, fmt.Errorf("reply.only_support is set, but the support set has no turn of the %s to reply with: adapt the model first", q.Speaker)
	case len(allowed) == 0:
		return ranking{}, nil
	}
	return q.rank(ctx, allowed, proposals)
}

// propose returns what the sources offer: those that suit the index, and then those of reply.sources.
func (q *Query) propose(ctx context.Context) (proposals []Proposal, err error) {
	s, sources := q.Settings, []string{"precedents", "samples", "by_meaning"}
	if q.index.table != nil {
		sources = []string{answersSource}
	} else if q.state != nil && !s.Improvise {
		sources = []string{"by_meaning"}
	}
	for name, source := range enabled[Source](s, append(sources, names(s.Sources)...)) {
		some, err := source(ctx, q)
		if err != nil {
			return nil, err
		}
		for _, p := range some {
			if p.Call != nil || strings.TrimSpace(p.Text) != "" {
				p.Source, p.number = cmp.Or(p.Source, name), len(proposals)
				proposals = append(proposals, p)
			}
		}
	}
	return proposals, nil
}

// guard returns the proposals that may be said.
func (q *Query) guard(proposals []Proposal) []Proposal {
	guards := names(q.Settings.Guards)
	if q.Speaker == episodes.System {
		guards = slices.Concat(botGuards, guards)
	}
	allowed := slices.DeleteFunc(slices.Clone(proposals), func(p Proposal) bool { return !asRequested(q, p) })
	for _, allows := range enabled[Guard](q.Settings, guards) {
		allowed = slices.DeleteFunc(allowed, func(p Proposal) bool { return !allows(q, p) })
	}
	return allowed
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
