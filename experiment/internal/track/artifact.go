package track

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"metatrain/configs"
)

// Content marks an artifact that leaves the machine only on request.
type Content string

// The kinds of content that are held back.
const (
	Dialogues  Content = "dialogues"  // a user's own, or anything made from them that quotes them
	Checkpoint Content = "checkpoint" // large
)

// Artifact is a file or folder that a run produced.
type Artifact struct {
	Name  string    `json:"name"`
	Path  string    `json:"path"` // relative to the record, so that a run's folder can be moved
	Holds []Content `json:"holds,omitempty"`
}

// Sends reports whether a file in the output folder is an artifact that may leave the machine.
func (r *Record) Sends(file string) bool {
	return slices.ContainsFunc(r.Artifacts, func(a Artifact) bool { return a.Path == "../"+file && a.allowedBy(r.Settings) })
}

func (a Artifact) allowedBy(s configs.Tracking) bool {
	requested := map[Content]bool{Dialogues: s.SendDialogues, Checkpoint: s.SendCheckpoint}
	return !slices.ContainsFunc(a.Holds, func(c Content) bool { return !requested[c] })
}

type file struct {
	name, path string
	fs.FileInfo
}

// uploads lists the files that may be sent, checkpoints last. One that has since been deleted is
// left out. run.json is not among them: its error message may quote a dialogue.
func (r *Record) uploads(s configs.Tracking) (files []file, _ error) {
	artifacts := []Artifact{{Name: configFile, Path: configFile}}
	if s.SendDialogues || !r.Settings.SendDialogues { // it quotes what the run was allowed to send
		artifacts = append(artifacts, Artifact{Name: ReportFile, Path: ReportFile})
	}
	for _, large := range []bool{false, true} {
		for _, a := range r.Artifacts {
			if a.allowedBy(s) && slices.Contains(a.Holds, Checkpoint) == large {
				artifacts = append(artifacts, a)
			}
		}
	}
	for _, a := range artifacts {
		if !filepath.IsLocal(filepath.Join(Folder, a.Path)) {
			return nil, fmt.Errorf("%s names an artifact outside the run's folder: %q", filepath.Join(r.Dir, runFile), a.Path)
		}
		found, err := filesAt(filepath.Join(r.Dir, a.Path), a.Name)
		if files = append(files, found...); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return files, nil
}

// filesAt lists what is at root under a name: a regular file, or those of a folder by their slash-separated
// names. Hidden files and records are left out.
func filesAt(root, name string) (files []file, _ error) {
	if info, err := os.Stat(root); err != nil {
		return nil, err
	} else if info.Mode().IsRegular() {
		return []file{{name, root, info}}, nil
	}
	folder := os.DirFS(root)
	err := fs.WalkDir(folder, ".", func(inner string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := inner != "." && strings.HasPrefix(d.Name(), ".")
		if d.IsDir() && (hidden || d.Name() == Folder) {
			return fs.SkipDir
		}
		if info, err := fs.Stat(folder, inner); err == nil && info.Mode().IsRegular() && !hidden {
			files = append(files, file{path.Join(name, inner), filepath.Join(root, inner), info})
		}
		return nil
	})
	return files, err
}
