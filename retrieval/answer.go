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
	"metatrain/model/matcher"
)

// Query is a request on its way through the stages.
type Query struct {
	Request
	Settings Settings
	Rand     *rand.Rand

	index *Index
	space *meaning.Space
	stock sentences
	told  string         // see ownWords
	state *dialogueState // nil unless the support set is a bot's dialogues

	ranked     []Proposal // the distinct ones that may be said, the best first
	confidence float64    // in that one
}

// Support returns the support set, which must not be changed.
func (q *Query) Support() []episodes.Dialogue { return q.index.parts.Support }

// Likeness returns the cosine between two texts' meanings, or 0 if the index has no encoder.
func (q *Query) Likeness(a, b string) float64 { return q.space.Likeness(a, b) }

// Proposal is a candidate as its source offers it.
type Proposal struct {
	Candidate
	// Votes is its weight in the agreement that the others are scored by. A sample has 1.
	Votes float64

	number      int               // among a request's proposals
	backsItself bool              // in a consensus
	match       *matcher.Proposal // nil unless the matcher made it
	refined     *refined          // nil unless a generator has worded it from the matcher's drafts
	standsIn    bool              // it is a stock sentence in place of that
}

func (p Proposal) key() string {
	if p.Call != nil {
		return p.Call.Name + string(p.Call.Arguments)
	}
	return p.Text
}

func propose(text, source string, votes float64) Proposal {
	return Proposal{Candidate: Candidate{Text: text, Source: source}, Votes: votes}
}

func standIn(sentence string) Proposal {
	return Proposal{Candidate: Candidate{Text: sentence, Source: Fallback}, standsIn: true}
}

// Answer passes a request through the stages that the settings name: propose, guard, rank.
func (x *Index) Answer(ctx context.Context, r Request, s Settings, rng *rand.Rand) (Reply, error) {
	q, err := x.choose(ctx, r, s, rng)
	if err == nil && q.state != nil && len(q.ranked) > 0 {
		err = q.complete(ctx)
	}
	if err != nil {
		return Reply{}, err
	}
	q.stateFacts()
	return q.conclude(ctx)
}

// choose runs the sources, the guards and the ranker. The guards may leave nothing.
func (x *Index) choose(ctx context.Context, r Request, s Settings, rng *rand.Rand) (q *Query, err error) {
	if r.Speaker == episodes.System && (s.IsBot() || s.on("values")) {
		if err := r.check(); err != nil {
			return nil, err
		}
	}
	q = &Query{Request: r, Settings: s, Rand: rng, index: x, space: meaning.New(ctx, x.parts.Encoder), stock: x.language.under(s), told: r.ownWords()}
	if x.dialogues != nil {
		if q.state, err = q.track(ctx, r.History); err != nil {
			return nil, err
		}
	}
	proposals, err := q.propose(ctx)
	switch allowed := q.guard(proposals); {
	case err != nil:
	case len(allowed) == 0 && q.MustCall:
		err = fmt.Errorf("%w to %s: the support set must show it, and the dialogue must give its arguments and any yes that it waits for", ErrNoCall, cmp.Or(strings.Join(q.Tools, " or "), "any tool"))
	case s.OnlySupport && !x.isBot() && !slices.ContainsFunc(proposals, func(p Proposal) bool { return p.Source == Retrieved }):
		err = fmt.Errorf("reply.only_support is set, but the support set has no turn of the %s to reply with: adapt the model first", q.Speaker)
	case len(allowed) > 0:
		err = q.rank(ctx, allowed, proposals)
	}
	return q, cmp.Or(err, q.space.Err())
}

// propose returns what the sources offer: those that suit the index, and then those of reply.sources.
func (q *Query) propose(ctx context.Context) (proposals []Proposal, err error) {
	sources := "precedents samples by_meaning "
	if q.index.isBot() {
		sources = "answers by_meaning "
	}
	for name, source := range enabled[Source](q.Settings, names(sources+q.Settings.Sources)) {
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

func each[T, U any](all []T, of func(T) U) (results []U) {
	for _, v := range all {
		results = append(results, of(v))
	}
	return results
}
