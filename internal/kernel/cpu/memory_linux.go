package cpu

import "golang.org/x/sys/unix"

// adviseHugePages spares large matrices most of their page faults and TLB misses. It is only
// advice, so a refusal changes nothing.
func adviseHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
