package retrieval

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metatrain/internal/list"
	"metatrain/internal/loglinear"
	"metatrain/internal/ngram"
	"metatrain/internal/text"
	"metatrain/model/matcher"
)

const (
	// supportVotes is what the matcher's proposals share, and what a precedent with the very same context has. A sample has 1.
	supportVotes = 12
	// leastVotes lets a proposal without votes win where there is no other, or by a feature.
	leastVotes = 1e-30
	// ownShare is the power of a proposal's own votes in its score, beside those for the same move.
	ownShare = 0.3
	// mostCandidates is how many of a bot's are returned.
	mostCandidates = 10
)

// rank scores the allowed proposals. Those that the guards have removed still have their votes in a consensus.
func (q *Query) rank(allowed, all []Proposal) {
	var scores []float64
	features, err := q.features(allowed)
	switch m := q.index.parts.Model; {
	case err != nil:
	case q.state != nil:
		scores, features = q.vote(allowed, features), make([]float64, len(allowed))
	case q.index.table != nil || q.index.parts.Replies != nil: // whose sources have scored them
		scores = list.Map(allowed, func(p Proposal) float64 { return p.Votes })
	case q.Settings.Choice == byHead && m != nil:
		scores, err = m.Rank(q.History, q.Speaker, list.Map(allowed, Proposal.key))
	default:
		scores = consensus(allowed, all, q.Settings.Coverage)
	}
	if q.note(err) != nil {
		return
	}
	for i, p := range allowed {
		allowed[i].Score = scores[i] + features[i]
		if !q.index.isBot() && slices.ContainsFunc(all, func(o Proposal) bool { return o.Source == Retrieved && o.Text == p.Text }) {
			allowed[i].Source = Retrieved
		}
	}
	slices.SortStableFunc(allowed, func(a, b Proposal) int { return cmp.Compare(b.Score, a.Score) })
	q.confidence = q.confidenceIn(allowed, all)
	if q.ranked = list.FirstOfEach(allowed, Proposal.key); q.state != nil {
		q.ranked = q.ranked[:min(len(q.ranked), mostCandidates)]
	}
}

// usualCoverage makes a word of the voter that a candidate lacks cost more than a word too many.
// The lower it is, the shorter the replies that win.
const usualCoverage = 1.5

// Consensus returns each candidate's mean agreement in words with the voters; the highest is the choice of minimum
// Bayes risk. A candidate that equals the voter at its own index is that voter, and does not vote for itself.
func Consensus(candidates, voters []string) []float64 {
	return consensus(proposeAll(candidates, ""), proposeAll(voters, ""), usualCoverage)
}

func consensus(candidates, voters []Proposal, coverage float64) []float64 {
	grams, scores := list.Map(voters, func(v Proposal) ngram.Grams { return ngram.GramsOf(v.Text) }), make([]float64, len(candidates))
	for i, c := range candidates {
		own, total := ngram.GramsOf(c.Text), 0.0
		for j, v := range voters {
			if v.number != c.number || v.Text != c.Text || v.backsItself {
				scores[i] += v.Votes * own.Agreement(&grams[j], cmp.Or(coverage, usualCoverage))
				total += v.Votes
			}
		}
		scores[i] /= max(total, 1)
	}
	return scores
}

// What a logit gains for answering the very same question, and for going ahead with what the user has just agreed to.
const knownLogit, agreedLogit = 20, 5

// vote has a bot's proposals back those that make the same move. The features add to the logarithms of their votes.
func (q *Query) vote(proposals []Proposal, features []float64) []float64 {
	logits := make([]float64, len(proposals))
	for i, p := range proposals {
		if logits[i] = math.Inf(-1); p.match != nil {
			logits[i] = p.match.Score + knownLogit*one(q.known(p)) + agreedLogit*one(q.agreedTo(p))
		}
	}
	shares := loglinear.Softmax(logits)
	for i, p := range proposals {
		logits[i] = math.Log(max(p.Votes, supportVotes*shares[i], leastVotes)) + features[i]
	}
	votes, keys, scores := loglinear.Softmax(logits), list.Map(proposals, Proposal.key), make([]float64, len(proposals))
	agrees := q.Settings.on("agreement")
	for i, p := range proposals {
		var own, backing float64
		for j, other := range proposals {
			if keys[i] == keys[j] {
				own += votes[j]
			} else if votes[j] > 1e-4 && agrees {
				backing += votes[j] * sameMove(p, other)
			}
		}
		scores[i] = (own + backing) * math.Pow(own, ownShare)
	}
	q.preferFullest(proposals, scores)
	return scores
}

func sameMove(a, b Proposal) float64 {
	switch {
	case a.match == nil || b.match == nil: // 1 for the same words in the same order, and 0 for none in common
		g, h := ngram.GramsOf(a.Text), ngram.GramsOf(b.Text)
		return g.Agreement(&h, 1) / 2
	case a.standsIn || b.standsIn || a.match.Pinned() || b.match.Pinned(): // two facts on one subject may contradict each other
		return 0
	}
	return float64(a.match.SameMove(b.match.Turn))
}

// agreedTo reports whether a proposal waits for a yes, and the user has said one to a confirmation, or to
// an alternative after a failure. The guards have seen to it that the yes was for this action.
func (q *Query) agreedTo(p Proposal) bool {
	return q.state.answer == assent && q.index.consent.steps[actionOf(p.match.Example)] != nil && p.match.Role == matcher.Call &&
		(q.state.Open.Acts.Has(matcher.Confirm) || q.state.Open.Acts.Has(matcher.Failure))
}

// known reports whether a proposal is the support set's answer to the user's very question.
func (q *Query) known(p Proposal) bool {
	if p.match == nil || !q.Settings.on("exact") || q.state.Last().Role != matcher.User {
		return false
	}
	alone := len(q.Support()[p.match.Dialogue].Turns) == 2 // as a correction is
	return (alone || p.match.Pinned()) && text.Key(q.state.User.Text) != "" && text.Key(q.state.User.Text) == text.Key(p.match.Before.User.Text)
}

// preferFullest has a winning confirmation give way to one of the same request that names more of the values in force.
// After a correction agents often repeat the new value alone, but a customer should hear all that they agree to.
func (q *Query) preferFullest(proposals []Proposal, scores []float64) {
	winner := floats.MaxIdx(scores)
	slotsOf := func(i int) []int {
		if m := proposals[i].match; m != nil && !proposals[i].standsIn && m.Role == matcher.System && m.Acts.Lead() == matcher.Confirm {
			return m.Filled.Slots()
		}
		return nil
	}
	best, c := winner, q.index.consent
	for i, p := range proposals {
		if len(slotsOf(winner)) == 0 || len(slotsOf(i)) == 0 || !c.sameRequest(p.match.Example, proposals[winner].match.Example) {
			continue
		}
		if more := len(slotsOf(i)) - len(slotsOf(best)); more > 0 || more == 0 && scores[i] > scores[best] {
			best = i
		}
	}
	scores[best] = math.Nextafter(scores[winner], 2)
}

// confidenceIn returns that in the first of some proposals. A matcher's own gives way to 1 where the dialogue
// leaves no doubt that the bot should go on.
func (q *Query) confidenceIn(ranked, all []Proposal) float64 {
	switch p := ranked[0]; {
	case q.index.table != nil:
		return q.index.table.confidence(ranked)
	case q.index.parts.Replies != nil:
		return min(1, p.Votes)
	case q.state == nil:
		itself := consensus(ranked[:1], []Proposal{{Candidate: p.Candidate, Votes: 1, backsItself: true}}, q.Settings.Coverage)
		return min(1, consensus(ranked[:1], all, q.Settings.Coverage)[0]/max(1e-9, itself[0]))
	case p.match == nil && !p.standsIn:
		return p.Score
	case p.match == nil, q.known(p), q.state.Last().Role == matcher.Result:
		return 1
	case q.state.answer != other && !p.match.Pinned() && (q.state.answer != doubt || p.match.Acts.Lead() == matcher.Confirm):
		return 1
	}
	return ranked[0].match.InScope
}

// features returns the weighted sum of those that reply.features names.
func (q *Query) features(proposals []Proposal) ([]float64, error) {
	weights, err := q.Settings.weights()
	sums := make([]float64, len(proposals))
	for name, feature := range enabled[Feature](q.Settings, slices.Sorted(maps.Keys(weights))) {
		values, err := feature(q.ctx, q, proposals)
		if err != nil {
			return nil, fmt.Errorf("the feature %s: %w", name, err)
		} else if len(values) != len(proposals) || slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
			return nil, fmt.Errorf("the feature %s must give a finite number for each of %d proposals", name, len(proposals))
		}
		floats.AddScaled(sums, weights[name], values)
	}
	return sums, err
}

// likelihood is the model's mean log probability of a proposal's tokens. A call gets the others' mean.
func likelihood(_ context.Context, q *Query, proposals []Proposal) ([]float64, error) {
	values, parts := make([]float64, len(proposals)), q.index.parts
	texts := list.Set(list.Map(list.Where(proposals, func(p Proposal) bool { return p.Call == nil }), Proposal.key))
	if parts.Model == nil || len(texts) == 0 {
		return values, nil
	}
	bits, tokens, err := parts.Model.Surprises(q.History, q.Speaker, texts, parts.Memory)
	if err != nil {
		return nil, err
	}
	floats.Mul(bits, list.Map(tokens, func(n int) float64 { return -math.Ln2 / float64(n) }))
	for i, p := range proposals {
		if values[i] = floats.Sum(bits) / float64(len(bits)); p.Call == nil {
			values[i] = bits[slices.Index(texts, p.Text)]
		}
	}
	return values, nil
}
