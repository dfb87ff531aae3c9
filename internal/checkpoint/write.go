package checkpoint

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"metatrain/internal/output"
)

// Write saves c in dir, replacing the checkpoint there and leaving other files alone.
// However it is interrupted, Read then finds the whole old checkpoint or the whole new one.
// Two Writes to one folder must not overlap: Lock it, or the run's folder around it.
//
// The folder and its files keep their modes. A new checkpoint that holds a user's dialogues is for
// its owner alone, and a file that is added to it later gets the mode that the dialogues then have.
//
// Swapping whole folders cannot be done atomically on every system, and would carry off
// the user's files. So one rename, of the staging folder to the incoming folder, commits
// the save; from then on readers prefer the files there, until each is moved into place.
func Write(dir string, c Contents) error {
	if err := write(dir, c); err != nil {
		return fmt.Errorf("cannot save to %s: %w", dir, err)
	}
	return nil
}

// Writable returns the error with which Write would refuse dir for holding something
// else, so that a caller can find out before long work. It changes nothing.
func Writable(dir string) error {
	if _, err := replaced(dir); err != nil {
		return fmt.Errorf("cannot save to %s: %w", dir, err)
	}
	return nil
}

func write(dir string, c Contents) error {
	m, files, err := layOut(c)
	if err != nil {
		return err
	}
	old, err := replaced(dir)
	if err != nil {
		return err
	}
	if err := output.MakeDir(dir); err != nil {
		return output.Cause(err)
	}
	if len(old.Files) == 0 && m.lists(supportName) {
		_ = os.Chmod(dir, 0o700) // a mounted volume may be another's, and the files are private anyway
	}
	if err := settle(dir); err != nil { // an earlier save may have been interrupted
		return err
	}
	for _, e := range m.Files {
		if _, err := os.Lstat(filepath.Join(dir, e.Name)); err == nil && !old.lists(e.Name) {
			return fmt.Errorf("%s is not part of the checkpoint there and would be overwritten: move it away", e.Name)
		}
	}
	if err := commit(dir, m, files); err != nil {
		return err
	}
	return settle(dir)
}

// layOut returns the manifest of c, still without checksums, and each file as pieces.
func layOut(c Contents) (manifest, map[string][][]byte, error) {
	files := map[string][][]byte{}
	for name, data := range c.Files {
		if holdsTensors(name) {
			return manifest{}, nil, fmt.Errorf("%s must be given as tensors", name)
		}
		files[name] = [][]byte{data}
	}
	for name, tensors := range c.Tensors {
		if !holdsTensors(name) {
			return manifest{}, nil, fmt.Errorf("%s holds tensors, so its name must end in %s", name, tensorSuffix)
		}
		var err error
		if files[name], err = EncodeTensors(tensors, nil); err != nil {
			return manifest{}, nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	m := manifest{Kind: kind, Format: max(1, c.Format)}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		e := entry{Name: name}
		for _, piece := range files[name] {
			e.Bytes += int64(len(piece))
		}
		m.Files = append(m.Files, e)
	}
	return m, files, m.check()
}

// replaced returns the manifest of the checkpoint that a save to dir would replace, which
// is empty if there is none, or an error if dir holds something else.
func replaced(dir string) (manifest, error) {
	if dir == "" {
		return manifest{}, errors.New("the folder's name is empty")
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return manifest{}, nil
	}
	if err != nil {
		return manifest{}, output.Cause(err)
	}
	data, err := readManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		for _, e := range entries {
			if !slices.Contains([]string{output.LockName, recordName, stagingName, ".DS_Store"}, e.Name()) {
				return manifest{}, fmt.Errorf("it is not a checkpoint and holds %q: choose a new or empty folder", e.Name())
			}
		}
		return manifest{}, nil
	}
	if err != nil {
		return manifest{}, err
	}
	m, err := parseManifest(data)
	if err != nil {
		return manifest{}, fmt.Errorf("%w; to save anyway, choose a new or empty folder", err)
	}
	return m, nil
}

// commit writes the new checkpoint beside the old one, and then makes it the current one.
func commit(dir string, m manifest, files map[string][][]byte) error {
	staging := filepath.Join(dir, stagingName)
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer os.RemoveAll(staging) // gives a full disk its space back
	if err := stage(dir, staging, m, files); err != nil {
		return err
	}
	if err := os.Rename(staging, filepath.Join(dir, incomingName)); err != nil {
		return output.Cause(err)
	}
	return output.SyncDir(dir)
}

func stage(dir, staging string, m manifest, files map[string][][]byte) error {
	if err := os.Mkdir(staging, 0o777); err != nil {
		return output.Cause(err)
	}
	var group errgroup.Group
	for i, e := range m.Files {
		mode := modeOf(dir, e.Name, files[supportName] != nil)
		group.Go(func() error { return writeFile(staging, e.Name, mode, files[e.Name]...) })
		m.Files[i].SHA256 = checksum(files[e.Name]...) // while the disk is busy
	}
	if err := group.Wait(); err != nil {
		return err
	}
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	if err := writeFile(staging, manifestName, modeOf(dir, manifestName, m.lists(supportName)), data, []byte("\n")); err != nil {
		return err
	}
	return output.SyncDir(staging)
}

// modeOf returns the mode for a file of the checkpoint that is to be saved in dir, or 0 for the usual one.
func modeOf(dir, name string, hasSupport bool) fs.FileMode {
	switch old, err := os.Stat(filepath.Join(dir, name)); {
	case err == nil:
		return old.Mode().Perm()
	case name == supportName:
		return 0o600
	case hasSupport:
		return modeOf(dir, supportName, true)
	}
	return 0
}

// settle moves a committed save into place.
func settle(dir string) error {
	for _, step := range settlingSteps(dir) {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// settlingSteps lists what is left to do. The old manifest goes last, because it is the
// only record of which files are ours to delete.
func settlingSteps(dir string) (steps []func() error) {
	incoming := filepath.Join(dir, incomingName)
	if _, err := os.Lstat(incoming); err != nil {
		return nil
	}
	if next := manifestIn(incoming); len(next.Files) > 0 {
		move := func(name string) func() error {
			return func() error { return unlessDone(os.Rename(filepath.Join(incoming, name), filepath.Join(dir, name))) }
		}
		for _, e := range manifestIn(dir).Files {
			if !next.lists(e.Name) {
				steps = append(steps, func() error { return unlessDone(os.Remove(filepath.Join(dir, e.Name))) })
			}
		}
		for _, e := range next.Files {
			steps = append(steps, move(e.Name))
		}
		sync := func() error { return output.SyncDir(dir) }
		steps = append(steps, sync, move(manifestName), sync)
	}
	return append(steps, func() error { return os.Remove(incoming) })
}

// manifestIn returns the manifest that lies in a folder itself, or an empty one.
func manifestIn(folder string) manifest {
	data, _ := os.ReadFile(filepath.Join(folder, manifestName))
	m, _ := parseManifest(data)
	return m
}

// unlessDone forgives a step that an interrupted save had already taken.
func unlessDone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func checksum(pieces ...[]byte) string {
	hash := sha256.New()
	for _, piece := range pieces {
		hash.Write(piece)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// writeFile returns once the file is on the disk.
func writeFile(dir, name string, mode fs.FileMode, pieces ...[]byte) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", name, output.Cause(err))
		}
	}()
	f, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(mode, 0o666))
	if err != nil {
		return err
	}
	defer f.Close()
	if mode != 0 {
		_ = f.Chmod(mode) // undoes the umask; not every file system has modes
	}
	for _, piece := range pieces {
		if _, err := f.Write(piece); err != nil {
			return err
		}
	}
	if err := f.Sync(); err != nil {
		return err
	}
	return f.Close()
}

// Remove deletes a checkpoint's folder. The manifest goes first, so that a kill leaves no part of it
// to be taken for the whole.
func Remove(dir string) error {
	return cmp.Or(unlessDone(os.Remove(filepath.Join(dir, manifestName))), os.RemoveAll(dir))
}
