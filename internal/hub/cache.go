package hub

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"metatrain/internal/fetch"
	"metatrain/internal/output"
)

// cache is one model's part of the Python client's cache:
//
//	models--OWNER--MODEL/refs/REVISION           the commit that a branch or a tag was last seen at
//	models--OWNER--MODEL/blobs/ETAG              a file's content
//	models--OWNER--MODEL/snapshots/COMMIT/FILE   a link to that, or the file where there are no links
//	.locks/models--OWNER--MODEL/ETAG.lock        held during a download
type cache struct{ dir, locks string }

func cacheOf(root, repo string) cache {
	name := "models--" + strings.ReplaceAll(repo, "/", "--")
	return cache{filepath.Join(root, name), filepath.Join(root, ".locks", name)}
}

var (
	sha1Pattern   = regexp.MustCompile(`^[0-9a-f]{40}$`)
	sha256Pattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// commit returns the commit that a revision was last seen at, or "".
func (c cache) commit(revision string) string {
	if !sha1Pattern.MatchString(revision) {
		ref, _ := os.ReadFile(filepath.Join(c.dir, "refs", revision)) // no file is no commit
		revision = strings.TrimSpace(string(ref))
	}
	return sha1Pattern.FindString(revision)
}

func (c cache) setCommit(revision, commit string) error {
	if c.commit(revision) == commit {
		return nil
	}
	return output.WriteFile(filepath.Join(c.dir, "refs", revision), []byte(commit))
}

func (c cache) blob(etag string) string { return filepath.Join(c.dir, "blobs", etag) }

func (c cache) path(commit, name string) string {
	return filepath.Join(c.dir, "snapshots", commit, name)
}

// snapshot is the source of what the cache holds of one commit. It checks a file against the name of
// the blob that it links to.
func (c cache) snapshot(commit string) source {
	return func(name string) (file, error) {
		blob, _ := os.Readlink(c.path(commit, name)) // a plain file has no known checksum
		return localFile(c.path(commit, name), filepath.Base(blob))
	}
}

// withETag describes a file by its ETag, which is the SHA-256 of a large file, and else the git id.
func withETag(etag string) fetch.File {
	return fetch.File{SHA256: sha256Pattern.FindString(etag), GitBlob: sha1Pattern.FindString(etag)}
}

// link makes a blob a commit's file of that name.
func (c cache) link(commit, name, etag string) error {
	path := c.path(commit, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.Remove(path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if os.Symlink(filepath.Join(strings.Repeat("../", 2+strings.Count(name, "/")), "blobs", etag), path) == nil {
		return nil
	}
	return os.Rename(c.blob(etag), path) // as the Python client does on Windows
}
