package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

type opcode int

const (
	opLoad      opcode = iota // the slice called name
	opStore                   // to the slice called name
	opBroadcast               // the scalar argument called name, or else the constant bits
	opReduce                  // fold into register 0
	opFMA                     // a·b + c
	opAdd
	opSub
	opMul
	opDiv
	opMax // opMax and opMin pass on a NaN in their second operand
	opMin
	opSqrt
	opSubInt
	opShiftLeft23
	opShiftRight23 // keeping the sign
	opToFloat
)

// value names the result of a step by its index.
type value int

type step struct {
	op   opcode
	in   []value
	name string
	bits uint32
}

// loop is the body of an elementwise loop over slices as long as the first one.
type loop struct {
	name, doc       string
	slices, scalars []string
	steps           []step
	reduces         bool
	fold            opcode
	initial         uint32
}

func newLoop(name, sliceArgs, scalarArgs, doc string, body func(*loop)) *loop {
	l := &loop{name: name, doc: doc, slices: strings.Fields(sliceArgs), scalars: strings.Fields(scalarArgs)}
	body(l)
	return l
}

func (l *loop) push(s step) value {
	l.steps = append(l.steps, s)
	return value(len(l.steps) - 1)
}

func (l *loop) arg(name string) value {
	if slices.Contains(l.slices, name) {
		return l.push(step{op: opLoad, name: name})
	}
	return l.push(step{op: opBroadcast, name: name})
}

func (l *loop) number(x float64) value {
	return l.push(step{op: opBroadcast, bits: math.Float32bits(float32(x))})
}

func (l *loop) store(name string, v value) { l.push(step{op: opStore, name: name, in: []value{v}}) }

// reduce makes the loop return the fold of v over all elements.
func (l *loop) reduce(fold opcode, initial float64, v value) {
	l.reduces, l.fold, l.initial = true, fold, math.Float32bits(float32(initial))
	l.apply(opReduce, v)
}

func (l *loop) apply(op opcode, in ...value) value { return l.push(step{op: op, in: in}) }
func (l *loop) add(a, b value) value               { return l.apply(opAdd, a, b) }
func (l *loop) sub(a, b value) value               { return l.apply(opSub, a, b) }
func (l *loop) mul(a, b value) value               { return l.apply(opMul, a, b) }
func (l *loop) div(a, b value) value               { return l.apply(opDiv, a, b) }
func (l *loop) fma(a, b, c value) value            { return l.apply(opFMA, a, b, c) }

func (l *loop) signature() string {
	s := "(" + strings.Join(l.slices, ", ") + " []float32"
	if len(l.scalars) > 0 {
		s += ", " + strings.Join(l.scalars, ", ") + " float32"
	}
	if l.reduces {
		return s + ") float32"
	}
	return s + ")"
}

// The frame holds the slices, the scalars, and the result at the next multiple of 8 bytes.

func (l *loop) base(i int) string { return fmt.Sprintf("%s_base+%d(FP)", l.slices[i], 24*i) }
func (l *loop) length() string    { return l.slices[0] + "_len+8(FP)" }
func (l *loop) result() string    { return fmt.Sprintf("ret+%d(FP)", l.frameSize()-4) }

func (l *loop) scalar(name string) string {
	return fmt.Sprintf("%s+%d(FP)", name, 24*len(l.slices)+4*slices.Index(l.scalars, name))
}

func (l *loop) frameSize() int {
	size := 24*len(l.slices) + 4*len(l.scalars)
	if l.reduces {
		return (size+7)/8*8 + 4
	}
	return size
}

// instruction is a step with registers in place of values.
type instruction struct {
	step
	dst int
	src []int
}

// allocate assigns registers. Register 0 holds the reduction and the next few hold temporaries;
// broadcasts move out of the body into the rest, for as long as those last.
func (l *loop) allocate(registers int) (setup, body []instruction) {
	const temporaries = 7
	lastUse := make([]int, len(l.steps))
	for i, s := range l.steps {
		for _, v := range s.in {
			lastUse[v] = i
		}
	}
	register := make([]int, len(l.steps))
	busy := [1 + temporaries]bool{0: true}
	for i, s := range l.steps {
		if s.op == opBroadcast {
			at := slices.IndexFunc(setup, func(h instruction) bool { return h.name == s.name && h.bits == s.bits })
			if at < 0 && len(busy)+len(setup) < registers {
				at, setup = len(setup), append(setup, instruction{step: s, dst: len(busy) + len(setup)})
			}
			if at >= 0 {
				register[i] = setup[at].dst
				continue
			}
		}
		ins := instruction{step: s, dst: slices.Index(busy[:], false)}
		for _, v := range s.in {
			ins.src = append(ins.src, register[v])
			if lastUse[v] == i && register[v] < len(busy) {
				busy[register[v]] = false
			}
		}
		if s.op == opFMA && ins.src[2] < len(busy) && !busy[ins.src[2]] {
			ins.dst = ins.src[2] // accumulate in place
		}
		if s.op != opStore && s.op != opReduce {
			register[i], busy[ins.dst] = ins.dst, true
		}
		body = append(body, ins)
	}
	return setup, body
}
