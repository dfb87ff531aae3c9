//go:build !linux

package cpu

func newSlab(n int) *slab { return &slab{rest: allocate(n)} }

func adviseHugePages([]byte) {}
