// Package cpu is the fast kernel.Device for processors: blocked, threaded Go around inner loops in
// AVX-512, AVX2 or NEON assembly, chosen at run time. The build tag noasm leaves plain Go alone.
//
// It is our own because Gonum's Sgemm reaches a tenth of what a core can do, and a tuned BLAS
// needs cgo.
package cpu

//go:generate go run ./gen

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	"metatrain/internal/kernel"
)

// Device computes on the processor. It is safe for concurrent use.
type Device struct {
	kernel.Plain // for the kernels that take no measurable time
	pool
	precision
	isa   *instructions
	sums  sync.Pool // of *[]float32, for sumOverRows
	plans sync.Pool // of *plan, for attention

	weights slabs // in 8 bits
}

// New returns a device with that many threads; 0 means as many as Go may use, which respects a
// container's CPU quota. METATRAIN_KERNELS can name a slower instruction set than the best.
func New(threads int) (*Device, error) {
	wanted, names := os.Getenv("METATRAIN_KERNELS"), []string{}
	for _, isa := range supported() {
		if wanted == "" || wanted == isa.name {
			return newDevice(isa, cmp.Or(threads, runtime.GOMAXPROCS(0))), nil
		}
		names = append(names, isa.name)
	}
	return nil, fmt.Errorf("METATRAIN_KERNELS is %q, but this processor runs only %s", wanted, strings.Join(names, ", "))
}

func newDevice(isa *instructions, threads int) *Device {
	d := &Device{isa: isa}
	for i := range threads {
		d.workers = append(d.workers, &worker{instructions: isa, index: i})
	}
	return d
}

// precision holds the kernels of the lower precisions that are in use.
type precision struct {
	asked string
	bf16  *bf16Kernels
	int8  *int8Kernels
}

// SetPrecision lowers that of the products, and must come before the first. With "bf16" their
// operands are rounded, if the processor can multiply those; "int8" also makes it a kernel.Quantizer.
func (d *Device) SetPrecision(name string) {
	d.precision = precision{}
	if name == "bf16" || name == "int8" {
		d.asked = name
		d.bf16, d.int8 = lowPrecision(d.isa)
	}
	if name != "int8" {
		d.int8 = nil
	}
	for _, w := range d.workers {
		w.precision = d.precision
	}
}

// BF16 reports whether products are in bfloat16.
func (p *precision) BF16() bool { return p.bf16 != nil }

// Name implements kernel.Device.
func (d *Device) Name() string {
	parts := []string{d.isa.name}
	if d.int8 != nil {
		parts = append(parts, "int8 by "+d.int8.name)
	}
	if d.bf16 != nil {
		parts = append(parts, "bf16")
	} else if d.asked != "" {
		parts = append(parts, "fp32 for want of bf16")
	}
	return fmt.Sprintf("cpu (%s, threads: %d)", strings.Join(parts, ", "), len(d.workers))
}

// Alloc implements kernel.Device.
func (d *Device) Alloc(n int) kernel.Buf { return allocate(n) }
