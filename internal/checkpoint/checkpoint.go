// Package checkpoint writes folders of checksummed files atomically, and reads them back
// only if they are whole. checkpoints/README.md describes the format.
package checkpoint

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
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

const (
	kind    = "metatrain checkpoint"
	version = 4

	maxManifestBytes   = 1 << 20
	maxFiles           = 256
	maxFileBytes       = 1 << 30
	maxTensorFileBytes = 16 << 30
)

// Contents is what a checkpoint holds, by file name. The names in Tensors, and only
// those, end in ".safetensors". Tensors keep their order.
type Contents struct {
	Files   map[string][]byte
	Tensors map[string][]Tensor
	Format  int               // the oldest whose readers understand all of it; 0 stands for 1
	Digest  string            // identifies the files; Read sets it, and Write ignores it
	Sums    map[string]string // the SHA-256 of each file; Read sets them too
}

// HashTensors adds the numbers of all tensors to a hash, by the names of their files.
func (c Contents) HashTensors(h hash.Hash) {
	for _, name := range slices.Sorted(maps.Keys(c.Tensors)) {
		for _, tensor := range c.Tensors[name] {
			_ = binary.Write(h, binary.LittleEndian, tensor.Data) // a hash takes all that it is given
		}
	}
}

func checksum(pieces ...[]byte) string {
	hash := sha256.New()
	for _, piece := range pieces {
		hash.Write(piece)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// about puts its subject before an error, if there is one.
func about(subject string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", subject, err)
}
