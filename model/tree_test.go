package model

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"metatrain/episodes"
)

// Properties run from a fixed seed, unless -rapid.seed gives another.
func init() { must(0, flag.Set("rapid.seed", "1")) }

// numberedTree draws a tree whose trunk tokens count up from 0, and whose rivals' are negative.
func numberedTree(t *rapid.T) (tree Tree, scored []int32) {
	next := int32(0)
	for range rapid.IntRange(0, 12).Draw(t, "turns") {
		s := Segment{
			Speaker: rapid.SampledFrom([]episodes.Speaker{episodes.User, episodes.System}).Draw(t, "speaker"),
			Weight:  float32(rapid.IntRange(0, 1).Draw(t, "weight")),
		}
		for i := range rapid.IntRange(2, 40).Draw(t, "length") {
			if s.Tokens = append(s.Tokens, next); i > 0 && s.Weight > 0 {
				scored = append(scored, next)
			}
			next++
		}
		for range rapid.IntRange(0, 2).Draw(t, "rivals") {
			s.Rivals = append(s.Rivals, slices.Repeat([]int32{-1}, rapid.IntRange(2, 40).Draw(t, "rival")))
		}
		tree = append(tree, s)
	}
	return tree, scored
}

func TestPackedTreesScoreEveryTokenOnceFromItsPast(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree, want := numberedTree(t)
		context, budget := rapid.IntRange(16, 200).Draw(t, "context"), rapid.IntRange(16, 400).Draw(t, "budget")
		var got []int32
		// Labels and dividers count as positions, and are never scored.
		extra := slices.Repeat([]int32{1 << 20}, rapid.IntRange(0, 2).Draw(t, "label"))
		f := &format{plain: true, divider: extra, labels: [speakerCount][]int32{extra, extra}}
		l := (&Model{format: f, network: &network{config: Config{Context: context}}}).layout(nil)
		l.chained = rapid.Bool().Draw(t, "chained")
		for _, run := range l.runs([]Tree{tree}, budget) {
			var b batch
			b.pack(run, l)
			b.attendToEachOther()
			for i, target := range b.targets.Targets {
				if got = append(got, target); b.Tokens[b.Kept[i]] != target-1 || b.targets.Recalls[i] {
					t.Fatalf("token %d is predicted from %d, or from its own dialogue's memory", target, b.Tokens[b.Kept[i]])
				}
			}
			checkForest(t, &b, context)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("scored %v, want %v", got, want)
		}
	})
}

// checkForest holds that a row sees exactly one row for each position up to its own.
func checkForest(t *rapid.T, b *batch, context int) {
	for _, tree := range b.Forest.Trees {
		for row := tree.Start; row < tree.End; row++ {
			sees, position := int(b.Forest.Sees[row]), int(b.Positions[row])
			chain := b.Forest.Chain(nil, tree, row)
			if position >= context || sees+len(chain) != position+1 || sees < 1 || sees > tree.Branches-tree.Start {
				t.Fatalf("row %d at position %d sees %d trunk rows and %v", row, position, sees, chain)
			}
			if (row >= tree.Branches) != (b.Tokens[row] < 0) {
				t.Fatalf("row %d mixes up trunk and branch", row)
			}
		}
	}
}
