package retrieval

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"metatrain/episodes/schema"
	"metatrain/internal/list"
	"metatrain/internal/text"
	"metatrain/internal/tools"
	"metatrain/model/matcher"
)

// nearlyAsLikely is how far below the best a logit may be, and still be that of a fitting reply.
const nearlyAsLikely = 3

// edits proposes the support set's turns and calls as the matcher fills and scores them. Where one cannot
// be made, a stock sentence stands in for it, so that the bot does not say something else instead.
func (q *Query) edits() (proposals []Proposal, err error) {
	last, lookups, asked := q.state.Last(), q.Settings.on("lookups"), q.index.dialogues.Untold(q.state.State, new(matcher.Example))
	mayFollow := func(e *matcher.Example) bool {
		then := e.Before.Last()
		return !lookups || (then.Role == matcher.Result) == (last.Role == matcher.Result) && then.Tool == last.Tool
	}
	q.state.matches, err = q.index.dialogues.Propose(q.state.State, func(e *matcher.Example) bool {
		return !q.index.leftOut(e.Dialogue) && (mayFollow(e) || len(asked) > 0 && e.TellsOnly(asked))
	})
	matches := list.Where(q.state.matches, func(m matcher.Proposal) bool { return mayFollow(m.Example) })
	if q.state.answer == doubt && !q.state.Stale && slices.ContainsFunc(matches, func(m matcher.Proposal) bool { return m.Pinned() && m.Score > matches[0].Score-nearlyAsLikely }) {
		// A question that the support set answers comes before the same confirmation again.
		matches = slices.DeleteFunc(matches, func(m matcher.Proposal) bool { return m.Acts.Lead() == matcher.Confirm })
	}
	if q.Settings.OnlySupport {
		q.chooseBranch(matches)
	}
	calls := map[string]Proposal{}
	for _, m := range matches {
		p := q.edited(&m)
		// A withheld question or goodbye needs no stand-in, since another wording will do.
		tells := !leadsWith(m.Turn, matcher.Request, matcher.Confirm, matcher.More, matcher.Goodbye, matcher.Greet)
		switch {
		case m.Role == matcher.Call:
			if _, made := calls[m.Tool]; !made { // all examples of one tool are filled alike
				calls[m.Tool] = q.call(&m)
			}
			p = calls[m.Tool]
		case q.Settings.on("values") && tells && q.index.privacy.withholds(*p.From), m.Filled.Unlooked > 0 && last.Role != matcher.Result && len(q.Tools) == 0:
			p = standIn(q.stock.unknown)
		case q.Settings.on("consent") && m.CallsOff() && q.state.Settled():
			p = standIn(q.stock.fallback) // "I have not booked anything" would be false by now
		case m.Filled.Text == m.Text:
			p.Source = Retrieved
		}
		if p.match = &m; p.Call != nil {
			p.From = q.index.citation(m.Example)
		}
		proposals = append(proposals, p)
	}
	// These have no votes, and win only where the guards leave nothing else.
	switch answer := q.state.answer; {
	case last.Role == matcher.Result:
		proposals = append(proposals, standIn(q.stock.apology))
	case answer == refusal && len(q.state.Open.Mentions) > 1:
		proposals = append(proposals, standIn(q.stock.clarify))
	case answer == refusal || answer == withdrawal && !q.state.Settled():
		proposals = append(proposals, standIn(q.stock.dropped))
	}
	return proposals, err
}

// chooseBranch decides by meaning among the replies that have followed the open question, if the best is one of them,
// has been said already, or passes over a confirmation. A schema's branches differ in nothing else, so the scorer has little to go by.
func (q *Query) chooseBranch(matches []matcher.Proposal) {
	const sharpness, replyWeight, againCosts, scopeWeight = 60, 2.0 / 3, 0.3, 1.5
	user, open, doubts := q.state.User, q.state.Open, q.state.answer == doubt && !q.state.Stale
	isBranch := func(m matcher.Proposal) bool {
		return m.Before.Open != nil && m.Before.Open.Text == open.Text && m.Before.Last() == m.Before.User
	}
	repeats := func(m matcher.Proposal) bool {
		return slices.ContainsFunc(q.state.Turns, func(t *matcher.Turn) bool { return t.Text == m.Text })
	}
	if len(matches) == 0 || open == nil || q.state.answer != other && !doubts || !isBranch(matches[0]) && !repeats(matches[0]) && (!doubts || matches[0].Pinned()) {
		return
	}
	top, nearest, likeness := matches[0].Score, math.Inf(-1), map[int]float64{}
	for i, m := range matches {
		if !isBranch(m) {
			continue
		}
		otherOutcome := strings.Contains(m.Before.User.Text, schema.ResultMark) != strings.Contains(user.Text, schema.ResultMark)
		if likeness[i] = q.Likeness(user.Text, m.Before.User.Text) - one(otherOutcome); m.Text == open.Text { // to a user who hesitates
			likeness[i] += float64(user.Acts[matcher.Unclear]) - againCosts*one(!doubts)
		} else {
			likeness[i] += replyWeight * q.Likeness(user.Text, m.Text)
		}
		nearest = max(nearest, likeness[i])
	}
	for i, m := range matches {
		if isBranch(m) {
			matches[i].Score, matches[i].InScope = top-sharpness*(nearest-likeness[i]), max(m.InScope, min(1, scopeWeight*likeness[i]))
		} else if len(likeness) > 0 {
			matches[i].Score -= sharpness
		}
		if doubts && m.Text == open.Text { // next in line, since a guard bars the branch of an unclear yes
			matches[i].Score = max(matches[i].Score, top-nearlyAsLikely)
		}
	}
}

func (q *Query) edited(m *matcher.Proposal) Proposal {
	return Proposal{Candidate: Candidate{Text: m.Filled.Text, Source: Edited, From: q.index.citation(m.Example)}, match: m}
}

func (x *Index) citation(e *matcher.Example) *Citation {
	return &Citation{x.parts.Support[e.Dialogue].ID, e.Index}
}

// call returns a call whose arguments have their tool's types, or else the question that must come first.
func (q *Query) call(m *matcher.Proposal) Proposal {
	if !slices.Contains(q.Tools, m.Tool) {
		return standIn(q.stock.unknown)
	}
	parameters, err := tools.Compile(q.Schemas[m.Tool])
	if err != nil {
		q.err = fmt.Errorf("the tool %s: %w", m.Tool, err)
		return Proposal{}
	}
	arguments, names := map[string]any{}, parameters.Names()
	for _, a := range m.Filled.Arguments {
		path := strings.Split(a.Name, ".")
		if len(names) > 0 && !slices.Contains(names, path[0]) {
			continue
		}
		value, readBack, ok := tools.Convert(parameters, a.Name, a.Value, q.index.examplesOf(m.Tool, a.Name), time.Now())
		if !ok {
			return standIn(fmt.Sprintf(q.stock.reword, a.Value))
		} else if readBack != "" && !slices.Contains(q.state.agreed, readBack) {
			return standIn(fmt.Sprintf(q.stock.check, readBack))
		} else if q.Settings.on("consent") && q.index.consent.unconfirmed(q.state, m.Tool, a) {
			return standIn(fmt.Sprintf(q.stock.check, a.Value))
		}
		within := arguments
		for _, key := range path[:len(path)-1] {
			if _, isObject := within[key].(map[string]any); !isObject {
				within[key] = map[string]any{}
			}
			within = within[key].(map[string]any)
		}
		within[path[len(path)-1]] = value
	}
	encoded, err := text.JSON(arguments)
	if q.note(err) != nil || parameters.Validate(encoded) != nil {
		return standIn(q.stock.unknown)
	}
	return Proposal{Candidate: Candidate{Source: Called, Call: &Call{m.Tool, encoded}}}
}

// examplesOf returns the support set's first 32 values of an argument, which show its type.
func (x *Index) examplesOf(tool, argument string) (values []json.RawMessage) {
	for calls := x.calls[tool]; len(calls) > 0 && len(values) < 32; calls = calls[1:] {
		if value := gjson.GetBytes(calls[0].Constraints, argument); value.Exists() {
			values = append(values, json.RawMessage(value.Raw))
		}
	}
	return values
}
