// Package checkpoint writes folders of checksummed files atomically, and reads them back
// only if they are whole. checkpoints/README.md describes the format.
package checkpoint

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"metatrain/internal/output"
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

// Exists reports whether dir has a manifest. Only Read tells whether it is undamaged.
func Exists(dir string) bool {
	_, err := readCurrent(dir, manifestName, maxManifestBytes)
	return err == nil || errors.Is(err, errTooLarge)
}

// Digest returns what Read would set as the digest, from the manifest alone, or "" if there is no sound one.
func Digest(dir string) string {
	m, _ := readManifest(dir)
	return m.digest()
}

// Read loads the checkpoint in dir, after checking every file against the manifest.
// It changes nothing on disk, and may run while another process saves there.
// The tensors of one file share one allocation.
func Read(dir string) (c Contents, err error) {
	m, err := readManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("it is not a checkpoint, or its " + manifestName + " is missing")
	} else if err == nil {
		c, err = m.read(dir)
	}
	if err != nil && Digest(dir) != m.digest() { // a save overtook the reading
		return Read(dir)
	}
	return c, about("cannot load "+dir, err)
}

func readManifest(dir string) (manifest, error) {
	data, err := readCurrent(dir, manifestName, maxManifestBytes)
	if err != nil {
		return manifest{}, err
	}
	return parseManifest(data)
}

func (m manifest) read(dir string) (_ Contents, err error) {
	files := make([][]byte, len(m.Files))
	var group errgroup.Group
	for i, e := range m.Files {
		group.Go(func() (err error) {
			files[i], err = e.read(dir)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Contents{}, err
	}
	c := Contents{Files: map[string][]byte{}, Tensors: map[string][]Tensor{}, Format: m.Format, Digest: m.digest(), Sums: map[string]string{}}
	for i, e := range m.Files {
		c.Sums[e.Name] = e.SHA256
		if !holdsTensors(e.Name) {
			c.Files[e.Name] = files[i]
		} else if c.Tensors[e.Name], err = DecodeTensors(files[i]); err != nil {
			return Contents{}, about(e.Name, err)
		}
	}
	return c, nil
}

func (e entry) read(dir string) ([]byte, error) {
	const remedy = "restore it from a copy"
	data, err := readCurrent(dir, e.Name, e.Bytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is missing: %s", e.Name, remedy)
	case err == nil && int64(len(data)) < e.Bytes:
		return nil, fmt.Errorf("%s is truncated, to %d of %d bytes: %s", e.Name, len(data), e.Bytes, remedy)
	case err == nil && checksum(data) != e.SHA256, errors.Is(err, errTooLarge):
		return nil, fmt.Errorf("%s is altered, as its SHA-256 is not the manifest's: %s", e.Name, remedy)
	}
	return data, err
}

// readCurrent reads the checkpoint's file of that name, which a save may not yet have
// moved into place. It looks in the order in which files move, so it misses none.
func readCurrent(dir, name string, limit int64) ([]byte, error) {
	data, err := ReadFile(filepath.Join(dir, incomingName, name), limit)
	if err != nil {
		data, err = ReadFile(filepath.Join(dir, name), limit)
	}
	return data, about(name, output.Cause(err))
}

var errTooLarge = errors.New("it is over the limit")

// ReadFile is os.ReadFile for a regular file of at most limit bytes. A pipe would wait for ever.
func ReadFile(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	} else if err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%w of %d bytes", errTooLarge, limit)
	}
	return os.ReadFile(path)
}

// about puts its subject before an error, if there is one.
func about(subject string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", subject, err)
}
