//go:build !linux || !(amd64 || arm64) || static

package dl

func open(string) (uintptr, error)    { return 0, ErrUnsupported }
func lookUp(uintptr, string) uintptr  { return 0 }
func call(uintptr, []uintptr) uintptr { panic(ErrUnsupported) }
