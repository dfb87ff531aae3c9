package main

import (
	"fmt"
	"slices"
)

// neon is Arm's 128-bit vector set.
type neon struct{}

func (n neon) target() target {
	return target{
		name: "NEON", arch: "arm64", tileWidth: 16, loop: n.loop, others: n.quantize, families: []family{{"tile", n.tile}, {"int8Tile", n.int8Tile}},
		branch: "MOVD t+0(FP), R0\n\tMOVD tile_rows(R0), R1\n\tCMP $%d, R1\n\tBNE 2(PC)\n\tJMP %s",
	}
}

// encoding is an instruction on four floats that Go's assembler may not know by name.
type encoding struct {
	name string
	word uint32
}

var (
	neonOps = map[opcode]encoding{
		opAdd: {"fadd", 0x4e20d400}, opSub: {"fsub", 0x4ea0d400}, opMul: {"fmul", 0x6e20dc00},
		opDiv: {"fdiv", 0x6e20fc00}, opMax: {"fmax", 0x4e20f400}, opMin: {"fmin", 0x4ea0f400},
		opFMA: {"fmla", 0x4e20cc00}, opSqrt: {"fsqrt", 0x6ea1f800}, opToFloat: {"scvtf", 0x4e21d800},
		opSubInt: {"sub", 0x6ea08400}, opShiftLeft23: {"shl #23", 0x4f375400}, opShiftRight23: {"sshr #23", 0x4f290400},
	}
	neonPairwise = map[opcode]encoding{opAdd: {"faddp", 0x6e20d400}, opMax: {"fmaxp", 0x6e20f400}}
)

func (e encoding) print(w *writer, dst int, src ...int) {
	word, text := e.word|uint32(dst), fmt.Sprintf("%s v%d", e.name, dst)
	for i, r := range src {
		word |= uint32(r) << []int{5, 16}[i]
		text += fmt.Sprintf(", v%d", r)
	}
	w.op("WORD $0x%08x // %s", word, text)
}

// loop runs the body on whole vectors, then on the remaining elements one at a time, with the same
// arithmetic. R8 and up point at the current elements, and R0 counts those left.
func (neon) loop(w *writer, l *loop) {
	setup, body := l.allocate(32)
	emit := func(instructions []instruction, load, store string, advance int) {
		for _, ins := range instructions {
			pointer := 8 + slices.Index(l.slices, ins.name)
			switch {
			case ins.op == opLoad:
				w.op(load, pointer, ins.dst)
			case ins.op == opStore:
				w.op(store, ins.src[0], pointer)
			case ins.op == opBroadcast && ins.name != "":
				w.op("FMOVS %s, F%d\n\tVDUP V%[2]d.S[0], V%[2]d.S4", l.scalar(ins.name), ins.dst)
			case ins.op == opBroadcast:
				w.op("MOVD $0x%08x, R1\n\tVDUP R1, V%d.S4", ins.bits, ins.dst)
			case ins.op == opReduce:
				neonOps[l.fold].print(w, 0, 0, ins.src[0])
			case ins.op == opFMA:
				if ins.dst != ins.src[2] {
					w.op("VMOV V%d.B16, V%d.B16", ins.src[2], ins.dst)
				}
				neonOps[opFMA].print(w, ins.dst, ins.src[:2]...)
			default:
				neonOps[ins.op].print(w, ins.dst, ins.src...)
			}
		}
		if advance > 0 {
			for i := range l.slices {
				w.op("ADD $%d, R%d", 4*advance, 8+i)
			}
			w.op("SUB $%d, R0", advance)
		}
	}

	w.line("TEXT ·%sNEON(SB), NOSPLIT, $0-%d", l.name, l.frameSize())
	for i := range l.slices {
		w.op("MOVD %s, R%d", l.base(i), 8+i)
	}
	w.op("MOVD %s, R0", l.length())
	if l.reduces {
		setup = append(setup, instruction{step: step{op: opBroadcast, bits: l.initial}})
	}
	emit(setup, "", "", 0)
	w.line("\nvector:\n\tCMP $4, R0\n\tBLT fold")
	emit(body, "FMOVQ (R%d), F%d", "FMOVQ F%d, (R%d)", 4)
	w.op("B vector\n\nfold:")
	if l.reduces {
		neonPairwise[l.fold].print(w, 0, 0, 0)
		neonPairwise[l.fold].print(w, 0, 0, 0)
	}
	w.op("CBZ R0, done\n\nsingle:")
	emit(body, "VLD1R (R%d), [V%d.S4]", "FMOVS F%d, (R%d)", 1)
	w.op("CBNZ R0, single\n\ndone:")
	if l.reduces {
		w.op("FMOVS F0, %s", l.result())
	}
	w.op("RET")
}

func four(first int) string {
	return fmt.Sprintf("[V%d.S4, V%d.S4, V%d.S4, V%d.S4]", first, first+1, first+2, first+3)
}

// beginTile sets the sums to the bias, R0 to the arguments, and R8 and up to the rows of a.
func (neon) beginTile(w *writer, rows int) {
	w.op("MOVD t+0(FP), R0\n\tMOVD tile_bias(R0), R1\n\tMOVD tile_a(R0), R8\n\tMOVD tile_aRow(R0), R3")
	for i := range rows {
		w.op("VLD1 (R1), %s\n\tADD R3, R%d, R%d", four(4*i), 8+i, 9+i)
	}
}

// tile: V0 to V23 hold the sums, V24 to V27 a row of b, and the rest elements of a. R8 and up walk
// the rows of a in steps of R3, R1 walks b, and R2 counts k down.
func (n neon) tile(w *writer, rows int) {
	n.beginTile(w, rows)
	w.op("MOVD tile_aStep(R0), R3\n\tMOVD tile_b(R0), R1\n\tMOVD tile_k(R0), R2\n\tCBZ R2, add\n\nmultiply:")
	w.op("VLD1.P 64(R1), %s", four(24))
	for i := range rows {
		w.op("VLD1R.P (R%d)(R3), [V%d.S4]", 8+i, 28+i%4)
		for j := range 4 {
			w.op("VFMLA V%d.S4, V%d.S4, V%d.S4", 24+j, 28+i%4, 4*i+j)
		}
	}
	w.op("SUB $1, R2\n\tCBNZ R2, multiply\n\nadd:")
	n.endTile(w, rows)
}

// endTile stores the sums, with the addend.
func (neon) endTile(w *writer, rows int) {
	w.op("MOVD tile_cRow(R0), R3\n\tMOVD tile_addend(R0), R1\n\tCBZ R1, store")
	for i := range rows {
		w.op("VLD1.P (R1)(R3), %s", four(24))
		for j := range 4 {
			neonOps[opAdd].print(w, 4*i+j, 4*i+j, 24+j)
		}
	}
	w.line("\nstore:\n\tMOVD tile_c(R0), R1")
	for i := range rows {
		w.op("VST1.P %s, (R1)(R3)", four(4*i))
	}
	w.op("RET")
}
