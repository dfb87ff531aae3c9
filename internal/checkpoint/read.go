package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"metatrain/internal/output"
)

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
