package retrieval

import (
	"context"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/retrieval/internal/slots"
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

// judge returns a test of whether a proposal does what the exam's system did.
func (q *Query) judge(e exam) func(Proposal) bool {
	if q.table != nil {
		return func(p Proposal) bool { return e.reply != "" && slots.Key(p.Text) == slots.Key(e.reply) }
	} else if e.call != nil {
		return func(p Proposal) bool {
			return p.Call != nil && p.Call.Name == e.call.API && (p.basis == nil || p.basis.Call.Matches(*e.call))
		}
	}
	later := *q
	later.History = append(slices.Clip(q.History), episodes.Turn{Speaker: episodes.System, Text: e.reply})
	turns := later.track().Turns
	truth := moveOfTurn(turns[len(turns)-1])
	novel := truth.act == slots.Statement && len(q.service.Foreign(e.reply, q.dialogue)) > 0 // no wording makes up for another value
	return func(p Proposal) bool {
		if p.Source == Fallback && p.basis != nil && p.basis.Reply != nil {
			return q.alike(moveOfTurn(p.basis.Reply), truth) >= 0.6
		}
		return e.reply != "" && (slots.Key(p.Text) == slots.Key(e.reply) || !novel && q.alike(moveOf(p), truth) >= 0.6)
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

// Try answers each of the system's turns in the dialogues, with no threshold. A dialogue without
// one is a question that is out of scope.
func (x *Index) Try(ctx context.Context, dialogues []episodes.Dialogue, s Settings) (trials []Trial, err error) {
	s = s.ForBot()
	for _, d := range dialogues {
		for e := range examsOf(d, ToolsOf(x.parts.Support)) {
			q, err := x.query(ctx, e.Request, s, rand.New(rand.NewPCG(0, 0)))
			if err != nil {
				return nil, err
			}
			choice, winner, err := q.choose(ctx)
			if err != nil {
				return nil, err
			}
			t := Trial{Question: q.question(), Reply: s.fallback(), Expected: e.reply, Confidence: choice.Confidence}
			if e.call != nil {
				t.Expected = e.call.API + string(e.call.Constraints)
			}
			if winner != nil {
				t.Reply, t.Right = strings.Replace(winner.key(), "\x00", "", 1), q.judge(e)(*winner)
			}
			if trials = append(trials, t); q.space.Err() != nil {
				return nil, q.space.Err()
			}
		}
	}
	return trials, nil
}

const (
	folds = 10
	// mostFolded bounds the dialogues that all folds together learn from, so a large support set has fewer.
	mostFolded = 2000
)

// LeaveOut is Try on the support set itself: each tenth of it is answered from the rest, without the model.
func (x *Index) LeaveOut(ctx context.Context, s Settings) (trials []Trial, err error) {
	if _, err := x.query(ctx, Request{Speaker: episodes.System}, s.ForBot(), nil); err != nil { // which encodes it once for all folds
		return nil, err
	}
	support := x.parts.Support
	n := min(folds, len(support))
	for fold := 0; fold < n && n > 1 && (fold == 0 || fold*len(support) < mostFolded); fold++ {
		parts := Parts{Encoder: x.parts.Encoder, Verdicts: x.parts.Verdicts}
		var left []episodes.Dialogue
		for i, d := range support {
			if i%n == fold {
				left = append(left, d)
			} else {
				parts.Support = append(parts.Support, d)
			}
		}
		rest := Build(parts)
		rest.vectors = x.space(ctx)
		some, err := rest.Try(ctx, left, s)
		if err != nil {
			return nil, err
		}
		trials = append(trials, some...)
	}
	return trials, nil
}

// Threshold returns the one that lets nineteen in twenty of the right replies pass. Where hardly any
// is right, as when each answer has one question, it is the one that stops nine in ten of the rest.
func Threshold(trials []Trial) float64 {
	var right, wrong []float64
	for _, t := range trials {
		if t.Right {
			right = append(right, t.Confidence)
		} else {
			wrong = append(wrong, t.Confidence)
		}
	}
	slices.Sort(right)
	slices.Sort(wrong)
	switch {
	case len(right) >= 5:
		return float64(int(100*right[len(right)/20])) / 100
	case len(wrong) > 0:
		return min(1, float64(int(100*wrong[len(wrong)*9/10])+1)/100)
	}
	return 0
}
