package main

// dotPairs prints VDPBF16PS, which Go's assembler lacks, for three of the 32 registers Z.
func dotPairs(w *writer, b, a, sum int) {
	inverted := func(register, bit, to int) int { return (^register >> bit & 1) << to }
	p0 := inverted(sum, 3, 7) | inverted(b, 4, 6) | inverted(b, 3, 5) | inverted(sum, 4, 4) | 2 // the map 0F38
	p1 := (^a&15)<<3 | 4 | 2                                                                    // the prefix F3
	p2 := 0x40 | inverted(a, 4, 3)                                                              // 512 bits
	w.op("LONG $0x%02x%02x%02x62; WORD $0x%02x52 // VDPBF16PS Z%d, Z%d, Z%d", p2, p1, p0, 0xc0|sum&7<<3|b&7, b, a, sum)
}

// The layout of 8-bit operands: see int8.go in package cpu.
const blockWords, rowBlock = 16, 18

// int8Tile sums a block's integer products in registers, then scales them and adds them to t.sums,
// at DX. R8 and up point at the rows of a, and AX is the offset along them. SI walks b, CX counts
// blocks down, R14 counts within one, and BX is the address to prefetch, in steps of R15.
func (x x86) int8Tile(w *writer, rows int) {
	vectors, size := x.tileVectors(), 4*x.lanes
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

// int8Row is int8Tile for one row of a and that many panels of b, which R8 and up walk. The results for
// each panel, and their bias, lie where the next row's would. SI walks a, and the rest is as in int8Tile.
func (x x86) int8Row(w *writer, panels int) {
	vectors, size := x.tileVectors(), 4*x.lanes
	b, a, ones := x.v(tileRows*vectors), x.v(tileRows*vectors+1), x.v(15)
	w.op("MOVQ t+0(FP), DI\n\tMOVQ tile_b(DI), R8\n\tMOVQ tile_bStep(DI), DX")
	for i := 1; i < panels; i++ {
		w.op("LEAQ (%s)(DX*1), %s", x86Pointers[i-1], x86Pointers[i])
	}
	w.op("MOVQ tile_bias(DI), AX\n\tMOVQ tile_biasRow(DI), DX")
	x.eachSum(w, panels, vectors, func(sum string, offset int) { w.op("VMOVUPS %d(AX), %s", offset, sum) })
	w.op("MOVQ tile_sums(DI), DX")
	for sum := range panels * vectors {
		w.op("VMOVUPS %s, %d(DX)", x.v(sum), sum*size)
	}
	if x.lanes == 8 {
		w.op("VPCMPEQW %s, %[1]s, %[1]s\n\tVPSRLW $15, %[1]s, %[1]s", ones)
	}
	w.op("XORQ AX, AX\n\tMOVQ tile_a(DI), SI\n\tMOVQ tile_k(DI), CX\n\nblock:")
	for sum := range panels * vectors {
		w.op("VBROADCASTSS %d(SI), %s", 4*(blockWords+1), x.v(sum))
	}
	w.op("MOVL $%d, R14\n\tPCALIGN $32\n\nwords:\n\tVBROADCASTSS (SI), %s", blockWords, a)
	for sum := range panels * vectors {
		if w.op("VMOVUPS %d(%s)(AX*1), %s", sum%vectors*size, x86Pointers[sum/vectors], b); x.lanes == 16 {
			w.op("VPDPBUSD %s, %s, %s", a, b, x.v(sum))
		} else {
			w.op("VPMADDUBSW %s, %s, %[2]s\n\tVPADDW %[2]s, %s, %[3]s", a, b, x.v(sum))
		}
	}
	w.op("ADDQ $%d, AX\n\tADDQ $4, SI\n\tDECL R14\n\tJNZ words\n\tVBROADCASTSS (SI), %s", vectors*size, a)
	for sum := range panels * vectors {
		if x.lanes == 8 {
			w.op("VPMADDWD %s, %s, %[2]s", ones, x.v(sum))
		}
		w.op("VCVTDQ2PS %s, %[1]s\n\tVMULPS %d(%s)(AX*1), %[1]s, %[1]s", x.v(sum), sum%vectors*size, x86Pointers[sum/vectors])
		w.op("VFMADD213PS %d(DX), %s, %s\n\tVMOVUPS %[3]s, %[1]d(DX)", sum*size, a, x.v(sum))
	}
	w.op("ADDQ $%d, AX\n\tADDQ $%d, SI\n\tDECQ CX\n\tJNZ block", vectors*size, 4*(rowBlock-blockWords))
	x.endTile(w, panels, vectors)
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
