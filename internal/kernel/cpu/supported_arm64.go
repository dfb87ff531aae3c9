//go:build !noasm

package cpu

import "golang.org/x/sys/cpu"

func transposeVector(dst []float32, dstRow int, src []float32, srcRow, cols int)
func prefetchVector(x []float32)
func dealVector(dst, src []float32, srcRow, rows int)
func copyVector(dst []float32, dstRow int, src []float32, srcRow, rows, cols int)

// supported lists what this processor can run, fastest first. Every arm64 processor has NEON.
func supported() []*instructions { return []*instructions{&neon, &portable} }

func quantizeNEON(dst, src []float32)

// lowPrecision returns the best kernels that go with an instruction set. There are none for bfloat16.
func lowPrecision(isa *instructions) (*bf16Kernels, *int8Kernels) {
	if isa == &neon && cpu.ARM64.HasASIMDDP {
		return nil, &int8Kernels{"sdot", neon.tileWidth, int8TileNEON, quantizeNEON, 0, nil}
	}
	return nil, &portableInt8
}
