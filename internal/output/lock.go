// Package output holds the rules for whatever --out names: one process writes there at a time, and
// nothing is replaced before its replacement is whole on the disk.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// LockName is the file that a folder is locked by. It stays: removing it would let two processes
// lock two files of one name.
const LockName = ".lock"

// The checkpoints in a training run's folder.
const (
	Best = "best"
	Last = "last"
	Next = "next" // stands for Last while a new run has no best model to replace the old run's with
)

// ErrBusy says that another process is writing there.
var ErrBusy = errors.New("is in use by another process")

// Lock creates a folder if need be and keeps other callers of Lock out of it, until unlock is called
// or the process ends, however it ends. A run's checkpoints share the lock of the run. The checks, which
// the caller has made before its slow preparations, are made again once no other process can be writing.
func Lock(dir string, checks ...func() error) (unlock func(), err error) {
	if unlock, err = LockBy(dir, filepath.Join(owner(dir), LockName), 0); err != nil {
		return nil, err
	}
	for _, check := range checks {
		if err := check(); err != nil {
			unlock()
			return nil, err
		}
	}
	return unlock, nil
}

// LockFile is Lock for a file, by a hidden one beside it. A pipe or a device needs none.
func LockFile(path string) (unlock func(), err error) {
	if isStream(path) {
		return func() {}, nil
	}
	dir, name := filepath.Split(Resolve(path))
	return LockBy(path, filepath.Join(dir, "."+name+LockName), 0)
}

// CheckFree returns the error that Lock would, for a caller that swaps the folder whole and so can
// keep no lock in it.
func CheckFree(dir string) error {
	if _, err := os.Stat(filepath.Join(owner(dir), LockName)); err != nil {
		return nil //nolint:nilerr // it was never locked
	}
	unlock, err := Lock(dir)
	if err == nil {
		unlock()
	}
	return err
}

func owner(dir string) string {
	dir = Resolve(dir)
	run := filepath.Dir(dir)
	if _, err := os.Stat(filepath.Join(run, LockName)); err == nil && slices.Contains([]string{Best, Last, Next}, filepath.Base(dir)) {
		return run
	}
	return dir
}

// LockBy is Lock for what name stands for, by the file at path. It waits as long as patience for a
// lock that Held may have for an instant.
func LockBy(name, path string, patience time.Duration) (unlock func(), err error) {
	if err := MakeDir(filepath.Dir(path)); err != nil {
		return nil, fmt.Errorf("cannot create %s: %w", name, Cause(err))
	}
	lock := flock.New(path, flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	for end := time.Now().Add(patience); !locked && err == nil && time.Now().Before(end); locked, err = lock.TryLock() {
		time.Sleep(20 * time.Millisecond)
	}
	switch {
	case errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK): // as on some clusters: go on without
	case err != nil:
		return nil, fmt.Errorf("cannot lock %s: %w", name, Cause(err))
	case !locked:
		return nil, fmt.Errorf("%s %w, which is writing there: wait for it to end, and repeat the call", name, ErrBusy)
	}
	return func() { _ = lock.Close() }, nil
}

// Held reports whether a live process has locked the file at path, or the file system cannot tell.
func Held(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}

// Resolve returns the one name of a path: absolute, and with no link in as much of it as exists.
func Resolve(path string) string {
	path = Absolute(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}

func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeDevice|fs.ModeSocket) != 0
}

// Same reports whether two paths name one file or folder that exists.
func Same(a, b string) bool {
	first, _ := os.Stat(a) // SameFile is false for what is not there
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// HoldsData reports whether something would be lost by writing a file at path.
func HoldsData(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// Absolute is filepath.Abs, which leaves the path as it is if the working folder is gone.
func Absolute(path string) string {
	absolute, _ := filepath.Abs(path)
	return cmp.Or(absolute, path)
}
