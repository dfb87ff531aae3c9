package checkpoint

import (
	"cmp"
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
func Write(dir string, c Contents) error { return about("cannot save to "+dir, write(dir, c)) }

// Writable returns the error with which Write would refuse dir for holding something
// else, so that a caller can find out before long work. It changes nothing.
func Writable(dir string) error {
	_, err := replaced(dir)
	return about("cannot save to "+dir, err)
}

func write(dir string, c Contents) error {
	m, files, err := layOut(c)
	old, refusal := replaced(dir)
	if err := cmp.Or(err, refusal); err != nil {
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
func layOut(c Contents) (m manifest, files map[string][][]byte, err error) {
	m, files = manifest{Kind: kind, Format: max(1, c.Format)}, map[string][][]byte{}
	for name, data := range c.Files {
		if holdsTensors(name) {
			return m, nil, fmt.Errorf("%s must be given as tensors", name)
		}
		files[name] = [][]byte{data}
	}
	for name, tensors := range c.Tensors {
		if !holdsTensors(name) {
			return m, nil, fmt.Errorf("%s holds tensors, so its name must end in %s", name, tensorSuffix)
		} else if files[name], err = EncodeTensors(tensors, nil); err != nil {
			return m, nil, about(name, err)
		}
	}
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
func replaced(dir string) (none manifest, _ error) {
	entries, err := os.ReadDir(dir)
	if dir == "" {
		return none, errors.New("the folder's name is empty")
	} else if unlessAbsent(err) != nil {
		return none, output.Cause(err)
	}
	if m, err := readManifest(dir); err == nil {
		return m, nil
	} else if !errors.Is(err, fs.ErrNotExist) {
		return none, fmt.Errorf("%w; to save anyway, choose a new or empty folder", err)
	}
	for _, e := range entries {
		if !slices.Contains([]string{output.LockName, recordName, stagingName, ".DS_Store"}, e.Name()) {
			return none, fmt.Errorf("it is not a checkpoint and holds %q: choose a new or empty folder", e.Name())
		}
	}
	return none, nil
}

// commit writes the new checkpoint beside the old one, and then makes it the current one.
func commit(dir string, m manifest, files map[string][][]byte) error {
	staging := filepath.Join(dir, stagingName)
	defer os.RemoveAll(staging) // gives a full disk its space back
	if err := cmp.Or(os.RemoveAll(staging), output.Cause(os.Mkdir(staging, 0o777))); err != nil {
		return err
	}
	var group errgroup.Group
	stage := func(name string, pieces ...[]byte) {
		mode := modeOf(dir, name, files[supportName] != nil)
		group.Go(func() error { return about(name, output.Cause(writeFile(filepath.Join(staging, name), mode, pieces))) })
	}
	for i, e := range m.Files {
		stage(e.Name, files[e.Name]...)
		m.Files[i].SHA256 = checksum(files[e.Name]...) // while the disk is busy
	}
	data, err := json.MarshalIndent(m, "", "  ")
	stage(manifestName, data, []byte("\n"))
	if err := cmp.Or(err, group.Wait(), output.SyncDir(staging)); err != nil {
		return err
	}
	if err := os.Rename(staging, filepath.Join(dir, incomingName)); err != nil {
		return output.Cause(err)
	}
	return output.SyncDir(dir)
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

// writeFile returns once the file is on the disk.
func writeFile(path string, mode fs.FileMode, pieces [][]byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(mode, 0o666))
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
	return cmp.Or(f.Sync(), f.Close())
}

// settle moves a committed save into place.
func settle(dir string) error {
	for _, step := range settlingSteps(dir) {
		if err := unlessAbsent(step()); err != nil { // an interrupted save may have taken it
			return err
		}
	}
	return nil
}

// settlingSteps lists what is left to do. The old manifest goes last, because it is the
// only record of which files are ours to delete.
func settlingSteps(dir string) (steps []func() error) {
	incoming := filepath.Join(dir, incomingName)
	if next := manifestIn(incoming); len(next.Files) > 0 {
		move := func(name string) func() error {
			return func() error { return os.Rename(filepath.Join(incoming, name), filepath.Join(dir, name)) }
		}
		for _, e := range manifestIn(dir).Files {
			if !next.lists(e.Name) {
				steps = append(steps, func() error { return os.Remove(filepath.Join(dir, e.Name)) })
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

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Remove deletes a checkpoint's folder. The manifest goes first, so that a kill leaves no part of it
// to be taken for the whole.
func Remove(dir string) error {
	return cmp.Or(unlessAbsent(os.Remove(filepath.Join(dir, manifestName))), os.RemoveAll(dir))
}
