package model

import (
	"cmp"
	"fmt"
	"slices"

	"metatrain/internal/kernel"
	"metatrain/internal/kernel/cpu"
	"metatrain/internal/kernel/cuda"
	"metatrain/internal/limits"
)

// Device says where a model computes. The zero value takes the first GPU if there is one that
// works, and otherwise every core.
type Device struct {
	Kind    string // "auto" or "", "cpu", or "cuda"
	Threads int    // 0 for as many as the process may use
	GPU     int    // which of the visible GPUs, counted from 0 and starting over after the last
	// Precision is that of a GPU's matrix products: "bf16" or "", or "fp32". Weights, sums and all
	// else are float32, as is everything on a card without bfloat16.
	Precision string
	// CPUPrecision is that of a CPU's matrix products. With "fp32" or "" all is float32. With "bf16"
	// their operands are rounded to bfloat16, if the processor has it; weights and sums stay float32.
	// With "int8" the large matrices that are not being trained have 8 bits, and the rest is as "bf16".
	CPUPrecision string
}

var cpuPrecisions = []string{"", "fp32", "bf16", "int8"}

// Validate returns an error if there can be no such device.
func (d Device) Validate() error {
	switch {
	case !slices.Contains([]string{"", "bf16", "fp32"}, d.Precision):
		return fmt.Errorf("the precision is %q, but must be bf16 or fp32", d.Precision)
	case !slices.Contains(cpuPrecisions, d.CPUPrecision):
		return fmt.Errorf("the CPU's precision is %q, but must be fp32, bf16 or int8", d.CPUPrecision)
	case !slices.Contains([]string{"", "auto", "cpu", "cuda"}, d.Kind):
		return fmt.Errorf("the device is %q, but must be auto, cpu or cuda", d.Kind)
	}
	return cmp.Or(limits.Within("the number of threads", d.Threads, 0, 4096), limits.Within("the GPU's number", d.GPU, 0, 1<<20))
}

// For returns the device with a model's own CPU precision, unless it names another.
func (d Device) For(c Config) Device {
	d.CPUPrecision = cmp.Or(d.CPUPrecision, c.CPUPrecision)
	return d
}

// ForEncoder returns the device with the 8 bits that an agent's sentence encoder has, unless it names
// another precision.
func (d Device) ForEncoder() Device { return d.For(Config{CPUPrecision: "int8"}) }

// ForTraining is For where the model is to be trained. Without LoRA its weights must not pass through
// 8 bits, so int8 becomes bf16.
func (d Device) ForTraining(c Config) Device {
	if d = d.For(c); d.CPUPrecision == "int8" && c.LoRA.Rank == 0 {
		d.CPUPrecision = "bf16"
	}
	d.CPUPrecision = cmp.Or(d.CPUPrecision, "fp32") // and not that of a checkpoint that it starts from
	return d
}

// Describe names the device that a model would get and, if that is left to "auto", says why.
func (d Device) Describe() (string, error) {
	dev, why, err := d.open()
	if err != nil {
		return "", err
	}
	return dev.Name() + why, nil
}

func (d Device) open() (dev kernel.Device, why string, err error) {
	if err := d.Validate(); err != nil {
		return nil, "", err
	}
	if d.Kind != "cpu" {
		gpu, err := cuda.Open(d.GPU, d.Precision != "fp32")
		switch {
		case d.Kind == "cuda":
			return gpu, "", err
		case err == nil:
			return gpu, ", since a GPU is present and passed its self-test", nil
		}
		why = ", since " + err.Error()
	}
	processor, err := cpu.New(d.Threads)
	if err != nil {
		return nil, "", err
	}
	processor.SetPrecision(d.CPUPrecision)
	return processor, why, nil
}
