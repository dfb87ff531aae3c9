// Package retrieval indexes a support set, and chooses a reply in three stages. Sources propose
// candidates, guards remove what must not be said, and a ranker scores what is left. A confidence
// then decides between the winner and the fallback.
//
// [Settings] choose the stages by name, and a program can add its own with [RegisterSource],
// [RegisterGuard] and [RegisterFeature].
package retrieval

import (
	"context"
	"maps"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/meaning"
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
	calls     map[string][]episodes.Lookup // by tool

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
	x = &Index{parts: p, language: languages[0], leftOut: func(int) bool { return false }}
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
		x.states, err = p.Model.States(ctx, list.Map(x.replies, func(r indexedReply) []episodes.Turn { return r.history }), p.Speaker)
	}
	if err != nil {
		return nil, err
	}
	x.calls = list.Group(list.FlatMap(p.Support, func(d episodes.Dialogue) []episodes.Lookup { return d.Lookups }), func(l episodes.Lookup) string { return l.API })
	free := !x.isBot() || s.Sources != "" // a reply may be other than a support turn as the matcher has filled it
	if p.Speaker == episodes.System || s.Guards != "" {
		if x.language, x.privacy = languageOf(p.Support), privacyOf(p, x.statements(verdicts)); free || p.Generator != nil {
			x.privacy.secret()
			x.plainConsent = plainConsentOf(p.Support)
		}
	}
	for _, span := range precedentSpans {
		if free && s.Precedents > 0 && p.Replies == nil {
			x.precedents = append(x.precedents, (&LexicalPool{turns: span.turns}).Index(p.Support, p.Speaker))
		}
	}
	return x, nil
}

// Tools returns the names of those that the support set calls, sorted.
func (x *Index) Tools() []string { return slices.Sorted(maps.Keys(x.calls)) }

func (x *Index) isBot() bool { return x.table != nil || x.dialogues != nil }
