package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"metatrain/internal/fetch"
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
	path := filepath.Join(c.dir, "refs", revision)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(commit), 0o644)
}

func (c cache) blob(etag string) string { return filepath.Join(c.dir, "blobs", etag) }

func (c cache) snapshot(commit string) snapshot {
	return snapshot{folder(filepath.Join(c.dir, "snapshots", commit))}
}

// snapshot is the source of what the cache holds of one commit.
type snapshot struct{ folder }

func (s snapshot) path(name string) string { return filepath.Join(string(s.folder), name) }

// get checks a file against the name of the blob that it links to.
func (s snapshot) get(ctx context.Context, name string) (file, error) {
	blob, _ := os.Readlink(s.path(name)) // a plain file has no known checksum
	return s.getAs(ctx, name, filepath.Base(blob))
}

// getAs checks a file against an ETag, which is the SHA-256 of a large file, and else the git id.
func (s snapshot) getAs(ctx context.Context, name, etag string) (file, error) {
	f, err := s.folder.get(ctx, name)
	if err != nil {
		return f, err
	}
	if sha256Pattern.MatchString(etag) && f.sha256 != etag ||
		sha1Pattern.MatchString(etag) && (fetch.File{GitBlob: etag}).Verify(f.path) != nil {
		return f, fmt.Errorf("%s is damaged", f.path)
	}
	return f, nil
}

// link makes a blob the snapshot's file of that name.
func (s snapshot) link(name, blob string) error {
	if err := os.MkdirAll(filepath.Dir(s.path(name)), 0o755); err != nil {
		return err
	}
	if err := os.Remove(s.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if os.Symlink(filepath.Join(strings.Repeat("../", 2+strings.Count(name, "/")), "blobs", filepath.Base(blob)), s.path(name)) == nil {
		return nil
	}
	return os.Rename(blob, s.path(name)) // as the Python client does on Windows
}
