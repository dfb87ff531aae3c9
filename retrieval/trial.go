package retrieval

import (
	"cmp"
	"context"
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

// Try answers each of the system's turns and calls in the dialogues, with no threshold. A dialogue without
// such a turn is a question that is out of scope.
func (x *Index) Try(ctx context.Context, dialogues []episodes.Dialogue, s Settings) (trials []Trial, err error) {
	for _, d := range dialogues {
		r := Request{History: d.Turns, Speaker: episodes.System, Tools: x.Tools()}
		try := func(tool, expected string) {
			if err = cmp.Or(err, ctx.Err()); err == nil {
				var t Trial
				t, err = x.try(ctx, r, s.ForBot(), tool, expected)
				trials = append(trials, t)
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

// try answers a request after which the system called a tool, or else said what is expected.
func (x *Index) try(ctx context.Context, r Request, s Settings, tool, expected string) (Trial, error) {
	q, err := x.choose(ctx, r, s, rand.New(rand.NewPCG(0, 0)))
	if err != nil {
		return Trial{}, err
	}
	t := Trial{Question: q.question(), Reply: q.stock.fallback, Expected: expected, Confidence: q.confidence}
	if len(q.ranked) == 0 {
		return t, nil
	}
	p := q.ranked[0]
	if t.Reply = p.key(); tool != "" || p.Call != nil {
		t.Right = p.Call != nil && p.Call.Name == tool
	} else if t.Right = expected != "" && text.Key(p.Text) == text.Key(expected); !t.Right && expected != "" && p.match != nil {
		truth, err := q.readReply(ctx, expected)
		t.Right = err == nil && !p.match.Pinned() && p.match.SameMove(truth) > 0.5
		return t, err
	}
	return t, nil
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
