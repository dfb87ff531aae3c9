package matcher

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"metatrain/episodes"
)

// manyOrders returns distinct dialogues.
func manyOrders(n int) (all []episodes.Dialogue) {
	for i := range n {
		d := orders()[i%6]
		d.Turns = append(slices.Clip(d.Turns), episodes.Turn{Speaker: episodes.User, Text: fmt.Sprint("thank you ", i)})
		all = append(all, d)
	}
	return all
}

// proposed returns what a support set makes of a dialogue's start.
func proposed(t *testing.T, s *Support, d episodes.Dialogue, turns int) []string {
	state := must(s.Track(t.Context(), upTo(d, turns)))
	lines := describe(state)
	for _, p := range must(s.Propose(state, nil)) {
		lines = append(lines, fmt.Sprint(p.Dialogue, p.Index, p.Filled.Text, p.Filled.Arguments, p.Score))
	}
	return lines
}

func TestAStoredSetIsTheSameAndAnUpdateReadsOnlyWhatIsNew(t *testing.T) {
	m, dialogues, key := randomMatcher(t, tinyEncoder(t)), manyOrders(LessonSize+4), []byte("key")
	s := must(m.Read(t.Context(), dialogues[:LessonSize+3], nil))
	want := proposed(t, s, orders()[1], 3)
	loaded := must(m.Load(key, slices.Concat(s.Store(key)...)))
	if must(loaded.Update(t.Context(), dialogues[:LessonSize+3])) != loaded {
		t.Error("the same dialogues gave another support set")
	}
	updated := must(loaded.Update(t.Context(), dialogues[1:]))
	if len(updated.dialogues) != LessonSize+3 || &updated.dialogues[0][0].context[0] != &loaded.dialogues[1][0].context[0] {
		t.Error("a dialogue was read again")
	}
	if last := updated.examples[len(updated.examples)-1]; last.Dialogue != LessonSize+2 || last.reply == nil {
		t.Error("the new dialogue was not read")
	}
	if got := proposed(t, loaded, orders()[1], 3); !slices.Equal(got, want) {
		t.Errorf("stored, and with an update made from it, it proposes\n%q\nand not\n%q", got, want)
	}
	if must(loaded.Update(t.Context(), dialogues[:LessonSize])) != nil || must(loaded.Update(t.Context(), manyOrders(60)[15:])) != nil {
		t.Error("a small set, or one that is mostly new, is spared the inner loop")
	}
}

func TestACorrectedLargeSetKeepsItsSlots(t *testing.T) {
	dialogues := manyOrders(reclustered + 3)
	s := must(randomMatcher(t, tinyEncoder(t)).Read(t.Context(), dialogues[:reclustered+2], nil))
	// A fresh clustering would undo these.
	moved, asking := s.slots[0].mentions[len(s.slots[0].mentions)-1], s.dialogues[5][0]
	d := slices.IndexFunc(s.dialogues, func(turns []*Turn) bool {
		return slices.ContainsFunc(turns, func(t *Turn) bool { return slices.Contains(t.Mentions, moved) })
	})
	moved.Slot, asking.asked = len(s.slots)+7, slotSet{len(s.slots) + 7}
	updated := must(s.Update(t.Context(), dialogues))
	last := updated.slots[updated.dialogues[5][0].asked[0]]
	if !slices.ContainsFunc(last.mentions, func(m *Mention) bool { return m.kept == moved.Slot+1 }) {
		t.Errorf("a turn no longer asks for the slot of %q", moved.Text)
	}
	without := must(s.Update(t.Context(), slices.Delete(slices.Clone(dialogues), d, d+1)))
	for _, slot := range without.slots {
		if slices.ContainsFunc(slot.mentions, func(m *Mention) bool { return m.kept == moved.Slot+1 }) {
			t.Errorf("a slot still holds %q, of a dialogue that has gone", moved.Text)
		}
	}
}

func TestAnOpenConversationOutlastsACorrection(t *testing.T) {
	m, dialogues, d := randomMatcher(t, tinyEncoder(t)), manyOrders(LessonSize+2), orders()[1]
	old := must(m.Read(t.Context(), dialogues, nil))
	before, want := must(old.Track(t.Context(), upTo(d, 1))), proposed(t, old, d, 1)
	same, other := must(m.Read(t.Context(), dialogues, nil)), must(must(New(m.encoder, 2, 9)).Read(t.Context(), dialogues, nil))
	for s, inherits := range map[*Support]bool{same: true, other: false} {
		s.Inherit(old)
		after := must(s.Track(t.Context(), upTo(d, 3)))
		if kept := &after.Turns[0].context[0] == &before.Turns[0].context[0]; kept != inherits {
			t.Errorf("with the same weights: %v; the first turn was kept: %v", inherits, kept)
		}
	}
	if got := proposed(t, same, d, 1); !slices.Equal(got, want) || !slices.Equal(proposed(t, same, d, 3), proposed(t, old, d, 3)) {
		t.Errorf("it proposes\n%q\nand not\n%q", got, want)
	}
}

func TestConcurrentDialoguesGetWhatEachWouldAlone(t *testing.T) {
	m, dialogues := randomMatcher(t, tinyEncoder(t)), orders()
	busy, idle := must(m.Read(t.Context(), dialogues[:4], nil)), must(m.Read(t.Context(), dialogues[:4], nil))
	got := make([][]string, len(dialogues))
	var clients sync.WaitGroup
	for i, d := range dialogues {
		clients.Go(func() {
			for n := range d.Turns {
				got[i] = append(got[i], proposed(t, busy, d, n+1)...)
			}
		})
	}
	clients.Wait()
	for i, d := range dialogues {
		var want []string
		for n := range d.Turns {
			want = append(want, proposed(t, idle, d, n+1)...)
		}
		if !slices.Equal(got[i], want) {
			t.Errorf("%s gets other proposals among others than alone", d.ID)
		}
	}
}

func TestSeveralDialoguesGoOnFromTheirPastsInOneBatch(t *testing.T) {
	m := randomMatcher(t, tinyEncoder(t))
	a, b, c := must(m.turnsOf(orders()[0])), must(m.turnsOf(orders()[1])), must(m.turnsOf(orders()[2]))
	var pasts [3]past
	must(0, m.encode([]reading{{turns: a[:1], past: &pasts[0]}, {turns: c[:3], past: &pasts[2]}}))
	must(0, m.encode([]reading{{turns: a, from: 1, past: &pasts[0]}, {turns: b, past: &pasts[1]}, {turns: c, from: 3, past: &pasts[2]}}))
	for d, turns := range [][]*Turn{a, b, c} {
		for i, alone := range encoded(m, orders()[d]) {
			if off := apart(turns[i].states, alone.states); off != 0 {
				t.Errorf("step %d of dialogue %d is %g from the same alone", i, d, off)
			}
		}
	}
}

func TestSketchesKeepTheNearestOfALargeSet(t *testing.T) {
	s := must(randomMatcher(t, tinyEncoder(t)).Read(t.Context(), orders(), nil))
	state := must(s.Track(t.Context(), said("yes")))
	own := sketchOf(state, state.Last().wants)
	s.examples, s.sketches = slices.Repeat(s.examples, sketched), slices.Repeat(s.sketches, sketched)
	last := len(s.examples) - 1
	s.sketches[last] = own
	if near := s.nearby(state, nil); len(near) != sketched || int(near[sketched-1]) != last {
		t.Errorf("it keeps %d, up to number %d of %d", len(near), near[len(near)-1], last)
	}
	if near := s.nearby(state, func(e *Example) bool { return e == s.examples[0] }); len(near) != sketched || s.examples[near[sketched-1]] != s.examples[0] {
		t.Errorf("of %d usable ones it keeps %d", sketched, len(near))
	}
}
