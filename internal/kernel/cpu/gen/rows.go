package main

// rowLoop is a loop over the rows of a table that an index picks, each with a scalar of its own. It
// serves attention along a chain, and equals the Go loop of the same name in portable.go.
type rowLoop string

const (
	dotRows   rowLoop = "dotRows"   // scalars[k] = vector·row
	sumRows   rowLoop = "sumRows"   // vector += scalars[k]·row
	addToRows rowLoop = "addToRows" // row += scalars[k]·vector
)

var rowLoops = []rowLoop{dotRows, sumRows, addToRows}

const rowSignature = "(scalars, vector, table []float32, rows []int, stride int)"

// rowLoop: DI walks the scalars and SI the rows, which CX counts down. R8 points at the vector, R9 at
// the table and R10 at its row; AX is the index along them, up to BX, and DX is the stride.
func (x x86) rowLoop(w *writer, l rowLoop) {
	name, _, _, _ := x.info()
	w.line("TEXT ·%s%s(SB), NOSPLIT, $0-104", l, name)
	w.op("MOVQ scalars_base+0(FP), DI\n\tMOVQ vector_base+24(FP), R8\n\tMOVQ vector_len+32(FP), BX\n\tMOVQ table_base+48(FP), R9")
	w.op("MOVQ rows_base+72(FP), SI\n\tMOVQ rows_len+80(FP), CX\n\tMOVQ stride+96(FP), DX\n\nrow:")
	w.op("MOVQ (SI), R10\n\tIMULQ DX, R10\n\tLEAQ (R9)(R10*4), R10\n\tXORQ AX, AX")
	if l == dotRows {
		w.op("VXORPS X0, X0, X0\n\nalong:")
		w.op("VMOVUPS (R8)(AX*4), %s\n\tVFMADD231PS (R10)(AX*4), %[1]s, %s", x.v(1), x.v(0))
	} else {
		dst, src := "R8", "R10"
		if l == addToRows {
			dst, src = src, dst
		}
		w.op("VBROADCASTSS (DI), %s\n\nalong:", x.v(0))
		w.op("VMOVUPS (%s)(AX*4), %s\n\tVFMADD231PS (%s)(AX*4), %s, %[2]s\n\tVMOVUPS %[2]s, (%[1]s)(AX*4)", dst, x.v(1), src, x.v(0))
	}
	w.op("ADDQ $%d, AX\n\tCMPQ AX, BX\n\tJLT along", x.lanes)
	if l == dotRows {
		x.fold(w, "VADDPS")
		w.op("VMOVSS X0, (DI)")
	}
	w.op("ADDQ $4, DI\n\tADDQ $8, SI\n\tDECQ CX\n\tJNZ row\n\tVZEROUPPER\n\tRET")
}

// rowLoop: R0 walks the scalars and R1 the rows, which R2 counts down. R8 walks the vector, which
// starts at R3, and R9 the row, while R10 counts down from R4. R5 is the table and R6 its stride.
func (neon) rowLoop(w *writer, l rowLoop) {
	w.line("TEXT ·%sNEON(SB), NOSPLIT, $0-104", l)
	w.op("MOVD scalars_base+0(FP), R0\n\tMOVD vector_base+24(FP), R3\n\tMOVD vector_len+32(FP), R4\n\tMOVD table_base+48(FP), R5")
	w.op("MOVD rows_base+72(FP), R1\n\tMOVD rows_len+80(FP), R2\n\tMOVD stride+96(FP), R6\n\nrow:")
	w.op("MOVD.P 8(R1), R9\n\tMUL R6, R9\n\tADD R9<<2, R5, R9\n\tMOVD R3, R8\n\tMOVD R4, R10")
	if l == dotRows {
		w.op("VEOR V0.B16, V0.B16, V0.B16\n\nalong:")
		w.op("VLD1.P 16(R8), [V1.S4]\n\tVLD1.P 16(R9), [V2.S4]\n\tVFMLA V1.S4, V2.S4, V0.S4")
	} else {
		dst, src := "R8", "R9"
		if l == addToRows {
			dst, src = src, dst
		}
		w.op("VLD1R (R0), [V0.S4]\n\nalong:")
		w.op("VLD1 (%s), [V1.S4]\n\tVLD1.P 16(%s), [V2.S4]\n\tVFMLA V0.S4, V2.S4, V1.S4\n\tVST1.P [V1.S4], 16(%[1]s)", dst, src)
	}
	w.op("SUB $4, R10\n\tCBNZ R10, along")
	if l == dotRows {
		neonPairwise[opAdd].print(w, 0, 0, 0)
		neonPairwise[opAdd].print(w, 0, 0, 0)
		w.op("FMOVS F0, (R0)")
	}
	w.op("ADD $4, R0\n\tSUB $1, R2\n\tCBNZ R2, row\n\tRET")
}
