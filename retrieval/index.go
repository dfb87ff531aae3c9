// Package retrieval indexes a support set, and chooses a reply in three stages. Sources propose
// candidates, guards remove what must not be said, and a ranker scores what is left. A confidence
// then decides between the winner and the fallback.
//
// [Settings] choose the stages by name, and a program can add its own with [RegisterSource],
// [RegisterGuard] and [RegisterFeature].
package retrieval

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/meaning"
	"metatrain/internal/text"
	"metatrain/model"
	"metatrain/model/matcher"
)

// Encoder returns a unit vector for each text, as [model.Encoder] does.
type Encoder = meaning.Encoder

// Parts are what an index is built from.
type Parts struct {
	Speaker episodes.Speaker // whose turns it is to say
	Model   *model.Model
	Memory  *model.Memory // the support set as the model reads it
	Encoder Encoder
	// Matcher is a bot's, which is built on Encoder. Only a table can do without one.
	Matcher *matcher.Matcher
	// Generator, if a bot has one, has learned to read a [matcher.Prompt].
	Generator *model.Model
	// Read returns some of the support set as the matcher reads it: all of it, or those rows of a table that it must judge.
	// It is nil unless the index is to be a bot's.
	Read func([]episodes.Dialogue) (*matcher.Support, error)
	// Replies is the support set as the matcher's reply scorer reads it, where there is neither a bot nor a language model.
	Replies *matcher.Replies
	Support []episodes.Dialogue
	Verdicts
}

// Index is a support set with all that one speaker's replies draw on. It never changes, and is safe for concurrent use.
type Index struct {
	parts    Parts
	language sentences

	table     *table                       // a bot has either this
	dialogues *matcher.Support             // or this
	calls     map[string][]json.RawMessage // the arguments of each, by tool

	precedents []*Lexical     // for each of precedentSpans, if the settings ask for any
	replies    []indexedReply // under GRTr's rule
	states     [][]float32    // the model's final one before each of those

	privacy      *privacy // this and the next two are the guards'
	consent      consent
	plainConsent plainConsent

	leftOut func(dialogue int) bool // those that a trial may not draw on
}

// Build returns an index for requests under some settings, or under others that are the same when [Settings.Indexed].
func Build(ctx context.Context, p Parts, s Settings) (x *Index, err error) {
	x = &Index{parts: p, language: languages[0], calls: map[string][]json.RawMessage{}, leftOut: func(int) bool { return false }}
	var verdicts map[string]verdict
	switch {
	case p.Read != nil && s.ReadsAsTable(p.Support):
		verdicts, err = x.readTable(ctx)
	case p.Read != nil:
		if x.dialogues, err = p.Read(p.Support); err == nil {
			x.consent = consentOf(x.dialogues.Examples())
		}
	case p.Model != nil && s.Choice == byHead:
		x.replies = repliesOf(p.Support, p.Speaker)
		x.states, err = p.Model.States(ctx, each(x.replies, func(r indexedReply) []episodes.Turn { return r.history }), p.Speaker)
	}
	if err != nil {
		return nil, err
	}
	for _, d := range p.Support {
		for _, l := range d.Lookups {
			x.calls[l.API] = append(x.calls[l.API], l.Constraints)
		}
	}
	free := !x.isBot() || s.Sources != "" // a reply may be other than a support turn as the matcher has filled it
	if p.Speaker == episodes.System || s.Guards != "" {
		if x.language, x.privacy = languageOf(p.Support), privacyOf(p, x.statements(verdicts)); free || p.Generator != nil {
			x.privacy.secret()
			x.plainConsent = plainConsentOf(p.Support)
		}
	}
	for _, span := range precedentSpans {
		if free && s.Precedents > 0 && p.Replies == nil {
			x.precedents = append(x.precedents, (&LexicalPool{turns: span.turns}).index(p.Support, p.Speaker))
		}
	}
	return x, nil
}

// Tools returns the names of those that the support set calls, sorted.
func (x *Index) Tools() []string { return slices.Sorted(maps.Keys(x.calls)) }

func (x *Index) isBot() bool { return x.table != nil || x.dialogues != nil }

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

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
	right := each(slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return !t.Right }), func(t Trial) float64 { return t.Confidence })
	if slices.Sort(right); len(right) < 5 {
		return Calibrated
	}
	return float64(int(100*min(right[len(right)/20], 0.9))) / 100
}
