package model

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/internal/tokenizer"
)

func dialogue(texts ...string) episodes.Dialogue {
	var d episodes.Dialogue
	for i, text := range texts {
		d.Turns = append(d.Turns, episodes.Turn{Speaker: []episodes.Speaker{episodes.System, episodes.User}[i%2], Text: text})
	}
	return d
}

var testDialogues = []episodes.Dialogue{
	dialogue("Hello, how can I help?", "My kettle leaks.", "Where does it leak?", "At the lid."),
	dialogue("Hello, how can I help?", "The kettle is loud.", "Since when?", "Since Monday.", "I will send someone."),
	dialogue("Good morning.", "I need a new lid.", "Which colour?", "Blue, please."),
}

var testObjective = Objective{LMShare: 0.3, ChoiceWeight: 1, TokenBudget: 4096}

// newTestModel returns a model whose weights are large enough for every input to matter.
func newTestModel(t *testing.T, context int, dropout float32) *Model {
	t.Helper()
	return newVariant(t, func(c *Config) { c.Context, c.Dropout = context, dropout })
}

// variants are the kinds of model that must all decode, score and differentiate consistently.
var variants = map[string]func(*Config){
	"default": func(*Config) {},
	"copying": func(c *Config) { c.Copy = true },
	"GRTr's":  func(c *Config) { c.NoMemory, c.History = true, 2 },
	"LoRA":    func(c *Config) { c.LoRA = LoRA{Rank: 3, Targets: []string{"attn", "h.1"}} },
	"Llama":   asLlama,
	"Qwen2, copying, with LoRA": func(c *Config) {
		asLlama(c)
		c.Llama.Biases, c.Llama.Untied, c.Copy, c.LoRA.Rank = true, true, true, 2
	},
}

func asLlama(c *Config) { c.Family, c.Heads, c.Llama.KeyValueHeads, c.Context = FamilyLlama, 4, 2, 512 }

func eachVariant(t *testing.T, check func(*testing.T, *Model)) {
	for name, change := range variants {
		t.Run(name, func(t *testing.T) { check(t, newVariant(t, change)) })
	}
}

func newVariant(t *testing.T, change func(*Config)) *Model {
	t.Helper()
	c := Config{Layers: 2, Width: 24, Heads: 3, Context: 128, Vocabulary: 280}
	change(&c)
	m := must(New(c, testDialogues, Device{}, 1))
	if c.Family == FamilyLlama { // as plain text, which is how a pretrained one reads
		m = m.declare(m.Config(), must(tokenizer.ParsePlain(m.tokenizer.JSON())), sharesNothing).inherit(m)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for _, p := range m.params.List {
		values := p.Download(m.params.Device)
		for i := range values {
			values[i] += float32(0.15 * rng.NormFloat64())
		}
		m.params.Device.Upload(p.Value.Buf, values)
	}
	return m
}

// onHost returns a copy of a buffer that may be on a GPU.
func (m *Model) onHost(buf kernel.Buf) []float32 { return kernel.Read(m.params.Device, buf) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(b)) }

func (m *Model) weighted(ds ...episodes.Dialogue) (trees []Tree) {
	for _, d := range ds {
		tree := m.Tree(d.Turns)
		for i := range tree {
			tree[i].Weight = 1
		}
		trees = append(trees, tree)
	}
	return trees
}

func TestCachedDecodingEqualsTheFullPass(t *testing.T) { eachVariant(t, checkCachedDecoding) }

func checkCachedDecoding(t *testing.T, m *Model) {
	history := testDialogues[0].Turns[:3]
	for _, memory := range []*Memory{nil, must(m.Remember(t.Context(), testDialogues[1:])), must(m.RememberWith(t.Context(), testDialogues[1:], Reading{Prefix: 80}))} {
		checked := 0
		type seen struct {
			tokens []int32
			p      float32
		}
		var all []seen
		must(m.Generate(t.Context(), Request{
			History: history, Speaker: episodes.User, Memory: memory, Samples: 5, Temperature: 1, TopP: 1, MaxTokens: 6,
			Rand: rand.New(rand.NewPCG(2, 2)),
			Mask: func(prefix []int32, weights []float32) {
				token := int32('a' + len(all)%26)
				all = append(all, seen{append(slices.Clone(prefix), token), weights[token]})
			},
		}))
		surprise := func(tokens []int32) float64 {
			reply := Segment{Speaker: episodes.User, Tokens: append([]int32{m.format.marks[0]}, tokens...), Weight: 1}
			bits, _, err := m.Surprise([]Tree{append(m.Tree(history), reply)}, memory)
			return must(bits, err)
		}
		for _, s := range all {
			want := surprise(s.tokens) - surprise(s.tokens[:len(s.tokens)-1])
			if got := -math.Log2(float64(s.p)); !near(got, want, 1e-4) {
				t.Errorf("after %v: %g bits when decoding, %g in the full pass", s.tokens, got, want)
			}
			checked++
		}
		if checked < 15 {
			t.Errorf("only %d distributions were compared", checked)
		}
	}
}

func TestABranchEqualsItsOwnSequence(t *testing.T) {
	m := newTestModel(t, 128, 0)
	history, replies := testDialogues[0].Turns[:3], []string{"At the lid.", "", "Since Monday, I think."}
	together := must(m.Rank(history, episodes.User, replies))
	for i, reply := range replies {
		// As a trunk, with the same reply as its rival.
		tree := m.Tree(append(slices.Clone(history), episodes.Turn{Speaker: episodes.User, Text: reply}))
		tree[3].Rivals = [][]int32{tree[3].Tokens}
		alone := must(m.score([]window{{tree: tree}}, nil)).scores.Read(nil)[0]
		if !near(together[i], float64(alone), 1e-5) {
			t.Errorf("%q scores %g as a branch and %g as a trunk", reply, together[i], alone)
		}
	}
}

func TestTrainingMemoryIsTheOtherDialogues(t *testing.T) {
	m := newTestModel(t, 32, 0) // so short that dialogues have several windows
	loss := must(m.Gradient([][]Tree{m.weighted(testDialogues...)}, testObjective, 0))
	want := 0.0
	for i, d := range testDialogues {
		others := must(m.Remember(t.Context(), slices.Delete(slices.Clone(testDialogues), i, i+1)))
		bits, _, err := m.Surprise(m.weighted(d), others)
		want += must(bits, err) * math.Ln2
	}
	if !near(loss.Mixed, want, 1e-5) || near(loss.Mixed, loss.LM, 1e-3) {
		t.Errorf("the episode's loss is %g (%g without memory), but leaving one out gives %g", loss.Mixed, loss.LM, want)
	}
	if alone := must(m.Gradient([][]Tree{m.weighted(testDialogues[0])}, testObjective, 0)); alone.Mixed != alone.LM {
		t.Errorf("a dialogue on its own used a memory: %+v", alone)
	}
}

func TestPartsOfABatchAddUp(t *testing.T) {
	m := newTestModel(t, 128, 0)
	whole := testObjective
	whole.LMShare = 1 // the memory, which a part does shrink, then has no say
	must(m.Gradient([][]Tree{m.weighted(testDialogues...)}, whole, 0))
	want := m.onHost(m.params.Grads)
	parts := whole
	parts.TokenBudget = 16
	must(m.Gradient([][]Tree{m.weighted(testDialogues...)}, parts, 0))
	for i, got := range m.onHost(m.params.Grads) {
		if !near(float64(got), float64(want[i]), 1e-5) {
			t.Fatalf("gradient %d is %g in parts and %g whole", i, got, want[i])
		}
	}
}

func TestASeedRepeatsItsDropout(t *testing.T) {
	m := newTestModel(t, 128, 0.2)
	gradient := func(seed uint64) []float32 {
		must(m.Gradient([][]Tree{m.weighted(testDialogues...)}, testObjective, seed))
		return m.onHost(m.params.Grads)
	}
	first, held := gradient(1), m.arena.Bytes()
	if !slices.Equal(first, gradient(1)) || slices.Equal(first, gradient(2)) {
		t.Error("want the same gradient for the same seed, and another for another")
	}
	if m.arena.Bytes() != held {
		t.Errorf("the arena grew from %d to %d bytes on the same batch", held, m.arena.Bytes())
	}
}

func TestALongDialogueLosesItsOldestTurns(t *testing.T) {
	m := newTestModel(t, 64, 0)
	surprise := func(turn int) float64 {
		d := dialogue(slices.Repeat([]string{"one two"}, 20)...)
		if turn >= 0 {
			d.Turns[turn].Text = "two one"
		}
		tree := m.Tree(d.Turns)
		tree[19].Weight = 1
		bits, _, err := m.Surprise([]Tree{tree}, nil)
		return must(bits, err)
	}
	if surprise(0) != surprise(-1) || surprise(18) == surprise(-1) {
		t.Error("want the last turn's score to depend on the turn before it, and not on the first")
	}
	long := dialogue("hi", strings.Repeat("ä long turn ", 50))
	for _, history := range [][]episodes.Turn{nil, long.Turns} {
		memory := must(m.Remember(t.Context(), []episodes.Dialogue{long, {}}))
		found := must(m.Generate(t.Context(), Request{History: history, Speaker: episodes.User, Memory: memory, Temperature: 1, MaxTokens: 999, Nearest: 3}))
		if !slices.Equal(found.Nearest, []string{long.Turns[1].Text}) {
			t.Errorf("retrieved %q", found.Nearest)
		}
		if scores := must(m.Rank(history, episodes.User, []string{"a", long.Turns[1].Text})); len(scores) != 2 {
			t.Errorf("got the scores %v for two replies", scores)
		}
	}
}

func TestTheNearestContextIsItself(t *testing.T) {
	m := newTestModel(t, 128, 0)
	memory := must(m.Remember(t.Context(), testDialogues))
	for _, d := range testDialogues {
		found := must(m.Generate(t.Context(), Request{History: d.Turns[:3], Speaker: episodes.User, Memory: memory, Temperature: 1, MaxTokens: 1, Nearest: 2}))
		if len(found.Nearest) != 2 || found.Nearest[0] != d.Turns[3].Text {
			t.Errorf("retrieved %q, want %q first", found.Nearest, d.Turns[3].Text)
		}
	}
}

func TestAMaskConstrainsEveryReply(t *testing.T) {
	m := newTestModel(t, 128, 0)
	r := Request{Speaker: episodes.System, Samples: 8, Temperature: 1, TopP: 0.9, MaxTokens: 5, Rand: rand.New(rand.NewPCG(1, 1))}
	r.Mask = func(_ []int32, weights []float32) { clear(weights[:'0']); clear(weights['9'+1:]) }
	found := must(m.Generate(t.Context(), r))
	for _, reply := range append(found.Samples, found.Greedy) {
		if len(reply) != 5 || strings.Trim(reply, "0123456789") != "" {
			t.Errorf("got %q, want five digits", reply)
		}
	}
	r.Mask = func(_ []int32, weights []float32) { clear(weights) }
	if _, err := m.Generate(t.Context(), r); err == nil {
		t.Error("a mask that allows nothing gave no error")
	}
}

func TestADroppedCloneIsFreed(t *testing.T) {
	m := newTestModel(t, 64, 0)
	m = must(Restore(m.Config(), m.Contents(), Device{Kind: "cpu"})) // whose memory is Go's
	clone := m.Clone()
	must(clone.Gradient([][]Tree{m.weighted(testDialogues...)}, testObjective, 0))
	must(clone.Generate(t.Context(), Request{Speaker: episodes.User, Temperature: 1, MaxTokens: 1}))
	weights := weak.Make(&clone.params.Values[0])
	// Gorgonia's pools take two collections to empty, and the goroutine that decoded may not have ended yet.
	for try := 0; try < 100 && weights.Value() != nil; try++ {
		runtime.Gosched()
		runtime.GC()
	}
	if weights.Value() != nil {
		t.Error("its weights are still held, so an evaluation would grow with every support set")
	}
	runtime.KeepAlive(m)
}

func TestRestoreChecksShapes(t *testing.T) {
	m := newTestModel(t, 64, 0)
	if back := must(Restore(m.Config(), m.Contents(), Device{})); !slices.Equal(back.onHost(back.params.Values), m.onHost(m.params.Values)) {
		t.Error("the weights changed")
	}
	huge := m.Config()
	huge.Width, huge.Layers = 3*4096, 256
	if _, err := Restore(huge, m.Contents(), Device{}); err == nil || !strings.Contains(err.Error(), "wte.weight has the shape") {
		t.Errorf("got %v, want the tensor named", err)
	}
}
