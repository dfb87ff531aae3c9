package cuda

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"metatrain/internal/dl"
	"metatrain/internal/kernel"
)

//go:embed kernels/*.cu
var sources embed.FS

// program is what NVRTC is given.
type program struct{ names, texts, options []string }

func newProgram(architecture int, bf16 bool) (p program) {
	files, _ := sources.ReadDir("kernels") // embedded, and so always there
	for _, file := range files {
		text, _ := sources.ReadFile("kernels/" + file.Name())
		p.names, p.texts = append(p.names, file.Name()), append(p.texts, string(text))
	}
	p.options = []string{"--std=c++17", fmt.Sprint("--gpu-architecture=sm_", architecture), map[bool]string{true: "-DBF16=1", false: "-DBF16=0"}[bf16]}
	return p
}

// openNVRTC also opens the library of built-in functions that lies beside it. NVRTC asks for that by
// name alone, which in 13.0's wheel finds it only if it is already open.
func openNVRTC(newest int) (nvrtc *library, version string, err error) {
	if nvrtc, err = openToolkit("nvrtc", "nvrtcGetErrorString", newest); err != nil {
		return nil, "", err
	}
	var major, minor int32
	nvrtc.must("nvrtcVersion", uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor)))
	version = fmt.Sprintf("%d.%d", major, minor)
	_, _ = dl.Open(filepath.Join(filepath.Dir(nvrtc.Name), "libnvrtc-builtins.so."+version)) // if it is missing, compiling says so
	return nvrtc, version, nil
}

// cachedProgram returns the kernels as a card's machine code. Compiling takes longer than adapting
// does, so the result is kept in the user's cache, after its checksum.
func cachedProgram(architecture int, bf16 bool, newest int) ([]byte, error) {
	nvrtc, version, err := openNVRTC(newest)
	if err != nil {
		return nil, err
	}
	p := newProgram(architecture, bf16)
	cache, err := os.UserCacheDir()
	if err != nil {
		return p.compile(nvrtc)
	}
	path := filepath.Join(cache, "metatrain", "cuda", fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, version, p))))
	if saved, err := os.ReadFile(path); err == nil && len(saved) > sha256.Size && bytes.Equal(saved, sealed(saved[sha256.Size:])) {
		return bytes.Clone(saved[sha256.Size:]), nil
	}
	cubin, err := p.compile(nvrtc)
	if err == nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, sealed(cubin), 0o600) // if this fails, even part-way, the next start compiles again
	}
	return cubin, err
}

func sealed(data []byte) []byte {
	sum := sha256.Sum256(data)
	return append(sum[:], data...)
}

func (p program) compile(nvrtc *library) (cubin []byte, err error) {
	defer kernel.Recover(&err)
	names, texts, options := cStrings(p.names), cStrings(p.texts), cStrings(p.options)
	var handle uintptr
	nvrtc.must("nvrtcCreateProgram", uintptr(unsafe.Pointer(&handle)),
		uintptr(unsafe.Pointer(dl.CString(`#include "all.cu"`))), uintptr(unsafe.Pointer(dl.CString("metatrain.cu"))),
		uintptr(len(names)), uintptr(unsafe.Pointer(&texts[0])), uintptr(unsafe.Pointer(&names[0])))
	fetch := func(what string) []byte {
		var size uintptr
		nvrtc.must("nvrtcGet"+what+"Size", handle, uintptr(unsafe.Pointer(&size)))
		data := make([]byte, size+1)
		nvrtc.must("nvrtcGet"+what, handle, uintptr(unsafe.Pointer(&data[0])))
		return data[:size]
	}
	const invalidOption = 5
	switch nvrtc.call("nvrtcCompileProgram", handle, uintptr(len(options)), uintptr(unsafe.Pointer(&options[0]))) {
	case 0:
		cubin = fetch("CUBIN")
	case invalidOption:
		err = fmt.Errorf("%s does not know this card (%s): install a newer CUDA", nvrtc.Name, p.options[1])
	default:
		err = errors.New("NVRTC cannot compile the kernels: " + dl.Text(fetch("ProgramLog")))
	}
	nvrtc.must("nvrtcDestroyProgram", uintptr(unsafe.Pointer(&handle)))
	return cubin, err
}

func cStrings(texts []string) (pointers []*byte) {
	for _, text := range texts {
		pointers = append(pointers, dl.CString(text))
	}
	return pointers
}
