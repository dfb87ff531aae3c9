//go:build noasm || !(amd64 || arm64)

package cpu

// supported lists what this processor can run, fastest first.
func supported() []*instructions { return []*instructions{&portable} }

func lowPrecision(*instructions) (*bf16Kernels, *int8Kernels) { return nil, &portableInt8 }
