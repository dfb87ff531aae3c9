package main

import "math"

var (
	neonDot   = encoding{"sdot", 0x4e809400}
	neonAbs   = encoding{"fabs", 0x4ea0f800}
	neonRound = encoding{"fcvtns", 0x4e21a800}
)

// int8Tile sums a block's integer products in V0 to V23, then scales them and adds them to t.sums.
// R8 and up walk the rows of a, R1 walks b, R2 counts blocks down, and R3 counts within one.
func (n neon) int8Tile(w *writer, rows int) {
	n.beginTile(w, rows)
	w.op("MOVD tile_sums(R0), R4")
	for i := range rows {
		w.op("VST1.P %s, 64(R4)", four(4*i))
	}
	w.op("MOVD tile_b(R0), R1\n\tMOVD tile_k(R0), R2\n\nblock:")
	for sum := range 4 * rows {
		w.op("VMOVI $0, V%d.B16", sum)
	}
	w.op("MOVD $%d, R3\n\nwords:\n\tVLD1.P 64(R1), %s", blockWords, four(24))
	for i := range rows {
		w.op("VLD1R.P 4(R%d), [V%d.S4]", 8+i, 28+i%4)
		for j := range 4 {
			neonDot.print(w, 4*i+j, 24+j, 28+i%4)
		}
	}
	w.op("SUB $1, R3\n\tCBNZ R3, words\n\tVLD1.P 64(R1), %s\n\tMOVD tile_sums(R0), R4", four(24))
	for i := range rows {
		w.op("VLD1R (R%d), [V28.S4]\n\tADD $%d, R%[1]d", 8+i, 4*(rowBlock-blockWords))
		for j := range 4 {
			sum := 4*i + j
			neonOps[opToFloat].print(w, sum, sum)
			neonOps[opMul].print(w, 29, sum, 24+j)
			w.op("FMOVQ %d(R4), F%d", 16*j, sum)
			neonOps[opFMA].print(w, sum, 29, 28)
		}
		w.op("VST1.P %s, 64(R4)", four(4*i))
	}
	w.op("SUB $1, R2\n\tCBNZ R2, block")
	n.endTile(w, rows)
}

// quantize holds a block in V0 to V15. It leaves out the sum, which int8Tile does not read.
func (neon) quantize(w *writer) {
	const top, scratch, limit, least = 16, 17, 18, 19
	w.line("\nTEXT ·quantizeNEON(SB), NOSPLIT, $0-48")
	w.op("MOVD dst_base+0(FP), R0\n\tMOVD src_base+24(FP), R1\n\tMOVD src_len+32(FP), R2\n\tCBZ R2, done")
	w.op("MOVD $0x%08x, R3\n\tVDUP R3, V%d.S4", math.Float32bits(127), limit)
	w.op("MOVD $0x%08x, R3\n\tVDUP R3, V%d.S4\n\nblock:", math.Float32bits(1e-20), least)
	w.op("VMOV V%d.B16, V%d.B16", least, top)
	for v := range blockWords {
		if v%4 == 0 {
			w.op("VLD1.P 64(R1), %s", four(v))
		}
		neonAbs.print(w, scratch, v)
		neonOps[opMax].print(w, top, top, scratch)
	}
	neonPairwise[opMax].print(w, top, top, top)
	neonPairwise[opMax].print(w, top, top, top)
	neonOps[opDiv].print(w, scratch, limit, top)
	neonOps[opDiv].print(w, top, top, limit)
	for v := range blockWords {
		neonOps[opMul].print(w, v, v, scratch)
		neonRound.print(w, v, v)
	}
	for v := range blockWords / 2 {
		w.op("VUZP1 V%d.H8, V%d.H8, V%d.H8", 2*v+1, 2*v, v)
	}
	for v := range blockWords / 4 {
		w.op("VUZP1 V%d.B16, V%d.B16, V%d.B16", 2*v+1, 2*v, v)
	}
	w.op("VST1 %s, (R0)\n\tFMOVS F%d, %d(R0)", four(0), top, 4*blockWords)
	w.op("ADD $%d, R0\n\tSUB $%d, R2\n\tCBNZ R2, block\n\ndone:\n\tRET", 4*rowBlock, 4*blockWords)
}
