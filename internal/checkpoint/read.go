package checkpoint

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"metatrain/internal/output"
)

// Read loads the checkpoint in dir, after checking every file against the manifest.
// It changes nothing on disk, and may run while another process saves there.
// The tensors of one file share one allocation.
func Read(dir string) (Contents, error) {
	data, err := readManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("it is not a checkpoint, or its " + manifestName + " is missing")
	}
	var c Contents
	if err == nil {
		c, err = readListed(dir, data)
	}
	if err == nil {
		return c, nil
	}
	if latest, unread := readManifest(dir); unread == nil && !bytes.Equal(latest, data) { // a save overtook the reading
		return Read(dir)
	}
	return Contents{}, fmt.Errorf("cannot load %s: %w", dir, err)
}

// Digest returns what Read would set as the digest, from the manifest alone, or "" if there is no sound one.
func Digest(dir string) string {
	data, _ := readManifest(dir) // nothing does not parse
	if m, err := parseManifest(data); err == nil {
		return m.digest()
	}
	return ""
}

func readManifest(dir string) ([]byte, error) {
	f, _, err := openCurrent(dir, manifestName)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxManifestBytes+1))
}

// openCurrent opens the checkpoint's file of that name, which a save may not yet have
// moved into place. It looks in the order in which files move, so it misses none.
func openCurrent(dir, name string) (f *os.File, size int64, err error) {
	if f, size, err = openRegular(filepath.Join(dir, incomingName, name)); err == nil {
		return f, size, nil
	}
	if f, size, err = openRegular(filepath.Join(dir, name)); err != nil {
		return nil, 0, fmt.Errorf("%s: %w", name, output.Cause(err))
	}
	return f, size, nil
}

func openRegular(path string) (*os.File, int64, error) {
	info, err := os.Stat(path) // first, because opening a pipe would wait for ever
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errors.New("not a regular file")
	}
	f, err := os.Open(path)
	return f, info.Size(), err
}

func readListed(dir string, manifestData []byte) (Contents, error) {
	m, err := parseManifest(manifestData)
	if err != nil {
		return Contents{}, err
	}
	files := make([][]byte, len(m.Files))
	var group errgroup.Group
	for i, e := range m.Files {
		group.Go(func() (err error) {
			files[i], err = readVerified(dir, e)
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
			return Contents{}, fmt.Errorf("%s: %w", e.Name, err)
		}
	}
	return c, nil
}

func readVerified(dir string, e entry) ([]byte, error) {
	const remedy = "restore it from a copy"
	f, size, err := openCurrent(dir, e.Name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is missing: %s", e.Name, remedy)
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if size < e.Bytes {
		return nil, fmt.Errorf("%s is truncated, to %d of %d bytes: %s", e.Name, size, e.Bytes, remedy)
	}
	if size > e.Bytes {
		return nil, fmt.Errorf("%s is altered, with %d bytes instead of %d: %s", e.Name, size, e.Bytes, remedy)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, fmt.Errorf("%s: %w", e.Name, output.Cause(err))
	}
	if checksum(data) != e.SHA256 {
		return nil, fmt.Errorf("%s is altered, as its SHA-256 is not the manifest's: %s", e.Name, remedy)
	}
	return data, nil
}
