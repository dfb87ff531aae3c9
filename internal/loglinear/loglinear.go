// Package loglinear is the ranker that chooses among replies, actions and spans alike: a softmax over
// options, each scored by a weighted sum of its named inputs.
package loglinear

import (
	"hash/fnv"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Option is the inputs of one thing that may be chosen. The zero value has none, and scores 0.
type Option []input

type input struct {
	key   uint32 // a hash of its name
	value float32
}

func keyOf(name []string) (key uint32) {
	for _, part := range name {
		hash := fnv.New32a()
		hash.Write([]byte(part))
		key = join(key, hash.Sum32())
	}
	return key
}

func join(a, b uint32) uint32 {
	high, low := bits.Mul64(uint64(a)<<32|uint64(b), 0x9e3779b97f4a7c15)
	return uint32((high ^ low) * 0xbf58476d1ce4e5b9 >> 32)
}

// Add gives the option an input, whose name may have several parts.
func (o *Option) Add(value float64, name ...string) {
	if value != 0 {
		*o = append(*o, input{keyOf(name), float32(value)})
	}
}

// Cross adds each of some inputs under a further name, so that it has a weight of its own there.
func (o *Option) Cross(inputs Option, name ...string) {
	key := keyOf(name)
	*o = slices.Grow(*o, len(inputs))
	for _, in := range inputs {
		*o = append(*o, input{join(key, in.key), in.value})
	}
}

// Pairs returns the product of every two of the inputs.
func (o Option) Pairs() (pairs Option) {
	for i, a := range o {
		for _, b := range o[:i] {
			pairs = append(pairs, input{join(a.key, b.key), a.value * b.value})
		}
	}
	return pairs
}

// Named returns the option that has these inputs.
func Named(inputs map[string]float64) (o Option) {
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		o.Add(inputs[name], name)
	}
	return o
}

// Ranker holds the weights. An input without one counts for nothing.
type Ranker map[uint32]float32

// Weighing returns the ranker that has these weights.
func Weighing(weights map[string]float64) Ranker {
	r := Ranker{}
	for name, weight := range weights {
		r.Set(weight, name)
	}
	return r
}

// Set gives an input its weight.
func (r Ranker) Set(weight float64, name ...string) { r[keyOf(name)] = float32(weight) }

// Weight returns an input's.
func (r Ranker) Weight(name ...string) float64 { return float64(r[keyOf(name)]) }

// Scores returns each option's logit.
func (r Ranker) Scores(options []Option) []float64 {
	scores := make([]float64, len(options))
	for i, o := range options {
		for _, in := range o {
			scores[i] += float64(r[in.key]) * float64(in.value)
		}
	}
	return scores
}

// Best returns the place of the first option with the highest score.
func (r Ranker) Best(options []Option) int {
	scores := r.Scores(options)
	return slices.Index(scores, slices.Max(scores))
}

// Softmax returns the shares that logits stand for. They are all 0 if every logit is −∞.
func Softmax(logits []float64) []float64 {
	shares, total, highest := make([]float64, len(logits)), 0.0, slices.Max(logits)
	for i, logit := range logits {
		if !math.IsInf(logit, -1) {
			shares[i] = math.Exp(logit - highest)
			total += shares[i]
		}
	}
	for i := range shares {
		shares[i] /= max(total, 1)
	}
	return shares
}

// Choice is some options, and how right each of them is, from 0 to 1.
type Choice struct {
	Options []Option
	Merits  []float64
}

// Only returns the choice in which one option is right.
func Only(right int, options []Option) Choice {
	c := Choice{options, make([]float64, len(options))}
	c.Merits[right] = 1
	return c
}

// Teaches reports whether some options are better than others.
func (c Choice) Teaches() bool {
	return len(c.Merits) > 0 && slices.Min(c.Merits) < slices.Max(c.Merits)
}

// Fitting says how a ranker is fitted.
type Fitting struct {
	Prior     Ranker  // the weights that fitting starts from and is drawn to; nil for zeros
	Precision float64 // of that Gaussian prior
	Rate      float64
	Passes    int
}

// weight is one that is being fitted.
type weight struct {
	value, prior      float32
	gradient, squares float32
	choices           int32 // that have its input
	met               int32 // the last of them, or of the steps, counted from 1
}

// Fit maximises the sum, over the choices, of the logarithm of the expected merit. It uses AdaGrad
// (Duchi, Hazan and Singer, 2011) with a rate that falls to 0, and gives the same ranker each time.
func (f Fitting) Fit(choices []Choice) Ranker {
	choices = slices.DeleteFunc(slices.Clone(choices), func(c Choice) bool { return !c.Teaches() })
	var weights []weight
	places, indexed := map[uint32]int32{}, make([][]int32, len(choices))
	for i, c := range choices {
		for _, o := range c.Options {
			for _, in := range o {
				place, known := places[in.key]
				if !known {
					place, places[in.key] = int32(len(weights)), int32(len(weights))
					weights = append(weights, weight{value: f.Prior[in.key], prior: f.Prior[in.key]})
				}
				if w := &weights[place]; w.met != int32(i+1) {
					w.met, w.choices = int32(i+1), w.choices+1
				}
				indexed[i] = append(indexed[i], place)
			}
		}
	}
	rng, steps, step := rand.New(rand.NewPCG(1, 1)), f.Passes*len(choices), 0
	for range f.Passes {
		for _, i := range rng.Perm(len(choices)) {
			addGradient(weights, choices[i], indexed[i])
			f.update(weights, indexed[i], int32(-1-step), float32(f.Rate*(1-float64(step)/float64(steps))))
			step++
		}
	}
	fitted := make(Ranker, len(f.Prior)+len(places))
	maps.Copy(fitted, f.Prior)
	for key, place := range places {
		fitted[key] = weights[place].value
	}
	return fitted
}

// addGradient takes the places of the weights of the choice's inputs, in their order.
func addGradient(weights []weight, c Choice, places []int32) {
	logits, next := make([]float64, len(c.Options)), places
	for i, o := range c.Options {
		var sum float32
		for k, in := range o {
			sum += weights[next[k]].value * in.value
		}
		logits[i], next = float64(sum), next[len(o):]
	}
	shares, expected := Softmax(logits), 1e-30
	for i, share := range shares {
		expected += share * c.Merits[i]
	}
	for i, o := range c.Options {
		pull := float32(shares[i] * (c.Merits[i]/expected - 1))
		for k, in := range o {
			weights[places[k]].gradient += pull * in.value
		}
		places = places[len(o):]
	}
}

// damping keeps the first, tiny gradient of a rare input from moving its weight by the whole rate.
const damping = 0.1

// update moves each weight once. The prior's pull is spread over the choices that have the input.
func (f Fitting) update(weights []weight, places []int32, mark int32, rate float32) {
	for _, place := range places {
		if w := &weights[place]; w.met != mark {
			g := w.gradient - float32(f.Precision)*(w.value-w.prior)/float32(w.choices)
			w.met, w.gradient, w.squares = mark, 0, w.squares+g*g
			w.value += rate * g / float32(math.Sqrt(float64(w.squares+damping)))
		}
	}
}
