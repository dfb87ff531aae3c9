package cuda

import (
	"math"
	"unsafe"

	"metatrain/internal/dl"
	"metatrain/internal/kernel"
)

// launcher holds the compiled kernels, and the arguments of the one being launched.
type launcher struct {
	module  uintptr
	kernels map[string]uintptr

	values    [16]uint64 // a parameter of 4 bytes reads the first half of its value
	addresses [17]*uint64
}

// grid is the shape of a launch.
type grid struct {
	blocks  [3]int
	threads [2]int
}

func ceilDiv(n, size int) int { return (n + size - 1) / size }

func blocksOf(threads, count int) grid { return grid{[3]int{count, 1, 1}, [2]int{threads, 1}} }

// These give each of n things a thread, a place in set_each, a warp, or a block as wide as suits it.
func threadEach(n int) grid { return blocksOf(256, ceilDiv(n, 256)) }
func setEach(n int) grid    { return threadEach(ceilDiv(n, 4)) }
func warpEach(n int) grid   { return blocksOf(128, ceilDiv(n, 4)) }
func blockEach(n, width int) grid {
	return blocksOf(32*min(max(ceilDiv(width, 16*32), 1), 32), n)
}

// addDown suits count sums by add_down, each over about that many rows. A long sum gets narrow
// blocks, so that there are enough of them to fill the card.
func addDown(count, rows, cols int) grid {
	depth := 1
	for depth < 128 && 8*depth < rows && count*cols*depth < 1<<16 { // until there are threads enough
		depth *= 2
	}
	width := min(1024/depth, 32*ceilDiv(cols, 32), 256)
	return grid{[3]int{count, ceilDiv(cols, max(width, 1)), 1}, [2]int{width, depth}}
}

// run is launch for a caller that has not entered.
func (d *Device) run(name string, g grid, args ...any) {
	d.enter()
	defer d.leave()
	d.launch(name, g, args...)
}

func (d *Device) launch(name string, g grid, args ...any) {
	for i, arg := range args {
		d.values[i], d.addresses[i] = d.encode(arg), &d.values[i]
	}
	if g.blocks[0]*g.blocks[1]*g.blocks[2] == 0 {
		return
	}
	d.addresses[len(args)] = nil // by which the emulator counts them
	d.driver.check(name, d.driver.call("cuLaunchKernel", d.kernel(name),
		uintptr(g.blocks[0]), uintptr(g.blocks[1]), uintptr(g.blocks[2]), uintptr(g.threads[0]), uintptr(g.threads[1]), 1,
		0, d.stream, uintptr(unsafe.Pointer(&d.addresses)), 0))
}

func (d *Device) encode(arg any) uint64 {
	switch arg := arg.(type) {
	case kernel.Buf:
		return uint64(d.locate(arg))
	case []int32: // a launch's one host array
		p := d.reserve(&d.indices, 4*len(arg))
		d.send(p, bytesOf(arg))
		return uint64(p)
	case pointer:
		return uint64(arg)
	case int:
		return uint64(arg)
	case uint64:
		return arg
	case float32:
		return uint64(math.Float32bits(arg))
	}
	panic("cuda: a kernel's argument has an unknown type")
}

func (d *Device) kernel(name string) uintptr {
	if f, known := d.kernels[name]; known {
		return f
	}
	var f uintptr
	d.driver.check(name, d.driver.call("cuModuleGetFunction", uintptr(unsafe.Pointer(&f)), d.module, uintptr(unsafe.Pointer(dl.CString(name)))))
	d.kernels[name] = f
	return f
}
