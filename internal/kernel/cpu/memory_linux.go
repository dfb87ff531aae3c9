package cpu

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"metatrain/internal/kernel"
)

// newSlab maps n zeros outside Go's heap, where they would earn the garbage room in proportion.
func newSlab(n int) *slab {
	memory, err := unix.Mmap(-1, 0, 4*n, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		panic(kernel.Failure{Err: fmt.Errorf("cannot take %d MB for weights: %w", 4*n>>20, err)})
	}
	adviseHugePages(memory)
	s := &slab{rest: unsafe.Slice((*float32)(unsafe.Pointer(&memory[0])), n)}
	runtime.AddCleanup(s, func(memory []byte) { _ = unix.Munmap(memory) }, memory) // it was mapped whole
	return s
}

// adviseHugePages spares large matrices most of their page faults and TLB misses. It is only
// advice, so a refusal changes nothing.
func adviseHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
