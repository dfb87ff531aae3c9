package fetch

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
)

// Verify checks the file at path against all that is known of f.
func (f File) Verify(path string) error {
	if _, err := f.Checksum(path); err != nil || f.Check == nil {
		return err
	}
	return f.Check(path)
}

// Checksum returns the SHA-256 of the file at path, if it has the size and the checksums of f.
func (f File) Checksum(path string) (string, error) {
	in, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer in.Close()
	sum, blob := sha256.New(), sha1.New()
	hashes := io.Writer(sum)
	if info, err := in.Stat(); err == nil && f.GitBlob != "" {
		fmt.Fprintf(blob, "blob %d\x00", info.Size())
		hashes = io.MultiWriter(sum, blob)
	}
	size, err := io.Copy(hashes, in)
	got, gotBlob := fmt.Sprintf("%x", sum.Sum(nil)), fmt.Sprintf("%x", blob.Sum(nil))
	switch {
	case err != nil:
	case f.Size > 0 && size != f.Size:
		err = fmt.Errorf("it has %d bytes, not %d", size, f.Size)
	case f.SHA256 != "" && got != f.SHA256:
		err = fmt.Errorf("its SHA-256 is %s, not %s", got, f.SHA256)
	case f.GitBlob != "" && gotBlob != f.GitBlob:
		err = fmt.Errorf("its git blob id is %s, not %s", gotBlob, f.GitBlob)
	}
	return got, err
}
