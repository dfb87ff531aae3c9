package cpu

import "unsafe"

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
