package matcher

import (
	"fmt"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/ops"
	"metatrain/model"
)

// TrainOn freezes what the dialogues cannot teach. If none has labels they train the reply scorer alone, and otherwise all but that.
func (m *Matcher) TrainOn(dialogues []episodes.Dialogue) error {
	unlabelled := m.scoresReplies() && !slices.ContainsFunc(dialogues, IsLabelled)
	for _, p := range m.params.List {
		p.Frozen = p.Frozen || (headOf(p.Name) == replyScorer) != unlabelled
	}
	if i := slices.IndexFunc(dialogues, func(d episodes.Dialogue) bool { return !IsLabelled(d) }); i >= 0 && !unlabelled {
		return CheckLabels(dialogues[i])
	}
	return nil
}

// Gradient sets the parameters' gradients to those of a batch's mean loss. In an episode, which comes from
// Trees or ReplyTrees, each dialogue is a query whose support set is the others. Of the objective it reads only the parts.
func (m *Matcher) Gradient(batch [][]model.Tree, o model.Objective, seed uint64) (loss model.Loss, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.beginStep(seed)
	for i := 0; i < len(batch) && err == nil; i++ {
		if o.Parts > 1 && i%o.Parts != o.Part {
			continue
		}
		m.in.seed, loss.Weight = seed+uint64(i)<<32, loss.Weight+1/float64(len(batch))
		if batch[i][0][0].Speaker == "" {
			err = m.learnLabelled(batch[i], len(batch), &loss)
		} else {
			err = m.learnUnlabelled(batch[i], len(batch), &loss)
		}
	}
	return loss, err
}

// learnLabelled adds the gradient and the loss of one of so many episodes.
func (m *Matcher) learnLabelled(trees []model.Tree, of int, loss *model.Loss) error {
	l, err := m.episodeOf(trees, 1/float32(of))
	if err != nil {
		return err
	}
	var moves []move
	for d, r := range l.readings[:len(trees)] {
		moves = append(moves, movesOf(d, r.turns)...)
	}
	if len(moves) == 0 {
		withoutMeanings(l.readings)
	}
	if err = m.learnReading(l); err == nil && len(moves) > 0 {
		err = m.learnScoring(l, moves)
	}
	reading, scoring := m.in.readingLoss(), m.in.scorer.sum
	loss.Mixed, loss.LM, loss.Tokens = loss.Mixed+reading+scoring, loss.LM+reading, loss.Tokens+len(m.in.all.Tokens)
	loss.Choice, loss.Choices = loss.Choice+scoring*float64(of), loss.Choices+1
	return err
}

// Lesson is labelled dialogues of one domain. In training, openings from others follow them, which are out of scope.
type Lesson struct {
	readings []reading
	lexicon  lexicon // of the domain's
}

func lessonOf(dialogues [][]*Turn) Lesson {
	l := Lesson{lexicon: lexiconOf(dialogues...)}
	for _, turns := range dialogues {
		l.readings = append(l.readings, reading{turns: turns, weight: 1, own: lexiconOf(turns)})
	}
	return l
}

// usersOnly is the weight of a corpus that has the user's turns alone, whose labels are the least sure.
const usersOnly = 0.3

func (m *Matcher) episodeOf(trees []model.Tree, weight float32) (Lesson, error) {
	var own, strangers []episodes.Dialogue
	for _, tree := range trees {
		own, strangers = append(own, tree[0].Annotated[0]), append(strangers, tree[0].Annotated[1:]...)
	}
	all, err := m.allTurnsOf(slices.Concat(own, strangers))
	l := lessonOf(all[:len(own)])
	for i, r := range l.readings {
		if l.readings[i].weight = weight * trees[i][0].Weight; !slices.ContainsFunc(r.turns, func(t *Turn) bool { return t.Role == System }) {
			l.readings[i].weight *= usersOnly
		}
	}
	l.readings = append(l.readings, readingsOf(all[len(own):]...)...)
	return l, err
}

// learnReading adds the gradient of all but the scorer's loss, and leaves the turns encoded.
func (m *Matcher) learnReading(l Lesson) error {
	encode, whole := m.encode, slices.ContainsFunc(m.params.List[:m.network.heads], func(p *ops.Param) bool { return !p.Frozen })
	if whole {
		encode = m.encodeBelow
	}
	if err := encode(l.readings); err != nil {
		return err
	}
	m.in.packWords(l.readings, l.lexicon)
	m.in.packTargets(l.readings)
	out, err := m.run(fmt.Sprint("train reading ", whole, m.in.classes != nil), func(p *pass) []*ops.Node {
		if p.training = true; !whole {
			p.learnReading(p.cached())
			return nil
		}
		states, _ := p.upper()
		p.learnReading(states)
		return []*ops.Node{states}
	})
	if err == nil && whole {
		m.keepStates(l.readings, out[0])
	}
	return err
}

// learnScoring adds the scorer's gradient. Its features come from the other heads' own answers, mistakes
// and all, as they will in use.
func (m *Matcher) learnScoring(l Lesson, moves []move) error {
	if err := m.read(l.readings, l.lexicon, false); err != nil {
		return err
	}
	var own [][]*Turn
	for _, r := range l.readings[:l.lexicon.dialogues] {
		own = append(own, r.turns)
	}
	var features row
	for d, turns := range own {
		if l.readings[d].weight == 0 {
			continue
		}
		s := m.supportOf(slices.Delete(slices.Clone(own), d, d+1))
		others := slices.Repeat([]move{{lead: Fallback, dialogue: -1}}, len(s.examples))
		for i, e := range s.examples {
			if n := slices.IndexFunc(moves, func(m move) bool { return m.Turn == e.Turn }); n >= 0 {
				others[i] = moves[n]
			}
		}
		choose := func(state State, truth move) {
			features = s.appendFeatures(features, state, s.examples)
			m.in.scorer.add(truth, others, l.readings[d].weight/float32(len(moves)))
		}
		states := s.follow(State{}, turns)
		for _, truth := range movesOf(d, turns) {
			choose(states[truth.at-1], truth)
		}
		if n := len(own) + d; n < len(l.readings) {
			// The views know the domains that they were trained on, but will not know a user's. So a stranger borrows
			// those of a true opening, and must be told by its words and their meaning.
			stranger := l.readings[n].turns
			stranger[0].context, stranger[0].wants = turns[0].context, turns[0].wants
			choose(s.follow(State{}, stranger)[0], move{lead: Fallback, dialogue: n})
		}
	}
	if len(features) == 0 {
		return nil
	}
	return m.learnScores(turnScorer, features, m.in.scorer.loss)
}
