package matcher

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/hub/hubtest"
	"metatrain/internal/text"
	"metatrain/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// orders are labelled dialogues, written for the tests: six for kites, with calls, and three for a ferry.
var orders = sync.OnceValue(func() []episodes.Dialogue { return must(corpus.Read("testdata/orders.jsonl", corpus.Options{})) })

// upTo returns a dialogue's first turns without their labels, and the calls before the last of them.
func upTo(d episodes.Dialogue, n int) (start episodes.Dialogue) {
	for _, t := range d.Turns[:n] {
		start.Turns = append(start.Turns, episodes.Turn{Speaker: t.Speaker, Text: t.Text})
	}
	start.Lookups = slices.DeleteFunc(slices.Clone(d.Lookups), func(l episodes.Lookup) bool { return l.Before >= n })
	return start
}

const testContext = 16 // so that longer turns have several pieces

// tinyEncoder returns the folder of one with two frozen blocks. It spells a final s as a token of its own.
func tinyEncoder(t *testing.T) string {
	words := "##s . , ?"
	for _, d := range orders() {
		for _, turn := range d.Turns {
			for _, w := range text.Folded(turn.Text) {
				words += " " + strings.TrimSuffix(w, "s")
			}
		}
	}
	return hubtest.DeepEncoder(t, words, tunedBlocks+2, testContext)
}

// randomMatcher returns one in which no weight is 0, as those of LoRA's second matrices are at first.
func randomMatcher(t *testing.T, folder string) *Matcher {
	encoder := must(model.OpenEncoder(t.Context(), folder, model.Device{Kind: "cpu", Threads: 1, CPUPrecision: "fp32"}))
	weights, rng := must(New(encoder, 3, 1)).Weights(), rand.New(rand.NewPCG(1, 2))
	for _, w := range weights {
		for i := range w.Data {
			w.Data[i] += 0.1 * float32(rng.NormFloat64())
		}
	}
	return must(Restore(encoder, weights))
}

// apart returns the largest difference between two vectors. NaN wins.
func apart(a, b []float32) (worst float64) {
	if len(a) != len(b) {
		return math.Inf(1)
	}
	for i := range a {
		worst = max(worst, math.Abs(float64(a[i]-b[i])))
	}
	return worst
}

// encoded returns the last dialogue's turns with their states.
func encoded(m *Matcher, dialogues ...episodes.Dialogue) []*Turn {
	var all [][]*Turn
	for _, d := range dialogues {
		all = append(all, must(m.turnsOf(d)))
	}
	must(0, m.encode(readingsOf(all...)))
	return all[len(all)-1]
}

func said(texts ...string) (d episodes.Dialogue) {
	for i, s := range texts {
		d.Turns = append(d.Turns, episodes.Turn{Speaker: []episodes.Speaker{episodes.User, episodes.System}[i%2], Text: s})
	}
	return d
}

func TestATurnReadsEarlierTurnsOfItsOwnDialogueAlone(t *testing.T) {
	m, dialogues := randomMatcher(t, tinyEncoder(t)), orders()
	d := dialogues[0]
	whole := encoded(m, dialogues[1], d)
	for n := 1; n <= len(d.Turns); n++ {
		for i, turn := range encoded(m, upTo(d, n)) {
			if off := apart(turn.states, whole[i].states); !(off < 1e-4) {
				t.Errorf("step %d of the first %d turns is %g from the same in a batch", i, n, off)
			}
		}
	}
	a, b := encoded(m, said("yes", "thank you")), encoded(m, said("no", "thank you"))
	if off := apart(a[1].states, b[1].states); !(off > 1e-2) {
		t.Errorf("another turn before it moves a turn's states by only %g", off)
	}
}

func describe(s State) (lines []string) {
	for _, turn := range s.Turns {
		line := fmt.Sprintf("%d %q asks %v:", turn.Role, turn.Text, turn.asked)
		for _, m := range turn.Mentions {
			line += fmt.Sprintf(" %q=%d", m.Text, m.Slot)
		}
		lines = append(lines, line)
	}
	for _, m := range s.Values {
		lines = append(lines, fmt.Sprintf("%q=%d", m.Text, m.Slot))
	}
	return append(lines, fmt.Sprint(s.Changed, s.Stale, s.known, s.given, s.fresh, s.unspent, len(s.fields), s.awaited, s.requested))
}

func TestTrackingTurnByTurnEqualsAllAtOnce(t *testing.T) {
	m, dialogues := randomMatcher(t, tinyEncoder(t)), orders()[:6]
	m.network.span.Bias.Value.Buf[0] = -2 // so that it takes some spans for values
	s := must(m.Read(t.Context(), dialogues[:4], nil))
	for _, d := range dialogues[3:] {
		var got State
		for n := 1; n <= len(d.Turns); n++ {
			before := got
			if got = must(s.Track(t.Context(), upTo(d, n))); n > 1 && got.Turns[len(before.Turns)-1] != before.Last() {
				t.Fatalf("turn %d was read again", n-1)
			}
		}
		s.tracker = newTracker()
		want := must(s.Track(t.Context(), upTo(d, len(d.Turns))))
		if !slices.Equal(describe(got), describe(want)) || len(want.Values) == 0 {
			t.Fatalf("turn by turn:\n%s\nat once:\n%s", strings.Join(describe(got), "\n"), strings.Join(describe(want), "\n"))
		}
		vectors := func(t *Turn) []float32 { return slices.Concat(t.Acts[:], t.asks, t.context, t.wants, t.reply) }
		for i, turn := range got.Turns {
			if off := apart(vectors(turn), vectors(want.Turns[i])); !(off < 1e-4) {
				t.Errorf("%s: the heads of step %d are %g apart", d.ID, i, off)
			}
		}
	}
}

func TestALongTurnIsReadWholeOrRefused(t *testing.T) {
	m := randomMatcher(t, tinyEncoder(t))
	long := strings.Repeat("thank you. ", 20) + strings.Repeat("you ", 3*testContext) // sentences, and then more than a piece with no mark
	a, b := encoded(m, said(long+"yes"))[0], encoded(m, said(long+"no"))[0]
	words, width := 20*3+3*testContext+1, m.network.frozen.Width
	if len(a.words) != words || len(a.states) != (1+words)*width || len(a.meanings) != 20+4 {
		t.Fatalf("it has %d words, %d states and %d pieces", len(a.words), len(a.states)/width, len(a.meanings))
	}
	if off := apart(a.states[words*width:], b.states[words*width:]); !(off > 0.1) {
		t.Errorf("another last word moves its state by only %g", off)
	}
	longest := strings.Repeat(" ", LongestTurn-3) + "yes"
	if s, err := m.Track(t.Context(), said(longest)); err != nil || len(s.Last().words) != 1 {
		t.Errorf("a turn at the limit: %v", err)
	}
	over := said("yes", longest+".")
	over.ID = "wordy"
	if _, err := m.Track(t.Context(), over); !errors.Is(err, ErrTooLong) || !strings.Contains(err.Error(), "turn 2") {
		t.Errorf("tracking a turn past the limit: %v", err)
	}
	if _, err := m.Read(t.Context(), []episodes.Dialogue{over}, nil); !errors.Is(err, ErrTooLong) || !strings.Contains(err.Error(), `"wordy"`) {
		t.Errorf("a support set with a turn past the limit: %v", err)
	}
}

func TestRestoreGivesTheMatcherWhoseWeightsWereSaved(t *testing.T) {
	m, d := randomMatcher(t, tinyEncoder(t)), said("yes", "thank you")
	weights := m.Weights()
	again := must(Restore(m.Encoder(), weights))
	if again.rank != m.rank || !reflect.DeepEqual(again.Weights(), weights) {
		t.Error("the weights have changed")
	}
	if got, want := must(again.Track(t.Context(), d)).Last().Acts, must(m.Track(t.Context(), d)).Last().Acts; got != want {
		t.Errorf("the acts are %v, want %v", got, want)
	}
	for _, w := range weights {
		if strings.HasPrefix(w.Name, "h.") && !strings.Contains(w.Name, ".lora_") || w.Name == "wte.weight" {
			t.Errorf("they hold the encoder's %s", w.Name)
		}
	}
	last := len(weights) - 1
	if _, err := Restore(m.Encoder(), weights[:last]); err == nil || !strings.Contains(err.Error(), weights[last].Name) {
		t.Errorf("without %s: %v", weights[last].Name, err)
	}
}

func TestGapsAreWhereAlikeTurnsDiffer(t *testing.T) {
	words := func(s string) (all []word) {
		for w := range strings.FieldsSeq(s) {
			all = append(all, word{folded: w})
		}
		return all
	}
	for _, c := range []struct {
		a, b string
		want [][2]span
	}{
		{"a table for two on monday", "a table for six on friday", [][2]span{{{3, 4}, {3, 4}}, {{5, 6}, {5, 6}}}},
		{"ann , your table is ready", "mary jo lee , your table is ready", [][2]span{{{0, 1}, {0, 3}}}},
		{"we deliver to rye at noon today", "we deliver to new york at noon today", [][2]span{{{3, 4}, {3, 5}}}},
		{"your table is ready", "your table is ready", nil},
		{"your table is ready", "your table is now ready", nil},         // nothing stands in the word's place
		{"see you on monday", "see you on friday", nil},                 // too few agree
		{"a table for two a b c d e", "a table for two v w x y z", nil}, // most differ
		{"", "your table is ready", nil},
	} {
		if got := gaps(words(c.a), words(c.b)); !slices.Equal(got, c.want) {
			t.Errorf("%q and %q: got %v, want %v", c.a, c.b, got, c.want)
		}
	}
}
