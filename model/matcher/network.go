package matcher

import (
	"fmt"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/model/internal/backbone"
)

// The widths of the heads.
const (
	wordWidth    = 192
	spanWidth    = 64
	mentionWidth = 160
	slotWidth    = 96 // of the vectors that tell slots apart
	turnWidth    = 192
	viewWidth    = 64 // of the vectors that compare turns

	featureWidth, scorerWidth           = 128, 96
	replyFeatureWidth, replyScorerWidth = 88, 48

	tunedBlocks = 4  // how many of the encoder's top blocks have LoRA
	longestSpan = 14 // words
	dropRate    = 0.1
)

// network is a sentence encoder whose top blocks have LoRA and read the turn before, and four heads.
// It names no slot and no domain: the heads only compare a dialogue with its support set.
type network struct {
	frozen, tuned *backbone.BERT
	low           int // the first tuned block
	heads         int // the first of the parameters that is a head's

	roles, shapes *ops.Param   // added to the first tuned block's input
	earlier       []*ops.Param // added to the queries, keys and values of the turn before, in each tuned block

	// The tagger scores each span of words.
	word, start, end, inside, span ops.Affine
	hints                          [hintCount]*ops.Param
	widths                         *ops.Param
	// Two mentions fill the same slot if their vectors are close.
	mention, slot ops.Affine
	// A turn has acts, and vectors for what it asks for, the situation that it leaves, the reply that it
	// calls for, and what it does as a reply.
	turn, acts, asks, context, wants, reply ops.Affine
	scorers                                 map[string]*scorer
}

// scorer weighs a support turn as the next one, by some features of the two dialogues.
type scorer struct{ compare, weigh, score, direct ops.Affine }

// The scorers, by their parameters' names.
const (
	// turnScorer gives two logits: that the turn comes next, and that the dialogue is in scope for it.
	turnScorer = "scorer"
	// replyScorer gives one, which adds to an option's prior. A matcher has it if it has learned from dialogues with no labels.
	replyScorer = "replies"
)

func declareNetwork(d *declarer, replies bool) *network {
	frozen, w := d.encoder.BERT, d.encoder.Width
	n := &network{frozen: frozen, tuned: backbone.NewBERT(d, frozen.Config), low: max(0, frozen.Layers-tunedBlocks)}
	n.roles, n.shapes = d.table("turn_roles", int(roleCount), w), d.table("word_shapes", shapeCount, w)
	for block := n.low; block < frozen.Layers; block++ {
		n.earlier = append(n.earlier, d.table(fmt.Sprint("earlier.", block), 2, 3*w))
	}
	n.heads = len(d.params.List)

	n.word, n.widths = d.linear("tagger.word", w, wordWidth), d.table("tagger.widths", longestSpan, spanWidth)
	for i := range n.hints {
		n.hints[i] = d.table(fmt.Sprint("tagger.hints.", i), hintLevels, wordWidth)
	}
	n.start, n.end = d.linear("tagger.start", wordWidth, spanWidth), d.linear("tagger.end", wordWidth, spanWidth)
	n.inside, n.span = d.linear("tagger.inside", wordWidth, spanWidth), d.linear("tagger.span", spanWidth, 1)

	n.mention, n.slot = d.linear("slots.mention", 3*w, mentionWidth), d.linear("slots.vector", mentionWidth, slotWidth)

	n.turn, n.acts = d.linear("acts.turn", 2*w, turnWidth), d.linear("acts.logits", turnWidth, int(actCount))
	n.asks, n.reply = d.linear("views.asks", turnWidth, slotWidth), d.linear("views.reply", turnWidth, viewWidth)
	n.context, n.wants = d.linear("views.context", turnWidth, viewWidth), d.linear("views.wants", turnWidth, viewWidth)

	n.scorers = map[string]*scorer{turnScorer: declareScorer(d, turnScorer, featureWidth, scorerWidth, 2)}
	if replies {
		n.scorers[replyScorer] = declareScorer(d, replyScorer, replyFeatureWidth, replyScorerWidth, 1)
	}
	return n
}

func declareScorer(d *declarer, name string, in, width, out int) *scorer {
	return &scorer{d.linear(name+".compare", in, width), d.linear(name+".weigh", width, width/2), d.linear(name+".score", width/2, out), d.linear(name+".direct", in, out)}
}

// batch is what the graphs read. Rows of tokens, and then rows of words, lie end to end with no padding.
type batch struct {
	tokenBatch
	wordBatch
	targets
	features []float32             // [turns, a scorer's features]
	ownLoss  func(x, dx []float32) // of a scorer's outputs, or of the states for HeadGradient
	classes  *Classes              // nil when episodes teach
	seed     uint64
}

// tokenBatch is the encoder's input.
type tokenBatch struct {
	all, spoken backbone.Input // a tree for each piece of each turn, and for those that were said
	pieces      []kernel.Span  // of spoken's rows
	below       []float32      // [tokens, width]: what the frozen blocks give

	roles, shapes []int32       // [tokens]
	pairs         kernel.Forest // a tree for each piece with the one before it
	paired        []int32       // the token of each row of pairs
	isEarlier     []int32       // 1 for a row of the piece before
	own           []int32       // each token's row in its own pair
	past          past          // [rows, 3·width]: those of pieces that were encoded earlier, which follow the tokens' rows
	lasts         []kernel.Span // the last piece of each dialogue that has a past
	lastRows      []int32       // any one row, and then theirs
	words         []kernel.Span // of tokens. Each turn's first is the token that opens it
}

// wordBatch is the heads' input.
type wordBatch struct {
	states               []float32          // [words, width]
	hints                [hintCount][]int32 // [words]
	starts, ends, widths []int32            // [spans]
	spans                []kernel.Span      // of words
	mentions             []kernel.Span      // three each: the first word, the last, and all with a field's key
	turns                []kernel.Span      // two each: the opening token, and all words
}

// pass adds parts of the network to one graph.
type pass struct {
	*ops.Graph
	*network
	in       *batch
	training bool
	losses   []*ops.Node
}

// lower returns the states below the tuned blocks, [tokens, width]; the encoder's own vector of each
// piece that was said, [pieces, width]; and each word's embedding out of context, [words, width].
func (p *pass) lower() []*ops.Node {
	all, spoken := backbone.Pass{Graph: p.Graph, In: &p.in.all}, backbone.Pass{Graph: p.Graph, In: &p.in.spoken}
	below := p.frozen.Blocks(all, p.frozen.Embed(all), 0, p.low, nil)
	top := p.frozen.Blocks(spoken, p.Gather(below, &p.in.spoken.Kept), p.low, p.frozen.Layers, nil)
	embedded := p.Embed(ops.Lookup{Table: p.frozen.Tokens, Rows: &p.in.all.Tokens})
	return []*ops.Node{below, p.Normalize(p.Pool(top, &p.in.pieces, 1)), p.Pool(embedded, &p.in.words, 1)}
}

// upper returns the words' states, [words, width]. In each block a turn reads itself and the turn
// before, so it sees as many turns back as there are tuned blocks, and never a later one.
// Outside training, it also returns each block's queries, keys and values in the dialogues' last pieces.
func (p *pass) upper() (states *ops.Node, pasts []*ops.Node) {
	x := p.Add(p.Input(p.frozen.Width, &p.in.below), p.Embed(ops.Lookup{Table: p.roles, Rows: &p.in.roles}, ops.Lookup{Table: p.shapes, Rows: &p.in.shapes}))
	x = p.tuned.Blocks(backbone.Pass{Graph: p.Graph}, x, p.low, p.tuned.Layers, func(qkv *ops.Node, heads ops.Heads, block int) *ops.Node {
		if !p.training {
			pasts, qkv = append(pasts, p.Gather(qkv, &p.in.lastRows)), p.Append(qkv, &p.in.past[block-p.low])
		}
		paired := p.Gather(qkv, &p.in.paired, ops.Lookup{Table: p.earlier[block-p.low], Rows: &p.in.isEarlier})
		return p.Gather(p.Attention(paired, heads, &p.in.pairs, nil), &p.in.own)
	})
	return p.Pool(x, &p.in.words, 1), pasts
}

// cached stands for upper, where the host holds the states.
func (p *pass) cached() *ops.Node { return p.Input(p.frozen.Width, &p.in.states) }

// spanLogits returns whether each span is a value, [spans, 1].
func (p *pass) spanLogits(states *ops.Node) *ops.Node {
	var hints []ops.Lookup
	for i, table := range p.hints {
		hints = append(hints, ops.Lookup{Table: table, Rows: &p.in.hints[i]})
	}
	words := p.drop(p.GELU(p.Linear(states, p.word, p.Embed(hints...)))) // [words, wordWidth]
	edges := p.Add(p.Gather(p.Linear(words, p.start, nil), &p.in.starts), p.Gather(p.Linear(words, p.end, nil), &p.in.ends))
	whole := p.Add(p.Pool(p.Linear(words, p.inside, nil), &p.in.spans, 1), p.Embed(ops.Lookup{Table: p.widths, Rows: &p.in.widths}))
	return p.Linear(p.GELU(p.Add(edges, whole)), p.span, nil)
}

// mentionVectors returns [mentions, slotWidth], of length 1.
func (p *pass) mentionVectors(states *ops.Node) *ops.Node {
	hidden := p.GELU(p.Linear(p.drop(p.Pool(states, &p.in.mentions, 3)), p.mention, nil))
	return p.Normalize(p.Linear(hidden, p.slot, nil))
}

// turnHeads has a row for each turn. All but the acts, which are logits, have length 1.
type turnHeads struct{ acts, asks, context, wants, reply *ops.Node }

func (p *pass) turnHeads(states *ops.Node) turnHeads {
	hidden := p.GELU(p.Linear(p.drop(p.Pool(states, &p.in.turns, 2)), p.turn, nil)) // [turns, turnWidth]
	view := func(layer ops.Affine) *ops.Node { return p.Normalize(p.Linear(hidden, layer, nil)) }
	return turnHeads{p.Linear(hidden, p.acts, nil), view(p.asks), view(p.context), view(p.wants), view(p.reply)}
}

// scores returns a row for each row of features.
func (p *pass) scores(name string) *ops.Node {
	s := p.scorers[name]
	x := p.Input(s.direct.Weight.Value.Rows, &p.in.features)
	hidden := p.GELU(p.Linear(p.GELU(p.Linear(x, s.compare, nil)), s.weigh, nil))
	return p.Linear(hidden, s.score, p.Linear(x, s.direct, nil))
}

// learnReading adds the losses of all heads but the scorers.
func (p *pass) learnReading(states *ops.Node) {
	if p.in.classes != nil {
		p.learnClasses(states)
		return
	}
	t := &p.in.targets
	spans, mentions, turns := p.spanLogits(states), p.mentionVectors(states), p.turnHeads(states)
	contexts, replies := p.Pool(turns.context, &t.before, 1), p.Pool(turns.reply, &t.replies, 1)          // [moves, viewWidth]
	next := p.Add(p.Products(contexts, contexts), p.Products(p.Pool(turns.wants, &t.before, 1), replies)) // [moves, moves]
	p.learn(spans, t.values.logistic(1, 0))
	p.learn(turns.acts, t.acts.logistic(1, 0))
	p.learn(p.Products(mentions, mentions), t.sameSlot.logistic(sharpness, -sharpness/2))
	p.learn(p.Products(turns.asks, mentions), t.asked.logistic(sharpness, -sharpness/2))
	p.learn(p.Products(replies, replies), t.sameMove.logistic(sharpness, -sharpness/2))
	p.learn(next, t.next.choice(nextSharpness))
}

// learnClasses is learnReading with classes in place of comparisons.
func (p *pass) learnClasses(states *ops.Node) {
	t, c, turns := &p.in.targets, p.in.classes, p.turnHeads(states)
	p.learn(p.spanLogits(states), t.values.logistic(1, 0))
	p.learn(turns.acts, t.acts.logistic(1, 0))
	p.learn(p.mentionVectors(states), c.Slots.loss(&t.slotClasses, slotWidth))
	p.learn(turns.asks, c.Slots.loss(&t.askedClasses, slotWidth))
	p.learn(p.Pool(turns.context, &t.before, 1), c.Moves.loss(&t.moveClasses, viewWidth))
	p.learn(p.Pool(turns.wants, &t.before, 1), c.Moves.loss(&t.moveClasses, viewWidth))
	p.learn(p.Pool(turns.reply, &t.replies, 1), c.Moves.loss(&t.moveClasses, viewWidth))
}

func (p *pass) learn(x *ops.Node, loss func(x, dx []float32)) {
	p.losses = append(p.losses, p.HostLoss(x, loss))
}

// learnOwn adds the batch's ownLoss, in a graph with no outputs.
func (p *pass) learnOwn(x *ops.Node) []*ops.Node {
	p.learn(x, func(x, dx []float32) { p.in.ownLoss(x, dx) })
	return nil
}

func (p *pass) drop(x *ops.Node) *ops.Node {
	if !p.training {
		return x
	}
	return p.Dropout(x, dropRate, &p.in.seed)
}

// These turn cosines into logits.
const sharpness, nextSharpness = 12, 8

// likeness turns a cosine into the logit that two things are the same.
func likeness(cosine float32) float32 { return sharpness * (cosine - 0.5) }
