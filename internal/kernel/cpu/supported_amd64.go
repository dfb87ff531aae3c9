//go:build !noasm

package cpu

import "golang.org/x/sys/cpu"

func transposeVector(dst []float32, dstRow int, src []float32, srcRow, cols int)
func prefetchVector(x []float32)
func dealVector(dst, src []float32, srcRow, rows int)
func copyVector(dst []float32, dstRow int, src []float32, srcRow, rows, cols int)

func init() { avx512.narrow = narrowTileAVX512 }

// supported lists what this processor can run, fastest first.
func supported() []*instructions {
	switch {
	case cpu.X86.HasAVX512F:
		return []*instructions{&avx512, &avx2, &portable}
	case cpu.X86.HasAVX2 && cpu.X86.HasFMA:
		return []*instructions{&avx2, &portable}
	}
	return []*instructions{&portable}
}

func pairRowsAVX512(dst []float32, dstRow int, src []float32, srcRow, rows, cols int)
func pairColsAVX512(dst []float32, dstRow int, src []float32, srcRow, rows, cols int)
func weighAVX512(scores []float32, n int, scale float32) mass
func differentiateAVX512(p *rowPair)
func quantizeAVX2(dst, src []float32)
func quantizeNarrow(dst, src []float32)

// lowPrecision returns the best kernels that go with an instruction set. There may be none for bfloat16.
func lowPrecision(isa *instructions) (rounded *bf16Kernels, quantized *int8Kernels) {
	if isa == &avx512 && cpu.X86.HasAVX512BF16 {
		rounded = &bf16Kernels{bf16TileAVX512, bf16NarrowTileAVX512, pairRowsAVX512, pairColsAVX512, weighAVX512, differentiateAVX512}
	}
	switch {
	case isa == &portable:
		return nil, &portableInt8
	case isa == &avx512 && cpu.X86.HasAVX512VNNI:
		return rounded, &int8Kernels{"vnni", avx512.tileWidth, int8TileAVX512, quantizeAVX2, 0x80808080, int8RowAVX512}
	}
	return rounded, &int8Kernels{"avx2", avx2.tileWidth, int8TileAVX2, quantizeNarrow, 0x80808080, int8RowAVX2}
}
