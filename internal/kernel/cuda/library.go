package cuda

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"metatrain/internal/dl"
	"metatrain/internal/kernel"
)

// library is one of NVIDIA's libraries, whose functions all return 0 or the code of an error.
type library struct {
	dl.Library
	describe func(code int) string
}

//go:uintptrescapes
func (l *library) call(name string, args ...uintptr) int {
	code, err := l.Call(name, args...)
	if err != nil {
		panic(kernel.Failure{Err: fmt.Errorf("%w: install CUDA 12 or 13, and a driver for it", err)})
	}
	return int(int32(code))
}

//go:uintptrescapes
func (l *library) must(name string, args ...uintptr) { l.check(name, l.call(name, args...)) }

func (l *library) check(name string, code int) {
	if code != 0 {
		panic(kernel.Failure{Err: fmt.Errorf("CUDA failed in %s: %s (%d); see nvidia-smi, or use --device cpu", name, l.describe(code), code)})
	}
}

// Codes of the driver.
const (
	outOfMemory = 2
	noDevice    = 100
)

var errNoGPU = errors.New("NVIDIA's driver sees no GPU: check nvidia-smi and CUDA_VISIBLE_DEVICES, or ask your scheduler for one")

// openDriver also returns the newest major version of CUDA that both it and we support.
func openDriver() (driver *library, newest int, err error) {
	l, err := dl.Open("libcuda.so.1")
	if errors.Is(err, dl.ErrUnsupported) {
		return nil, 0, err
	} else if err != nil {
		return nil, 0, errors.New("there is no NVIDIA driver (libcuda.so.1): for a GPU, install one, or pass the GPU to the container")
	}
	driver = &library{l, func(code int) string {
		var text uintptr
		driver.call("cuGetErrorString", uintptr(code), uintptr(unsafe.Pointer(&text)))
		return dl.TextAt(text)
	}}
	code := driver.call("cuInit", 0)
	if code == noDevice {
		return nil, 0, errNoGPU
	}
	driver.check("cuInit", code)
	var version int32
	if driver.must("cuDriverGetVersion", uintptr(unsafe.Pointer(&version))); version < 12000 {
		return nil, 0, fmt.Errorf("NVIDIA's driver is too old: it runs CUDA %d.%d, and we need 12; update it to release 525 or later", version/1000, version%1000/10)
	}
	return driver, min(int(version/1000), 13), nil
}

// openToolkit opens "cublasLt" or "nvrtc", of CUDA 12 or as new as given. describer names its
// function that describes an error.
func openToolkit(name, describer string, newest int) (*library, error) {
	var paths []string
	for major := newest; major >= 12; major-- {
		paths = append(paths, candidates(fmt.Sprintf("lib%s.so.%d", name, major))...)
	}
	l, err := dl.Open(paths...)
	if err != nil {
		wheel := map[string]string{"cublasLt": "nvidia-cublas", "nvrtc": "nvidia-cuda-nvrtc"}[name] + map[int]string{12: "-cu12"}[newest]
		return nil, fmt.Errorf("lib%s.so.%d does not load: install the CUDA %[2]d toolkit, or pip install %s in an active environment, or add its folder to LD_LIBRARY_PATH",
			name, newest, wheel)
	}
	return &library{l, func(code int) string {
		text, _ := l.Call(describer, uintptr(code)) // without it, the code alone is told
		return dl.TextAt(text)
	}}, nil
}

// candidates lists where a library may be: known to the loader, in a toolkit, or in the active
// Python environment, where PyTorch brings both of ours along.
func candidates(file string) []string {
	paths := []string{file}
	for _, root := range []string{os.Getenv("CUDA_HOME"), os.Getenv("CONDA_PREFIX"), os.Getenv("VIRTUAL_ENV"), "/usr/local/cuda"} {
		if root == "" {
			continue
		}
		for _, folder := range []string{"lib64", "lib", "lib/python3*/site-packages/nvidia/*/lib"} {
			found, _ := filepath.Glob(filepath.Join(root, folder, file)) // a root that is no pattern holds nothing
			paths = append(paths, found...)
		}
	}
	return paths
}
