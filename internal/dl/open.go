//go:build linux && (amd64 || arm64) && !static

package dl

import (
	"runtime"

	"github.com/ebitengine/purego"
)

// Symbols are global because Open MPI's plug-ins look for its own there.
func open(name string) (uintptr, error) {
	runtime.LockOSThread() // the loader keeps its error for the thread that had it
	defer runtime.UnlockOSThread()
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL)
}

func lookUp(handle uintptr, symbol string) uintptr {
	address, _ := purego.Dlsym(handle, symbol) // 0 says enough
	return address
}

func call(f uintptr, args []uintptr) uintptr {
	result, _, _ := purego.SyscallN(f, args...)
	return result
}
