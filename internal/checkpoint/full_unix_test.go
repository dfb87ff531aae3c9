//go:build unix

package checkpoint

import (
	"syscall"
	"testing"
)

// A limit on file size fails a write half way, as a full disk does, and needs no mount.
func TestAFullDiskLeavesTheOldCheckpoint(t *testing.T) {
	dir := t.TempDir()
	must(t, Write(dir, sample(1)))

	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := Write(dir, large())
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	wantError(t, err, "model.safetensors: file too large")
	wantOnly(t, dir, 1)
}
