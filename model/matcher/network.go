package matcher

import (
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
	featureWidth = 128
	scorerWidth  = 96

	longestSpan = 14 // words
	dropRate    = 0.1
)

// network is a sentence encoder whose top blocks have LoRA and read the turn before, and four heads.
// It names no slot and no domain: the heads only compare a dialogue with its support set.
type network struct {
	frozen, tuned *backbone.BERT
	low           int // the first tuned block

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
	// The scorer weighs a support turn as the next one.
	compare, weigh, score, direct ops.Affine
	// replies is nil unless the matcher has learned from dialogues with no labels: see reply_scorer.go.
	replies *replyScorer
}

func declareNetwork(d *declarer, frozen *backbone.BERT) *network {
	w := frozen.Width
	n := &network{frozen: frozen, tuned: backbone.NewBERT(d, frozen.Config), low: d.low}
	n.roles, n.shapes = d.table("turn_roles", int(roleCount), w), d.table("word_shapes", shapeCount, w)
	for block := n.low; block < frozen.Layers; block++ {
		n.earlier = append(n.earlier, d.table(numbered("earlier", block), 2, 3*w))
	}
	d.heads = len(d.params.List)

	n.word, n.widths = d.linear("tagger.word", w, wordWidth), d.table("tagger.widths", longestSpan, spanWidth)
	for i := range n.hints {
		n.hints[i] = d.table(numbered("tagger.hints", i), hintLevels, wordWidth)
	}
	n.start, n.end = d.linear("tagger.start", wordWidth, spanWidth), d.linear("tagger.end", wordWidth, spanWidth)
	n.inside, n.span = d.linear("tagger.inside", wordWidth, spanWidth), d.linear("tagger.span", spanWidth, 1)

	n.mention, n.slot = d.linear("slots.mention", 3*w, mentionWidth), d.linear("slots.vector", mentionWidth, slotWidth)

	n.turn, n.acts = d.linear("acts.turn", 2*w, turnWidth), d.linear("acts.logits", turnWidth, int(actCount))
	n.asks, n.reply = d.linear("views.asks", turnWidth, slotWidth), d.linear("views.reply", turnWidth, viewWidth)
	n.context, n.wants = d.linear("views.context", turnWidth, viewWidth), d.linear("views.wants", turnWidth, viewWidth)

	n.compare, n.weigh = d.linear("scorer.compare", featureWidth, scorerWidth), d.linear("scorer.weigh", scorerWidth, scorerWidth/2)
	n.score, n.direct = d.linear("scorer.score", scorerWidth/2, 2), d.linear("scorer.direct", featureWidth, 2)
	return n
}

// batch is what the graphs read. Rows of tokens, and then rows of words, lie end to end with no padding.
type batch struct {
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
	states        []float32     // [words, width]

	hints                [hintCount][]int32 // [words]
	starts, ends, widths []int32            // [spans]
	spans                []kernel.Span      // of words
	mentions             []kernel.Span      // three each: the first word, the last, and all with a field's key
	turns                []kernel.Span      // two each: the opening token, and all words
	before, replies      []kernel.Span      // [choices]: the turn before each of the system's, and that turn
	features             []float32          // [pairs, featureWidth]

	seed    uint64
	ownLoss func(x, dx []float32) // of the states for HeadGradient, or of the scores for a Policy
	classes *Classes              // nil when episodes teach
	targets
}

// pass adds parts of the network to one graph.
type pass struct {
	*ops.Graph
	*network
	in       *batch
	training bool
}

// lower returns the states below the tuned blocks, [tokens, width]; the encoder's own vector of each
// piece that was said, [pieces, width]; and each word's embedding out of context, [words, width].
func (p pass) lower() (below, meanings, senses *ops.Node) {
	all, spoken := backbone.Pass{Graph: p.Graph, In: &p.in.all}, backbone.Pass{Graph: p.Graph, In: &p.in.spoken}
	below = p.frozen.Blocks(all, p.frozen.Embed(all), 0, p.low, nil)
	top := p.frozen.Blocks(spoken, p.Gather(below, &p.in.spoken.Kept), p.low, p.frozen.Layers, nil)
	embedded := p.Embed(ops.Lookup{Table: p.frozen.Tokens, Rows: &p.in.all.Tokens})
	return below, p.Normalize(p.Pool(top, &p.in.pieces, 1)), p.Pool(embedded, &p.in.words, 1)
}

// upper returns the words' states, [words, width]. In each block a turn reads itself and the turn
// before, so it sees as many turns back as there are tuned blocks, and never a later one.
// It also returns each block's queries, keys and values.
func (p pass) upper() (states *ops.Node, qkvs []*ops.Node) {
	x := p.Add(p.Input(p.frozen.Width, &p.in.below), p.Embed(ops.Lookup{Table: p.roles, Rows: &p.in.roles}, ops.Lookup{Table: p.shapes, Rows: &p.in.shapes}))
	x = p.tuned.Blocks(backbone.Pass{Graph: p.Graph}, x, p.low, p.tuned.Layers, func(qkv *ops.Node, heads ops.Heads, block int) *ops.Node {
		if qkvs = append(qkvs, qkv); !p.training {
			qkv = p.Append(qkv, &p.in.past[block-p.low])
		}
		paired := p.Gather(qkv, &p.in.paired, ops.Lookup{Table: p.earlier[block-p.low], Rows: &p.in.isEarlier})
		return p.Gather(p.Attention(paired, heads, &p.in.pairs, nil), &p.in.own)
	})
	return p.Pool(x, &p.in.words, 1), qkvs
}

// cached stands for upper, where the host holds the states.
func (p pass) cached() *ops.Node { return p.Input(p.frozen.Width, &p.in.states) }

// spanLogits returns whether each span is a value, [spans, 1].
func (p pass) spanLogits(states *ops.Node) *ops.Node {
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
func (p pass) mentionVectors(states *ops.Node) *ops.Node {
	hidden := p.GELU(p.Linear(p.drop(p.Pool(states, &p.in.mentions, 3)), p.mention, nil))
	return p.Normalize(p.Linear(hidden, p.slot, nil))
}

// turnHeads has a row for each turn. All but the acts, which are logits, have length 1.
type turnHeads struct{ acts, asks, context, wants, reply *ops.Node }

func (p pass) turnHeads(states *ops.Node) turnHeads {
	hidden := p.GELU(p.Linear(p.drop(p.Pool(states, &p.in.turns, 2)), p.turn, nil)) // [turns, turnWidth]
	view := func(layer ops.Affine) *ops.Node { return p.Normalize(p.Linear(hidden, layer, nil)) }
	return turnHeads{p.Linear(hidden, p.acts, nil), view(p.asks), view(p.context), view(p.wants), view(p.reply)}
}

// readingLoss trains all but the scorer.
func (p pass) readingLoss(states *ops.Node) *ops.Node {
	t := &p.in.targets
	spans, mentions, turns := p.spanLogits(states), p.mentionVectors(states), p.turnHeads(states)
	contexts, replies := p.Pool(turns.context, &p.in.before, 1), p.Pool(turns.reply, &p.in.replies, 1)       // [choices, viewWidth]
	next := p.Add(p.Products(contexts, contexts), p.Products(p.Pool(turns.wants, &p.in.before, 1), replies)) // [choices, choices]
	return p.Total(
		p.HostLoss(spans, t.spans.logistic(1, 0)),
		p.HostLoss(turns.acts, t.acts.logistic(1, 0)),
		p.HostLoss(p.Products(mentions, mentions), t.sameSlot.logistic(sharpness, -sharpness/2)),
		p.HostLoss(p.Products(turns.asks, mentions), t.asked.logistic(sharpness, -sharpness/2)),
		p.HostLoss(p.Products(replies, replies), t.sameMove.logistic(sharpness, -sharpness/2)),
		p.HostLoss(next, t.next.choice(nextSharpness)),
	)
}

// scores returns [pairs, 2]: a support turn's logit as the next one, and the logit that the dialogue is in scope for it.
func (p pass) scores() *ops.Node {
	x := p.Input(featureWidth, &p.in.features)
	hidden := p.GELU(p.Linear(p.GELU(p.Linear(x, p.compare, nil)), p.weigh, nil))
	return p.Linear(hidden, p.score, p.Linear(x, p.direct, nil))
}

func (p pass) drop(x *ops.Node) *ops.Node {
	if !p.training {
		return x
	}
	return p.Dropout(x, dropRate, &p.in.seed)
}

// These turn cosines into logits.
const (
	sharpness     = 12
	nextSharpness = 8
)
