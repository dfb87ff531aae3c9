package retrieval

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"metatrain/episodes"
	"metatrain/internal/text"
	"metatrain/internal/tools"
	"metatrain/model/matcher"
)

// complete adds to a bot's best reply what the user has still to be told.
func (q *Query) complete(ctx context.Context) error {
	best := &q.ranked[0]
	if best.match != nil && best.Call == nil && !best.standsIn && !q.Settings.OnlySupport && best.match.WordsResult() && !best.match.Acts.Has(matcher.Offer) {
		q.tellUntold(best)
	}
	if err := q.refine(ctx); err != nil || q.ranked[0].Call != nil {
		return err
	}
	told, err := q.tellAll(ctx)
	if best = &q.ranked[0]; len(told) > 0 {
		best.Text, best.Source, q.ranked = join(told), Edited, q.ranked[:1]
	}
	return err
}

// tellUntold adds to a turn that tells of a result a support turn for each further field that the user has asked for.
func (q *Query) tellUntold(best *Proposal) {
	support, sentences := q.index.dialogues, text.Sentences(best.Text)
	untold := support.Untold(q.state.State, best.match.Example)
	for i, m := range q.state.matches {
		p := Proposal{Candidate: Candidate{Text: m.Filled.Text, From: q.index.citation(m.Example)}, match: &q.state.matches[i]}
		if m.TellsOnly(untold) && ownValues(q, p) {
			still := support.Untold(q.state.State, m.Example)
			sentences, untold = append(sentences, text.Sentences(p.Text)...), slices.DeleteFunc(untold, func(slot int) bool { return !slices.Contains(still, slot) })
			best.Text, best.Source = join(sentences), Edited
		}
	}
}

// join makes one turn of sentences, each once and the questions last.
func join(sentences []string) string {
	all := firstOfEach(sentences, func(sentence string) string { return sentence })
	slices.SortStableFunc(all, func(a, b string) int { return cmp.Compare(one(text.IsQuestion(a)), one(text.IsQuestion(b))) })
	for i, sentence := range all[:len(all)-1] {
		if last, _ := utf8.DecodeLastRuneInString(sentence); !unicode.IsPunct(last) {
			all[i] += "."
		}
	}
	return strings.Join(all, " ")
}

// mostHits is how many of a list are worded. The rest are counted.
const mostHits = 5

// tellAll words each of several results that came at once, and each hit of a list, unless the support set's
// agent picks one of that tool's hits too. Of a single result it returns nothing.
func (q *Query) tellAll(ctx context.Context) (told []string, _ error) {
	var earlier, hits []episodes.Lookup
	for _, l := range q.Lookups {
		if l.Before < len(q.History) {
			earlier = append(earlier, l)
		} else {
			hits = append(hits, q.hitsOf(l)...)
		}
	}
	if len(hits) < 2 {
		return nil, nil
	}
	for i, hit := range hits[:min(len(hits), mostHits)] {
		r := q.Request
		r.Lookups = append(slices.Clip(earlier), hit)
		switch alone, err := q.index.choose(ctx, r, q.Settings, q.Rand); {
		case err != nil:
			return nil, err
		case len(alone.ranked) == 0 || alone.ranked[0].Call != nil: // it only led to the next call
		case i < len(hits)-1 && hit.API != hits[len(hits)-1].API: // its question is no longer the one to answer
			told = append(told, slices.DeleteFunc(text.Sentences(alone.ranked[0].Text), text.IsQuestion)...)
		default:
			told = append(told, text.Sentences(alone.ranked[0].Text)...)
		}
	}
	if len(hits) > mostHits {
		told = append(told, fmt.Sprintf(q.stock.more, strconv.Itoa(len(hits)-mostHits)))
	}
	return told, nil
}

// hitsOf returns a look-up for each hit of a list.
func (q *Query) hitsOf(l episodes.Lookup) (hits []episodes.Lookup) {
	items, _ := tools.Fields(l.Result)
	if len(items) < 2 || q.index.dialogues.Lists(l.API) {
		return []episodes.Lookup{l}
	}
	for _, item := range items {
		fields := map[string]string{}
		for _, f := range item {
			fields[f.Key[strings.LastIndex(f.Key, ".")+1:]] = f.Value
		}
		l.Result, _ = json.Marshal(fields) // Strings always encode.
		hits = append(hits, l)
	}
	return hits
}

// Likenesses are on one scale for any encoder: see centred.
const (
	// answerGap is how much less like a question its answer is than a rewording of it.
	answerGap = 0.2
	// leastFact is the likeness to the question below which a fact is never stated.
	leastFact = 0.35
	// sameSubject is the likeness from which a fact overrules a support reply.
	sameSubject = 0.7
)

// stateFacts puts first the sentence of the request's facts that answers the user, if one does so
// better than the winner or says otherwise on the same subject.
func (q *Query) stateFacts() {
	s, n := q.Settings, len(q.History)
	if q.Facts == "" || !q.index.isBot() || !s.on("facts") || s.OnlySupport || q.MustCall || n == 0 || q.History[n-1].Speaker != episodes.User {
		return
	}
	var winner *Proposal // if the bot would say it
	if len(q.ranked) > 0 && !q.ranked[0].standsIn && q.confidence >= q.threshold() {
		winner = &q.ranked[0]
	}
	if q.state != nil && (q.state.Last().Role != matcher.User || !q.state.User.Acts.Has(matcher.Request) && winner != nil && (winner.match == nil || !winner.match.Pinned())) {
		return // the user has asked nothing, and the request goes on
	}
	said, facts := q.History[n-1].Text, text.Sentences(q.Facts)
	q.space.Add(append(facts, said)...)
	fact, likeness := "", leastFact
	for _, sentence := range facts {
		if l := q.Likeness(said, sentence); l > likeness {
			fact, likeness = sentence, l
		}
	}
	if fact == "" {
		return
	}
	confidence := min(1, likeness+answerGap)
	if winner != nil {
		rival := q.confidence
		if winner.match != nil {
			rival = q.Likeness(said, winner.match.Before.User.Text)
		}
		if confidence <= rival && (winner.Call != nil || q.Likeness(fact, winner.Text) <= sameSubject) {
			return
		}
		confidence = max(confidence, q.confidence)
	}
	q.ranked, q.confidence = slices.Insert(q.ranked, 0, Proposal{Candidate: Candidate{Text: fact, Source: Stated, Score: confidence}}), confidence
}
