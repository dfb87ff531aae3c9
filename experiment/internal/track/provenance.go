package track

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"metatrain/configs"
	"metatrain/internal/output"
)

// Hardware is the machine that a run started on.
type Hardware struct {
	OS    string `json:"os"`
	Arch  string `json:"arch"`
	CPU   string `json:"cpu,omitempty"`
	Cores int    `json:"cores"`
}

func (h Hardware) String() string {
	return fmt.Sprintf("%s, %d cores, %s/%s", cmp.Or(h.CPU, "CPU"), h.Cores, h.OS, h.Arch)
}

func thisMachine() Hardware {
	h := Hardware{OS: runtime.GOOS, Arch: runtime.GOARCH, Cores: runtime.NumCPU(), CPU: os.Getenv("PROCESSOR_IDENTIFIER")}
	info, _ := os.ReadFile("/proc/cpuinfo") // Linux only; Windows has the variable above
	if m := regexp.MustCompile(`(?m)^model name\s*: (.+)$`).FindSubmatch(info); m != nil {
		h.CPU = string(m[1])
	}
	return h
}

// Checksum identifies a file or folder of data. A stream such as standard input has only a path,
// because reading it here would use it up.
type Checksum struct {
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes,omitempty"`
	SHA256 string `json:"sha256,omitempty"`
}

// checksum hashes a file. For a folder it hashes the listing that sha256sum would print for its
// files, in the order of a walk.
func checksum(path string) (Checksum, error) {
	c, hash := Checksum{Path: path}, sha256.New()
	info, err := os.Stat(path)
	switch {
	case path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular():
		return c, nil
	case err != nil:
	case info.IsDir():
		var files []file
		files, err = filesAt(path, "")
		for _, f := range files {
			sum, failure := checksum(f.path)
			fmt.Fprintf(hash, "%s  %s\n", sum.SHA256, f.name)
			c.Bytes, err = c.Bytes+sum.Bytes, cmp.Or(err, failure)
		}
	default:
		var f *os.File
		if f, err = os.Open(path); err == nil {
			defer f.Close()
			c.Bytes, err = io.Copy(hash, f)
		}
	}
	if err == nil {
		c.SHA256 = hex.EncodeToString(hash.Sum(nil))
	}
	return c, err
}

// originOf finds the run that made a model: its record is in the model's folder or, for the best/
// and last/ of a training run, beside it.
func originOf(model string) *Origin {
	if model == "" {
		return nil
	}
	o := &Origin{Path: output.Absolute(model)}
	places := []string{o.Path}
	if name := filepath.Base(o.Path); name == "best" || name == "last" {
		places = append(places, filepath.Dir(o.Path))
	}
	for _, dir := range places {
		if r, err := readRecord(filepath.Join(dir, Folder)); err == nil {
			o.ID, o.Name, o.Record = r.ID, r.Name, r.Dir
			break
		}
	}
	return o
}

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
