// Package dl opens C libraries at run time, without cgo. It is the only importer of purego, which
// links a binary to the system's C library: the build tag static leaves it out, and with it CUDA
// and MPI.
package dl

import (
	"bytes"
	"errors"
	"fmt"
	"unsafe"
)

// ErrUnsupported is what Open returns in a binary that can open no library at all.
var ErrUnsupported = errors.New("this build has neither CUDA nor MPI: on Linux, use the release archive whose name ends in -glibc, or go install")

// Library is an open library. It is never closed, since neither CUDA nor MPI survives that. It is
// not safe for concurrent use.
type Library struct {
	Name    string // as it was given to Open
	handle  uintptr
	symbols map[string]uintptr
}

// Open returns the first library that loads. A name without a slash is looked for as the system's
// loader does. The error is the loader's for the last name.
func Open(names ...string) (l Library, err error) {
	l.symbols = map[string]uintptr{}
	for _, l.Name = range names {
		if l.handle, err = open(l.Name); err == nil {
			break
		}
	}
	return l, err
}

// Address returns where a symbol is, or 0.
func (l Library) Address(symbol string) uintptr {
	if l.symbols[symbol] == 0 {
		l.symbols[symbol] = lookUp(l.handle, symbol)
	}
	return l.symbols[symbol]
}

// Call calls a function whose arguments are all integers or pointers, and fails if there is none of
// that name. Go memory may be passed as uintptr(unsafe.Pointer(p)), written out in the argument list.
//
//go:uintptrescapes
func (l Library) Call(name string, args ...uintptr) (uintptr, error) {
	if f := l.Address(name); f != 0 {
		return call(f, args), nil
	}
	return 0, fmt.Errorf("%s has no function %s", l.Name, name)
}

// CString returns s as C wants it.
func CString(s string) *byte { return &append([]byte(s), 0)[0] }

// Text returns the C string at the start of a buffer.
func Text(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(text)
}

// TextAt returns the C string at an address in C's memory.
func TextAt(address uintptr) string {
	p, n := *(**byte)(unsafe.Pointer(&address)), 0
	for p != nil && *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(p, n))
}
