package matcher

import (
	"slices"

	"metatrain/internal/ops"
	"metatrain/model"
)

// Gradient sets the parameters' gradients to those of a batch's mean loss. In an episode, which comes
// from Trees, each dialogue is a query whose support set is all the others. Of the objective it reads
// only the parts.
func (m *Matcher) Gradient(batch [][]model.Tree, o model.Objective, seed uint64) (loss model.Loss, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.beginStep(seed)
	for i, trees := range batch {
		if o.Parts > 1 && i%o.Parts != o.Part {
			continue
		}
		if trees[0][0].Speaker != "" { // they come from ReplyTrees
			own, words, err := m.learnEpisode(trees, 1/float64(len(batch)))
			if err != nil {
				return loss, err
			}
			loss.Mixed, loss.LM, loss.Weight, loss.Tokens = loss.Mixed+own, loss.LM+own, loss.Weight+1/float64(len(batch)), loss.Tokens+words
			continue
		}
		e, err := m.episodeOf(trees, 1/float32(len(batch)))
		if err != nil {
			return loss, err
		}
		if !slices.ContainsFunc(e.dialogues[:e.own], func(turns []*Turn) bool { return len(movesOf(0, turns)) > 0 }) {
			withoutMeanings(e.dialogues)
		}
		m.in.seed = seed + uint64(i)<<32
		if err := m.learnReading(e); err != nil {
			return loss, err
		}
		reading, tokens := m.in.readingLoss(), len(m.in.all.Tokens)
		if err := m.learnScoring(e); err != nil {
			return loss, err
		}
		loss.Mixed, loss.LM, loss.Choice = loss.Mixed+reading+m.in.scorer.sum, loss.LM+reading, loss.Choice+m.in.scorer.sum*float64(len(batch))
		loss.Weight, loss.Choices, loss.Tokens = loss.Weight+1/float64(len(batch)), loss.Choices+1, loss.Tokens+tokens
	}
	return loss, nil
}

// episode is labelled dialogues of one domain, and then openings from others, which are out of scope.
type episode struct {
	dialogues [][]*Turn
	weights   []float32
	own       int // how many are of the domain
}

// usersOnly is the weight of a corpus that has the user's turns alone, whose labels are the least sure.
const usersOnly = 0.3

func (m *Matcher) episodeOf(trees []model.Tree, weight float32) (e episode, err error) {
	var strangers [][]*Turn
	for _, tree := range trees {
		for i, d := range tree[0].Annotated {
			turns, err := m.turnsOf(d)
			switch {
			case err != nil:
				return e, err
			case i > 0:
				strangers = append(strangers, turns)
			case !slices.ContainsFunc(turns, func(t *Turn) bool { return t.Role == System }):
				e.dialogues, e.weights = append(e.dialogues, turns), append(e.weights, weight*tree[0].Weight*usersOnly)
			default:
				e.dialogues, e.weights = append(e.dialogues, turns), append(e.weights, weight*tree[0].Weight)
			}
		}
	}
	e.own, e.dialogues, e.weights = len(e.dialogues), append(e.dialogues, strangers...), append(e.weights, make([]float32, len(strangers))...)
	return e, nil
}

func (e episode) readings() (readings []reading, l lexicon) {
	for i, turns := range e.dialogues {
		if readings = append(readings, reading{turns: turns}); i < e.own {
			readings[i].own = lexiconOf(turns)
		}
	}
	return readings, lexiconOf(e.dialogues[:e.own]...)
}

// learnReading adds the gradient of all but the scorer's loss, and leaves the turns encoded.
func (m *Matcher) learnReading(e episode) (err error) {
	why := trainingHeads
	if m.in.classes != nil || slices.ContainsFunc(m.params.List[:m.heads], func(p *ops.Param) bool { return !p.Frozen }) {
		why, err = trainingAll, m.encodeBelow(e.dialogues)
	} else {
		_, err = m.encode(e.dialogues)
	}
	if err != nil {
		return err
	}
	m.in.packWords(e.readings())
	m.in.packTargets(e.dialogues, e.weights)
	if m.in.classes != nil {
		why = trainingClasses
		m.in.packClasses(e.dialogues, e.weights)
	}
	out, err := m.run(why)
	if err == nil && why != trainingHeads {
		m.keepStates(e.dialogues, out[0])
	}
	return err
}

// learnScoring adds the scorer's gradient. Its features come from the other heads' own answers, mistakes
// and all, as they will in use.
func (m *Matcher) learnScoring(e episode) error {
	var moves [][]move
	for d, turns := range e.dialogues[:e.own] {
		moves = append(moves, movesOf(d, turns))
	}
	places := len(slices.Concat(moves...))
	if places == 0 {
		return nil
	}
	readings, l := e.readings()
	if err := m.read(readings, l, false); err != nil {
		return err
	}
	b := &m.in
	b.features = b.features[:0]
	for d, turns := range e.dialogues[:e.own] {
		if e.weights[d] == 0 {
			continue
		}
		s := m.supportOf(slices.Delete(slices.Clone(e.dialogues[:e.own]), d, d+1))
		others, weight := s.movesAmong(slices.Concat(moves...)), e.weights[d]/float32(places)
		states := s.follow(State{}, turns)
		for _, truth := range moves[d] {
			b.addChoice(s, states[truth.at-1], truth, others, weight)
		}
		if stranger := e.own + d; stranger < len(e.dialogues) {
			// The views know the domains that they were trained on, but will not know a user's. So a stranger borrows
			// those of a true opening, and must be told by its words and their meaning.
			opening := e.dialogues[stranger][0]
			opening.context, opening.wants = turns[0].context, turns[0].wants
			b.addChoice(s, s.follow(State{}, e.dialogues[stranger])[0], move{lead: Fallback, dialogue: stranger}, others, weight)
		}
	}
	if len(b.features) == 0 {
		return nil
	}
	_, err := m.run(trainingScorer)
	return err
}

// movesAmong returns the move of each of the support set's examples.
func (s *Support) movesAmong(all []move) (moves []move) {
	for _, e := range s.examples {
		if i := slices.IndexFunc(all, func(m move) bool { return m.Turn == e.Turn }); i >= 0 {
			moves = append(moves, all[i])
		} else {
			moves = append(moves, move{Turn: e.Turn, lead: Fallback, dialogue: -1})
		}
	}
	return moves
}

func (b *batch) addChoice(s *Support, state State, truth move, others []move, weight float32) {
	c := scorerChoice{fits: truth.fits(others), weight: weight}
	for i, other := range others {
		open := truth.lead == Fact || truth.lead == Fallback || other.lead == Fact // where a wrong reply is worse than none
		c.inScope = append(c.inScope, one(!open || c.fits[i] == 1))
	}
	b.features, b.scorer.choices = s.appendFeatures(b.features, state, s.examples), append(b.scorer.choices, c)
}
