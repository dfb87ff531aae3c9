package retrieval

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
	"metatrain/internal/text"
	"metatrain/model"
	"metatrain/model/matcher"
)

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
