package retrieval

import (
	"context"
	"slices"

	"metatrain/episodes"
	"metatrain/model"
	"metatrain/model/matcher"
)

// Encoder returns a unit vector for each text, as [model.Encoder] does.
type Encoder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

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
	Read func([]episodes.Dialogue) (*matcher.Support, error)
	// Replies is the support set as the matcher's reply scorer reads it, where there is neither a bot nor a language model.
	Replies *matcher.Replies
	Support []episodes.Dialogue
	Verdicts
}

// Index is a support set with all that one speaker's replies draw on. It never changes, and is safe for concurrent use.
type Index struct {
	parts    Parts
	language *sentences

	table      *table           // a bot has either this
	dialogues  *matcher.Support // or this
	precedents []*Lexical       // for each of precedentSpans, if the settings ask for any

	privacy      *privacy // this and the next two are the guards'
	consent      consent
	plainConsent plainConsent

	leftOut func(dialogue int) bool // nil, or the dialogues that a trial may not draw on
}

// Build returns an index for requests under some settings, or under others that have the same [Settings.Needs].
func Build(ctx context.Context, p Parts, s Settings) (x *Index, err error) {
	x = &Index{parts: p, language: &languages[0]}
	var verdicts map[string]verdict
	if p.Encoder != nil && s.ReadsAsTable(p.Support) {
		verdicts, err = x.readTable(ctx)
	} else if p.Matcher != nil {
		if x.dialogues, err = p.Read(p.Support); err == nil {
			x.consent = consentOf(x.dialogues)
		}
	}
	if err != nil {
		return nil, err
	}
	needs := s.Needs(p.Speaker)
	if needs.Guards {
		x.language, x.privacy = languageOf(p.Support), privacyOf(p, x.dialogues, verdicts)
	}
	if needs.Guards && (needs.FreeText || p.Model != nil || p.Generator != nil || !x.isBot()) {
		x.privacy.secret()
		x.plainConsent = plainConsentOf(p.Support)
	}
	for _, span := range precedentSpans {
		if needs.Precedents && p.Replies == nil {
			x.precedents = append(x.precedents, (&LexicalPool{turns: span.turns}).index(p.Support, p.Speaker))
		}
	}
	return x, nil
}

func (x *Index) isBot() bool { return x.table != nil || x.dialogues != nil }

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
