package retrieval

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
	"metatrain/internal/text"
	"metatrain/internal/tools"
	"metatrain/model"
	"metatrain/model/matcher"
)

// complete adds to a bot's best reply what the user has still to be told.
func (q *Query) complete() {
	best := &q.ranked[0]
	if best.match != nil && best.Call == nil && !best.standsIn && !q.Settings.OnlySupport && best.match.WordsResult() && !best.match.Acts.Has(matcher.Offer) {
		q.tellUntold(best)
	}
	if q.refine(); q.ranked[0].Call != nil {
		return
	} else if told := q.tellAll(); len(told) > 0 {
		q.ranked[0].Text, q.ranked[0].Source, q.ranked = join(told), Edited, q.ranked[:1]
	}
}

// tellUntold adds to a turn that tells of a result a support turn for each further field that the user has asked for.
func (q *Query) tellUntold(best *Proposal) {
	support, sentences := q.index.dialogues, text.Sentences(best.Text)
	untold := support.Untold(q.state.State, best.match.Example)
	for _, m := range q.state.matches {
		if m.TellsOnly(untold) && ownValues(q, q.edited(&m)) {
			still := support.Untold(q.state.State, m.Example)
			sentences, untold = append(sentences, text.Sentences(m.Filled.Text)...), slices.DeleteFunc(untold, func(slot int) bool { return !slices.Contains(still, slot) })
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
func (q *Query) tellAll() (told []string) {
	var earlier, hits []episodes.Lookup
	for _, l := range q.Lookups {
		if l.Before < len(q.History) {
			earlier = append(earlier, l)
		} else {
			hits = append(hits, q.hitsOf(l)...)
		}
	}
	if len(hits) < 2 {
		return nil
	}
	for i, hit := range hits[:min(len(hits), mostHits)] {
		r := q.Request
		r.Lookups = append(slices.Clip(earlier), hit)
		switch alone := q.index.choose(q.ctx, r, q.Settings, q.Rand); {
		case q.note(alone.err) != nil, len(alone.ranked) == 0 || alone.ranked[0].Call != nil: // it only led to the next call
		case i < len(hits)-1 && hit.API != hits[len(hits)-1].API: // its question is no longer the one to answer
			told = append(told, slices.DeleteFunc(text.Sentences(alone.ranked[0].Text), text.IsQuestion)...)
		default:
			told = append(told, text.Sentences(alone.ranked[0].Text)...)
		}
	}
	if len(hits) > mostHits {
		told = append(told, fmt.Sprintf(q.stock.more, fmt.Sprint(len(hits)-mostHits)))
	}
	return told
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
	s, n, facts := q.Settings, len(q.History), text.Sentences(q.Facts)
	if len(facts) == 0 || !q.index.isBot() || !s.on("facts") || s.OnlySupport || q.MustCall || n == 0 || q.History[n-1].Speaker != episodes.User {
		return
	}
	var winner *Proposal // if the bot would say it
	if len(q.ranked) > 0 && !q.ranked[0].standsIn && q.confidence >= q.threshold() {
		winner = &q.ranked[0]
	}
	if q.state != nil && (q.state.Last().Role != matcher.User || !q.state.User.Acts.Has(matcher.Request) && winner != nil && (winner.match == nil || !winner.match.Pinned())) {
		return // the user has asked nothing, and the request goes on
	}
	said := q.History[n-1].Text
	q.space.Add(append(facts, said)...)
	fact := slices.MaxFunc(facts, func(a, b string) int { return cmp.Compare(q.Likeness(said, a), q.Likeness(said, b)) })
	if q.Likeness(said, fact) <= leastFact {
		return
	}
	confidence := min(1, q.Likeness(said, fact)+answerGap)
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

// refined is a generator's reply as the matcher reads it.
type refined struct {
	*matcher.Turn
	alone  matcher.Acts // of its words out of context, since after a result any words seem to report its outcome
	prompt matcher.Prompt
	fields int // that it words
}

// A generator writes its likeliest reply, and so many samples.
const refinedSamples, refinedTemperature, longestRefined = 5, 0.5, 64

// The merit that a generator's reply must add to a best one of its own kind, and to one that does something else.
const sameKindMargin, otherKindMargin = 0.5, 2

// refine asks the generator where the best reply leaves out something that is due, or is the stock apology. Its
// replies pass the guards, and the one with most merit goes first if it has more than the best one. Of equals, it is
// the one that the others agree with most.
func (q *Query) refine() {
	best, afterResult := q.ranked[0], q.state.Last().Role == matcher.Result
	if q.index.parts.Generator == nil || !q.Settings.on("refine") || q.Settings.OnlySupport || q.MustCall || q.known(best) {
		return
	} else if best.Call != nil && q.confidence >= q.threshold() && (afterResult || q.state.answer == assent || !q.repeats(best.Call)) ||
		afterResult && !q.index.dialogues.Plain(q.state.Last()) {
		return // In place of a new call it would tell an old result, such as another account's balance.
	}
	kind := matcher.Fallback
	if best.match != nil && best.Call == nil && !best.standsIn && q.confidence >= q.threshold() {
		kind = best.match.Acts.Lead()
	}
	if kind == matcher.Fact {
		return
	}
	prompt, err := q.index.dialogues.Prompt(q.state.State, func(e *matcher.Example) bool {
		return q.index.privacy.allows(q, q.edited(&matcher.Proposal{Example: e}))
	})
	if q.note(err) != nil || prompt.Confirms && kind != matcher.Confirm {
		return
	}
	merit := prompt.Merit(best.Text, nil)
	toBeat := merit + otherKindMargin
	if afterResult && best.standsIn {
		toBeat = -otherKindMargin
	} else if afterResult || prompt.Confirms || kind == matcher.Inform {
		toBeat = merit + sameKindMargin
	}
	if prompt.MostMerit() <= toBeat {
		return
	}
	proposals := q.generate(prompt)
	// The generator keeps the matcher's move. Where that has none, it reports an outcome: its own offers are poor.
	allowed := slices.DeleteFunc(q.guard(proposals), func(p Proposal) bool {
		lead := p.refined.Acts.Lead()
		return p.Score <= toBeat || lead != kind && (prompt.Confirms || afterResult && (!best.standsIn || lead != matcher.Success && lead != matcher.Failure))
	})
	if len(allowed) == 0 {
		return
	}
	agreed := consensus(proposals, proposals, q.Settings.Coverage)
	winner := slices.MaxFunc(allowed, func(a, b Proposal) int {
		return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(agreed[a.number], agreed[b.number]))
	})
	if q.ranked = slices.Insert(q.ranked, 0, winner); !prompt.Confirms && !afterResult {
		q.confidence = max(q.confidence, float64(q.state.User.Acts[matcher.Request]))
	}
}

// repeats reports whether a call is the dialogue's last one again.
func (q *Query) repeats(call *Call) bool {
	if len(q.Lookups) == 0 {
		return false
	}
	last := q.Lookups[len(q.Lookups)-1]
	return last.API == call.Name && reflect.DeepEqual(gjson.ParseBytes(last.Constraints).Value(), gjson.ParseBytes(call.Arguments).Value())
}

// generate proposes those of the generator's replies that the prompt can fill, with their merit as their score.
func (q *Query) generate(prompt matcher.Prompt) (proposals []Proposal) {
	found, err := q.index.parts.Generator.Generate(q.ctx, model.Request{
		History: prompt.Turns, Speaker: episodes.System, Rand: q.Rand,
		Samples: refinedSamples, Temperature: refinedTemperature, TopP: q.Settings.TopP, MaxTokens: longestRefined,
	})
	if q.note(err) != nil {
		return nil
	}
	for _, written := range append([]string{found.Greedy}, found.Samples...) {
		if reply, told := prompt.Fill(written); reply != "" {
			proposals = append(proposals, Proposal{
				Candidate: Candidate{Text: reply, Source: Generated, Score: prompt.Merit(reply, told)},
				Votes:     1, number: len(proposals),
				refined: &refined{q.readReply(reply), q.readAlone(reply).Last().Acts, prompt, len(told)},
			})
		}
	}
	return proposals
}

// invents reports whether the matcher finds a value in the reply that neither the dialogue nor a draft has.
func (r *refined) invents(q *Query) bool {
	given := q.told + contentOf(episodes.Dialogue{Turns: r.prompt.Turns})
	return slices.ContainsFunc(r.Mentions, func(m *matcher.Mention) bool { return !text.Holds(given, m.Text) })
}

// grounded allows a report of a failure only after one, and nothing else there. Any other statement needs a field or a result.
func (r *refined) grounded(s *dialogueState) bool {
	switch lead := r.Acts.Lead(); {
	case r.prompt.Failed:
		return lead == matcher.Failure && !r.alone.Has(matcher.Success) && !r.alone.Has(matcher.Confirm)
	case lead == matcher.Failure || r.alone.Has(matcher.Failure):
		return false
	case lead == matcher.Success:
		return s.Last().Role == matcher.Result
	case lead == matcher.Confirm:
		return r.fields == 0 && s.Last().Role != matcher.Result
	}
	return r.fields > 0
}

// hasConsent lets a generator announce only what a tool has done after a yes.
func (r *refined) hasConsent(s *dialogueState) bool {
	if r.Acts[matcher.Success] > maybeSuccess || r.alone.Has(matcher.Success) {
		return s.Last().Role == matcher.Result && saysYes(s.User)
	}
	return s.answer != refusal && s.answer != withdrawal || r.fields > 0
}
