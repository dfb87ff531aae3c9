package retrieval

import (
	"context"
	"slices"
	"testing"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/meaning"
)

// recorder is an encoder that notes its texts.
type recorder []string

func (r *recorder) Embed(_ context.Context, texts []string) ([][]float32, error) {
	*r = append(*r, texts...)
	return list.Map(texts, func(string) []float32 { return []float32{1} }), nil
}

// A bot's folder holds the vectors of its answers as they are written.
func TestATableSpellsOutOnlyLabels(t *testing.T) {
	support := []episodes.Dialogue{{Turns: alternating("", "Card?", "card_arrival")[1:]}, {Turns: alternating("", "Mail?", "Write to help_desk.")[1:]}}
	x, encoded := &Index{parts: Parts{Support: support}, leftOut: func(int) bool { return false }}, recorder{}
	x.tableIn(meaning.New(t.Context(), &encoded))
	if want := []string{"Card?", "Mail?", "Write to help_desk.", "card arrival"}; !slices.Equal(encoded, want) {
		t.Errorf("it encodes %q, want %q", encoded, want)
	}
}
