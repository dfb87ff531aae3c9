package cpu

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// allocate returns n zeros that start on a cache line.
func allocate(n int) []float32 {
	const line, hugePage = 64, 2 << 20
	all := make([]float32, n+line/4)
	skip := int(-uintptr(unsafe.Pointer(&all[0])) % line / 4)
	if 4*n >= hugePage {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&all[0])), 4*len(all)))
	}
	return all[skip : skip+n : skip+n]
}

// slabs puts matrices that live equally long side by side. Few fill a huge page alone, and on small
// pages a row's product with them takes half as long again.
type slabs struct {
	sync.Mutex
	last  *slab
	given int
}

// slab is memory that lasts as long as something points to the slab. Pointers into it do not count.
type slab struct {
	rest []float32
	last atomic.Pointer[quantized] // that was put in it
}

// allocate is the function of that name. Slabs grow with use, so that a small model stays small.
func (s *slabs) allocate(n int) ([]float32, *slab) {
	const largest = 16 << 20
	s.Lock()
	defer s.Unlock()
	whole := roundUp(n, lineFloats)
	if s.last == nil || len(s.last.rest) < whole {
		s.last = newSlab(max(whole, min(2*s.given, largest), lineFloats))
	}
	taken := s.last.rest[:n:n]
	s.last.rest, s.given = s.last.rest[whole:], s.given+whole
	return taken, s.last
}
