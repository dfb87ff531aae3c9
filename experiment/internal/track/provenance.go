package track

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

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
