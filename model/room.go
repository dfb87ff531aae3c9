package model

import (
	"fmt"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"metatrain/internal/ops"
)

// checkRoom returns an error if declared parameters cannot fit in the machine's memory, since Go does
// not survive running out. Those that are trained also need a gradient and two moments. A GPU refuses
// an allocation by itself.
func checkRoom(ps *ops.Params, trained bool) error {
	device := ps.Device.Name()
	have, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)() // the container's limit, or else all
	if err != nil || !strings.HasPrefix(device, "cpu") {
		return nil //nolint:nilerr // with no figure there is nothing to refuse
	}
	var need uint64
	for _, p := range ps.List {
		bytes := uint64(4)
		if p.Compact() && strings.Contains(device, "int8") {
			bytes = 1
		} else if trained && !p.Frozen {
			bytes = 16
		}
		need += bytes * uint64(p.Value.Rows) * uint64(p.Value.Cols)
	}
	if need <= have {
		return nil
	}
	purpose, remedy := "", "--cpu-precision int8"
	if trained {
		purpose, remedy = " to train", "LoRA"
	}
	return fmt.Errorf("a model of %.1f billion parameters needs at least %.1f GB of memory%s, and this machine has %.1f GB: choose a smaller one, or %s",
		float64(ps.Count())/1e9, float64(need)/1e9, purpose, float64(have)/1e9, remedy)
}
