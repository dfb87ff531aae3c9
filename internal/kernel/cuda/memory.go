package cuda

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"unsafe"
	"weak"

	"metatrain/internal/kernel"
)

// pointer is an address on the GPU.
type pointer uint64

// memory is a device's account of what it has allocated.
//
// A kernel.Buf is a slice that callers cut up and drop as they please. So the Buf that Alloc
// returns is a twin: Go memory of the same size that is never touched, and so takes addresses but
// no pages. An offset in the twin is an offset on the GPU. Go's collector sees how large the twin
// is and when its last slice has gone, and the GPU's memory then goes too.
type memory struct {
	blocks []*block // by the twin's address

	pinned []byte // host memory that the GPU copies to and from while we go on
	staged int    // bytes of it that the stream may still need

	// Each holds one call's intermediate results. The stream's order keeps calls apart.
	indices, operands, results scratch
}

type block struct {
	twin, size uintptr
	alive      weak.Pointer[float32]
	pointer    pointer
}

type scratch struct {
	pointer pointer
	size    int
}

const pinnedBytes = 16 << 20

func (d *Device) startMemory(c card) {
	// Freed memory stays in the driver's pool, since every adaptation takes the same again.
	const releaseThreshold = 4
	pool, never := uintptr(0), uint64(math.MaxUint64)
	d.driver.must("cuDeviceGetDefaultMemPool", uintptr(unsafe.Pointer(&pool)), uintptr(c.handle))
	d.driver.must("cuMemPoolSetAttribute", pool, releaseThreshold, uintptr(unsafe.Pointer(&never)))
	var pinned *byte
	d.driver.must("cuMemAllocHost_v2", uintptr(unsafe.Pointer(&pinned)), pinnedBytes)
	d.pinned = unsafe.Slice(pinned, pinnedBytes)
}

// Alloc implements kernel.Device.
func (d *Device) Alloc(n int) kernel.Buf {
	d.enter()
	defer d.leave()
	buf := d.newBuf(n)
	d.zero(buf)
	return buf
}

func (d *Device) newBuf(n int) kernel.Buf {
	if n == 0 {
		return kernel.Buf{}
	}
	b := &block{size: 4 * uintptr(n), pointer: d.allocate(4 * n)}
	buf := untouched(n)
	b.twin, b.alive = uintptr(unsafe.Pointer(&buf[0])), weak.Make(&buf[0])
	// A block in the twin's place is one whose cleanup has yet to run.
	d.release(func(old *block) bool { return old.twin < b.twin+b.size && b.twin < old.twin+old.size })
	d.blocks = slices.Insert(d.blocks, d.blocksUpTo(b.twin), b)
	runtime.AddCleanup(&buf[0], func(dead *block) {
		d.enter()
		defer d.leave()
		d.release(func(old *block) bool { return old == dead })
	}, b)
	return buf
}

// untouched returns n floats of Go memory that has not been cleared, as make would do wherever it
// reuses some. A strings.Builder is the one place where the library hands such memory out.
func untouched(n int) kernel.Buf {
	var b strings.Builder
	b.Grow(4*n + 16) // never so small that Go packs it together with other objects
	b.WriteByte(0)
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.StringData(b.String()))), n)
}

func (d *Device) release(dead func(*block) bool) {
	d.blocks = slices.DeleteFunc(d.blocks, func(b *block) bool {
		gone := dead(b)
		if gone {
			d.free(b.pointer)
		}
		return gone
	})
}

// free takes effect once the stream has come this far. A failure is left for the next call to find.
func (d *Device) free(p pointer) { d.driver.call("cuMemFreeAsync", uintptr(p), d.stream) }

func (d *Device) allocate(bytes int) (p pointer) {
	try := func() int {
		return d.driver.call("cuMemAllocAsync", uintptr(unsafe.Pointer(&p)), uintptr(bytes), d.stream)
	}
	code := try()
	if code == outOfMemory {
		d.collect()
		code = try()
	}
	if code == outOfMemory {
		panic(kernel.Failure{Err: d.shortage(bytes)})
	}
	d.driver.check("cuMemAllocAsync", code)
	return p
}

// collect frees what has been dropped, without waiting for the cleanups.
func (d *Device) collect() {
	runtime.GC()
	d.release(func(b *block) bool { return b.alive.Value() == nil })
	d.wait()
}

func (d *Device) shortage(wanted int) error {
	var held uintptr
	for _, b := range d.blocks {
		held += b.size
	}
	return fmt.Errorf("the GPU has too little memory: we hold %d MB of its %d MB and need %d MB more; "+
		"lower loss.token_budget, use a smaller model, free the GPU of other jobs, or use --device cpu", held/1e6, d.capacity()/1e6, wanted/1e6+1)
}

func (d *Device) capacity() uintptr {
	var free, total uintptr
	d.driver.must("cuMemGetInfo_v2", uintptr(unsafe.Pointer(&free)), uintptr(unsafe.Pointer(&total)))
	return total
}

// blocksUpTo counts the blocks whose twins start at or before an address.
func (d *Device) blocksUpTo(address uintptr) int {
	n, _ := slices.BinarySearchFunc(d.blocks, address+1, func(b *block, a uintptr) int { return cmp.Compare(b.twin, a) })
	return n
}

// locate returns where buf is on the GPU, or 0 if it is empty. Only buf keeps that memory, so
// nothing may be allocated between this and the call that uses it.
func (d *Device) locate(buf kernel.Buf) pointer {
	if len(buf) == 0 {
		return 0
	}
	address := uintptr(unsafe.Pointer(&buf[0]))
	if n := d.blocksUpTo(address); n > 0 {
		if b := d.blocks[n-1]; address+4*uintptr(len(buf)) <= b.twin+b.size {
			return b.pointer + pointer(address-b.twin)
		}
	}
	panic("cuda: a buffer is not from this device's Alloc")
}

// reserve returns scratch memory of at least that size, whose contents are lost.
func (d *Device) reserve(s *scratch, bytes int) pointer {
	if bytes > s.size {
		if s.size > 0 {
			d.free(s.pointer)
		}
		*s = scratch{} // in case there is no more
		*s = scratch{d.allocate(bytes + bytes/4), bytes + bytes/4}
	}
	return s.pointer
}
