package main

import (
	"math"

	"metatrain/internal/kernel"
)

// loops describes the elementwise kernels. Each equals the Go loop of the same name in portable.go.
func loops() []*loop {
	return []*loop{
		newLoop("axpby", "dst x y", "a b", "dst = a·x + b·y", func(l *loop) {
			l.store("dst", l.fma(l.arg("a"), l.arg("x"), l.mul(l.arg("b"), l.arg("y"))))
		}),
		newLoop("scale", "dst x", "a", "dst = a·x", func(l *loop) {
			l.store("dst", l.mul(l.arg("a"), l.arg("x")))
		}),
		newLoop("larger", "dst x y", "", "dst = max(x, y)", func(l *loop) {
			l.store("dst", l.apply(opMax, l.arg("x"), l.arg("y")))
		}),
		newLoop("sum", "x", "", "Σ x", func(l *loop) {
			l.reduce(opAdd, 0, l.arg("x"))
		}),
		newLoop("dot", "x y", "", "Σ x·y", func(l *loop) {
			l.reduce(opAdd, 0, l.mul(l.arg("x"), l.arg("y")))
		}),
		newLoop("largest", "x", "", "max x", func(l *loop) {
			l.reduce(opMax, math.Inf(-1), l.arg("x"))
		}),
		newLoop("spread", "x", "mean", "Σ (x − mean)²", func(l *loop) {
			d := l.sub(l.arg("x"), l.arg("mean"))
			l.reduce(opAdd, 0, l.mul(d, d))
		}),
		newLoop("exp", "dst x", "a b", "dst = exp(a·x + b); Σ dst", func(l *loop) {
			e := exp(l, l.fma(l.arg("a"), l.arg("x"), l.arg("b")))
			l.store("dst", e)
			l.reduce(opAdd, 0, e)
		}),
		newLoop("power", "dst x", "a", "dst = x^a", func(l *loop) {
			l.store("dst", exp(l, l.mul(l.arg("a"), ln(l, l.arg("x")))))
		}),
		newLoop("product", "dst x y", "a b", "dst = x·(a·y + b)", func(l *loop) {
			l.store("dst", l.mul(l.arg("x"), l.fma(l.arg("a"), l.arg("y"), l.arg("b"))))
		}),
		newLoop("gelu", "dst x", "", "dst = GELU(x)", func(l *loop) {
			x := l.arg("x")
			l.store("dst", l.div(x, geluDenominator(l, x, l.mul(x, x))))
		}),
		newLoop("geluGrad", "dst dy x", "", "dst = dy·GELU'(x)", func(l *loop) {
			x := l.arg("x")
			square := l.mul(x, x)
			s := l.div(l.number(1), geluDenominator(l, x, square))
			slope := l.mul(x, polynomial(l, square, kernel.GELULinear, 3*kernel.GELUCubic))
			l.store("dst", l.mul(l.arg("dy"), l.fma(l.mul(s, l.sub(l.number(1), s)), slope, s)))
		}),
		newLoop("geluErf", "dst x", "", "dst = x·Φ(x)", func(l *loop) {
			x := l.arg("x")
			l.store("dst", l.mul(x, normalCDF(l, x)))
		}),
		newLoop("geluErfGrad", "dst dy x", "", "dst = dy·(Φ(x) + x·Φ'(x))", func(l *loop) {
			x := l.arg("x")
			cdf := normalCDF(l, x)
			density := exp(l, l.fma(l.mul(x, x), l.number(-0.5), l.number(-math.Log(2*math.Pi)/2)))
			l.store("dst", l.mul(l.arg("dy"), l.fma(x, density, cdf)))
		}),
		newLoop("swiglu", "dst gate up", "", "dst = silu(gate)·up", func(l *loop) {
			gate := l.arg("gate")
			l.store("dst", l.div(l.mul(gate, l.arg("up")), sigmoidDenominator(l, gate)))
		}),
		newLoop("swigluGrad", "dGate dUp dy gate up", "", "dGate = dy·up·silu'(gate); dUp = dy·silu(gate)", func(l *loop) {
			gate := l.arg("gate")
			s := l.div(l.number(1), sigmoidDenominator(l, gate))
			d := l.mul(l.arg("dy"), s)
			l.store("dUp", l.mul(d, gate))
			l.store("dGate", l.mul(l.mul(d, l.arg("up")), l.fma(gate, l.sub(l.number(1), s), l.number(1))))
		}),
		newLoop("rotate", "dstX dstY x y cos sin", "sign", "dstX + i·dstY = (x + i·y)·(cos + i·sign·sin)", func(l *loop) {
			x, y, cos, sin := l.arg("x"), l.arg("y"), l.arg("cos"), l.mul(l.arg("sign"), l.arg("sin"))
			l.store("dstX", l.sub(l.mul(x, cos), l.mul(y, sin)))
			l.store("dstY", l.fma(x, sin, l.mul(y, cos)))
		}),
		newLoop("norm", "dst x gain bias", "mean scale", "dst = (x − mean)·scale·gain + bias", func(l *loop) {
			l.store("dst", l.fma(standardised(l), l.arg("gain"), l.arg("bias")))
		}),
		newLoop("normSums", "dGain dBias dy x gain", "mean scale",
			"with z = (x − mean)·scale: dGain += dy·z; dBias += dy; Σ dy·z·gain", func(l *loop) {
				dy := l.arg("dy")
				dGain := l.mul(dy, standardised(l))
				l.store("dGain", l.add(l.arg("dGain"), dGain))
				l.store("dBias", l.add(l.arg("dBias"), dy))
				l.reduce(opAdd, 0, l.mul(dGain, l.arg("gain")))
			}),
		newLoop("normGrad", "dst dy x gain", "mean scale shift tilt",
			"with z = (x − mean)·scale: dst = scale·(dy·gain − shift − tilt·z)", func(l *loop) {
				trend := l.fma(standardised(l), l.arg("tilt"), l.arg("shift"))
				l.store("dst", l.mul(l.arg("scale"), l.sub(l.mul(l.arg("dy"), l.arg("gain")), trend)))
			}),
		newLoop("adam", "w grad m v", "gradScale beta1 beta2 keep rate vScale epsilon", "see kernel.AdamStep", adam),
	}
}

func adam(l *loop) {
	average := func(name, beta string, x value) value {
		updated := l.fma(l.arg(beta), l.arg(name), l.mul(l.sub(l.number(1), l.arg(beta)), x))
		l.store(name, updated)
		return updated
	}
	g := l.mul(l.arg("gradScale"), l.arg("grad"))
	m, v := average("m", "beta1", g), average("v", "beta2", l.mul(g, g))
	root := l.add(l.apply(opSqrt, l.mul(l.arg("vScale"), v)), l.arg("epsilon"))
	l.store("w", l.sub(l.mul(l.arg("keep"), l.arg("w")), l.div(l.mul(l.arg("rate"), m), root)))
}

func standardised(l *loop) value { return l.mul(l.sub(l.arg("x"), l.arg("mean")), l.arg("scale")) }

func sigmoidDenominator(l *loop, x value) value {
	return l.add(l.number(1), exp(l, l.mul(x, l.number(-1))))
}

// normalCDF is Φ(x). It is a minimax fit up to |x| = 5.5, which leaves Φ(x) and x·Φ(x) within 2e-6, and is
// bent to reach 0 there. A ratio's two polynomials run side by side, where an exponential would wait for its argument.
func normalCDF(l *loop, x value) value {
	x = l.apply(opMin, l.number(5.5), l.apply(opMax, l.number(-5.5), x))
	square := l.mul(x, x)
	above := polynomial(l, square, 0.398942144, 0.0348839503, 0.00474445033, 0.000179899235, 6.47829076e-06, 2.22407e-08)
	below := polynomial(l, square, 1, 0.254105834, 0.0292467009, 0.00194651836, 7.74725344e-05, 1.19207889e-06)
	return l.apply(opMax, l.number(0), l.fma(x, l.div(above, below), l.number(0.5)))
}

func geluDenominator(l *loop, x, square value) value {
	return l.add(l.number(1), exp(l, l.mul(x, polynomial(l, square, -kernel.GELULinear, -kernel.GELUCubic))))
}

// exp splits x into n·ln 2 + r, and multiplies a series for e^r by 2^n. It holds x to ±46, which
// keeps results, and their products, clear of the denormal numbers that slow a CPU down.
func exp(l *loop, x value) value {
	const rounder = 3<<22 + 127 // adding it leaves n + 127, the exponent field of 2^n, in the low bits
	x = l.apply(opMin, l.number(46), l.apply(opMax, l.number(-46), x))
	biased := l.fma(x, l.number(math.Log2E), l.number(rounder))
	r := l.fma(l.sub(biased, l.number(rounder)), l.number(-math.Ln2), x)
	series := polynomial(l, r, 1, 1, 1.0/2, 1.0/6, 1.0/24, 1.0/120, 1.0/720)
	return l.mul(series, l.apply(opShiftLeft23, biased))
}

// ln splits x into 2^n·m with m within √2 of 1, and sums the series of 2·atanh((m−1)/(m+1)).
func ln(l *loop, x value) value {
	n := l.apply(opShiftRight23, l.apply(opSubInt, x, l.number(math.Sqrt2/2)))
	m := l.apply(opSubInt, x, l.apply(opShiftLeft23, n))
	s := l.div(l.sub(m, l.number(1)), l.add(m, l.number(1)))
	series := l.mul(s, polynomial(l, l.mul(s, s), 2, 2.0/3, 2.0/5, 2.0/7))
	return l.fma(l.apply(opToFloat, n), l.number(math.Ln2), series)
}

// polynomial takes its coefficients from the constant term up.
func polynomial(l *loop, x value, coefficients ...float64) value {
	if len(coefficients) == 1 {
		return l.number(coefficients[0])
	}
	return l.fma(polynomial(l, x, coefficients[1:]...), x, l.number(coefficients[0]))
}
