package main

import (
	"fmt"
	"slices"
)

// x86 is AVX2 with FMA (8 lanes) or AVX-512 (16 lanes).
type x86 struct {
	name  string
	lanes int
}

func (x x86) target() target {
	return target{
		name: x.name, arch: "amd64", tileWidth: x.tileWidth(), loop: x.loop, families: x.families(),
		branch: "MOVQ t+0(FP), DI\n\tCMPQ tile_rows(DI), $%d\n\tJNE 2(PC)\n\tJMP %s",
	}
}

func (x x86) v(register int) string {
	return fmt.Sprintf("%c%d", map[int]rune{8: 'Y', 16: 'Z'}[x.lanes], register)
}

var x86Names = map[opcode]string{
	opAdd: "VADDPS", opSub: "VSUBPS", opMul: "VMULPS", opDiv: "VDIVPS", opMax: "VMAXPS", opMin: "VMINPS",
	opSubInt: "VPSUBD", opSqrt: "VSQRTPS", opToFloat: "VCVTDQ2PS",
	opShiftLeft23: "VPSLLD $23,", opShiftRight23: "VPSRAD $23,",
}

var x86Pointers = []string{"R8", "R9", "R10", "R11", "R12", "R13"}

// loop runs the body on whole vectors, then on the remaining elements one at a time, with the same
// arithmetic. R8 and up point at the slices, AX is the index and CX the number of elements left.
func (x x86) loop(w *writer, l *loop) {
	setup, body := l.allocate(2 * x.lanes) // registers
	var constants []uint32
	constant := func(bits uint32) string {
		if !slices.Contains(constants, bits) {
			constants = append(constants, bits)
		}
		return fmt.Sprintf("%s<>+%d(SB)", l.name, 4*slices.Index(constants, bits))
	}
	emit := func(instructions []instruction, load, store string, stored func(int) string) {
		for _, ins := range instructions {
			element := func() string { return "(" + x86Pointers[slices.Index(l.slices, ins.name)] + ")(AX*4)" }
			switch {
			case ins.op == opLoad:
				w.op("%s %s, %s", load, element(), x.v(ins.dst))
			case ins.op == opStore:
				w.op("%s %s, %s", store, stored(ins.src[0]), element())
			case ins.op == opBroadcast && ins.name != "":
				w.op("VBROADCASTSS %s, %s", l.scalar(ins.name), x.v(ins.dst))
			case ins.op == opBroadcast:
				w.op("VBROADCASTSS %s, %s", constant(ins.bits), x.v(ins.dst))
			default:
				x.arithmetic(w, l, ins)
			}
		}
	}

	w.line("TEXT ·%s%s(SB), NOSPLIT, $0-%d", l.name, x.name, l.frameSize())
	for i := range l.slices {
		w.op("MOVQ %s, %s", l.base(i), x86Pointers[i])
	}
	w.op("MOVQ %s, CX\n\tXORQ AX, AX", l.length())
	if l.reduces {
		w.op("VBROADCASTSS %s, %s", constant(l.initial), x.v(0))
	}
	emit(setup, "", "", nil)
	w.line("\nvector:\n\tCMPQ CX, $%d\n\tJLT fold", x.lanes)
	emit(body, "VMOVUPS", "VMOVUPS", x.v)
	w.op("ADDQ $%d, AX\n\tSUBQ $%d, CX\n\tJMP vector\n\nfold:", x.lanes, x.lanes)
	if l.reduces {
		x.fold(w, x86Names[l.fold])
	}
	w.op("TESTQ CX, CX\n\tJZ done\n\nsingle:")
	emit(body, "VBROADCASTSS", "VMOVSS", func(r int) string { return fmt.Sprintf("X%d", r) })
	w.op("INCQ AX\n\tDECQ CX\n\tJNZ single\n\ndone:")
	if l.reduces {
		w.op("VMOVSS X0, %s", l.result())
	}
	w.op("VZEROUPPER\n\tRET")
	for i, bits := range constants {
		w.line("DATA %s<>+%d(SB)/4, $0x%08x", l.name, 4*i, bits)
	}
	if len(constants) > 0 {
		w.line("GLOBL %s<>(SB), RODATA|NOPTR, $%d", l.name, 4*len(constants))
	}
}

func (x x86) arithmetic(w *writer, l *loop, ins instruction) {
	switch {
	case ins.op == opReduce:
		w.op("%s %s, %s, %s", x86Names[l.fold], x.v(ins.src[0]), x.v(0), x.v(0))
	case ins.op == opFMA:
		if ins.dst != ins.src[2] {
			w.op("VMOVAPS %s, %s", x.v(ins.src[2]), x.v(ins.dst))
		}
		w.op("VFMADD231PS %s, %s, %s", x.v(ins.src[1]), x.v(ins.src[0]), x.v(ins.dst))
	case len(ins.src) == 2:
		w.op("%s %s, %s, %s", x86Names[ins.op], x.v(ins.src[1]), x.v(ins.src[0]), x.v(ins.dst))
	default:
		w.op("%s %s, %s", x86Names[ins.op], x.v(ins.src[0]), x.v(ins.dst))
	}
}

// fold combines the lanes of register 0 into its first.
func (x x86) fold(w *writer, op string) {
	if x.lanes == 16 {
		w.op("VEXTRACTF64X4 $1, Z0, Y1\n\t%s Y1, Y0, Y0", op)
	}
	w.op("VEXTRACTF128 $1, Y0, X1\n\t%s X1, X0, X0", op)
	w.op("VMOVHLPS X0, X0, X1\n\t%s X1, X0, X0", op)
	w.op("VMOVSHDUP X0, X1\n\t%s X1, X0, X0", op)
}

// A tile's sums take three quarters of the registers, and a row of b and an element of a the rest.
func (x x86) tileVectors() int { return x.lanes / 4 }
func (x x86) tileWidth() int   { return x.lanes * x.tileVectors() }

func (x x86) families() []family {
	floats := func(name string, vectors int, paired bool) family {
		return family{name, func(w *writer, rows int) { x.floatTile(w, rows, vectors, paired) }}
	}
	all := []family{floats("tile", x.tileVectors(), false), {"int8Tile", x.int8Tile}, {"int8Row", x.int8Row}}
	if x.lanes == 16 {
		all = append(all, floats("narrowTile", 1, false), floats("bf16Tile", 4, true), floats("bf16NarrowTile", 1, true))
	}
	return all
}

// eachSum visits the registers of a tile's sums, while AX walks down rows that are DX bytes apart.
func (x x86) eachSum(w *writer, rows, vectors int, visit func(sum string, offset int)) {
	for i := range rows {
		for j := range vectors {
			visit(x.v(i*vectors+j), j*4*x.lanes)
		}
		if i < rows-1 {
			w.op("ADDQ DX, AX")
		}
	}
}

// beginTile sets the sums to the bias, DI to the arguments, and R8 and up to the rows of a.
func (x x86) beginTile(w *writer, rows, vectors int) {
	w.op("MOVQ t+0(FP), DI\n\tMOVQ tile_bias(DI), SI\n\tMOVQ tile_c(DI), AX\n\tMOVQ tile_cRow(DI), DX")
	x.eachSum(w, rows, vectors, func(sum string, offset int) {
		w.op("VMOVUPS %d(SI), %s", offset, sum)
		if offset%cacheLine == 0 {
			w.op("PREFETCHT1 %d(AX)", offset)
		}
	})
	w.op("MOVQ tile_a(DI), R8\n\tMOVQ tile_aRow(DI), DX")
	for i := 1; i < rows; i++ {
		w.op("LEAQ (%s)(DX*1), %s", x86Pointers[i-1], x86Pointers[i])
	}
}

// endTile stores the sums, with the addend.
func (x x86) endTile(w *writer, rows, vectors int) {
	w.op("MOVQ tile_cRow(DI), DX\n\tMOVQ tile_addend(DI), AX\n\tTESTQ AX, AX\n\tJZ store")
	x.eachSum(w, rows, vectors, func(sum string, offset int) { w.op("VADDPS %d(AX), %s, %s", offset, sum, sum) })
	w.line("\nstore:\n\tMOVQ tile_c(DI), AX")
	x.eachSum(w, rows, vectors, func(sum string, offset int) { w.op("VMOVUPS %s, %d(AX)", sum, offset) })
	w.op("VZEROUPPER\n\tRET")
}

const cacheLine = 64

// floatTile multiplies floats, or pairs of bfloat16, by the first vectors of a panel's rows. AX is the
// offset along the rows of a and DX its step. SI walks b, CX counts k down, and BX is the address to prefetch.
func (x x86) floatTile(w *writer, rows, vectors int, paired bool) {
	const unroll = 4
	size, panelRow := 4*x.lanes, 4*x.tileWidth()
	multiply := func(steps int) {
		b := tileRows * vectors
		for k := range steps {
			for j := range vectors {
				w.op("VMOVUPS %d(SI), %s", k*panelRow+j*size, x.v(b+j))
			}
			for i := range rows {
				a := b + vectors + i%2
				w.op("VBROADCASTSS (%s)(AX*1), %s", x86Pointers[i], x.v(a))
				for j := range vectors {
					if paired {
						dotPairs(w, b+j, a, i*vectors+j)
					} else {
						w.op("VFMADD231PS %s, %s, %s", x.v(b+j), x.v(a), x.v(i*vectors+j))
					}
				}
				if at := 2 * cacheLine * i; vectors == 4 && rows == tileRows && at < vectors*size { // the processor fetches the lines between
					w.op("PREFETCHT0 %d(SI)", (k+6)*panelRow+at)
				}
			}
			for at := 0; rows < tileRows && vectors > 1 && at < vectors*size; at += cacheLine { // few rows wait for memory, as in decoding
				w.op("PREFETCHT1 %d(SI)", k*panelRow+at+96*cacheLine)
			}
			w.op("ADDQ DX, AX")
		}
		w.op("ADDQ $%d, SI", steps*panelRow)
	}

	x.beginTile(w, rows, vectors)
	w.op("XORQ AX, AX\n\tMOVQ tile_aStep(DI), DX\n\tMOVQ tile_b(DI), SI\n\tMOVQ tile_k(DI), CX")
	w.op("MOVQ tile_ahead(DI), BX")
	w.op("SUBQ $%d, CX\n\tJLT rest\n\tPCALIGN $32\n\nunrolled:", unroll)
	ahead := 4 * unroll
	if paired { // what it fetches is not yet rounded
		ahead *= 2
	}
	w.op("PREFETCHT1 (BX)\n\tADDQ $%d, BX", ahead)
	multiply(unroll)
	w.op("SUBQ $%d, CX\n\tJGE unrolled\n\nrest:\n\tADDQ $%d, CX\n\tJZ add\n\nsingle:", unroll, unroll)
	multiply(1)
	w.op("DECQ CX\n\tJNZ single\n\nadd:")
	x.endTile(w, rows, vectors)
}
