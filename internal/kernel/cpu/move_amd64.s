//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// Loads four floats from each of the rows r and r+4, side by side. SI and R8 point at rows 0 and 4.
#define LOAD(low, high, X, Y) VMOVUPS low, X; VINSERTF128 $1, high, Y, Y

// Transposes the two 4×4 halves of Y0 to Y3 into four rows at DI, and moves DI past them.
#define STORE \
	VUNPCKLPS Y1, Y0, Y4; VUNPCKHPS Y1, Y0, Y5; \
	VUNPCKLPS Y3, Y2, Y6; VUNPCKHPS Y3, Y2, Y7; \
	VUNPCKLPD Y6, Y4, Y0; VUNPCKHPD Y6, Y4, Y1; \
	VUNPCKLPD Y7, Y5, Y2; VUNPCKHPD Y7, Y5, Y3; \
	VMOVUPS Y0, (DI); VMOVUPS Y1, (DI)(DX*1); LEAQ (DI)(DX*2), DI; \
	VMOVUPS Y2, (DI); VMOVUPS Y3, (DI)(DX*1); LEAQ (DI)(DX*2), DI

// Equals transposePortable. AX and DX are the bytes in a row of src and of dst; BX is 3·AX.
TEXT ·transposeVector(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dstRow+24(FP), DX
	MOVQ src_base+32(FP), SI
	MOVQ srcRow+56(FP), AX
	MOVQ cols+64(FP), CX
	SHLQ $2, AX
	SHLQ $2, DX
	LEAQ (AX)(AX*2), BX
	LEAQ (SI)(AX*4), R8
	JMP  test

columns:
	LOAD((SI), (R8), X0, Y0)
	LOAD((SI)(AX*1), (R8)(AX*1), X1, Y1)
	LOAD((SI)(AX*2), (R8)(AX*2), X2, Y2)
	LOAD((SI)(BX*1), (R8)(BX*1), X3, Y3)
	STORE
	ADDQ $16, SI
	ADDQ $16, R8

test:
	SUBQ $4, CX
	JGE  columns
	VZEROUPPER
	RET

// Equals copyPortable. AX and DX are the bytes in a row of src and of dst, and BX those to copy.
TEXT ·copyVector(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), DI
	MOVQ dstRow+24(FP), DX
	MOVQ src_base+32(FP), SI
	MOVQ srcRow+56(FP), AX
	MOVQ rows+64(FP), CX
	MOVQ cols+72(FP), BX
	SHLQ $2, AX
	SHLQ $2, DX
	SHLQ $2, BX

row:
	LEAQ (SI)(AX*8), R9
	XORQ R8, R8

line:
	PREFETCHT1 (R9)(R8*1)
	VMOVUPS    (SI)(R8*1), Y0
	VMOVUPS    32(SI)(R8*1), Y1
	VMOVUPS    Y0, (DI)(R8*1)
	VMOVUPS    Y1, 32(DI)(R8*1)
	ADDQ       $64, R8
	CMPQ       R8, BX
	JLT        line
	ADDQ       AX, SI
	ADDQ       DX, DI
	DECQ       CX
	JNZ        row
	VZEROUPPER
	RET

// Equals dealPortable. AX is the bytes in a row of src, DX those in a hand, and BX 3·DX.
TEXT ·dealVector(SB), NOSPLIT, $0-64
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ srcRow+48(FP), AX
	MOVQ rows+56(FP), CX
	SHLQ $2, AX
	MOVQ $(4*const_handFloats), DX
	LEAQ (DX)(DX*2), BX

row:
	PREFETCHT1 (SI)(AX*8)
	PREFETCHT1 64(SI)(AX*8)
	PREFETCHT1 128(SI)(AX*8)
	LEAQ       (DI)(DX*4), R8
	VMOVUPS    (SI), Y0
	VMOVUPS    24(SI), Y1
	VMOVUPS    48(SI), Y2
	VMOVUPS    72(SI), Y3
	VMOVUPS    96(SI), Y4
	VMOVUPS    120(SI), Y5
	VMOVUPS    144(SI), Y6
	VMOVUPS    168(SI), X7
	VMOVQ      184(SI), X8
	VMOVUPS    Y0, (DI)
	VMOVUPS    Y1, (DI)(DX*1)
	VMOVUPS    Y2, (DI)(DX*2)
	VMOVUPS    Y3, (DI)(BX*1)
	VMOVUPS    Y4, (R8)
	VMOVUPS    Y5, (R8)(DX*1)
	VMOVUPS    Y6, (R8)(DX*2)
	VMOVUPS    X7, (R8)(BX*1)
	VMOVQ      X8, 16(R8)(BX*1)
	ADDQ       AX, SI
	ADDQ       $24, DI
	DECQ       CX
	JNZ        row
	VZEROUPPER
	RET

TEXT ·prefetchVector(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX

line:
	PREFETCHT1 (SI)
	ADDQ       $64, SI
	SUBQ       $16, CX
	JG         line
	RET
