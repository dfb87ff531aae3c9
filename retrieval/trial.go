package retrieval

import (
	"cmp"
	"context"
	"iter"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/text"
)

// Trial is the bot's reply where the right one is known.
type Trial struct {
	Question   string  `json:"question"`
	Reply      string  `json:"reply"`
	Expected   string  `json:"expected"` // "" where the question is out of scope
	Confidence float64 `json:"confidence"`
	Right      bool    `json:"right"` // it does what the expected one does, in whatever words
}

// exam is a request with what the system did next: a reply, a call, or nothing if it is out of scope.
type exam struct {
	Request
	reply string
	call  *episodes.Lookup
}

// examsOf yields each place where a dialogue's system acts.
func examsOf(d episodes.Dialogue, tools []string) iter.Seq[exam] {
	return func(yield func(exam) bool) {
		r := Request{History: d.Turns, Speaker: episodes.System, Tools: tools}
		if !slices.ContainsFunc(d.Turns, func(t episodes.Turn) bool { return t.Speaker == episodes.System }) {
			yield(exam{Request: r})
			return
		}
		for i, turn := range d.Turns {
			r.History = d.Turns[:i]
			for _, lookup := range d.Lookups {
				if lookup.Before == i {
					if !yield(exam{Request: r, call: &lookup}) {
						return
					}
					r.Lookups = append(slices.Clip(r.Lookups), lookup)
				}
			}
			if i > 0 && turn.Speaker == episodes.System && !yield(exam{Request: r, reply: turn.Text}) {
				return
			}
		}
	}
}

// ToolsOf returns the names of the tools that the dialogues call, sorted.
func ToolsOf(dialogues []episodes.Dialogue) (tools []string) {
	for _, d := range dialogues {
		for _, lookup := range d.Lookups {
			tools = append(tools, lookup.API)
		}
	}
	return distinct(tools)
}

// judge reports whether a proposal does what the exam's system did.
func (q *Query) judge(ctx context.Context, e exam, p Proposal) (bool, error) {
	switch {
	case e.call != nil || p.Call != nil:
		return e.call != nil && p.Call != nil && p.Call.Name == e.call.API, nil
	case e.reply == "" || p.match == nil || text.Key(p.Text) == text.Key(e.reply):
		return e.reply != "" && text.Key(p.Text) == text.Key(e.reply), nil
	}
	later := *q
	later.History = append(slices.Clip(q.History), episodes.Turn{Speaker: episodes.System, Text: e.reply})
	state, err := later.track(ctx)
	return err == nil && !p.match.Pinned() && p.match.SameMove(state.Last()) > 0.5, err
}

// Try answers each of the system's turns in the dialogues, with no threshold. A dialogue without
// one is a question that is out of scope.
func (x *Index) Try(ctx context.Context, dialogues []episodes.Dialogue, s Settings) (trials []Trial, err error) {
	tools := ToolsOf(x.parts.Support)
	for _, d := range dialogues {
		for e := range examsOf(d, tools) {
			q, err := x.query(ctx, e.Request, s.ForBot(), rand.New(rand.NewPCG(0, 0)))
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			ranked, err := q.choose(ctx)
			t := Trial{Question: q.question(), Reply: q.sentences().fallback, Expected: e.reply, Confidence: ranked.confidence}
			if e.call != nil {
				t.Expected = e.call.API + string(e.call.Constraints)
			}
			if len(ranked.proposals) > 0 {
				t.Reply = ranked.proposals[0].key()
				t.Right, err = q.judge(ctx, e, ranked.proposals[0])
			}
			if err := cmp.Or(err, q.space.Err()); err != nil {
				return nil, err
			}
			trials = append(trials, t)
		}
	}
	return trials, nil
}

// LeaveOut tries so many of the support set's dialogues at most, a fold at a time.
const folds, mostLeftOut = 5, 100

// LeaveOut is Try on the support set itself: each fifth of it is answered from the rest, without the model.
// The matcher's inner loop has seen all of it, so the trials are a little kinder than strangers will be.
func (x *Index) LeaveOut(ctx context.Context, s Settings) (trials []Trial, err error) {
	support := x.parts.Support
	s.Improvise, s.Sources = false, ""
	n := max(min(folds, len(support)), len(support)/mostLeftOut)
	for fold := 0; fold < n && n > 1 && fold*len(support) < n*mostLeftOut; fold++ {
		rest := *x
		if rest.parts.Model, rest.leftOut = nil, func(dialogue int) bool { return dialogue%n == fold }; x.table != nil {
			rest.table = rest.tableIn(x.table.space) // which has all the texts already
		}
		var left []episodes.Dialogue
		for i := fold; i < len(support); i += n {
			left = append(left, support[i])
		}
		some, err := rest.Try(ctx, left, s)
		if err != nil {
			return nil, err
		}
		trials = append(trials, some...)
	}
	return trials, nil
}

// Threshold returns the one that lets nineteen in twenty of the right replies pass. Where hardly any is
// right, as when each answer has one question, the trials tell nothing, and it returns [Calibrated].
func Threshold(trials []Trial) float64 {
	var right []float64
	for _, t := range trials {
		if t.Right {
			right = append(right, t.Confidence)
		}
	}
	if slices.Sort(right); len(right) < 5 {
		return Calibrated
	}
	return float64(int(100*min(right[len(right)/20], 0.9))) / 100
}
