package matcher

import (
	"math"
	"slices"

	"metatrain/episodes"
)

// comparedTurns is how far back the reply scorer looks.
const comparedTurns = 12

// alike is how like each other two turns are: in their plain words, in their words as typed, and in meaning.
type alike [wordings + 1]float32

func (a *alike) raise(b *alike) {
	for k, x := range b {
		if x > a[k] {
			a[k] = x
		}
	}
}

// grid is one dialogue beside a support set, turn by turn.
type grid struct {
	*Replies
	turns []*utterance
	cells [][]alike // [turns][the support set's turns, and then its own]
}

// gridOf compares the turns from one on. Words are compared by the cosine of their TF-IDF vectors.
func (r *Replies) gridOf(turns []*utterance, from int) grid {
	all := slices.Concat(append(slices.Clip(r.dialogues), turns)...)
	g, weights := grid{r, turns, make([][]alike, len(turns))}, new([termCount]float32)
	for i := from; i < len(turns); i++ {
		g.cells[i] = make([]alike, len(all))
		for j, u := range all {
			g.cells[i][j][wordings] = dot(turns[i].meaning, u.meaning)
		}
	}
	for w := range wordings {
		scales := make([]float32, len(all))
		for j, u := range all {
			squares := float32(1e-9)
			for _, term := range u.terms[w] {
				squares += r.idf(w, term) * r.idf(w, term)
			}
			scales[j] = 1 / float32(math.Sqrt(float64(squares)))
		}
		for i := from; i < len(turns); i++ {
			for _, term := range turns[i].terms[w] {
				weights[term] = r.idf(w, term) * r.idf(w, term) * scales[len(all)-len(turns)+i]
			}
			for j, u := range all {
				var product float32
				for _, term := range u.terms[w] {
					product += weights[term]
				}
				g.cells[i][j][w] = product * scales[j]
			}
			for _, term := range turns[i].terms[w] {
				weights[term] = 0
			}
		}
	}
	return g
}

// option is a turn that might come next, or whose words might.
type option struct {
	*utterance
	dialogue, index int     // the dialogue is -1 for a turn of the history itself
	prior           float32 // its logit before any training
	chance          float64
}

// The features begin with so many on which each option is also set against the best.
const leadingFeatures = 4 * len(alike{})

// choices holds the options at some places, with the scorer's input for each.
type choices struct {
	options []option
	row     // [options, replyFeatureWidth]
}

// place is a dialogue up to the turn that is to be said.
type place struct {
	grid
	speaker  episodes.Speaker
	at, from int // the history that counts is turns[from:at]
	said     *[termCount]bool
	manner   [4]float32 // the mean of the speaker's turns
	own      []int      // those turns
}

// addPlace adds the options for a dialogue's turn: the speaker's support turns, and all of the history's.
func (c *choices) addPlace(g grid, at int, speaker episodes.Speaker) {
	p, first := place{grid: g, speaker: speaker, at: at, from: max(0, at-comparedTurns), said: new([termCount]bool)}, len(c.row)
	for i := p.from; i < at; i++ {
		for _, term := range g.turns[i].terms[plain] {
			p.said[term] = true
		}
		if g.turns[i].Speaker == speaker {
			p.own = append(p.own, i)
			updateMean(&p.manner, g.turns[i].manner, len(p.own))
		}
	}
	column := 0
	for d, turns := range g.dialogues {
		c.addDialogue(&p, d, turns, column)
		column += len(turns)
	}
	var best [leadingFeatures]float32
	for features := range slices.Chunk(c.row[first:], replyFeatureWidth) {
		for k := range best {
			if features[k] > best[k] {
				best[k] = features[k]
			}
		}
	}
	c.addDialogue(&p, -1, g.turns[:at], column)
	for features := range slices.Chunk(c.row[first:], replyFeatureWidth) {
		for k, x := range best {
			features[replyFeatureWidth-len(best)+k] = x - features[k]
		}
	}
}

func updateMean(mean *[4]float32, x [4]float32, n int) {
	for k := range x {
		mean[k] += (x[k] - mean[k]) / float32(n)
	}
}

// sides returns the means of some likenesses, one for each turn of the history: over the speaker's turns, and over the other's.
func (p *place) sides(each *[comparedTurns]alike) (own, other alike) {
	for i := p.from; i < p.at; i++ {
		side, n := &own, len(p.own)
		if p.turns[i].Speaker != p.speaker {
			side, n = &other, p.at-p.from-n
		}
		for k, x := range each[i-p.from] {
			side[k] += x / float32(n)
		}
	}
	return own, other
}

// meet raises, for each turn of the history, its likeness to the nearest turn of the same speaker that it has met.
func (p *place) meet(nearest *[comparedTurns]alike, u *utterance, column int) {
	for i := p.from; i < p.at; i++ {
		if p.turns[i].Speaker == u.Speaker {
			nearest[i-p.from].raise(&p.cells[i][column])
		}
	}
}

// addDialogue adds the options of one dialogue, whose turns begin at a column of the grid.
func (c *choices) addDialogue(p *place, d int, turns []*utterance, column int) {
	var anywhere, sofar [comparedTurns]alike
	var manner [4]float32
	var covered alike // how much of what its speaker has said so far, the history has too
	for j, u := range turns {
		p.meet(&anywhere, u, column+j)
	}
	wholeOwn, wholeOther := p.sides(&anywhere)
	isHistory, spoken := d < 0, 0
	for j, u := range turns {
		var ownNear, otherNear alike // to the nearest turn of each side of the history
		for i := p.from; i < p.at; i++ {
			if p.turns[i].Speaker == p.speaker {
				ownNear.raise(&p.cells[i][column+j])
			} else {
				otherNear.raise(&p.cells[i][column+j])
			}
		}
		if isHistory && j >= p.from || !isHistory && u.Speaker == p.speaker {
			own, other := p.sides(&sofar)
			for _, a := range [...]alike{
				p.between(1, j-1, column), p.between(2, j-2, column), own, wholeOwn, // the leading ones
				p.between(3, j-3, column), p.between(4, j-4, column), other, wholeOther, covered,
				p.between(1, j, column), p.between(2, j, column), ownNear, otherNear, p.later(2, j, len(turns), column),
			} {
				c.add(a[:]...)
			}
			gap := float32(j - p.at)
			c.add(one(isHistory), one(u.Speaker != p.speaker), one(gap == 0), gap/(2+abs(gap)), abs(gap)/(2+abs(gap)), soft(p.at), soft(j), soft(len(turns)-j), one(len(p.own) == 0))
			c.addManner(p, u, manner)
			c.addWords(p, u)
			c.addBefore(p, turns[:j])
			c.pad(replyFeatureWidth)
			last := p.between(1, j-1, column)
			c.options = append(c.options, option{utterance: u, dialogue: d, index: j, prior: 4*(last[plain]+last[wordings]+own[plain]) - 4*one(isHistory)})
		}
		if p.meet(&sofar, u, column+j); u.Speaker == p.speaker {
			spoken++
			updateMean(&manner, u.manner, spoken)
			for k, x := range ownNear {
				covered[k] += (x - covered[k]) / float32(spoken)
			}
		}
	}
}

// soft takes a count into the range from 0 to 1.
func soft(n int) float32 { return float32(n) / float32(4+n) }

// between compares the history's turn that is some way back with a dialogue's turn j, if there are both.
func (p *place) between(back, j, column int) (a alike) {
	if p.at-back >= p.from && j >= 0 {
		a = p.cells[p.at-back][column+j]
	}
	return a
}

// later compares it with the nearest of those after j. A high likeness means that the history is past that place.
func (p *place) later(back, j, end, column int) (nearest alike) {
	for k := j + 1; k < min(end, j+comparedTurns); k++ {
		a := p.between(back, k, column)
		nearest.raise(&a)
	}
	return nearest
}

// addManner compares how the option and its speaker are typed with how the history's speaker types.
func (c *choices) addManner(p *place, u *utterance, theirs [4]float32) {
	for k, x := range p.manner {
		c.add(abs(x-u.manner[k]), abs(x-theirs[k]))
	}
	c.add(u.manner[2], u.manner[3]-2, p.manner[3]-2)
}

// addWords weighs the option's words by where else they stand: in both histories, in its own alone, or in this one alone.
func (c *choices) addWords(p *place, u *utterance) {
	var carried, dangling, stale, rare float32
	total := float32(1e-9)
	for i, term := range u.terms[plain] {
		weight := p.idf(plain, term)
		switch here, there := p.said[term], u.echoed[i]; {
		case here && there:
			carried += weight
		case there:
			dangling += weight
		case here:
			stale += weight
		case p.holders[plain][term] == 1:
			rare += weight
		}
		total += weight
	}
	c.add(2*carried/total, 2*dangling/total, 2*stale/total, rare/total, total/float32(1+len(u.terms[plain]))/p.rarity[0], u.relevance, u.repetition)
}

// addBefore compares the manner of the history's last turn with that of the turn before the option.
func (c *choices) addBefore(p *place, earlier []*utterance) {
	if p.at == 0 || len(earlier) == 0 {
		c.add(0, 0, 0, one(p.at == len(earlier)))
		return
	}
	last, before := p.turns[p.at-1].manner, earlier[len(earlier)-1].manner
	c.add(last[2], abs(last[2]-before[2]), abs(last[3]-before[3]), 0)
}
