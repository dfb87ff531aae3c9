//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// Loads four floats from each of the next four rows at R5, and transposes them into A, B, C and D.
#define QUARTER(A, B, C, D) \
	VLD1.P (R5)(R3), [V16.S4]; VLD1.P (R5)(R3), [V17.S4]; \
	VLD1.P (R5)(R3), [V18.S4]; VLD1.P (R5)(R3), [V19.S4]; \
	VZIP1 V18.S4, V16.S4, V20.S4; VZIP2 V18.S4, V16.S4, V21.S4; \
	VZIP1 V19.S4, V17.S4, V22.S4; VZIP2 V19.S4, V17.S4, V23.S4; \
	VZIP1 V22.S4, V20.S4, A.S4; VZIP2 V22.S4, V20.S4, B.S4; \
	VZIP1 V23.S4, V21.S4, C.S4; VZIP2 V23.S4, V21.S4, D.S4

// Equals transposePortable. R1 and R3 are the bytes in a row of dst (R0) and of src (R2).
TEXT ·transposeVector(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dstRow+24(FP), R1
	MOVD src_base+32(FP), R2
	MOVD srcRow+56(FP), R3
	MOVD cols+64(FP), R4
	LSL  $2, R1
	LSL  $2, R3
	B    test

columns:
	MOVD   R2, R5
	QUARTER(V0, V2, V4, V6)
	QUARTER(V1, V3, V5, V7)
	VST1.P [V0.S4, V1.S4], (R0)(R1)
	VST1.P [V2.S4, V3.S4], (R0)(R1)
	VST1.P [V4.S4, V5.S4], (R0)(R1)
	VST1.P [V6.S4, V7.S4], (R0)(R1)
	ADD    $16, R2

test:
	SUBS $4, R4
	BGE  columns
	RET

// Equals copyPortable. R1 and R3 are the floats in a row of dst (R0) and of src (R2).
TEXT ·copyVector(SB), NOSPLIT, $0-80
	MOVD dst_base+0(FP), R0
	MOVD dstRow+24(FP), R1
	MOVD src_base+32(FP), R2
	MOVD srcRow+56(FP), R3
	MOVD rows+64(FP), R4

row:
	MOVD R0, R5
	MOVD R2, R6
	MOVD cols+72(FP), R7

line:
	VLD1.P 64(R6), [V0.S4, V1.S4, V2.S4, V3.S4]
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R5)
	SUBS   $16, R7
	BGT    line
	ADD    R1<<2, R0
	ADD    R3<<2, R2
	SUBS   $1, R4
	BNE    row
	RET

// Equals dealPortable. R3 is the floats in a row of src (R2), and R7 counts the hands down.
TEXT ·dealVector(SB), NOSPLIT, $0-64
	MOVD dst_base+0(FP), R0
	MOVD src_base+24(FP), R2
	MOVD srcRow+48(FP), R3
	MOVD rows+56(FP), R4
	MOVD $(4*const_handFloats), R1

row:
	MOVD R0, R5
	MOVD R2, R6
	MOVD $(const_stripRows/const_tileRows), R7

hand:
	VLD1.P 24(R6), [V0.S2, V1.S2, V2.S2]
	VST1.P [V0.S2, V1.S2, V2.S2], (R5)(R1)
	SUBS   $1, R7
	BNE    hand
	ADD    $24, R0
	ADD    R3<<2, R2
	SUBS   $1, R4
	BNE    row
	RET

TEXT ·prefetchVector(SB), NOSPLIT, $0-24
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1

line:
	PRFM (R0), PLDL2KEEP
	ADD  $64, R0
	SUBS $16, R1
	BGT  line
	RET
