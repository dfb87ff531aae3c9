package main

import "fmt"

// dotPairs prints VDPBF16PS, which Go's assembler lacks, for three of the 32 registers Z.
func dotPairs(w *writer, b, a, sum int) {
	inverted := func(register, bit, to int) int { return (^register >> bit & 1) << to }
	p0 := inverted(sum, 3, 7) | inverted(b, 4, 6) | inverted(b, 3, 5) | inverted(sum, 4, 4) | 2 // the map 0F38
	p1 := (^a&15)<<3 | 4 | 2                                                                    // the prefix F3
	p2 := 0x40 | inverted(a, 4, 3)                                                              // 512 bits
	w.op("LONG $0x%02x%02x%02x62; WORD $0x%02x52 // VDPBF16PS Z%d, Z%d, Z%d", p2, p1, p0, 0xc0|sum&7<<3|b&7, b, a, sum)
}

// floatTiles returns a variant of tile: for pairs of bfloat16, or for a panel's first vector only.
func (x x86) floatTiles(name string, vectors int, paired bool) family {
	return family{name, func(w *writer, rows int) { x.floatTile(w, fmt.Sprint(name, rows), rows, vectors, paired) }}
}

// The layout of 8-bit operands: see int8.go in package cpu.
const blockWords, rowBlock = 16, 18

// int8Tile sums a block's integer products in registers, then scales them and adds them to t.sums,
// at DX. R8 and up point at the rows of a, and AX is the offset along them. SI walks b, CX counts
// blocks down, R14 counts within one, and BX is the address to prefetch, in steps of R15.
func (x x86) int8Tile(w *writer, rows int) {
	name, _, _, _ := x.info()
	vectors, size := x.tileVectors(), 4*x.lanes
	w.line("TEXT ·int8Tile%d%s(SB), NOSPLIT, $0-8", rows, name)
	x.beginTile(w, rows, vectors)
	w.op("MOVQ tile_sums(DI), DX")
	for sum := range rows * vectors {
		w.op("VMOVUPS %s, %d(DX)", x.v(sum), sum*size)
	}
	w.op("XORQ AX, AX\n\tMOVQ tile_b(DI), SI\n\tMOVQ tile_k(DI), CX\n\tMOVQ tile_ahead(DI), BX")
	w.op("MOVQ tile_aheadStep(DI), R15\n\nblock:")
	if x.lanes == 16 {
		x.blockVNNI(w, rows)
	} else {
		x.blockAVX2(w, rows)
	}
	w.op("ADDQ $%d, AX\n\tADDQ $%d, SI\n\tDECQ CX\n\tJNZ block", 4*(rowBlock-blockWords), vectors*size)
	x.endTile(w, rows, vectors)
}

// blockVNNI multiplies unsigned b by signed a, starting from the sums that make up for b's offset.
func (x x86) blockVNNI(w *writer, rows int) {
	const vectors, size, unroll, b, a = 4, 64, 2, 24, 28
	for sum := range rows * vectors {
		w.op("VPBROADCASTD %d(%s)(AX*1), Z%d", 4*(blockWords+1), x86Pointers[sum/vectors], sum)
	}
	w.op("MOVL $%d, R14\n\tPCALIGN $32\n\nwords:", blockWords/unroll)
	for k := range unroll {
		for j := range vectors {
			if w.op("VMOVUPS %d(SI), Z%d", (k*vectors+j)*size, b+j); j%2 == 0 {
				w.op("PREFETCHT1 (BX)\n\tADDQ R15, BX")
			}
		}
		for i := range rows {
			w.op("VPBROADCASTD %d(%s)(AX*1), Z%d", 4*k, x86Pointers[i], a+i%2)
			for j := range vectors {
				w.op("VPDPBUSD Z%d, Z%d, Z%d", a+i%2, b+j, i*vectors+j)
			}
		}
	}
	w.op("ADDQ $%d, AX\n\tADDQ $%d, SI\n\tDECL R14\n\tJNZ words", 4*unroll, unroll*vectors*size)
	x.scaleBlock(w, rows, b, a)
}

// blockAVX2 is blockVNNI with two sums of 16 bits in place of each one of 32, which saves every other
// multiplication. They may wrap around on the way, but quantizeNarrow has made sure that they end in range.
func (x x86) blockAVX2(w *writer, rows int) {
	const vectors, size, unroll, b, a, product = 2, 32, 4, 12, 14, 15
	for sum := range rows * vectors {
		w.op("VBROADCASTSS %d(%s)(AX*1), Y%d", 4*(blockWords+1), x86Pointers[sum/vectors], sum)
	}
	w.op("MOVL $%d, R14\n\tPCALIGN $32\n\nwords:", blockWords/unroll)
	for k := range unroll {
		if k%2 == 0 {
			w.op("PREFETCHT1 (BX)\n\tADDQ R15, BX")
		}
		for j := range vectors {
			w.op("VMOVDQU %d(SI), Y%d", (k*vectors+j)*size, b+j)
		}
		for i := range rows {
			w.op("VBROADCASTSS %d(%s)(AX*1), Y%d", 4*k, x86Pointers[i], a)
			w.op("VPMADDUBSW Y%d, Y%d, Y%d\n\tVPMADDUBSW Y%[1]d, Y%[4]d, Y%[1]d", a, b, product, b+1)
			w.op("VPADDW Y%d, Y%d, Y%[2]d\n\tVPADDW Y%d, Y%d, Y%[4]d", product, i*vectors, a, i*vectors+1)
		}
	}
	w.op("ADDQ $%d, AX\n\tADDQ $%d, SI\n\tDECL R14\n\tJNZ words", 4*unroll, unroll*vectors*size)
	w.op("VPCMPEQW Y%d, Y%[1]d, Y%[1]d\n\tVPSRLW $15, Y%[1]d, Y%[1]d", product)
	for sum := range rows * vectors {
		w.op("VPMADDWD Y%d, Y%d, Y%[2]d", product, sum)
	}
	x.scaleBlock(w, rows, b, a)
}

// int8Row is int8Tile for one row of a and tileRows panels of b, which R8 and up walk. The results for
// each panel, and their bias, lie where the next row's would. SI walks a, and the rest is as in int8Tile.
func (x x86) int8Row(w *writer) {
	const vectors, size, b, a, ones = 2, 32, 12, 14, 15
	w.line("TEXT ·int8RowAVX2(SB), NOSPLIT, $0-8")
	w.op("MOVQ t+0(FP), DI\n\tMOVQ tile_b(DI), R8\n\tMOVQ tile_bStep(DI), DX")
	for i := 1; i < tileRows; i++ {
		w.op("LEAQ (%s)(DX*1), %s", x86Pointers[i-1], x86Pointers[i])
	}
	w.op("MOVQ tile_bias(DI), AX\n\tMOVQ tile_biasRow(DI), DX")
	x.eachSum(w, tileRows, vectors, func(sum string, offset int) { w.op("VMOVUPS %d(AX), %s", offset, sum) })
	w.op("MOVQ tile_sums(DI), DX")
	for sum := range tileRows * vectors {
		w.op("VMOVUPS Y%d, %d(DX)", sum, sum*size)
	}
	w.op("VPCMPEQW Y%d, Y%[1]d, Y%[1]d\n\tVPSRLW $15, Y%[1]d, Y%[1]d", ones)
	w.op("XORQ AX, AX\n\tMOVQ tile_a(DI), SI\n\tMOVQ tile_k(DI), CX\n\nblock:")
	for sum := range tileRows * vectors {
		w.op("VBROADCASTSS %d(SI), Y%d", 4*(blockWords+1), sum)
	}
	w.op("MOVL $%d, R14\n\tPCALIGN $32\n\nwords:\n\tVBROADCASTSS (SI), Y%d", blockWords, a)
	for sum := range tileRows * vectors {
		w.op("VMOVDQU %d(%s)(AX*1), Y%d", sum%vectors*size, x86Pointers[sum/vectors], b)
		w.op("VPMADDUBSW Y%d, Y%d, Y%[2]d\n\tVPADDW Y%[2]d, Y%d, Y%[3]d", a, b, sum)
	}
	w.op("ADDQ $%d, AX\n\tADDQ $4, SI\n\tDECL R14\n\tJNZ words\n\tVBROADCASTSS (SI), Y%d", vectors*size, a)
	for sum := range tileRows * vectors {
		w.op("VPMADDWD Y%d, Y%d, Y%[2]d\n\tVCVTDQ2PS Y%[2]d, Y%[2]d", ones, sum)
		w.op("VMULPS %d(%s)(AX*1), Y%d, Y%[3]d", sum%vectors*size, x86Pointers[sum/vectors], sum)
		w.op("VFMADD213PS %d(DX), Y%d, Y%d\n\tVMOVUPS Y%[3]d, %[1]d(DX)", sum*size, a, sum)
	}
	w.op("ADDQ $%d, AX\n\tADDQ $%d, SI\n\tDECQ CX\n\tJNZ block", vectors*size, 4*(rowBlock-blockWords))
	x.endTile(w, tileRows, vectors)
}

// scaleBlock adds the integer sums to t.sums, once SI and AX have come to the scales.
func (x x86) scaleBlock(w *writer, rows, b, a int) {
	vectors, size := x.tileVectors(), 4*x.lanes
	for j := range vectors {
		w.op("VMOVUPS %d(SI), %s", j*size, x.v(b+j))
	}
	for i := range rows {
		w.op("VBROADCASTSS (%s)(AX*1), %s", x86Pointers[i], x.v(a))
		for j := range vectors {
			sum, at := x.v(i*vectors+j), (i*vectors+j)*size
			w.op("VCVTDQ2PS %s, %[1]s\n\tVMULPS %s, %[1]s, %[1]s", sum, x.v(b+j))
			w.op("VFMADD213PS %d(DX), %s, %s\n\tVMOVUPS %[3]s, %[1]d(DX)", at, x.v(a), sum)
		}
	}
}
