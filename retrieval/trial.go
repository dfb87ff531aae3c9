package retrieval

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/list"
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

// Try answers each of the system's turns and calls in the dialogues, with no threshold. A dialogue without
// such a turn is a question that is out of scope.
func (x *Index) Try(ctx context.Context, dialogues []episodes.Dialogue, s Settings) (trials []Trial, err error) {
	for _, d := range dialogues {
		r := Request{History: d.Turns, Speaker: episodes.System, Tools: x.Tools()}
		try := func(tool, expected string) {
			if err = cmp.Or(err, ctx.Err()); err == nil {
				q := x.choose(ctx, r, s.ForBot(), rand.New(rand.NewPCG(0, 0)))
				trials = append(trials, q.judge(tool, expected))
				err = q.note(q.space.Err())
			}
		}
		if len(usersPart(d).Turns) == len(d.Turns) {
			try("", "")
			continue
		}
		for i, turn := range d.Turns {
			r.History = d.Turns[:i]
			for _, l := range d.Lookups {
				if l.Before == i {
					try(l.API, l.API+string(l.Constraints))
					r.Lookups = append(r.Lookups, l)
				}
			}
			if i > 0 && turn.Speaker == episodes.System {
				try("", turn.Text)
			}
		}
	}
	return trials, err
}

// judge compares the best reply with what the system did: it called a tool, or else said what is expected.
func (q *Query) judge(tool, expected string) Trial {
	if len(q.ranked) == 0 {
		return Trial{Question: q.lastOf(episodes.User), Reply: q.stock.fallback, Expected: expected}
	}
	p := q.ranked[0]
	right := p.Call != nil && p.Call.Name == tool
	if p.Call == nil && tool == "" && expected != "" {
		right = text.Key(p.Text) == text.Key(expected) || p.match != nil && !p.match.Pinned() && p.match.SameMove(q.readReply(expected)) > 0.5
	}
	return Trial{q.lastOf(episodes.User), p.key(), expected, q.confidence, right}
}

// LeaveOut tries so many of the support set's dialogues at most, a fold at a time.
const folds, mostLeftOut = 5, 100

// LeaveOut is Try on the support set itself: each fifth of it is answered from the rest, without the model.
// The matcher's inner loop has seen all of it, so the trials are a little kinder than strangers will be.
func (x *Index) LeaveOut(ctx context.Context, s Settings) (trials []Trial, err error) {
	support := x.parts.Support
	s.Sources = ""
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
	right := list.Map(list.Where(trials, func(t Trial) bool { return t.Right }), func(t Trial) float64 { return t.Confidence })
	if slices.Sort(right); len(right) < 5 {
		return Calibrated
	}
	return float64(int(100*min(right[len(right)/20], 0.9))) / 100
}
