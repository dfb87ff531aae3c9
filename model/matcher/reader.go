package matcher

import (
	"cmp"
	"context"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/text"
)

// Reading is what the matcher makes of a turn with no support set, for heads that are fitted outside it.
type Reading struct {
	Acts   Acts
	Words  []text.Word
	States States      // a row for the turn's opening token, and then one for each word
	Values []text.Word // where the tagger finds them
}

// Reader reads one dialogue as it goes on, and encodes each turn once.
type Reader struct {
	matcher *Matcher
	said    []episodes.Turn
	turns   []*Turn
	past    past
}

// Reader returns one for a new dialogue.
func (m *Matcher) Reader() *Reader { return &Reader{matcher: m} }

// Read returns the readings of the dialogue's next turns. It looks at no label, and no reading depends on a later turn.
func (r *Reader) Read(ctx context.Context, next []episodes.Turn) (readings []Reading, _ error) {
	said := slices.Clip(r.said)
	for _, t := range next {
		said = append(said, episodes.Turn{Speaker: t.Speaker, Text: t.Text})
	}
	turns, err := r.matcher.turnsOf(episodes.Dialogue{Turns: said})
	if err != nil || ctx.Err() != nil || len(next) == 0 {
		return nil, cmp.Or(err, ctx.Err())
	}
	from, past := copy(turns, r.turns), r.past
	if err := r.matcher.encodeAndRead(withoutMeanings([]reading{{turns: turns, from: from, past: &past}}), lexicon{}); err != nil {
		return nil, err
	}
	r.said, r.turns, r.past = said, turns, past
	for _, t := range turns[len(turns)-len(next):] {
		read := Reading{Acts: t.Acts, States: slices.Collect(slices.Chunk(t.states, r.matcher.network.frozen.Width))}
		for _, w := range t.words {
			read.Words = append(read.Words, w.Word)
		}
		for _, mention := range t.Mentions {
			read.Values = append(read.Values, text.Word{Start: mention.Start, End: mention.End})
		}
		readings = append(readings, read)
	}
	return readings, nil
}
