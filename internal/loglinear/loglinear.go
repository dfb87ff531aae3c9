// Package loglinear is the ranker that chooses among acts, values and changes to a state alike: a softmax over
// options, each scored by a weighted sum of its named inputs.
package loglinear

import (
	"cmp"
	"hash/fnv"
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

// If gives the option an input of 1, if something holds.
func (o *Option) If(holds bool, name ...string) {
	if holds {
		o.Add(1, name...)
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

// Chooser returns the place of one of some options. right tells the true ones, where those are known.
type Chooser func(options []Option, right func(int) bool) int

// Fitting says how a ranker is fitted.
type Fitting struct {
	Prior     map[string]float32 // by input, the weights that fitting starts from and is drawn to; any other is 0
	Precision float32            // of that Gaussian prior
	Rate      float64
	Passes    int // 0 for 5 to 30, the more the fewer choices there are
}

// choice is some options, and which of them are right.
type choice struct {
	options []Option
	right   []bool
	places  []int32 // of the weights of the options' inputs, in their order
}

// Fit calls teach with a chooser that takes the first right option, or else the first. It returns the chooser that
// has learned from those choices, and takes the first option with the highest score.
func (f Fitting) Fit(teach func(Chooser)) Chooser {
	weights := f.weights(teach)
	return func(options []Option, _ func(int) bool) int {
		scores := make([]float64, len(options))
		for i, o := range options {
			for _, in := range o {
				scores[i] += float64(weights[in.key]) * float64(in.value)
			}
		}
		return slices.Index(scores, slices.Max(scores))
	}
}

// weight is one that is being fitted.
type weight struct {
	value, prior      float32
	gradient, squares float32
	choices           int32 // that have its input
	met               int32 // the last of them, or of the steps, counted from 1
}

// weights maximises the sum, over the choices, of the logarithm of the chance of a right option. It uses AdaGrad
// (Duchi, Hazan and Singer, 2011) with a rate that falls to 0, and gives the same weights each time.
func (f Fitting) weights(teach func(Chooser)) map[uint32]float32 {
	var choices []choice
	made, fitted := 0, map[uint32]float32{}
	teach(func(options []Option, right func(int) bool) int {
		c := choice{options: options}
		for i := range options {
			c.right = append(c.right, right(i))
		}
		if made++; slices.Contains(c.right, true) && slices.Contains(c.right, false) {
			choices = append(choices, c)
		}
		return max(0, slices.Index(c.right, true))
	})
	for name, prior := range f.Prior {
		fitted[keyOf([]string{name})] = prior
	}
	var weights []weight
	places := map[uint32]int32{}
	for i, c := range choices {
		for _, in := range slices.Concat(c.options...) {
			place, known := places[in.key]
			if !known {
				place, places[in.key] = int32(len(weights)), int32(len(weights))
				weights = append(weights, weight{value: fitted[in.key], prior: fitted[in.key]})
			}
			if w := &weights[place]; w.met != int32(i+1) {
				w.met, w.choices = int32(i+1), w.choices+1
			}
			choices[i].places = append(choices[i].places, place)
		}
	}
	rng, passes, step := rand.New(rand.NewPCG(1, 1)), cmp.Or(f.Passes, min(30, max(5, 150_000/(made+1)))), 0
	for range passes {
		for _, i := range rng.Perm(len(choices)) {
			choices[i].addGradient(weights)
			f.update(weights, choices[i].places, int32(-1-step), float32(f.Rate*(1-float64(step)/float64(passes*len(choices)))))
			step++
		}
	}
	for key, place := range places {
		fitted[key] = weights[place].value
	}
	return fitted
}

func (c choice) addGradient(weights []weight) {
	logits, places := make([]float64, len(c.options)), c.places
	for i, o := range c.options {
		var sum float32
		for k, in := range o {
			sum += weights[places[k]].value * in.value
		}
		logits[i], places = float64(sum), places[len(o):]
	}
	shares, merits, expected := Softmax(logits), make([]float64, len(logits)), 1e-30
	for i, share := range shares {
		if c.right[i] {
			merits[i], expected = 1, expected+share
		}
	}
	for i, o := range c.options {
		pull := float32(shares[i] * (merits[i]/expected - 1))
		for k, in := range o {
			weights[c.places[k]].gradient += pull * in.value
		}
		c.places = c.places[len(o):]
	}
}

// damping keeps the first, tiny gradient of a rare input from moving its weight by the whole rate.
const damping = 0.1

// update moves each weight once. The prior's pull is spread over the choices that have the input.
func (f Fitting) update(weights []weight, places []int32, mark int32, rate float32) {
	for _, place := range places {
		if w := &weights[place]; w.met != mark {
			g := w.gradient - f.Precision*(w.value-w.prior)/float32(w.choices)
			w.met, w.gradient, w.squares = mark, 0, w.squares+g*g
			w.value += rate * g / float32(math.Sqrt(float64(w.squares+damping)))
		}
	}
}
