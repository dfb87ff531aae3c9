//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// Attention's softmax and its gradient, rounded to bfloat16 on their way out: see bf16Kernels. Both
// take 32 scores at a time. DX is the column and CX the end.

// VCVTNE2PS2BF16 on the registers of these numbers, all below 8: low's floats, then high's.
#define ROUND(low, high, dst) BYTE $0x62; BYTE $0xf2; BYTE $(0x7f-8*high); BYTE $0x48; BYTE $0x72; BYTE $(0xc0+8*dst+low)

// Sets two masks to the columns from DX on that lie before n. R12 holds 32, R13 all ones and R14 zero.
#define MASKS(n, first, second) \
	MOVQ n, AX; SUBQ DX, AX; CMOVQLT R14, AX; CMPQ AX, R12; CMOVQGT R12, AX; \
	BZHIQ AX, R13, AX; KMOVD AX, first; KSHIFTRD $16, first, second

// Sets V to 2^(V·Z16 + shift) under a mask, and to 0 elsewhere. It uses Z8 and Z9.
#define EXP2(V, shift, K) \
	VFMADD213PS shift, Z16, V; VMAXPS V, Z17, V; VREDUCEPS $9, V, Z8; \
	VMOVAPS Z21, Z9; VFMADD213PS Z20, Z8, Z9; VFMADD213PS Z19, Z8, Z9; VFMADD213PS Z18, Z8, Z9; \
	VSCALEFPS.Z V, Z9, K, V

#define SETUP \
	MOVL $32, R12; MOVQ $-1, R13; XORL R14, R14; \
	VBROADCASTSS exp2<>+0(SB), Z17; VBROADCASTSS exp2<>+4(SB), Z18; VBROADCASTSS exp2<>+8(SB), Z19; \
	VBROADCASTSS exp2<>+12(SB), Z20; VBROADCASTSS exp2<>+16(SB), Z21

// Combines the lanes of Z4 into its first.
#define FOLD(OP) \
	VEXTRACTF64X4 $1, Z4, Y5; OP Y5, Y4, Y4; VEXTRACTF128 $1, Y4, X5; OP X5, X4, X4; \
	VMOVHLPS X4, X4, X5; OP X5, X4, X4; VMOVSHDUP X4, X5; OP X5, X4, X4

// SI points at the scores, and BX is n. The first pass finds the largest, the second the weights.
TEXT ·weighAVX512(SB), NOSPLIT, $0-48
	MOVQ         scores_base+0(FP), SI
	MOVQ         scores_len+8(FP), CX
	MOVQ         n+24(FP), BX
	VBROADCASTSS scale+32(FP), Z16
	SETUP
	VBROADCASTSS exp2<>+20(SB), Z4
	VMOVAPS      Z4, Z5
	MOVQ         BX, R8
	ANDQ         $-32, R8
	XORQ         DX, DX
	JMP          test

largest:
	VMAXPS (SI)(DX*4), Z4, Z4
	VMAXPS 64(SI)(DX*4), Z5, Z5
	ADDQ   $32, DX

test:
	CMPQ         DX, R8
	JLT          largest
	MASKS(BX, K1, K2)
	VMAXPS       (SI)(DX*4), Z4, K1, Z4
	VMAXPS       64(SI)(DX*4), Z5, K2, Z5
	VMAXPS       Z5, Z4, Z4
	FOLD(VMAXPS)
	VMULSS       X16, X4, X4
	VROUNDSS     $10, X4, X4, X4
	VMOVSS       X4, ret_exponent+44(FP)
	VXORPS       X5, X5, X5
	VSUBSS       X4, X5, X4
	VBROADCASTSS X4, Z6
	VXORPS       X4, X4, X4
	KXNORW       K1, K1, K1
	KXNORW       K2, K2, K2
	XORQ         DX, DX

weights:
	CMPQ DX, R8
	JLT  whole
	MASKS(BX, K1, K2)

whole:
	VMOVUPS (SI)(DX*4), Z0
	VMOVUPS 64(SI)(DX*4), Z1
	EXP2(Z0, Z6, K1)
	EXP2(Z1, Z6, K2)
	VADDPS  Z0, Z4, Z4
	VADDPS  Z1, Z5, Z5
	ROUND(0, 1, 0)
	VMOVUPS Z0, (SI)(DX*2)
	ADDQ    $32, DX
	CMPQ    DX, CX
	JLT     weights
	VADDPS  Z5, Z4, Z4
	FOLD(VADDPS)
	VMOVSS  X4, ret_sum+40(FP)
	VZEROUPPER
	RET

// Sets D to weight·(Z26·dWeight + offset) under a mask, and to 0 elsewhere.
#define SLOPE(dWeight, offset, weight, K, D) VMOVUPS dWeight, D; VFMADD213PS offset, Z26, D; VMULPS.Z weight, D, K, D

// Stores the elements of A and B in turn, at the columns from DX on.
#define INTERLEAVE(A, B, row) \
	VMOVAPS A, Z8; VPERMT2W B, Z27, Z8; VPERMT2W B, Z28, A; VMOVUPS Z8, (row)(DX*4); VMOVUPS A, 64(row)(DX*4)

// R8 and R9 point at the two rows of scores, and R10 and R11 at those of dWeights.
TEXT ·differentiateAVX512(SB), NOSPLIT, $0-8
	MOVQ         p+0(FP), DI
	MOVQ         rowPair_stride(DI), AX
	MOVQ         rowPair_scores(DI), R8
	LEAQ         (R8)(AX*4), R9
	MOVQ         rowPair_dWeights(DI), R10
	LEAQ         (R10)(AX*4), R11
	MOVQ         rowPair_cols(DI), CX
	SETUP
	VBROADCASTSS rowPair_scale(DI), Z26
	VMULPS.BCST  exp2<>+24(SB), Z26, Z16
	VBROADCASTSS rowPair_shift(DI), Z22
	VBROADCASTSS (rowPair_shift+4)(DI), Z23
	VBROADCASTSS rowPair_offset(DI), Z24
	VBROADCASTSS (rowPair_offset+4)(DI), Z25
	VPMOVZXBW    inTurn<>+0(SB), Z27
	VPMOVZXBW    inTurn<>+32(SB), Z28
	XORQ         DX, DX

columns:
	MASKS(rowPair_sees(DI), K1, K2)
	MASKS((rowPair_sees+8)(DI), K3, K4)
	VMOVUPS (R8)(DX*4), Z0
	VMOVUPS 64(R8)(DX*4), Z1
	VMOVUPS (R9)(DX*4), Z2
	VMOVUPS 64(R9)(DX*4), Z3
	EXP2(Z0, Z22, K1)
	EXP2(Z1, Z22, K2)
	EXP2(Z2, Z23, K3)
	EXP2(Z3, Z23, K4)
	SLOPE((R10)(DX*4), Z24, Z0, K1, Z4)
	SLOPE(64(R10)(DX*4), Z24, Z1, K2, Z5)
	SLOPE((R11)(DX*4), Z25, Z2, K3, Z6)
	SLOPE(64(R11)(DX*4), Z25, Z3, K4, Z7)
	ROUND(0, 1, 0)
	ROUND(2, 3, 2)
	ROUND(4, 5, 4)
	ROUND(6, 7, 6)
	VMOVUPS Z4, (R10)(DX*2)
	VMOVUPS Z6, (R11)(DX*2)
	INTERLEAVE(Z0, Z2, R8)
	INTERLEAVE(Z4, Z6, R9)
	ADDQ    $32, DX
	CMPQ    DX, CX
	JLT     columns
	VZEROUPPER
	RET

// The least power; a minimax cubic for 2^x on [0, 1], within 8e-5, from the constant term up; the
// lowest float; and log₂ e.
DATA exp2<>+0(SB)/4, $-66.0
DATA exp2<>+4(SB)/4, $0.99992522
DATA exp2<>+8(SB)/4, $0.69583354
DATA exp2<>+12(SB)/4, $0.22606716
DATA exp2<>+16(SB)/4, $0.07802452
DATA exp2<>+20(SB)/4, $0xff7fffff
DATA exp2<>+24(SB)/4, $1.44269504
GLOBL exp2<>(SB), RODATA|NOPTR, $28

DATA inTurn<>+0(SB)/8, $0x2303220221012000
DATA inTurn<>+8(SB)/8, $0x2707260625052404
DATA inTurn<>+16(SB)/8, $0x2b0b2a0a29092808
DATA inTurn<>+24(SB)/8, $0x2f0f2e0e2d0d2c0c
DATA inTurn<>+32(SB)/8, $0x3313321231113010
DATA inTurn<>+40(SB)/8, $0x3717361635153414
DATA inTurn<>+48(SB)/8, $0x3b1b3a1a39193818
DATA inTurn<>+56(SB)/8, $0x3f1f3e1e3d1d3c1c
GLOBL inTurn<>(SB), RODATA|NOPTR, $64
