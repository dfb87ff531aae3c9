package hub

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"metatrain/internal/fetch"
)

func (c *client) folder() string { return "models--" + strings.ReplaceAll(c.repo, "/", "--") }

func (c *client) path(kind, name string) string {
	return filepath.Join(c.cache, c.folder(), kind, name)
}

func (c *client) snapshot(name string) string {
	return filepath.Join(c.path("snapshots", c.revision), name)
}

// commitOf returns the commit that a revision was last seen at, or "".
func (c *client) commitOf(revision string) string {
	ref, _ := os.ReadFile(c.path("refs", revision)) // no file is no commit
	return cmp.Or(sha1Pattern.FindString(revision), sha1Pattern.FindString(strings.TrimSpace(string(ref))))
}

// cached returns a file of the commit, checked against the name of the blob that it links to.
func (c *client) cached(name string) (file, error) {
	blob, _ := os.Readlink(c.snapshot(name)) // a plain file has no known checksum
	return localFile(c.snapshot(name), withETag(filepath.Base(blob)))
}

// withETag describes a file by its ETag, which is the SHA-256 of a large file, and else the git id.
func withETag(etag string) fetch.File {
	return fetch.File{SHA256: sha256Pattern.FindString(etag), GitBlob: sha1Pattern.FindString(etag)}
}
