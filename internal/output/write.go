package output

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"metatrain/internal/text"
)

// WriteFile writes a file aside and then renames it, so that a full disk or a kill leaves the old one
// whole. It makes the folder, keeps the old file's permissions, and writes through a link or to a pipe.
func WriteFile(path string, pieces ...[]byte) error {
	if isStream(path) {
		return os.WriteFile(path, slices.Concat(pieces...), 0o666)
	}
	if err := replace(Resolve(path), pieces); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return nil
}

func replace(path string, pieces [][]byte) error {
	if err := MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	f, err := os.Create(filepath.Join(filepath.Dir(path), ".partial-"+rand.Text()[:8]))
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if old, err := os.Stat(path); err == nil {
		_ = f.Chmod(old.Mode().Perm()) // not every file system has them
	}
	for _, piece := range pieces {
		if _, err = f.Write(piece); err != nil {
			break
		}
	}
	if err := cmp.Or(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

// MakeDir is os.MkdirAll, made to last through a power cut.
func MakeDir(dir string) error {
	parent := filepath.Dir(filepath.Clean(dir))
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || parent == dir {
		return err
	}
	if err := MakeDir(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return SyncDir(parent)
}

// SyncDir puts a folder's entries on the disk. Windows and some network file systems
// have no such call.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	if err = f.Sync(); errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}

// Cause drops the operation and the path from a file error, for messages that name their own.
func Cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}

// WriteJSON is WriteFile for a document that a person may read.
func WriteJSON(path string, value any) error {
	var data bytes.Buffer
	if err := text.WriteIndented(&data, value); err != nil {
		return err
	}
	return WriteFile(path, data.Bytes())
}
