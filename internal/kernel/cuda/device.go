// Package cuda is the kernel.Device for NVIDIA's GPUs. It opens the driver, NVRTC and cuBLASLt at
// run time, and compiles the files in kernels/ for the card that it finds.
//
// All work goes down one stream, and only Download and Dot wait for it. Launches are not captured
// into CUDA graphs: a graph fixes every shape, and packed trees give each step other ones.
package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"metatrain/internal/dl"
	"metatrain/internal/kernel"
)

// Device computes on one GPU. It is safe for concurrent use. Its methods panic with a
// kernel.Failure if the GPU fails or runs out of memory.
type Device struct {
	name string
	bf16 bool

	mu              sync.Mutex
	driver          *library
	context, stream uintptr
	blas            blas
	launcher
	memory
	forest plannedForest
}

var _ kernel.Device = (*Device)(nil)

// opened holds the one attempt at each device, since setting one up takes seconds.
var opened sync.Map // of request to func() (*Device, error)

type request struct {
	gpu  int
	bf16 bool
}

// Open returns one of the visible GPUs, counting from 0 and starting over after the last. With
// bf16, a card that has bfloat16 rounds the operands of products to it; all else is float32.
// The error says how to mend what is wrong.
func Open(gpu int, bf16 bool) (*Device, error) {
	r := request{gpu, bf16}
	open, _ := opened.LoadOrStore(r, sync.OnceValues(r.open))
	return open.(func() (*Device, error))()
}

func (r request) open() (_ *Device, err error) {
	defer kernel.Recover(&err)
	driver, newest, err := openDriver()
	if err != nil {
		return nil, err
	}
	card, err := findCard(driver, r.gpu)
	if err != nil {
		return nil, err
	}
	if card.architecture < 75 { // which CUDA 13 dropped
		newest = 12
	}
	d := &Device{driver: driver, bf16: r.bf16 && card.architecture >= 80}
	d.name = fmt.Sprintf("cuda (GPU %d, %s, %s)", card.index, card.name, map[bool]string{true: "bf16", false: "fp32"}[d.bf16])
	if d.blas.library, err = openToolkit("cublasLt", "cublasLtGetStatusString", newest); err != nil {
		return nil, err
	}
	cubin, err := cachedProgram(card.architecture, d.bf16, newest)
	if err != nil {
		return nil, err
	}
	d.start(card, cubin)
	return d.selfTested()
}

// card describes a GPU.
type card struct {
	index        int
	handle       int32
	name         string
	architecture int // 90 for compute capability 9.0
}

func findCard(driver *library, gpu int) (c card, err error) {
	var count int32
	if driver.must("cuDeviceGetCount", uintptr(unsafe.Pointer(&count))); count == 0 {
		return c, errNoGPU
	}
	c.index = gpu % int(count)
	driver.must("cuDeviceGet", uintptr(unsafe.Pointer(&c.handle)), uintptr(c.index))
	name := make([]byte, 256)
	driver.must("cuDeviceGetName", uintptr(unsafe.Pointer(&name[0])), uintptr(len(name)), uintptr(c.handle))
	attribute := func(which uintptr) int {
		var value int32
		driver.must("cuDeviceGetAttribute", uintptr(unsafe.Pointer(&value)), which, uintptr(c.handle))
		return int(value)
	}
	const major, minor, hasMemoryPools = 75, 76, 115
	c.name, c.architecture = dl.Text(name), 10*attribute(major)+attribute(minor)
	if attribute(hasMemoryPools) == 0 {
		return c, errors.New(c.name + " has no memory pools, as with some virtual GPUs: use another card, or --device cpu")
	}
	return c, nil
}

func (d *Device) start(c card, cubin []byte) {
	d.driver.must("cuDevicePrimaryCtxRetain", uintptr(unsafe.Pointer(&d.context)), uintptr(c.handle))
	d.enter()
	defer d.leave()
	const nonBlocking = 1
	d.driver.must("cuStreamCreate", uintptr(unsafe.Pointer(&d.stream)), nonBlocking)
	d.driver.must("cuModuleLoadData", uintptr(unsafe.Pointer(&d.module)), uintptr(unsafe.Pointer(&cubin[0])))
	d.startBLAS()
	d.kernels = map[string]uintptr{}
	d.startMemory(c)
}

// enter takes the device for the calling goroutine. The driver keeps a context for each thread,
// and a goroutine runs on whichever is free.
func (d *Device) enter() {
	d.mu.Lock()
	runtime.LockOSThread()
	d.driver.call("cuCtxSetCurrent", d.context) // if this fails, so will the next call
}

func (d *Device) leave() {
	runtime.UnlockOSThread()
	d.mu.Unlock()
}

// Name implements kernel.Device.
func (d *Device) Name() string { return d.name }

// SavesMemory implements kernel.Device. Passes over memory are most of a GPU's step.
func (*Device) SavesMemory() bool { return false }

// BF16 reports whether the operands of products are rounded to bfloat16.
func (d *Device) BF16() bool { return d.bf16 }
