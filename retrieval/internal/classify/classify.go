// Package classify tells a unit vector's class from a few examples of each, with a calibrated confidence.
//
// It is kernel ridge regression on the classes' indicators (Rifkin and Klautau, 2004), solved for each
// query among its nearest examples (Bottou and Vapnik, 1992). Unlike a vote of neighbours, it counts
// examples that repeat each other once, and heeds the directions in which the nearby classes differ.
// Unlike a fitted head it holds no weights, so an example can be added or removed at once.
package classify

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/mat"

	"metatrain/internal/list"
	"metatrain/internal/meaning"
)

const (
	neighbours = 96
	sharpness  = 2.5 // of the kernel
	ridge      = 0.05
)

// Example is a vector of a class.
type Example struct {
	Vector []float32
	Words  []string // of the text that the vector stands for, if they are to tell twins apart
	Class  int
	// Hint marks one that is unlike a query, such as the class's own description. It is learned
	// from, but does not count towards its class's size.
	Hint bool
}

// Classifier never changes, and is safe for concurrent use.
type Classifier struct {
	examples []Example
	Sizes    map[int]int // the number of each class's examples
}

// New returns a classifier of the examples.
func New(examples []Example) *Classifier {
	c := &Classifier{examples: examples, Sizes: map[int]int{}}
	for _, e := range examples {
		if !e.Hint {
			c.Sizes[e.Class]++
		}
	}
	return c
}

// Guess is a class that a query may have.
type Guess struct {
	Class   int
	Score   float64 // about 1 at one of its examples, and about 0 far from all
	Nearest int     // its example that is most like the query, and no hint if that can be helped
}

// Guesses returns the classes of the query's neighbours, the likeliest first. Its words are optional.
func (c *Classifier) Guesses(query []float32, words ...string) []Guess {
	likeliest := func(a, b Guess) int { return cmp.Compare(b.Score, a.Score) }
	guesses := c.regress(query)
	slices.SortStableFunc(guesses, likeliest)
	c.settleTwins(guesses, words)
	// Many examples cover the ways to ask, while the score of a single one falls off quickly. A root
	// makes up for that, and leaves 0 and 1 as they are: the square root for one, and next to none for many.
	for i, g := range guesses {
		power := 1 - 0.5/float64(max(c.Sizes[g.Class], 1))
		guesses[i].Score = math.Copysign(math.Pow(math.Abs(g.Score), power), g.Score)
	}
	slices.SortStableFunc(guesses, likeliest)
	return guesses
}

// kernel is 1 for equal vectors and 0 for unrelated ones, so that a stranger scores no higher among few classes than among many.
func kernel(cosine float64) float64 { return math.Expm1(sharpness*cosine) / math.Expm1(sharpness) }

func (c *Classifier) regress(query []float32) (guesses []Guess) {
	var near []int // the nearest first
	cosines := make([]float64, len(c.examples))
	for i, e := range c.examples {
		if cosines[i] = meaning.Cosine(query, e.Vector); len(near) < neighbours || cosines[i] > cosines[near[neighbours-1]] {
			at := sort.Search(len(near), func(k int) bool { return cosines[near[k]] < cosines[i] })
			near = slices.Insert(near[:min(len(near), neighbours-1)], at, i)
		}
	}
	if len(near) == 0 {
		return nil
	}
	gram, weights := mat.NewSymDense(len(near), nil), mat.NewVecDense(len(near), nil)
	for i, a := range near {
		weights.SetVec(i, kernel(cosines[a]))
		gram.SetSym(i, i, 1+ridge)
		for j, b := range near[:i] {
			gram.SetSym(j, i, kernel(meaning.Cosine(c.examples[a].Vector, c.examples[b].Vector)))
		}
	}
	var factors mat.Cholesky
	if !factors.Factorize(gram) || factors.SolveVecTo(weights, weights) != nil { // the vectors are not of length 1
		return nil
	}
	for i, a := range near {
		e := c.examples[a]
		at := slices.IndexFunc(guesses, func(g Guess) bool { return g.Class == e.Class })
		if at < 0 {
			at, guesses = len(guesses), append(guesses, Guess{Class: e.Class, Nearest: a})
		}
		if guesses[at].Score += weights.AtVec(i); c.examples[guesses[at].Nearest].Hint {
			guesses[at].Nearest = a
		}
	}
	return guesses
}

const (
	twinsDiffer = 2 // in at most so many words: one that is replaced, or two that are added
	wordOdds    = 2 // what a word or a pair of words in common with the query does to a twin's odds
)

// settleTwins shares out anew the scores of the best guess and of those whose nearest examples have
// nearly its words, as in "with a permit" and "without a permit". An encoder hardly tells these apart.
// The words that all of them have cancel out. Words count nowhere else, since a rewording need share none.
func (c *Classifier) settleTwins(guesses []Guess, query []string) {
	var twins []*Guess
	var shared []int
	asked := withPairs(query)
	for i, g := range guesses {
		if words := c.examples[g.Nearest].Words; g.Score > 0 && areTwins(words, c.examples[guesses[0].Nearest].Words) {
			twins, shared = append(twins, &guesses[i]), append(shared, common(withPairs(words), asked))
		}
	}
	var before, after float64
	for i, g := range twins {
		before += g.Score
		g.Score *= math.Pow(wordOdds, float64(shared[i]-slices.Max(shared)))
		after += g.Score
	}
	for _, g := range twins {
		g.Score *= before / after
	}
}

func areTwins(a, b []string) bool {
	a, b = list.Set(a), list.Set(b)
	same := common(a, b)
	return len(a)+len(b)-2*same <= min(twinsDiffer, same)
}

// withPairs returns the set of the words and of adjacent pairs, which show their order and what is left out.
func withPairs(words []string) []string {
	all := slices.Clone(words)
	for i := 1; i < len(words); i++ {
		all = append(all, words[i-1]+" "+words[i])
	}
	return list.Set(all)
}

// common counts the members that two sets share.
func common(a, b []string) int { return len(a) + len(b) - len(list.Set(slices.Concat(a, b))) }

// Confidence returns the chance that a guess is right, given its score, its best rival's and the number
// of its class's examples, where one query in five is of no known class.
//
// The weights are a logistic regression on tables of many sizes and shapes, made from Banking77's
// training questions and the project's written facts. They are not fitted to each table: leaving its
// examples out says nothing of the classes that have one, and too much where they are near copies.
func Confidence(score, rival float64, examples int) float64 {
	logit := -3.7 + 11.6*score - 7.1*max(rival, 0) + 1/float64(max(examples, 1))
	return 1 / (1 + math.Exp(-logit))
}
