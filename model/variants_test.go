package model

import (
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"metatrain/episodes"
)

func (m *Model) bitsOfLast(turns []episodes.Turn, memory *Memory) float64 {
	tree := m.Tree(turns)
	tree[len(tree)-1].Weight = 1
	bits, _, err := m.Surprise([]Tree{tree}, memory)
	return must(bits, err)
}

func TestScoredBranchesEqualTheirOwnSequences(t *testing.T) {
	eachVariant(t, func(t *testing.T, m *Model) {
		history, replies := testDialogues[0].Turns[:3], []string{"At the lid.", "", "At the kettle."}
		memory := must(m.Remember(t.Context(), testDialogues[1:]))
		bits, tokens, err := m.Surprises(history, episodes.User, replies, memory)
		for i, reply := range must(replies, err) {
			turn := episodes.Turn{Speaker: episodes.User, Text: reply}
			if want := m.bitsOfLast(append(slices.Clone(history), turn), memory); !near(bits[i], want, 1e-5) || tokens[i] != len(m.Tokens(turn))-1 {
				t.Errorf("%q: %g bits in %d tokens as a branch, and %g alone", reply, bits[i], tokens[i], want)
			}
		}
	})
}

// What training scores must be what a stored memory of the others gives, so no future is seen.
func TestAQueryIsScoredInTrainingAsInUse(t *testing.T) {
	eachVariant(t, func(t *testing.T, m *Model) {
		trees := m.weighted(testDialogues...)
		for _, tree := range trees[1:] {
			for i := range tree {
				tree[i].Weight, tree[i].Support = 0, true
			}
		}
		memory, want := must(m.RememberWith(t.Context(), testDialogues[1:], Reading{})), 0.0
		for i := range testDialogues[0].Turns {
			want += m.bitsOfLast(testDialogues[0].Turns[:i+1], memory)
		}
		if got := must(m.Gradient([][]Tree{trees}, testObjective, 0)).Mixed / math.Ln2; !near(got, want, 1e-5) {
			t.Errorf("%g bits in training, and %g turn by turn", got, want)
		}
	})
}

// Each parameter is moved alone, so one that gets no gradient, or only part of it, is found.
func TestEveryParametersGradientIsItsSlope(t *testing.T) {
	eachVariant(t, func(t *testing.T, m *Model) {
		trees, o := m.weighted(testDialogues[0], testDialogues[2]), testObjective
		trees[0][1].Rivals, o.InContext, o.Anchor = [][]int32{trees[1][1].Tokens}, m.format.plain, new(Anchor)
		loss := func() float64 {
			m.params.Changed()
			mixed, lm, choice := must(m.Gradient([][]Tree{trees}, o, 0)).Means()
			return 0.7*mixed + 0.3*lm + choice
		}
		loss()
		dev, gradients := m.params.Device, m.params.Device.Alloc(len(m.params.Grads))
		dev.Copy(gradients, m.params.Grads)
		for p := range m.params.Trainable() {
			if m.Config().NoMemory && strings.HasPrefix(p.Name, "memory.") {
				continue
			}
			const step = 3e-3
			gradient := p.In(gradients)
			norm := math.Sqrt(dev.Dot(gradient, gradient))
			move := func(by float64) { dev.Axpby(p.Value.Buf, 1, p.Value.Buf, float32(by/norm), gradient) }
			move(step)
			above := loss()
			move(-2 * step)
			slope := (above - loss()) / (2 * step)
			if move(step); norm == 0 || !(math.Abs(slope-norm) < 0.02*norm+3e-4) {
				t.Fatalf("%s: the slope is %g, and the gradient's length %g", p.Name, slope, norm)
			}
		}
	})
}

func TestAHistoryLimitHidesOlderTurns(t *testing.T) {
	m, turns := newVariant(t, variants["GRTr's"]), testDialogues[1].Turns
	if all, recent, fewer := m.bitsOfLast(turns, nil), m.bitsOfLast(turns[2:], nil), m.bitsOfLast(turns[3:], nil); all != recent || all == fewer {
		t.Errorf("%g bits after four turns, %g after two and %g after one", all, recent, fewer)
	}
}

func TestADialogueIsEncodedOnceWhileTheWeightsStand(t *testing.T) {
	m, turns := newVariant(t, variants["copying"]), testDialogues[0].Turns
	fresh := m.Clone()
	must(m.Remember(t.Context(), testDialogues[2:]))
	id := m.Tree(testDialogues[2].Turns).digest()
	first := &m.known.byTree[id][0][0]
	got := m.bitsOfLast(turns, must(m.Remember(t.Context(), testDialogues[1:])))
	if want := fresh.bitsOfLast(turns, must(fresh.Remember(t.Context(), testDialogues[1:]))); got != want {
		t.Errorf("%g bits with a kept encoding, and %g without", got, want)
	}
	for _, changed := range []bool{false, true} {
		if changed {
			m.params.Changed()
		}
		if must(m.Remember(t.Context(), testDialogues[2:])); (&m.known.byTree[id][0][0] != first) != changed {
			t.Errorf("changed is %v, but encoding anew is not", changed)
		}
	}
}

func TestLoRAStartsAsItsBaseAndMergesToItself(t *testing.T) {
	base, turns := newTestModel(t, 128, 0), testDialogues[0].Turns
	tuned := must(base.ForTuning(Tuning{LoRA: LoRA{Rank: 2}}))
	if got, want := tuned.bitsOfLast(turns, nil), base.bitsOfLast(turns, nil); !near(got, want, 1e-6) || !tuned.SharesTransformer(base) {
		t.Errorf("%g bits with a fresh LoRA and %g without, or the weights were copied", got, want)
	}
	m := newVariant(t, variants["LoRA"])
	merged := m.Merged()
	if got, want := merged.bitsOfLast(turns, nil), m.bitsOfLast(turns, nil); !near(got, want, 1e-5) || len(merged.params.List) != len(base.params.List) {
		t.Errorf("%g bits merged, and %g before", got, want)
	}
	if _, err := base.ForTuning(Tuning{LoRA: LoRA{Rank: 2, Targets: []string{"h.7"}}}); err == nil || !strings.Contains(err.Error(), `"h.7" names no layer`) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyForeignTextExtendsTheVocabulary(t *testing.T) {
	base := newTestModel(t, 128, 0)
	chinese := []episodes.Dialogue{dialogue("你好，要风筝吗?", "要红风筝!"), dialogue("要蓝风筝吗?", "不要风筝。")}
	tuned := must(base.ForTuning(Tuning{Dialogues: chinese, NewTokens: 100}))
	turn := chinese[0].Turns[1]
	if before, after := len(base.Tokens(turn)), len(tuned.Tokens(turn)); before != 15 || after > 7 {
		t.Errorf("%q had %d tokens, and has %d", turn.Text, before, after)
	}
	row := func(text string) []float32 {
		return tuned.onHost(rowOf(tuned.network.Tokens, tuned.tokenizer.Encode(text)[0]))
	}
	if slices.Equal(row("红"), row("蓝")) || !slices.Equal(row("，"), row(",")) || !slices.Equal(row("a"), base.onHost(rowOf(base.network.Tokens, 'a'))) {
		t.Error("new characters must differ, a full-width comma start as a comma, and old tokens stay")
	}
	memory := must(tuned.Remember(t.Context(), chinese))
	found := must(tuned.Generate(t.Context(), Request{Speaker: episodes.User, Memory: memory, Temperature: 1, MaxTokens: 9}))
	if !utf8.ValidString(found.Greedy) {
		t.Errorf("the reply %q is not UTF-8", found.Greedy)
	}
	if again := must(tuned.ForTuning(Tuning{Dialogues: chinese, NewTokens: 100})); again.tokenizer != tuned.tokenizer {
		t.Error("a vocabulary that fits was extended")
	}
}
