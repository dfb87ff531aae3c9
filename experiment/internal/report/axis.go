package report

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
)

// axis maps values to pixels.
type axis struct {
	ticks []float64
	at    func(float64) float64
}

// linear maps the values from low to high onto the pixels from start to end.
func linear(low, high, start, end float64) func(float64) float64 {
	return func(v float64) float64 { return start + (v-low)/(high-low)*(end-start) }
}

func (p Plot) axes() (x, y axis) {
	var xs, ys []float64
	for _, s := range p.series {
		for _, pt := range s.points {
			xs, ys = append(xs, pt.x), append(ys, pt.y, pt.low, pt.high)
		}
	}
	if len(xs) == 0 {
		xs, ys = []float64{0}, []float64{0}
	}
	y.ticks = roundTicks(slices.Min(ys), slices.Max(ys), 0)
	y.at = linear(y.ticks[0], slices.Max(y.ticks), plotBottom, plotTop)

	const left, right = plotLeft + 8, plotRight - 8
	if slices.Sort(xs); p.sizes { // the 1 of Log1p makes room for a size of 0
		at := linear(math.Log1p(xs[0])-0.1, math.Log1p(slices.Max(xs))+0.1, left, right)
		return axis{slices.Compact(xs), func(size float64) float64 { return at(math.Log1p(size)) }}, y
	}
	low, high := min(0, xs[0]), max(1, 1.01*slices.Max(xs)) // a mean of steps ends just short of the last
	return axis{slices.DeleteFunc(roundTicks(low, high, 1), func(t float64) bool { return t < low || t > high }), linear(low, high, left, right)}, y
}

// roundTicks covers a range with a few multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high, smallestStep float64) (ticks []float64) {
	if size := max(math.Abs(low), math.Abs(high)); size < 1e-100 {
		low, high = -1, 1
	} else if high-low <= 1e-5*size {
		low, high = low-size/10, high+size/10
	}
	rough := max((high-low)/6, smallestStep)
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	steps := []float64{power, 2 * power, 5 * power, 10 * power}
	step := steps[sort.SearchFloat64s(steps[:3], rough)]
	for i := math.Floor(low / step); i <= math.Ceil(high/step); i++ {
		ticks = append(ticks, i*step)
	}
	return ticks
}

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

// tickLabel has seven digits, which are enough for any tick, and too few for the rounding error of a multiple.
func tickLabel(v float64) string {
	switch size := math.Abs(v); {
	case size == 0:
		return "0"
	case 1e6 <= size && size < 1e9:
		return fmt.Sprintf("%.7gM", v/1e6)
	case 1e4 <= size && size < 1e6:
		return fmt.Sprintf("%.7gk", v/1e3)
	}
	return shortExponent.Replace(fmt.Sprintf("%.7g", v))
}
