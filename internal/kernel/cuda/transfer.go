package cuda

import (
	"unsafe"

	"metatrain/internal/kernel"
)

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

// wait returns when the stream has done all that it was given.
func (d *Device) wait() {
	d.driver.must("cuStreamSynchronize", d.stream)
	d.staged = 0
}

// stage returns pinned memory for as many of n bytes as it can, waiting only if all is in use.
func (d *Device) stage(n int) []byte {
	if n = min(n, len(d.pinned)); d.staged+n > len(d.pinned) {
		d.wait()
	}
	part := d.pinned[d.staged:][:n]
	d.staged += (n + 255) &^ 255
	return part
}

func (d *Device) send(dst pointer, src []byte) {
	for len(src) > 0 {
		part := d.stage(len(src))
		copy(part, src)
		d.driver.must("cuMemcpyHtoDAsync_v2", uintptr(dst), uintptr(unsafe.Pointer(&part[0])), uintptr(len(part)), d.stream)
		dst, src = dst+pointer(len(part)), src[len(part):]
	}
}

func (d *Device) fetch(dst []byte, src pointer) {
	for len(dst) > 0 {
		part := d.stage(len(dst))
		d.driver.must("cuMemcpyDtoHAsync_v2", uintptr(unsafe.Pointer(&part[0])), uintptr(src), uintptr(len(part)), d.stream)
		d.wait()
		dst, src = dst[copy(dst, part):], src+pointer(len(part))
	}
}

// Upload implements kernel.Device.
func (d *Device) Upload(dst kernel.Buf, src []float32) {
	d.enter()
	defer d.leave()
	d.send(d.locate(dst), bytesOf(src[:min(len(dst), len(src))]))
}

// Download implements kernel.Device.
func (d *Device) Download(dst []float32, src kernel.Buf) {
	d.enter()
	defer d.leave()
	d.fetch(bytesOf(dst[:min(len(dst), len(src))]), d.locate(src))
}

// Copy implements kernel.Device.
func (d *Device) Copy(dst, src kernel.Buf) {
	d.enter()
	defer d.leave()
	if n := min(len(dst), len(src)); n > 0 {
		d.driver.must("cuMemcpyDtoDAsync_v2", uintptr(d.locate(dst)), uintptr(d.locate(src)), 4*uintptr(n), d.stream)
	}
}

// Zero implements kernel.Device.
func (d *Device) Zero(x kernel.Buf) {
	d.enter()
	defer d.leave()
	d.zero(x)
}

func (d *Device) zero(x kernel.Buf) {
	if len(x) > 0 {
		d.driver.must("cuMemsetD32Async", uintptr(d.locate(x)), 0, uintptr(len(x)), d.stream)
	}
}
