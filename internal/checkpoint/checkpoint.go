// Package checkpoint writes folders of checksummed files atomically, and reads them back
// only if they are whole. checkpoints/README.md describes the format.
package checkpoint

import (
	"encoding/binary"
	"hash"
	"maps"
	"slices"
)

// Names that have a meaning of their own inside a checkpoint's folder.
const (
	manifestName = "manifest.json"
	recordName   = "record"    // a run's record, which other code writes
	stagingName  = ".staging"  // a save in progress, which readers ignore
	incomingName = ".incoming" // a complete save, whose files are being moved into place
	tensorSuffix = ".safetensors"
	supportName  = "support.jsonl" // a user's own dialogues, which make a checkpoint private
)

// Tensor is a named array in row-major order.
type Tensor struct {
	Name  string
	Shape []int
	Data  []float32
}

// Contents is what a checkpoint holds, by file name. The names in Tensors, and only
// those, end in ".safetensors". Tensors keep their order.
type Contents struct {
	Files   map[string][]byte
	Tensors map[string][]Tensor
	// Format is the oldest format whose readers understand all of it. 0 stands for 1.
	Format int
	// Digest identifies the files. Read sets it, and Write ignores it.
	Digest string
	// Sums are the SHA-256 of each file, by name. Read sets them too.
	Sums map[string]string
}

// Exists reports whether dir has a manifest. Only Read tells whether it is undamaged.
func Exists(dir string) bool {
	_, err := readManifest(dir)
	return err == nil
}

// HashTensors adds the numbers of all tensors to a hash, by the names of their files.
func (c Contents) HashTensors(h hash.Hash) {
	for _, name := range slices.Sorted(maps.Keys(c.Tensors)) {
		for _, tensor := range c.Tensors[name] {
			_ = binary.Write(h, binary.LittleEndian, tensor.Data) // a hash takes all that it is given
		}
	}
}
