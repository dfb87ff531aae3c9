package checkpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

type manifest struct {
	Kind   string  `json:"kind"`
	Format int     `json:"format"`
	Files  []entry `json:"files"`
}

type entry struct {
	Name   string `json:"name"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

func parseManifest(data []byte) (manifest, error) {
	var m manifest
	switch err := json.Unmarshal(data, &m); {
	case !json.Valid(data):
		return manifest{}, errors.New(manifestName + " is truncated or altered: it is not JSON")
	case m.Kind != kind:
		return manifest{}, errors.New(manifestName + " is not that of a " + kind)
	case m.Format > version: // which may lay out its files otherwise, so this counts before err
		return manifest{}, fmt.Errorf("it has format %d and this metatrain knows only formats up to %d: install a newer one", m.Format, version)
	case err != nil || m.Format < 1:
		return manifest{}, errors.New(manifestName + " is altered: its format or its list of files is malformed")
	}
	if err := m.check(); err != nil {
		return manifest{}, fmt.Errorf("%s is altered: %w", manifestName, err)
	}
	return m, nil
}

// plainName keeps a manifest from pointing outside its folder, on any system.
var plainName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$`)

// check holds writers and readers to the same limits, so what is saved can be loaded.
func (m manifest) check() error {
	if len(m.Files) == 0 || len(m.Files) > maxFiles {
		return fmt.Errorf("a checkpoint has 1 to %d files, not %d", maxFiles, len(m.Files))
	}
	taken := map[string]bool{manifestName: true, recordName: true}
	for _, e := range m.Files {
		folded, limit := strings.ToLower(e.Name), int64(maxFileBytes) // as macOS and Windows see the name
		if holdsTensors(e.Name) {
			limit = maxTensorFileBytes
		}
		if !plainName.MatchString(e.Name) || taken[folded] {
			return fmt.Errorf("the file name %.120q is not a plain name, or is taken", e.Name)
		} else if e.Bytes < 0 || e.Bytes > limit {
			return fmt.Errorf("%s has %d bytes, and the limit is %d", e.Name, e.Bytes, limit)
		}
		taken[folded] = true
	}
	return nil
}

// digest is "" for the empty manifest, which stands for none.
func (m manifest) digest() string {
	if len(m.Files) == 0 {
		return ""
	}
	var lines []byte
	for _, e := range m.Files {
		lines = fmt.Appendln(lines, e.Name, e.SHA256)
	}
	return checksum(lines)
}

func (m manifest) lists(name string) bool {
	return slices.ContainsFunc(m.Files, func(e entry) bool { return e.Name == name })
}

func holdsTensors(name string) bool { return strings.HasSuffix(name, tensorSuffix) }
